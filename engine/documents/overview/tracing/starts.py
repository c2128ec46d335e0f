"""Where users come into a library: the functions that their code calls most, and the methods of the types they use."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from pathlib import PurePosixPath

from repotell.engine.code.dispatch.declared import declared_values
from repotell.engine.code.dispatch.sites import Dispatch
from repotell.engine.code.dispatch.syntax import Name, is_constructor
from repotell.engine.code.graph import CodeGraph, Symbol
from repotell.engine.code.grouping import grouped
from repotell.engine.code.languages import traits_of
from repotell.engine.code.outline import CALLABLE, VALUES, Definition
from repotell.engine.documents.overview.tracing.usage import Usage
from repotell.engine.documents.overview.tracing.weights import is_door, is_stand_in, is_working_verb
from repotell.engine.text.paths import is_tooling

_BASE, _SUBTYPE = 0.8, 0.6  # the share of a type's standing that passes up and down
_BY_METHODS = 0.4  # the part of a type's standing that comes from the use of its methods
_DOOR, _DOOR_STANDING = 2.0, 1.5
_UNSEEN = 0.1  # for what is public, though nothing is seen to call it
_FLUENT = 0.5  # for a method that hands its own object back, as a setter does
_WELL_USED, _EARLY_EXAMPLE = 0.4, 0.5
_FEWEST_COMMANDS = 3
_ROUTE = re.compile(r"""\((?:\w+ *= *)?\{? *["']/|^[@\[](?:Http)?(?:Get|Post|Put|Patch|Delete)(?:Mapping)?\b""")


def _owner(definition: Definition) -> str:
    """What Ruby keeps in a module's `ClassMethods` is called on the module, or on a class that includes it."""
    return definition.owner.removesuffix(".ClassMethods").rpartition(".")[2]


class Starts:
    def __init__(self, graph: CodeGraph, dispatch: Dispatch, files: Collection[str], examples: Sequence[str]) -> None:
        self._graph, self._dispatch = graph, dispatch
        self._symbols = [Symbol(p, d) for p in files if not is_tooling(p) for d in graph.outlines[p].definitions]
        self._usage = Usage(graph, examples, {symbol.definition.name for symbol in self._symbols})
        self._functions = [
            s for s in self._symbols if s.definition.kind in CALLABLE and not is_constructor(s.definition)
        ]
        top = max((graph.rank.get(path, 0) for path in files), default=0) or 1
        self._rank = {path: graph.rank.get(path, 0) / top for path in files}
        methods = grouped((_owner(s.definition), s) for s in self._functions if s.definition.kind == "method")
        self._homes = {name: max(self._rank[symbol.path] for symbol in own) for name, own in methods.items()}
        self._bases: dict[str, set[str]] = defaultdict(set)
        for symbol in self._symbols:
            self._bases[symbol.definition.name].update(base.rpartition(".")[2] for base in symbol.definition.bases)
        self._makers = grouped(
            (word, symbol)
            for symbol in self._functions
            for word in set(re.findall(r"\w+", symbol.definition.returns))
            if word in methods and word != _owner(symbol.definition)
        )
        self._most_importers = Counter[str]()
        for symbol in (symbol for symbol in self._functions if symbol.definition.kind != "method"):
            name = symbol.definition.name
            self._most_importers[name] = max(self._most_importers[name], self._importers(symbol))
        self._standing = self._own_standing(methods)
        self._standing = self._with_relatives()

    def _importers(self, symbol: Symbol) -> int:
        return self._graph.used_names.get(symbol.path, {}).get(symbol.definition.qualified, 0)

    def _own_standing(self, methods: dict[str, list[Symbol]]) -> dict[str, float]:
        """How much users use each type that has methods."""
        names = {owner: {symbol.definition.name for symbol in own} for owner, own in methods.items()}
        definers = Counter(name for own in names.values() for name in own)
        used = {owner: sum(self._usage.of_method(n) ** 2 / definers[n] for n in own) for owner, own in names.items()}
        most = max(used.values(), default=0) or 1
        return {
            owner: (1 - _BY_METHODS) * self._usage.of_type(owner) + _BY_METHODS * used[owner] / most for owner in names
        }

    def _with_relatives(self) -> dict[str, float]:
        """A type is also used through what makes it, and through its bases and subtypes."""
        own = {
            name: max([standing, *map(self._evidence, self._makers.get(name, ()))])
            for name, standing in self._standing.items()
        }
        standing = dict(own)
        for name in own:
            for base in self._ancestors(name) & own.keys():
                standing[base] = max(standing[base], _BASE * own[name])
            for base in self._bases[name] & own.keys():
                standing[name] = max(standing[name], _SUBTYPE * own[base])
        return standing

    def _ancestors(self, name: str) -> set[str]:
        found = [name]
        for one in found:
            found += self._bases.get(one, set()).difference(found)
        return set(found[1:])

    def _evidence(self, symbol: Symbol) -> float:
        own = symbol.definition
        if own.qualified == "default":
            return self._evidence_by_file(symbol.path)
        named_in_full = self._usage.of_call_on(_owner(own), own.name) if own.visible and own.name != "new" else 0
        return max(named_in_full, self._evidence_by_name(symbol))

    def _evidence_by_file(self, path: str) -> float:
        """A function that a module exports without a name goes by its file's, and the root's is the package itself."""
        file = PurePosixPath(path)
        name = file.parent.name if file.stem == "index" else file.stem
        if file.stem == "index" and name in ("", "src", "lib"):
            return 1
        name = re.sub(r"-(\w)", lambda letter: letter[1].upper(), name)
        return max(self._usage.of_function(name), _UNSEEN**2)

    def _evidence_by_name(self, symbol: Symbol) -> float:
        own, rank = symbol.definition, self._rank[symbol.path]
        if own.kind != "method":
            # Functions of one name share their uses, so the one that most files import gets most.
            share = (1 + self._importers(symbol)) / (1 + self._most_importers[own.name])
            return max(self._usage.of_function(own.name) * math.sqrt(share), _UNSEEN**2 * rank) if own.public else 0
        outer, owner = own.owner.split(".")[:-1], _owner(own)
        # Types of one name share their uses, so the one in the weightiest file gets most.
        standing = self._standing[owner] * math.sqrt(rank / (self._homes[owner] or 1))
        if outer and not traits_of(symbol.path).autoloads:
            standing *= self._standing.get(outer[-1], 1)
        standing = max(standing, _UNSEEN * rank)
        if is_door(symbol):
            return _DOOR * math.pow(standing, _DOOR_STANDING)
        if not own.visible:
            return 0
        is_fluent = own.returns.strip("&*") in (owner, "this", "self", "Self", "static")
        return max(self._usage.of_method(own.name), _UNSEEN) * standing * (_FLUENT if is_fluent else 1)

    def _held_functions(self) -> Iterator[tuple[Symbol, float]]:
        """What users call may be a variable, as after `export const run = makeRunner()`."""
        values = self._dispatch.values
        for symbol in self._symbols:
            own = symbol.definition
            is_exported = own.kind in VALUES and own.public and not own.owner
            if is_exported and (evidence := self._usage.of_function(own.name)) > _WELL_USED:
                held = (value for value in values.of([Name(own.name)], symbol) if not value.wrapped)
                makers = (one.symbol for site in self._dispatch.sites(symbol) for one in site.reached)
                for function in values.invoked(held) or makers:
                    if not is_constructor(function.definition):
                        yield function, evidence

    def ranked(self, subject: frozenset[str]) -> dict[Symbol, float]:
        """Each with the strength of the evidence that users come in there, the strongest first."""
        with_body = (
            s
            for s in self._functions
            if not s.definition.declaration and "overload" not in "".join(s.definition.decorators)
        )
        found = [*((symbol, self._evidence(symbol)) for symbol in with_body), *self._held_functions()]
        starts: dict[Symbol, float] = {}
        for symbol, evidence in sorted(found, key=lambda pair: -pair[1]):
            if evidence and not is_stand_in(symbol.definition, subject):
                starts.setdefault(symbol, evidence)
        return starts

    def routes(self) -> list[Symbol]:
        """The functions that are marked for a web framework to call."""
        return [symbol for symbol in self._functions if any(map(_ROUTE.search, symbol.definition.decorators))]

    def commands(self) -> list[Symbol]:
        """A method such as `run` or `handle` that several subclasses have, which is how a framework runs them."""
        runners = grouped(
            (symbol.definition.name, symbol)
            for symbol in self._functions
            if self._bases[_owner(symbol.definition)] and is_working_verb(symbol.definition.name)
        )
        return [symbol for same in runners.values() if len(same) >= _FEWEST_COMMANDS for symbol in same]

    def is_shown_as_library(self) -> bool:
        """Whether one of the first examples names a function or a type of the project."""
        outermost = (s.definition for s in self._symbols if s.definition.public and not s.definition.owner)
        return any(self._usage.shown.get(own.name, 0) >= _EARLY_EXAMPLE and own.name != "main" for own in outermost)

    def maker(self, start: Symbol) -> Symbol | None:
        """The function from which the examples get the object whose method `start` is, unless they construct it."""
        owner = _owner(start.definition)
        makers = (maker for name in (owner, *sorted(self._bases[owner])) for maker in self._makers.get(name, ()))
        shown = [m for m in makers if m.definition.name in self._usage.shown and not m.definition.declaration]
        types = self._dispatch.types
        lineage = set(types.calls.lineage(types.owner(start)))
        shown = [
            maker
            for maker in shown
            if any(v.target in lineage for v in declared_values(types, maker.definition.returns, maker))
        ]
        best = max(shown, key=self._evidence, default=None)
        return best if best and owner not in self._usage.shown and self._evidence(best) > _UNSEEN else None
