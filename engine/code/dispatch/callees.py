"""The functions that one call can reach, and in what way."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import islice

from repotell.engine.code.dispatch.bodies import Bodies
from repotell.engine.code.dispatch.declared import FOREIGN, Value, declared_values
from repotell.engine.code.dispatch.hierarchy import Hierarchy, target_of
from repotell.engine.code.dispatch.overloads import Overloads
from repotell.engine.code.dispatch.syntax import (
    SELF,
    SUPER,
    Call,
    Closure,
    Name,
    Setting,
    is_constructor,
    is_on,
    syntax,
    written,
)
from repotell.engine.code.dispatch.values import Values
from repotell.engine.code.graph import Symbol
from repotell.engine.code.imports.base import Target
from repotell.engine.code.languages import RECEIVER, traits_of
from repotell.engine.code.outline import CALLABLE, TYPES, Reference

_MAX_OVERRIDES = 12


class Way(StrEnum):
    DIRECT = "direct"
    INTERFACE = "interface"
    """The call names a method, and this is one implementation of it."""
    VALUE = "value"
    """The call is of a variable or a field, which can hold this."""
    GUESS = "guess"
    """The receiver's type is unknown, or several overloads fit. It counts as work, but is never shown as a call."""
    CALLBACK = "callback"
    """It is handed to another function, to be called from there, or is called by a closure that is kept for later."""


@dataclass(frozen=True, slots=True)
class Reached:
    symbol: Symbol
    way: Way = Way.DIRECT
    through: str = ""
    on: Target | None = None
    """The type of the object, where it is seen to be made."""


