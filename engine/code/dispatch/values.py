"""What an expression can stand for, by declared types, assignments, results and the arguments that callers pass.

The order of statements is ignored, and a collection is taken for what it holds.
"""

import re
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import replace
from itertools import islice

from repotell.engine.code.dispatch.bodies import Bodies
from repotell.engine.code.dispatch.declared import FOREIGN, Value, declared_values
from repotell.engine.code.dispatch.hierarchy import Hierarchy, target_of
from repotell.engine.code.dispatch.syntax import (
    SELF,
    SUPER,
    Call,
    Closure,
    Collection,
    Name,
    Store,
    Term,
    Terms,
    syntax,
)
from repotell.engine.code.graph import CodeGraph, Symbol
from repotell.engine.code.imports.base import Target
from repotell.engine.code.languages import traits_of
from repotell.engine.code.outline import CALLABLE, TYPES, VALUES

_MAX_DEPTH, _MAX_VALUES, _MAX_CALLERS, _MAX_CALLS = 30, 40, 3, 12
Found = tuple[Value, ...]


class Values:
    def __init__(self, graph: CodeGraph, types: Hierarchy, bodies: Bodies) -> None:
        self._graph, self._types, self._bodies = graph, types, bodies
        self._known: dict[Hashable, Found] = {}
        self._open: set[Hashable] = set()
        self._unsettled: set[Hashable] = set()
        self._doubts = 0

    def of(self, terms: Iterable[Term], where: Symbol) -> Found:
        return tuple(dict.fromkeys(value for term in terms for value in self._of_one(term, where)))

    def _of_one(self, term: Term, where: Symbol) -> Found:
        """Finding nothing is not final: in `x = x.next()`, the second `x` is met while `x` is being worked out."""
        doubts = self._doubts
        if not (found := self._once(term, self._term, term, where)) and self._doubts > doubts:
            self._unsettled.add(term)
        while self._unsettled and not self._open:
            self._known.pop(self._unsettled.pop(), None)
        return found

    def _once(self, key: Hashable, find: Callable[..., Iterable[Value]], *arguments: object) -> Found:
        """What depends on itself, or lies too far off, adds nothing."""
        if key in self._open or key in self._unsettled:
            self._doubts += 1
        elif key not in self._known and len(self._open) < _MAX_DEPTH:
            self._open.add(key)
            self._known[key] = tuple(dict.fromkeys(find(*arguments)))[:_MAX_VALUES]
            self._open.remove(key)
        return self._known.get(key, ())

    def _term(self, term: Term, where: Symbol) -> Iterable[Value]:
        match term:
            case Name(text, None):
                return self._name(text, where)
            case Name(text, receiver):
                return [found for value in self.of(receiver or (), where) for found in self.member(value, text)]
            case Call():
                return self._result(term, where)
            case Collection(items):
                return _wrapped(self.of(items, where))
            case Closure(None):
                return [Value(target_of(where))] if where.definition.kind in VALUES else []
            case Closure(definition) if definition:
                return [Value(Target(where.path, definition.qualified))]
        return ()

    def scope_of(self, name: str, where: Symbol) -> Symbol | None:
        """The function, of those around a place, that has a variable of this name."""
        while name not in self._bodies.of(where).variables:
            parent = where.definition.parent
            if parent < 0 or (outer := self._graph.outlines[where.path].definitions[parent]).kind not in CALLABLE:
                return None
            where = Symbol(where.path, outer)
        return where

    def _name(self, name: str, where: Symbol) -> Iterable[Value]:
        is_assigned = name in SELF and any(store.values for store in self._bodies.of(where).variables.get(name, ()))
        if name in SELF and not is_assigned and (own := self._types.owner(where)):
            return [Value(own, instance=name in ("self", "this"))]
        if name == "this" and self._types.has_prototype(where):
            return [Value(target_of(where), instance=True)]
        if _is_own_object(name, where) and (own := self._types.owner(where)):
            return [Value(own, instance=True)]
        if name in SUPER and not self.scope_of(name, where):
            bases = islice(self._types.calls.lineage(self._types.owner(where)), 1, 2)
            return [Value(base, instance=True, exact=True) for base in bases] or [FOREIGN]
        if where.definition.kind in CALLABLE and (scope := self.scope_of(name, where)):
            return self._once((scope, name), self._variable, name, scope)
        may_be_member = traits_of(where.path).implicit_self and not name[:1].isupper()
        if (
            may_be_member
            and (own := self._types.owner(where))
            and (found := self.member(Value(own, instance=True), name))
        ):
            return found
        if target := self._types.calls.plain(where.path, name, where.definition):
            return self._defined(target)
        is_imported = name in self._types.resolvers.of(where.path).bindings(where.path)
        return [FOREIGN] if is_imported or name[:1].isupper() else []

    def _variable(self, name: str, scope: Symbol) -> Iterator[Value]:
        stored = list(self._stored(self._bodies.of(scope).variables[name], scope))
        yield from stored
        parameters = [parameter.name.lstrip("$") for parameter in scope.definition.parameters or ()]
        if name in parameters and not any(value.instance or value is FOREIGN for value in stored):
            yield from self._passed(scope, name)

    def _stored(self, stores: Iterable[Store], where: Symbol) -> Iterator[Value]:
        for store in stores:
            yield from declared_values(self._types, store.type, where)
            yield from self.of(store.values, where)

    def _passed(self, function: Symbol, name: str) -> Iterator[Value]:
        """Nothing for a helper that many call, since what one of them passes says nothing of another's call."""
        own = function.definition
        constructs = own.name in syntax().methods.constructors
        called = own.owner.rpartition(".")[2] if constructs else own.name
        places = (
            self._graph.symbol_at(path, reference.line)
            for path in self._types.files_using(called)
            for reference in self._graph.outlines[path].references_to(called)
        )
        callers = list(dict.fromkeys(filter(None, islice(places, _MAX_CALLS))))
        for caller in callers[:_MAX_CALLERS] if constructs or len(callers) <= _MAX_CALLERS else ():
            for call in self._bodies.of(caller).calls:
                names = [term.text for term in call.callee if isinstance(term, Name)]
                if (called in names or "new" in names) and function in self.invoked(self.of(call.callee, caller)):
                    yield from self.of(_argument(call, function, name), caller)

    def _defined(self, target: Target) -> Iterator[Value]:
        symbols = self._types.overloads(target)
        if symbols and any("property" in mark for symbol in symbols for mark in symbol.definition.decorators):
            yield from self._once(symbols[-1], self._returned, symbols[-1])
            return
        yield Value(target, instance=bool(symbols) and symbols[0].definition.kind in VALUES)
        if symbols and symbols[-1].definition.kind in VALUES:
            yield from self._once(symbols[-1], self._initial, symbols[-1])

    def _initial(self, variable: Symbol) -> Iterator[Value]:
        yield from declared_values(self._types, variable.definition.returns, variable)
        if self._is_set_in_method(variable):  # its value is read there, among that method's variables
            return
        body = self._bodies.of(variable)
        yield from self._stored(
            body.variables.get(variable.definition.name.lstrip("$"), [Store(tuple(body.results))]), variable
        )

    def _is_set_in_method(self, field: Symbol) -> bool:
        own = field.definition
        siblings = (found for found in self._graph.outlines[field.path].definitions if found.owner == own.owner)
        return own.kind == "field" and any(d.kind in CALLABLE and d.line < own.line <= d.end_line for d in siblings)

    def member(self, owner: Value, name: str) -> Found:
        if not owner.target or (owner.wrapped and name in syntax().methods.built_in):
            return (FOREIGN,)
        return self._once((owner.target, name), self._member, owner.target, name)

    def _member(self, owner: Target, name: str) -> Iterator[Value]:
        target, holder = self._types.member(owner, name), self._types.symbol(owner)
        found = self._types.symbol(target)
        if target:
            yield from self._defined(target)
        elif field := self._types.member(owner, f"${name}"):
            yield from self._defined(field)
        if not holder or (found and found.definition.kind not in VALUES):
            return
        if holder.definition.kind in CALLABLE and holder.definition.name == name:
            yield Value(owner)  # one of an object's functions, as the object is taken for what it holds
        elif name == "new" and holder.definition.kind in TYPES:
            yield Value(owner)
        elif holder.definition.kind not in VALUES:
            for kind in self._types.calls.lineage(owner):
                yield from self._field(kind, name)
        elif holder.definition.kind == "field":
            for symbol in self._bodies.assigning(owner.path, name):
                yield from self._set_on(owner, name, symbol)

    def _field(self, kind: Target, name: str) -> Iterator[Value]:
        constructors = self.invoked([Value(kind)])
        for symbol in dict.fromkeys([*constructors, *self._bodies.assigning(kind.path, name)]):
            if self._types.owner(symbol) in (kind, None):
                body, own = self._bodies.of(symbol), symbol.definition
                yield from self._stored(body.fields.get(name, ()), symbol)
                if own.kind in TYPES or own.name in ("constructor", "__construct"):  # parameters can declare fields
                    yield from self._stored(body.variables.get(name, ()), symbol)
            else:
                yield from self._set_on(kind, name, symbol)

    def _set_on(self, holder: Target, name: str, where: Symbol) -> Iterator[Value]:
        """What a function puts in a field of another object, as in `self.core.jobs = jobs`."""
        for store in self._bodies.of(where).fields.get(name, ()):
            if any(value.target == holder for value in self.of(store.holder, where)):
                yield from self._stored([store], where)

    def invoked(self, values: Iterable[Value]) -> list[Symbol]:
        """What runs when these are called."""
        found: list[Symbol | None] = []
        for value in values:
            if not (symbol := self._types.symbol(value.target)):
                continue
            own, methods = symbol.definition, syntax().methods
            if own.kind in TYPES:
                names = methods.called if value.instance else (*methods.constructors, own.name)
                members = (self._types.member(value.target, name) for name in names)
                found.append(self._types.symbol(next(filter(None, members), None)))
            elif own.kind in CALLABLE or (own.kind in VALUES and not value.instance):
                found.append(symbol)
        return list(dict.fromkeys(filter(None, found)))

    def _result(self, call: Call, where: Symbol) -> Iterator[Value]:
        callees = self.of(call.callee, where)
        if any(isinstance(term, Name) and term.text in SUPER for term in call.callee):
            yield from callees
            return
        for value in callees or self._only_method(call, where):
            if not (symbol := self._types.symbol(value.target)):
                continue
            if (symbol.definition.kind in TYPES or self._types.has_prototype(symbol)) and not value.instance:
                yield Value(value.target, instance=True, exact=True)
            elif symbol.definition.kind in CALLABLE:
                yield from self._once(symbol, self._returned, symbol)
                for name in self._handed_back(symbol):
                    yield from self.of(_argument(call, symbol, name), where)
            elif traits_of(where.path).bare_calls:  # a reader of a field
                yield value
        if not any(value.target for value in callees):
            # What a library is given, it often hands back: `Box::new(x)`, `partial(f)`, `routes.get(path)`.
            yield from callees
            for term in call.callee:
                if isinstance(term, Name) and term.text in syntax().methods.same:
                    yield from self.of((Name("self"),) if term.receiver is None else term.receiver, where)
                elif isinstance(term, Name) and term.receiver:
                    yield from self._derived(term.receiver, where)
                    held = (value for value in self.of(term.receiver, where) if value.wrapped)
                    yield from (
                        value
                        for value in held
                        if (value.instance and not self._is_variable(value)) or term.text in syntax().methods.built_in
                    )
            if len(call.arguments) == 1 and all(map(_is_plain, call.callee)):
                given = (term for term in call.arguments[0][1] if not (isinstance(term, Name) and term.text in SELF))
                yield from _wrapped(self.of(given, where))

    def _derived(self, receiver: Terms, where: Symbol) -> Iterator[Value]:
        """A function that a Rust type has but does not define, such as `Options::parse()`, is derived and makes one."""
        for value in self.of(receiver, where) if traits_of(where.path).self_type else ():
            if not value.instance and (kind := self._types.symbol(value.target)) and kind.definition.kind in TYPES:
                yield Value(value.target, instance=True)

    def _only_method(self, call: Call, where: Symbol) -> list[Value]:
        """The one method that has this name, if it is of several words and so is unlikely to be a library's too."""
        names = [term.text for term in call.callee if isinstance(term, Name) and term.receiver]
        if len(names) != 1 or not re.search(r"[a-z][A-Z_]", names[0]) or names[0] in syntax().methods.built_in:
            return []
        found = self._types.named(names[0], where.path)
        return [Value(target_of(found[0]))] if len(found) == 1 and found[0].definition.kind == "method" else []

    def _is_variable(self, value: Value) -> bool:
        symbol = self._types.symbol(value.target)
        return bool(symbol and symbol.definition.kind in VALUES)

    def _handed_back(self, function: Symbol) -> list[str]:
        """The parameters that it returns."""
        declared = declared_values(self._types, function.definition.returns, function)
        if any(value.target for value in declared):
            return []
        results = {
            term.text for term in self._bodies.of(function).results if isinstance(term, Name) and term.receiver is None
        }
        return [parameter.name for parameter in function.definition.parameters or () if parameter.name in results]

    def _returned(self, function: Symbol) -> Iterator[Value]:
        own = function.definition
        if own.name == own.owner.rpartition(".")[2]:
            yield Value(self._types.owner(function), instance=True, exact=True)
        declared = list(declared_values(self._types, own.returns, function))
        yield from declared
        if not declared:
            given = {parameter.name for parameter in own.parameters or ()} - SELF
            results = self._bodies.of(function).results
            yield from self.of(
                (
                    term
                    for term in results
                    if not (isinstance(term, Name) and term.receiver is None and term.text in given)
                ),
                function,
            )


