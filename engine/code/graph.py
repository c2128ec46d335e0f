"""The working tree's code as a graph: imports between files, calls between definitions, and what matters most."""

import threading
from bisect import bisect, bisect_left
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property, lru_cache
from operator import attrgetter

from repotell.engine.code import worktree
from repotell.engine.code.calls import Calls
from repotell.engine.code.grouping import grouped
from repotell.engine.code.imports.base import Target
from repotell.engine.code.imports.resolvers import Resolvers
from repotell.engine.code.languages import is_go_between
from repotell.engine.code.outline import Definition, Reference
from repotell.engine.code.outlines import outlines_fingerprint
from repotell.engine.code.rank import rank_files
from repotell.engine.code.snapshot import Snapshot
from repotell.engine.code.sources import Sources
from repotell.engine.repository import Repository
from repotell.engine.text.paths import ROLE_RULES
from repotell.indexes.cache import digest
from repotell.job import Job

_BARE_IMPORT, _PASSING_ON = 0.9, 0.2
"""What an import counts for, beside a used name, if none of the file's own names is seen in use."""

_PROGRESS_FILES = 200
_INHERITANCE = 4
"""A base class ties a file to another as much as this many used names."""


@dataclass(frozen=True, slots=True)
class Symbol:
    path: str
    definition: Definition


@dataclass(frozen=True, slots=True)
class Link:
    """A use of a name. `source` is None at the top of a file, and `target` where the name is not resolved."""

    path: str
    line: int
    source: Symbol | None
    target: Symbol | None
    call: bool = True


@dataclass(frozen=True)
class Edges:
    imports: dict[str, tuple[str, ...]]
    uses: dict[str, dict[str, float]]
    """How much each file takes from each other, with names followed to where they are defined."""
    used_names: dict[str, dict[str, int]]
    """For each file's definitions, how many other files use them."""
    rank: dict[str, float]


class CodeGraph:
    """Safe to share between threads."""

    def __init__(self, sources: Sources, edges: Edges) -> None:
        self.sources = sources
        self.resolvers = Resolvers(sources)
        self.snapshot = sources.snapshot
        self.outlines = sources.loaded
        self.imports, self.uses, self.used_names, self.rank = edges.imports, edges.uses, edges.used_names, edges.rank
        self._calls = Calls(sources, self.resolvers)
        self._lock = threading.RLock()
        self._references_in = lru_cache(256)(lambda path: sources.loaded[path].references)

    @cached_property
    def importers(self) -> dict[str, tuple[str, ...]]:
        found: dict[str, list[str]] = {path: [] for path in self.imports}
        for path, imported in self.imports.items():
            for other in imported:
                found[other].append(path)
        return {path: tuple(others) for path, others in found.items()}

    @cached_property
    def _by_name(self) -> dict[str, list[tuple[str, Definition]]]:
        defined = ((path, found) for path in self.rank for found in self.outlines[path].definitions)
        return grouped((found.name, (path, found)) for path, found in defined if found.kind != "impl")

    def definitions(self, name: str) -> list[Symbol]:
        """Those named `run` or `Flask.run`: bodies before prototypes, and in the most important files first."""
        name = name.replace("::", ".")
        found = [Symbol(*pair) for pair in self._by_name.get(name.rpartition(".")[2], ())]
        found = [symbol for symbol in found if f".{symbol.definition.qualified}".endswith(f".{name}")]
        return sorted(found, key=lambda symbol: (symbol.definition.declaration, symbol.definition.kind == "field"))

    def symbol_at(self, path: str, line: int) -> Symbol | None:
        definition = self.outlines[path].enclosing(line) if path in self.outlines else None
        return Symbol(path, definition) if definition else None

    def symbol(self, target: Target | None) -> Symbol | None:
        """Of several overloads, the last one with a body."""
        found = self.resolvers.of(target.path).defined(target.path).get(target.name) if target else None
        return Symbol(target.path, min(reversed(found), key=lambda d: d.declaration)) if target and found else None

    def callees(self, symbol: Symbol) -> list[Link]:
        """Its calls to the repository's own code, in source order, the first of each."""
        own, found = symbol.definition, dict[Symbol, Link]()
        references, line = self._references_in(symbol.path), attrgetter("line")
        first, last = bisect_left(references, own.line, key=line), bisect(references, own.end_line, key=line)
        for reference in references[first:last]:
            if reference.call:
                link = self._link(symbol.path, reference)
                if link.target and link.target != symbol:
                    found.setdefault(link.target, link)
        return list(found.values())

    def callers(self, symbol: Symbol) -> list[Link]:
        """The calls that resolve to it, from the most important files first."""
        own = symbol.definition
        constructor = own.name in ("__init__", "constructor", "__construct") and own.owner
        wanted = own.owner if constructor else own.qualified
        return [
            link
            for link in self.references(wanted.rpartition(".")[2])
            if link.call and link.target and link.target.definition.qualified == wanted
            if link.target.path == symbol.path or own.declaration
        ]

    def references(self, name: str) -> list[Link]:
        """Every call or mention of a name, from the most important files first."""
        name = name.replace("::", ".").rpartition(".")[2]
        return [
            self._link(path, found)
            for path in self.rank
            for spelling in (name, *self._aliases.get((path, name), ()))
            for found in self.outlines[path].references_to(spelling)
        ]

    def uses_at(self, name: str, path: str, line: int) -> list[Link]:
        found = self.outlines[path].references_to(name) if path in self.outlines else ()
        return [self._link(path, reference) for reference in found if reference.line == line]

    @cached_property
    def _aliases(self) -> dict[tuple[str, str], list[str]]:
        """The other names under which a file imports a name."""
        found = defaultdict(list)
        for path, outline in self.outlines.items():
            for name, local in dict.fromkeys(pair for imported in outline.imports for pair in imported.names):
                if local and local != name:
                    found[path, name].append(local)
        return found

    def _link(self, path: str, reference: Reference) -> Link:
        source = self.symbol_at(path, reference.line)
        with self._lock:
            target = self.symbol(self._calls.target(path, reference, source.definition if source else None))
        return Link(path, reference.line, source, target, reference.call)


