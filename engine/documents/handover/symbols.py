"""The functions and types that some lines of a file belong to."""

from collections.abc import Iterable, Sequence

from repotell.engine.code.outline import CALLABLE, TYPES, Definition, Outline
from repotell.engine.documents.handover.study import Study
from repotell.indexes.ownership import Stake

_FEWEST_LINES = 3


def outlines_at_head(study: Study, paths: Sequence[str]) -> dict[str, Outline]:
    study.sources.load(paths)
    return {path: study.sources.loaded[path] for path in paths if path in study.sources.loaded}


def _is_shell(outer: Definition, definitions: Iterable[Definition]) -> bool:
    """Whether a type is there only as the namespace of another, as Ruby's classes often are."""
    inner = (one for one in definitions if one.kind not in CALLABLE and outer.line < one.line <= outer.end_line)
    return outer.kind in TYPES and any((one.end_line - one.line) * 2 > outer.end_line - outer.line for one in inner)


def written_in(outline: Outline | None, stakes: Iterable[Stake]) -> list[Definition]:
    """The outermost definitions of which the stakes make up over half, by how many lines that is."""
    lines = {start + offset for stake in stakes for start, length in stake.hunks for offset in range(length)}
    found: list[tuple[int, Definition]] = []
    covered_to, definitions = 0, outline.definitions if outline else ()
    for definition in definitions:
        if definition.kind in CALLABLE | TYPES and definition.line > covered_to:
            span = range(definition.line, definition.end_line + 1)
            inside = len(lines.intersection(span))
            chosen = inside >= _FEWEST_LINES and inside * 2 > len(span) and not _is_shell(definition, definitions)
            if chosen and not definition.qualified.startswith("tests."):  # Rust keeps its tests beside the code
                found.append((inside, definition))
            if chosen or definition.kind in CALLABLE:  # what a function defines inside itself has no name outside
                covered_to = definition.end_line
    # Overloads, and a class with its companion, share a name, which must then be true of them all together.
    by_name: dict[str, Definition] = {}
    for _, definition in sorted(found, key=lambda pair: -pair[0]):
        alike = (other for other in definitions if other.qualified == definition.qualified)
        whole = {line for other in alike for line in range(other.line, other.end_line + 1)}
        if len(lines & whole) * 2 > len(whole) and " " not in definition.qualified:
            by_name.setdefault(definition.qualified, definition)
    return list(by_name.values())
