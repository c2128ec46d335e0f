"""What a file of the product takes from other files, where the graph of all code counts too much or too little."""

from collections import Counter
from collections.abc import Iterator, Sequence

from repotell.engine.code.graph import CodeGraph
from repotell.engine.code.imports.base import Resolver, Target
from repotell.engine.code.languages import family_of
from repotell.engine.code.outline import TYPES, VALUES, Definition
from repotell.engine.code.sources import folder_of


def real_uses(graph: CodeGraph, resolver: Resolver, path: str) -> dict[str, float]:
    uses = graph.uses[path]
    if family_of(path) == "rust":
        # It holds its own tests, and can name another crate's item with no `use`.
        used = Counter(target.path for target in _outside_tests(graph, resolver, path))
        return {other: max(count, int(uses.get(other, 0))) for other, count in used.items()}
    if family_of(path) == "ruby":
        # To name a module is not to use each file that opens it.
        required = {binding.target.path for binding in resolver.all_bindings(path) if binding.target}
        named = {name for name, _, _ in graph.outlines[path].uses}
        return {other: count for other, count in uses.items() if other in required or named & _own_names(graph, other)}
    if family_of(path) == "go":
        mistaken = _only_as_fields(graph, resolver, path) | _alternatives(graph, path)
        return {other: count for other, count in uses.items() if other not in mistaken}
    if path.endswith(".java"):
        idle = _only_imported(graph, resolver, path)
        return {other: count for other, count in uses.items() if other not in idle}
    return uses


def is_only_opened(definitions: Sequence[Definition], found: Definition) -> bool:
    """Whether a file has a namespace or a partial class only to put other types or constants inside it."""
    inner = [other.kind for other in definitions if other.owner == found.qualified]
    return bool(inner) and all(kind in TYPES or kind in ("module", "constant") for kind in inner)


def _only_as_fields(graph: CodeGraph, resolver: Resolver, path: str) -> set[str]:
    """In Go's `r.Headers.Get`, `Headers` is a field, even if another file has a function or a type of that name."""
    doubtful, sure = set[str](), set[str]()
    for name, receiver, _ in graph.outlines[path].uses:
        if receiver not in resolver.bindings(path) and (found := resolver.lookup(path, receiver or name)):
            is_value = any(one.kind in VALUES for one in resolver.defined(found.path).get(found.name, ()))
            (sure if is_value or not receiver else doubtful).add(found.path)
    return doubtful - sure


def _alternatives(graph: CodeGraph, path: str) -> set[str]:
    """The files of its Go package from which it takes only names that others define too, each for its own platform."""
    named = {name for name, receiver, _ in graph.outlines[path].uses if not receiver}

    def is_one_of_several(name: str) -> bool:
        homes = {symbol.path for symbol in graph.definitions(name) if not symbol.definition.owner}
        return sum(folder_of(home) == folder_of(path) and not home.endswith("_test.go") for home in homes) > 1

    taken = {
        other: named.intersection(found.name for found in graph.outlines[other].definitions if not found.owner)
        for other in graph.uses[path]
        if folder_of(other) == folder_of(path)
    }
    return {other for other, names in taken.items() if names and all(map(is_one_of_several, names))}


def _only_imported(graph: CodeGraph, resolver: Resolver, path: str) -> set[str]:
    """Java imports what a comment links to."""
    outline = graph.outlines[path]
    imports = {str(imported.line) for imported in outline.imports}
    in_code = (use for use in outline.uses if not imports.issuperset(use[2].partition("\t")[2].split(",")))
    named = {word for name, receiver, _ in in_code for word in (name, receiver)}
    idle, needed = set[str](), set[str]()
    for binding in resolver.all_bindings(path):
        if binding.target and binding.target.name:
            (needed if binding.local in named or binding.local == "*" else idle).add(binding.target.path)
    return idle - needed


def _own_names(graph: CodeGraph, path: str) -> set[str]:
    definitions = graph.outlines[path].definitions
    return {found.name for found in definitions if found.kind != "module" or not is_only_opened(definitions, found)}


def _outside_tests(graph: CodeGraph, resolver: Resolver, path: str) -> set[Target]:
    outline = graph.outlines[path]
    marks = ("cfg(test", "cfg(all(test", "test]")
    tests = [d for d in outline.definitions if any(mark in written for written in d.decorators for mark in marks)]
    lines = {str(line) for test in tests for line in range(test.line, test.end_line + 1)}

    def targets() -> Iterator[Target | None]:
        for name, receiver, rest in outline.uses:
            if not lines.issuperset(rest.partition("\t")[2].split(",")):
                first = resolver.lookup(path, receiver or name)
                if first and receiver and not first.name:
                    yield resolver.member(first, name)
                elif not receiver or receiver[0].isupper():
                    yield first

    return {target for target in targets() if target and target.name and target.path != path}