def _is_plain(callee: Term) -> bool:
    """Whether it is a function or a type's own, as `reversed` and `Box::new` are, and no method of a value."""
    if not isinstance(callee, Name):
        return False
    if callee.receiver is None or callee.text.endswith("Func"):  # Go's adapters, such as `http.HandlerFunc`
        return True
    return any(isinstance(term, Name) and term.text[:1].isupper() for term in callee.receiver)


def _is_own_object(name: str, where: Symbol) -> bool:
    """Python's `self` can go by another name, such as `__self`."""
    own = where.definition
    is_first = own.kind == "method" and bool(own.parameters) and (own.parameters or ())[0].name == name
    return is_first and not own.decorators and traits_of(where.path).explicit_self


def _wrapped(values: Iterable[Value]) -> list[Value]:
    return [replace(value, wrapped=True) if value.target else value for value in values]


def _argument(call: Call, function: Symbol, name: str) -> Terms:
    """What a call gives for the parameter `name`."""
    if labelled := [terms for label, terms in call.arguments if label == name]:
        return labelled[0]
    names = [parameter.name.lstrip("$") for parameter in function.definition.parameters or ()]
    unlabelled = (terms for label, terms in call.arguments if not label)
    return dict(zip((one for one in names if one not in SELF), unlabelled, strict=False)).get(name, ())
