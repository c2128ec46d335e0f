"""The calls of one function, each with what it can reach."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

from repotell.engine.code.dispatch.bodies import Bodies
from repotell.engine.code.dispatch.callees import Callees, Reached, Way
from repotell.engine.code.dispatch.hierarchy import Hierarchy, target_of
from repotell.engine.code.dispatch.syntax import Call, Name, Setting, Term, Terms, is_on_self, syntax
from repotell.engine.code.dispatch.values import Values
from repotell.engine.code.graph import CodeGraph, Symbol
from repotell.engine.code.imports.base import Target
from repotell.engine.code.languages import traits_of
from repotell.engine.code.outline import CALLABLE, VALUES


@dataclass(frozen=True, slots=True)
class Site:
    """One run of the call goes to one of `reached`."""

    call: Call
    reached: tuple[Reached, ...]


class Dispatch:
    def __init__(self, graph: CodeGraph, files: Collection[str]) -> None:
        self._graph, self._files = graph, files
        self.types, self.bodies = Hierarchy(graph, files), Bodies(graph)
        self._calls_back: dict[Symbol, bool] = {}
        self.values = Values(graph, self.types, self.bodies)
        self._callees = Callees(self.types, self.bodies, self.values)

    def sites(self, function: Symbol) -> Iterator[Site]:
        """In the order in which they run, without those that report or handle a failure."""
        clauses = self._clauses(function)
        for clause in clauses:
            yield from self._calls(clause, clauses)
        yield from self._returned(function)
        yield from self._registered(function)

    def _calls(self, clause: Symbol, clauses: Collection[Symbol]) -> Iterator[Site]:
        for call in self.bodies.of(clause).calls:
            if Setting.FAILURE in call.setting:
                continue
            for options in (
                self._callees.called(call, clause),
                *([one] for one in self._callees.handed(call, clause)),
            ):
                unique = {one.symbol: one for one in reversed(list(options)) if one.symbol.path in self._files}
                if reached := tuple(one for one in reversed(unique.values()) if one.symbol not in clauses):
                    yield Site(call, tuple(map(_put_off, reached)) if Setting.LATER in call.setting else reached)

    def _clauses(self, function: Symbol) -> list[Symbol]:
        if not traits_of(function.path).clauses:
            return [function]
        count, named = len(function.definition.parameters or ()), self.types.overloads(target_of(function))
        return [one for one in reversed(named) if len(one.definition.parameters or ()) == count]

    def _registered(self, group: Symbol) -> Iterator[Site]:
        """The functions that it decorates with a method of its own, as in `@cli.command()`."""
        mark, own = f"@{group.definition.name}.", group.definition
        if own.owner or not (own.decorators or own.kind in VALUES):
            return
        reached = tuple(
            Reached(Symbol(group.path, found), Way.CALLBACK, decorator[1:].partition("(")[0])
            for found in self._graph.outlines[group.path].definitions
            for decorator in found.decorators
            if decorator.startswith(mark) and found.kind in CALLABLE
        )
        if reached:
            yield Site(Call((), (), own.line, Setting.PLAIN), reached)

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

    def type_users(self, method: Symbol) -> int:
        """How many other files use the type that it belongs to, tests too."""
        owner = self.types.owner(method)
        return self._graph.used_names.get(owner.path, {}).get(owner.name, 0) if owner else 0

    def object_of(self, call: Call, reached: Reached, own: Target | None) -> Target | None:
        """The type of the object in the function reached, given that of the caller's `own`."""
        if reached.on or (reached.way is Way.INTERFACE and not (own and is_on_self(call))):
            return reached.on or self.types.owner(reached.symbol)
        return own if is_on_self(call) else None

    def fits(self, call: Call, reached: Reached, own: Target | None) -> bool:
        """Whether a call on the caller's own object can go there, if that object is of the type `own`."""
        if not own or not is_on_self(call) or reached.way is not Way.INTERFACE:
            return True
        inherited = self.types.member(own, reached.symbol.definition.name)
        return inherited == target_of(reached.symbol) or self.types.owner(reached.symbol) in self.types.subtypes(own)

    def suppliers(self, call: Call, function: Symbol) -> list[Call]:
        """The calls whose result is what this one calls, or calls a method of."""
        return self._origins(call.callee, function)

    def feeders(self, call: Call, function: Symbol) -> list[Call]:
        """The calls whose result goes into this one, at any remove."""
        found = [call]
        for one in found:
            given = (*one.callee, *(term for _, terms in one.arguments for term in terms))
            found += [origin for origin in self._origins(given, function) if origin not in found]
        return found[1:]

    def _origins(self, terms: Terms, function: Symbol) -> list[Call]:
        body, queue = self.bodies.of(function), list(terms)
        for term in queue:
            if isinstance(term, Name):
                stores = (body.variables if term.receiver is None else body.fields).get(term.text, ())
                sources = (*(term.receiver or ()), *(value for store in stores for value in store.values))
                queue += [source for source in sources if source not in queue]
        return [term for term in queue if isinstance(term, Call)]


def _put_off(reached: Reached) -> Reached:
    return replace(reached, way=Way.CALLBACK) if reached.way is Way.DIRECT else reached
