"""Which of the functions that share a name a call means."""

from collections.abc import Sequence

from repotell.engine.code.dispatch.bodies import Bodies
from repotell.engine.code.dispatch.hierarchy import Hierarchy, target_of
from repotell.engine.code.dispatch.syntax import Call, Name, Terms, is_constructor, is_on_self
from repotell.engine.code.dispatch.values import Values
from repotell.engine.code.graph import Symbol
from repotell.engine.code.languages import traits_of
from repotell.engine.code.outline import CALLABLE


class Overloads:
    def __init__(self, types: Hierarchy, bodies: Bodies, values: Values) -> None:
        self._types, self._bodies, self._values = types, bodies, values
        self._onward: dict[Symbol, list[Symbol]] = {}

    def meant(self, symbol: Symbol, call: Call, where: Symbol) -> list[Symbol]:
        """Where several fit, the one to which they all hand on, if there is one."""
        fitting = self._fitting(symbol, call, where)
        if len(fitting) < 2:
            return fitting
        first, *others = map(self._handed_on_to, fitting)
        shared = [one for one in first if one != where and all(one in other for other in others)]
        return sorted(shared, key=lambda one: one.definition.line - one.definition.end_line)[:1] or fitting

    def _handed_on_to(self, overload: Symbol) -> list[Symbol]:
        """Itself, and those that it calls, at any remove."""
        found = [overload]
        for one in found:
            if one not in self._onward:
                calls = (call for call in self._bodies.of(one).calls if _is_bare_call_of(call, one.definition.name))
                self._onward[one] = [other for call in calls for other in self._fitting(one, call, one)]
            found += [other for other in dict.fromkeys(self._onward[one]) if other not in found]
        return found

    def _fitting(self, symbol: Symbol, call: Call, where: Symbol) -> list[Symbol]:
        """Of overloads, those that take as many arguments, and most of them by their types."""
        traits = traits_of(symbol.path)
        overloads = [found for found in self._types.overloads(target_of(symbol)) if found.definition.kind in CALLABLE]
        if not traits.typed or traits.headers:  # there, a declaration only repeats a definition
            overloads = [found for found in overloads if not found.definition.declaration]
        if traits.bare_calls and overloads and not is_constructor(symbol.definition):
            overloads = self._on_same_side(overloads, call, where)
            if len(overloads) < 2:
                return overloads
        if len(overloads) < 2 or (traits.redefines and not traits.bare_calls):
            return [] if symbol.definition.declaration else [symbol]
        if all(map(_is_conditional, overloads)):  # one function, written for several platforms
            return [max(overloads, key=lambda one: one.definition.end_line - one.definition.line)]
        fitting = [found for found in overloads if len(found.definition.parameters or ()) == len(call.arguments)]
        if traits.clauses:
            return (fitting or overloads)[-1:]
        fitting = [found for found in fitting or overloads if found != where]
        if len(fitting) > 1:
            given = [self._type_names(terms, where) for _, terms in call.arguments]
            matches = {found: _matches(found, given) for found in fitting}
            fitting = [found for found in fitting if matches[found] == max(matches.values())]
        return [found for found in fitting if not found.definition.declaration]

    def _on_same_side(self, methods: list[Symbol], call: Call, where: Symbol) -> list[Symbol]:
        """A Ruby class and its objects each have their own methods. A module's can be mixed into either."""
        before = (term for name in call.callee if isinstance(name, Name) for term in name.receiver or ())
        receivers = [] if is_on_self(call) else [value for value in self._values.of(before, where) if value.target]
        on_class = self._bodies.is_on_class(where) if is_on_self(call) else any(not one.instance for one in receivers)
        same_side = [method for method in methods if self._bodies.is_on_class(method) == on_class]
        owner = self._types.symbol(self._types.owner(methods[0]))
        is_certain = receivers and on_class and owner and owner.definition.kind == "class"
        return same_side if same_side or is_certain else methods

    def _type_names(self, terms: Terms, where: Symbol) -> set[str]:
        """The types that an argument is known to have, with their bases."""
        held = (value.target for value in self._values.of(terms, where) if value.instance and not value.wrapped)
        names = {kind.name for target in held for kind in self._types.calls.lineage(target)}
        for term in terms:
            if isinstance(term, Name) and term.receiver is None:
                names.update(store.type for store in self._bodies.of(where).variables.get(term.text, ()))
            elif isinstance(term, Call):
                names.update(
                    one.definition.returns for one in self._values.invoked(self._values.of(term.callee, where))
                )
        return set(map(_bare_type, names)) - {""}


def _is_conditional(function: Symbol) -> bool:
    return any(mark.startswith("#[cfg(") for mark in function.definition.decorators)


def _bare_type(written: str) -> str:
    return written.partition("<")[0].rpartition(".")[2].strip("?&*: ")


def _matches(function: Symbol, given: Sequence[set[str]]) -> int:
    parameters = function.definition.parameters or ()
    return sum(_bare_type(parameter.type) in names for parameter, names in zip(parameters, given, strict=False))


def _is_bare_call_of(call: Call, name: str) -> bool:
    return any(isinstance(term, Name) and term.text == name and term.receiver is None for term in call.callee)