def code_graph(repository: Repository, job: Job) -> CodeGraph:
    """The graph of the working tree as it is now; the same object for as long as nothing changes."""
    return repository.part(_Latest).graph(worktree.snapshot(repository, job), job)


class _Latest:
    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self._graph: CodeGraph | None = None

    def graph(self, snapshot: Snapshot, job: Job) -> CodeGraph:
        last = self._graph
        if last and last.snapshot.key == snapshot.key:
            return last
        sources = Sources(self._repository, snapshot, job)
        if last:
            before = last.snapshot.files
            sources.loaded |= {p: found for p, found in last.outlines.items() if snapshot.files.get(p) == before[p]}
        sources.load(snapshot.files)
        self._graph = last = None  # so that two graphs are never held at once
        made_by = outlines_fingerprint("repotell.engine.code", "repotell.engine.code.imports", *ROLE_RULES)
        stored = self._repository.cache("graph", Edges, made_by)
        if (edges := stored.get(key := digest(snapshot.key, sorted(sources.unread)))) is None:
            stored.put(key, edges := _edges(sources, job))
            stored.keep_only([key])
        sources.job = Job()  # the graph outlives this call
        self._graph = graph = CodeGraph(sources, edges)
        return graph


def _edges(sources: Sources, job: Job) -> Edges:
    resolvers = Resolvers(sources)
    imports, uses, paths = {}, {}, sorted(sources.loaded)
    used_names: dict[str, dict[str, int]] = defaultdict(dict)
    for done, path in enumerate(paths):
        if done and not done % _PROGRESS_FILES:
            job.progress("Resolving imports", done, len(paths))
        resolver = resolvers.of(path)
        imports[path] = tuple(
            sorted({file for file in resolver.imported_files(path) if file in sources.loaded} - {path})
        )
        bindings = resolver.all_bindings(path)
        targets = {resolver.follow(binding.target) for binding in bindings if binding.target and binding.target.name}
        for name, receiver, _ in sources.loaded[path].uses:
            if not receiver:
                targets.add(resolver.lookup(path, name))
            elif receiver[0].isupper() or receiver in resolver.bindings(path):
                owner = resolver.lookup(path, receiver)
                targets.update((owner, resolver.member(owner, name)))
        weights = {file: _PASSING_ON if is_go_between(file) else _BARE_IMPORT for file in imports[path]}
        for target in sorted(filter(None, targets)):
            if target.name and target.path != path and target.path in sources.loaded:
                weights[target.path] = int(weights.get(target.path, 0)) + 1
                used_names[target.path][target.name] = used_names[target.path].get(target.name, 0) + 1
        for base in {base for found in sources.loaded[path].definitions for base in found.bases}:
            if (parent := resolver.dotted(path, base)) and parent.path in weights:
                weights[parent.path] += _INHERITANCE
        uses[path] = weights
    for target, count in Calls(sources, resolvers).method_users():
        used_names[target.path][target.name] = max(count, used_names[target.path].get(target.name, 0))
    return Edges(imports, uses, dict(used_names), rank_files(uses, sources.files))
