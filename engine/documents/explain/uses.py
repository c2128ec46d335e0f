"""What uses a definition, a file or a folder in the working tree, going by the code graph."""

from collections.abc import Iterable
from dataclasses import dataclass

from repotell.engine.code.graph import CodeGraph, Link
from repotell.engine.code.outline import Definition
from repotell.engine.text.paths import Role, within


@dataclass(frozen=True)
class Use:
    """`name` is the definition that it is made in."""

    path: str
    line: int | None = None
    name: str = ""


@dataclass(frozen=True)
class Uses:
    """The most important files come first. `unsure` are uses of the same name that could not be resolved."""

    code: tuple[Use, ...] = ()
    tests: tuple[Use, ...] = ()
    unsure: tuple[Use, ...] = ()


def uses_of_definition(graph: CodeGraph, path: str, definition: Definition) -> Uses:
    """One use for each definition that makes any."""
    is_constructor = definition.name in ("__init__", "constructor", "__construct") and definition.owner
    qualified = definition.owner if is_constructor else definition.qualified
    last_name = qualified.rpartition(".")[2]
    namesakes = {
        other
        for other, outline in graph.outlines.items()
        for found in outline.definitions
        if found.name == last_name and found.qualified == qualified and not found.declaration
    }

    def is_meant(link: Link) -> bool:
        if not link.target or link.target.definition.qualified != qualified:
            return False
        return link.target.path == path or (link.target.definition.declaration and namesakes == {path})

    def is_own(link: Link) -> bool:
        return link.path == path and definition.start_line <= link.line <= definition.end_line

    links = [link for link in graph.references(qualified) if not is_own(link) and (link.call or not is_constructor)]
    found: dict[tuple[str, str], Use] = {}
    for link in filter(is_meant, links):
        name = link.source.definition.qualified if link.source else ""
        if link.call or name != qualified:  # a prototype is no use
            found.setdefault((link.path, name), Use(link.path, link.line, name))
    unsure = dict.fromkeys(Use(link.path, link.line) for link in links if link.target is None)
    return _sorted_out(graph, found.values(), tuple(unsure))


def importers_of(graph: CodeGraph, path: str) -> Uses:
    """The files outside a file or a folder that import from it."""
    inside = {file for file in graph.imports if within(file, path)}
    users = (file for file in graph.rank if file not in inside and not inside.isdisjoint(graph.uses.get(file, ())))
    return _sorted_out(graph, map(Use, users))


def _sorted_out(graph: CodeGraph, uses: Iterable[Use], unsure: tuple[Use, ...] = ()) -> Uses:
    files = graph.snapshot.files
    ordered = sorted(uses, key=lambda use: files[use.path].role is not Role.SOURCE)
    tests = tuple(use for use in ordered if files[use.path].role is Role.TEST)
    return Uses(tuple(use for use in ordered if files[use.path].role is not Role.TEST), tests, unsure)
