"""The calls of one function, each with what it can reach."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from repotell.engine.code.dispatch.bodies import Bodies
from repotell.engine.code.dispatch.declared import Value
from repotell.engine.code.dispatch.hierarchy import Hierarchy, target_of
from repotell.engine.code.dispatch.syntax import Call, Closure, Name, Setting, Term, is_constructor, syntax
from repotell.engine.code.dispatch.values import SELF, SUPER, Values
from repotell.engine.code.graph import CodeGraph, Symbol
from repotell.engine.code.imports.base import Target
from repotell.engine.code.languages import traits_of
from repotell.engine.code.outline import CALLABLE, TYPES, Reference

_MAX_OVERRIDES = 12


class Way(StrEnum):
    DIRECT = "direct"
    INTERFACE = "interface"
    """The call names a method, and this is one implementation of it."""
    VALUE = "value"
    """The call is of a variable or a field, which can hold this."""
    NAME = "name"
    """The receiver's type is unknown, and this is the one method in reach that has the name."""
    CALLBACK = "callback"
    """It is handed to another function, to be called from there, or is called by a closure that is kept for later."""


@dataclass(frozen=True, slots=True)
class Reached:
    symbol: Symbol
    way: Way = Way.DIRECT
    through: str = ""
    on: Target | None = None
    """The type of the object, where it is seen to be made."""


@dataclass(frozen=True, slots=True)
class Site:
    """One run of the call goes to one of `reached`."""

    call: Call
    reached: tuple[Reached, ...]