class Callees:
    def __init__(self, types: Hierarchy, bodies: Bodies, values: Values) -> None:
        self._types, self._bodies, self._values = types, bodies, values
        self._overloads = Overloads(types, bodies, values)

    def called(self, call: Call, where: Symbol) -> Iterator[Reached]:
        for term in call.callee:
            if not isinstance(term, Name):
                maker = written(term) if isinstance(term, Call) else ""
                found = self._values.invoked(self._values.of([term], where))
                yield from (Reached(symbol, Way.VALUE if maker else Way.DIRECT, maker) for symbol in found)
            elif term.receiver is None:
                yield from self._bare(term, call, where)
            else:
                yield from self._method(term, call, where)

    def _bare(self, name: Name, call: Call, where: Symbol) -> list[Reached]:
        found = list(self._named(name, call, where))
        if not traits_of(where.path).implicit_self or self._values.scope_of(name.text, where):
            return found
        overrides = self._overrides(Value(self._types.owner(where), instance=True), name.text, call, where)
        return [one for one in found if not (overrides and self._is_abstract(one.symbol))] + overrides

    def _named(self, name: Name, call: Call, where: Symbol) -> Iterator[Reached]:
        too_late = self._given_later(name, call, where)
        values = [value for value in self._values.of([name], where) if value not in too_late]
        found = self._values.invoked(values)
        scope = self._values.scope_of(name.text, where) if name.receiver is None and name.text not in SELF else None
        if scope and len(found) > 1 and any(one.name == name.text for one in scope.definition.parameters or ()):
            return  # which it is depends on the caller, whose own call shows the callback
        is_imported = len(values) == 1 and name.text in self._types.resolvers.of(where.path).bindings(where.path)
        held = (self._types.symbol(value.target) for value in values)
        is_field = any(holder and holder.definition.kind == "field" for holder in held)
        for symbol in found:
            own = symbol.definition
            is_named = name.text in (own.name, own.owner.rpartition(".")[2], "new", *SELF)
            if (is_named or is_imported) and not is_field and (not scope or own.owner == scope.definition.qualified):
                fitting = self._overloads.meant(symbol, call, where)
                yield from (Reached(one, Way.DIRECT if len(fitting) == 1 else Way.GUESS) for one in fitting)
            else:
                yield Reached(symbol, Way.VALUE, name.text)

    def _given_later(self, name: Name, call: Call, where: Symbol) -> set[Value]:
        """What the name is only assigned after the call, in the same function."""
        body = self._bodies.of(where)
        stores = (body.variables if name.receiver is None else body.fields).get(name.text, [])
        if not stores or call.setting & (Setting.LOOP | Setting.CLOSURE):
            return set()
        later = self._values.of((term for store in stores if store.line > call.line for term in store.values), where)
        sooner = self._values.of((term for store in stores if store.line <= call.line for term in store.values), where)
        return set(later) - set(sooner)

    def _method(self, name: Name, call: Call, where: Symbol) -> Iterator[Reached]:
        if name.text in syntax().methods.calling or name.text in traits_of(where.path).doors:
            held = (term for term in name.receiver or () if isinstance(term, Name))
            functions = (one for term in held for one in self._named(term, call, where))
            yield from (one for one in functions if not is_constructor(one.symbol.definition))
        receivers = self._values.of(name.receiver or (), where)
        found = [self._on(one, receivers, name.text, call) for one in self._named(name, call, where)]
        overrides = [one for receiver in receivers for one in self._overrides(receiver, name.text, call, where)]
        if overrides or len(found) > 1:
            found = [one for one in found if not self._is_abstract(one.symbol)]
        if FOREIGN in receivers and name.text in syntax().methods.built_in:  # it may as well be a string's or a list's
            yield from (replace(one, way=Way.GUESS) for one in found + overrides)
        else:
            yield from found + overrides
        if not found and not overrides:
            kinds = (self._types.symbol(receiver.target) for receiver in receivers)
            is_known = any(not kind or kind.definition.kind in ("class", "struct") for kind in kinds)
            others = self._extensions(name, receivers, where) or self._hooks(name, where)
            yield from others or (() if is_known else self._by_name(name, call, where))

    def _extensions(self, name: Name, receivers: Sequence[Value], where: Symbol) -> list[Reached]:
        """Functions outside the receiver's type that are called as its methods."""
        kinds = {kind for receiver in receivers for kind in self._types.calls.lineage(receiver.target)}
        found = [
            function
            for function in self._types.named(name.text, where.path)
            for extended in islice(declared_values(self._types, _extended_type(function), function), 1)
            if extended.target in kinds
        ]
        return [Reached(one, Way.DIRECT if len(found) == 1 else Way.GUESS) for one in found]

    def _on(self, reached: Reached, receivers: Sequence[Value], name: str, call: Call) -> Reached:
        """A call is direct only if everything that the receiver can be leads to the same method."""
        members = {r: member for r in receivers if (member := self._types.member(r.target, name))}
        made = [r.target for r, member in members.items() if r.exact and member == target_of(reached.symbol)]
        reached = replace(reached, on=made[0] if len(made) == 1 and not is_on(call, SUPER) else None)
        if reached.way is Way.DIRECT and len(set(members.values())) > 1:
            # Of a union's types, one is not called through another.
            bases = list(self._types.calls.lineage(self._types.owner(reached.symbol)))[1:]
            declared = next((member.name for r, member in members.items() if r.target in bases), "")
            return replace(reached, way=Way.INTERFACE, through=declared or written(call))
        return reached

    def _overrides(self, receiver: Value, name: str, call: Call, where: Symbol) -> list[Reached]:
        kind = self._types.symbol(receiver.target)
        if not kind or not receiver.target or receiver.exact or kind.definition.kind not in (*TYPES, "module"):
            return []
        if receiver.wrapped and name in syntax().methods.built_in:
            return []
        declared = self._types.symbol(self._types.member(receiver.target, name))
        through = declared.definition.qualified if declared else f"{kind.definition.name}.{name}"
        found = [one for one in self._types.overrides(receiver.target, name) if one != declared][:_MAX_OVERRIDES]
        choices = (self._overloads.meant(method, call, where) for method in found)
        fitting = (choice[0] for choice in choices if len(choice) == 1)
        return [
            Reached(one, Way.INTERFACE, through) for one in fitting if _takes(one, call) and not self._is_abstract(one)
        ]

    def _hooks(self, name: Name, where: Symbol) -> list[Reached]:
        """Plain functions that share their name with an empty one, which declares the hook."""
        functions = [found for found in self._types.named(name.text, where.path) if found.definition.parent < 0]
        if len(functions) < 2 or "_" not in name.text or any(found.definition.owner for found in functions):
            return []
        working = [found for found in functions if not self._is_abstract(found)]
        return [Reached(one, Way.INTERFACE, name.text) for one in working] if len(working) < len(functions) else []

    def _by_name(self, name: Name, call: Call, where: Symbol) -> list[Reached]:
        receiver = next((term.text for term in name.receiver or () if isinstance(term, Name)), "?")
        if name.text in syntax().methods.built_in:
            return []
        if method := self._types.namesake_method(name, where.path):
            fitting = self._overloads.meant(method, call, where)
            return [Reached(one, Way.INTERFACE if len(fitting) == 1 else Way.GUESS, written(call)) for one in fitting]
        target = self._types.calls.target(where.path, Reference(name.text, call.line, receiver), where.definition)
        found = self._types.symbol(target)
        return [Reached(found, Way.GUESS)] if found and found.definition.kind in CALLABLE else []

    def handed(self, call: Call, where: Symbol) -> Iterator[Reached]:
        """The functions that are named or defined among the arguments."""
        for term in (term for _, terms in call.arguments for term in terms):
            if isinstance(term, Closure) and term.definition and term.definition.kind in CALLABLE:
                yield Reached(Symbol(where.path, term.definition), Way.CALLBACK, written(call))
            elif isinstance(term, Name) and self._types.named(term.text, where.path):
                for value in self._values.of([term], where):
                    found = [] if value.wrapped else self._types.overloads(value.target)
                    if found and all(s.definition.kind in CALLABLE and s.definition.name == term.text for s in found):
                        yield Reached(found[0], Way.CALLBACK, written(call))

    def _is_abstract(self, function: Symbol) -> bool:
        """Whether it has no body, or one that only fails or passes."""
        body = self._bodies.of(function)
        only_fails = all(Setting.FAILURE in call.setting for call in body.calls)
        return only_fails and not body.fields and all(result in body.calls for result in body.results)


def _extended_type(function: Symbol) -> str:
    own = function.definition
    first = next(iter(own.parameters or ()), None)
    return first.type if first and (first.name == RECEIVER or f"({RECEIVER} " in own.signature) else ""


def _takes(function: Symbol, call: Call) -> bool:
    """Where every argument is declared, a method of the same name that takes fewer is another method."""
    parameters = function.definition.parameters or ()
    is_open = not traits_of(function.path).typed or any(parameter.optional for parameter in parameters)
    return is_open or len(parameters) >= len(call.arguments)