class Dispatch:
    def __init__(self, graph: CodeGraph, files: Collection[str]) -> None:
        self._files = files
        self.types, self.bodies = Hierarchy(graph, files), Bodies(graph)
        self._calls_back: dict[Symbol, bool] = {}
        self.values = Values(graph, self.types, self.bodies)

    def sites(self, function: Symbol) -> Iterator[Site]:
        """In the order in which they run, without those that report or handle a failure."""
        for call in self.bodies.of(function).calls:
            if Setting.FAILURE in call.setting:
                continue
            for options in (self._called(call, function), *([one] for one in self._handed(call, function))):
                unique = {one.symbol: one for one in reversed(list(options)) if one.symbol.path in self._files}
                if reached := tuple(one for one in reversed(unique.values()) if one.symbol != function):
                    yield Site(call, tuple(map(_put_off, reached)) if Setting.LATER in call.setting else reached)

        yield from self._returned(function)

    def _returned(self, function: Symbol) -> Iterator[Site]:
        """The functions that it defines and hands back."""
        results = (term for term in self.bodies.of(function).results if not isinstance(term, Call))
        for value in self.values.of(results, function):
            inner = self.types.symbol(value.target)
            if (
                inner
                and inner.definition.kind == "function"
                and inner.definition.owner == function.definition.qualified
            ):
                yield Site(Call((), (), inner.definition.line, Setting.LATER), (Reached(inner, Way.CALLBACK),))

    def is_abstract(self, function: Symbol) -> bool:
        """Whether it has no body, or one that only fails or passes."""
        body = self.bodies.of(function)
        return not body.results and not body.fields and all(Setting.FAILURE in call.setting for call in body.calls)

    def calls_back(self, function: Symbol) -> bool:
        """Whether it calls a variable, a field or a result, which is how users' own code gets run."""
        if function not in self._calls_back:
            calls = (call for call in self.bodies.of(function).calls if Setting.FAILURE not in call.setting)
            callees = (term for call in calls if call.arguments for term in call.callee)
            self._calls_back[function] = any(self._is_held(term, function) for term in callees)
        return self._calls_back[function]

    def _is_held(self, callee: Term, where: Symbol) -> bool:
        if not isinstance(callee, Name):
            return isinstance(callee, Call)
        if callee.receiver is None:
            return self.values.scope_of(callee.text, where) is not None
        values = self.values.of([callee], where)
        if callee.text in syntax().methods.calling:
            return not self.values.invoked(values)
        return any(held.definition.kind == "field" for value in values if (held := self.types.symbol(value.target)))

    def object_of(self, call: Call, reached: Reached, own: Target | None) -> Target | None:
        """The type of the object in the function reached, given that of the caller's `own`."""
        if reached.on or (reached.way is Way.INTERFACE and not (own and _is_on_self(call))):
            return reached.on or self.types.owner(reached.symbol)
        return own if _is_on_self(call) else None

    def fits(self, call: Call, reached: Reached, own: Target | None) -> bool:
        """Whether a call on the caller's own object can go there, if that object is of the type `own`."""
        if not own or not _is_on_self(call) or reached.way is not Way.INTERFACE:
            return True
        inherited = self.types.calls.member(own, reached.symbol.definition.name)
        return inherited == target_of(reached.symbol) or self.types.owner(reached.symbol) in self.types.subtypes(own)

    def suppliers(self, call: Call, function: Symbol) -> list[Call]:
        """The calls whose result is what this one calls, or calls a method of."""
        body, queue = self.bodies.of(function), list(call.callee)
        for term in queue:
            if isinstance(term, Name):
                stores = (body.variables if term.receiver is None else body.fields).get(term.text, ())
                sources = (*(term.receiver or ()), *(value for store in stores for value in store.values))
                queue += [source for source in sources if source not in queue]
        return [term for term in queue if isinstance(term, Call)]

    def _called(self, call: Call, where: Symbol) -> Iterator[Reached]:
        for term in call.callee:
            if not isinstance(term, Name):
                maker = _written(term) if isinstance(term, Call) else ""
                found = self.values.invoked(self.values.of([term], where))
                yield from (Reached(symbol, Way.VALUE if maker else Way.DIRECT, maker) for symbol in found)
            elif term.receiver is None:
                yield from self._named(term, call, where)
                if traits_of(where.path).implicit_self and not self.values.scope_of(term.text, where):
                    yield from self._overrides(Value(self.types.owner(where), instance=True), term.text, call)
            else:
                yield from self._method(term, call, where)

    def _named(self, name: Name, call: Call, where: Symbol) -> Iterator[Reached]:
        too_late = self._given_later(name, call, where)
        values = [value for value in self.values.of([name], where) if value not in too_late]
        for value in values:
            for symbol in self.values.invoked([value]):
                own = symbol.definition
                is_named = name.text in (own.name, own.owner.rpartition(".")[2], "new", *SELF)
                is_imported = len(values) == 1 and name.text in self.types.resolvers.of(where.path).bindings(where.path)
                if is_named or is_imported:
                    yield from (Reached(found) for found in self._fitting(symbol, call, where))
                else:
                    yield Reached(symbol, Way.VALUE, name.text)

    def _given_later(self, name: Name, call: Call, where: Symbol) -> set[Value]:
        """What the name is only assigned after the call, in the same function."""
        body = self.bodies.of(where)
        stores = (body.variables if name.receiver is None else body.fields).get(name.text, [])
        if not stores or call.setting & (Setting.LOOP | Setting.CLOSURE):
            return set()
        later = self.values.of((term for store in stores if store.line > call.line for term in store.values), where)
        sooner = self.values.of((term for store in stores if store.line <= call.line for term in store.values), where)
        return set(later) - set(sooner)

    def _fitting(self, symbol: Symbol, call: Call, where: Symbol) -> list[Symbol]:
        """Of overloads, those that take as many arguments."""
        overloads = [
            found
            for found in self.types.overloads(target_of(symbol))
            if found.definition.kind in CALLABLE and not found.definition.declaration
        ]
        if len(overloads) < 2 or (traits_of(symbol.path).redefines and not traits_of(symbol.path).bare_calls):
            return [] if symbol.definition.declaration else [symbol]
        fitting = [found for found in overloads if len(found.definition.parameters or ()) == len(call.arguments)]
        return [found for found in fitting or overloads if found != where]

    def _method(self, name: Name, call: Call, where: Symbol) -> Iterator[Reached]:
        if name.text in syntax().methods.calling:
            held = (term for term in name.receiver or () if isinstance(term, Name))
            functions = (one for term in held for one in self._named(term, call, where))
            yield from (one for one in functions if not is_constructor(one.symbol.definition))
        receivers = self.values.of(name.receiver or (), where)
        found = [self._on(one, receivers, name.text, call) for one in self._named(name, call, where)]
        overrides = [one for receiver in receivers for one in self._overrides(receiver, name.text, call)]
        if overrides or len(found) > 1:
            found = [one for one in found if not self.is_abstract(one.symbol)]
        yield from found + overrides
        if not found and not overrides:
            kinds = (self.types.symbol(receiver.target) for receiver in receivers)
            is_known = any(not kind or kind.definition.kind in ("class", "struct") for kind in kinds)
            yield from self._hooks(name, where) or (() if is_known else self._by_name(name, call, where))

    def _on(self, reached: Reached, receivers: Sequence[Value], name: str, call: Call) -> Reached:
        """A call is direct only if everything that the receiver can be leads to the same method."""
        members = {r: member for r in receivers if (member := self.types.calls.member(r.target, name))}
        made = [r.target for r, member in members.items() if r.exact and member == target_of(reached.symbol)]
        reached = replace(reached, on=made[0] if len(made) == 1 and not _is_on(call, SUPER) else None)
        if reached.way is Way.DIRECT and len(set(members.values())) > 1:
            declared = next((member.name for r, member in members.items() if not r.exact), "")
            is_declared = declared in ("", reached.symbol.definition.qualified)
            return replace(reached, way=Way.INTERFACE, through=_written(call) if is_declared else declared)
        return reached

    def _overrides(self, receiver: Value, name: str, call: Call) -> list[Reached]:
        kind = self.types.symbol(receiver.target)
        if not kind or not receiver.target or receiver.exact or kind.definition.kind not in (*TYPES, "module"):
            return []
        if receiver.wrapped and name in syntax().methods.built_in:
            return []
        declared = self.types.symbol(self.types.calls.member(receiver.target, name))
        through = declared.definition.qualified if declared else f"{kind.definition.name}.{name}"
        found = [one for one in self.types.overrides(receiver.target, name) if one != declared][:_MAX_OVERRIDES]
        return [Reached(one, Way.INTERFACE, through) for one in found if not self.is_abstract(one)]

    def _hooks(self, name: Name, where: Symbol) -> list[Reached]:
        """Plain functions that share their name with an empty one, which declares the hook."""
        functions = [found for found in self.types.named(name.text, where.path) if found.definition.parent < 0]
        if len(functions) < 2 or "_" not in name.text or any(found.definition.owner for found in functions):
            return []
        working = [found for found in functions if not self.is_abstract(found)]
        return [Reached(one, Way.INTERFACE, name.text) for one in working] if len(working) < len(functions) else []

    def _by_name(self, name: Name, call: Call, where: Symbol) -> list[Reached]:
        receiver = next((term.text for term in name.receiver or () if isinstance(term, Name)), "?")
        if name.text in syntax().methods.built_in:
            return []
        target = self.types.calls.target(where.path, Reference(name.text, call.line, receiver), where.definition)
        found = self.types.symbol(target)
        return [Reached(found, Way.NAME, _written(call))] if found and found.definition.kind in CALLABLE else []

    def _handed(self, call: Call, where: Symbol) -> Iterator[Reached]:
        """The functions that are named or defined among the arguments."""
        for term in (term for _, terms in call.arguments for term in terms):
            if isinstance(term, Closure) and term.definition and term.definition.kind in CALLABLE:
                yield Reached(Symbol(where.path, term.definition), Way.CALLBACK, _written(call))
            elif isinstance(term, Name) and self.types.named(term.text, where.path):
                for value in self.values.of([term], where):
                    found = [] if value.wrapped else self.types.overloads(value.target)
                    if found and all(s.definition.kind in CALLABLE and s.definition.name == term.text for s in found):
                        yield Reached(found[0], Way.CALLBACK, _written(call))


def _put_off(reached: Reached) -> Reached:
    return replace(reached, way=Way.CALLBACK) if reached.way is Way.DIRECT else reached


def _written(call: Call) -> str:
    """What a call names, with the word before the dot."""
    name = next((term for term in call.callee if isinstance(term, Name)), Name(""))
    before = [term.text for term in name.receiver or () if isinstance(term, Name) and term.text not in SELF]
    return ".".join([*before[:1], name.text])


def _is_on(call: Call, words: Collection[str]) -> bool:
    before = (term for name in call.callee if isinstance(name, Name) for term in name.receiver or ())
    return any(
        (term.text if isinstance(term, Name) else isinstance(term, Call) and _written(term)) in words for term in before
    )


def _is_on_self(call: Call) -> bool:
    return _is_on(call, SELF | SUPER) or any(isinstance(term, Name) and term.receiver is None for term in call.callee)
