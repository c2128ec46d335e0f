"""The repository's most important definitions, fitted to a budget of tokens."""

import heapq
import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from repotell.engine.code.graph import CodeGraph
from repotell.engine.code.languages import is_header, traits_of
from repotell.engine.code.outline import CALLABLE, TYPES, Definition
from repotell.engine.text.paths import within
from repotell.engine.text.redaction import redact
from repotell.engine.text.tokens import count_tokens

_LINE_WIDTH = 110
_FOCUSED, _NEAR_FOCUS, _HEAD_START = 30.0, 3.0, 0.2
_PRIVATE, _METHOD, _SPECIAL_METHOD = 0.3, 0.6, 0.2


def stands_alone(definitions: Sequence[Definition], definition: Definition) -> bool:
    """Whether it is more than a detail of a function, of a trait's implementation or of the file's own tests."""
    while definition.parent >= 0:
        inner, definition = definition, definitions[definition.parent]
        if definition.kind in CALLABLE or (definition.kind == "impl" and definition.bases):
            return False
        in_tests = definition.kind == "module" and definition.name == "tests"
        if in_tests or (definition.kind == "interface" and inner.kind == "type"):
            return False
    return True


def leading_definitions(graph: CodeGraph, path: str) -> list[tuple[float, Definition]]:
    """A file's types and functions, each with a weight that grows with its use and size, heaviest first."""
    used, found = graph.used_names.get(path, {}), dict[str, tuple[float, Definition]]()
    definitions = graph.outlines[path].definitions
    for definition in definitions:
        if definition.kind in CALLABLE | TYPES and stands_alone(definitions, definition):
            use, size = used.get(definition.qualified, 0), definition.end_line - definition.line
            weight = (1 + math.sqrt(use)) * math.log(3 + size) * _prominence(path, definition)
            if weight > found.get(definition.qualified, (0,))[0]:
                found[definition.qualified] = weight, definition
    return sorted(found.values(), key=lambda item: -item[0])


def _prominence(path: str, definition: Definition) -> float:
    share = 1.0 if definition.public else _PRIVATE
    if definition.kind == "method":
        share *= _METHOD
    if definition.name.startswith("__") and definition.name != "__init__":
        share *= _SPECIAL_METHOD
    if definition.kind in TYPES and traits_of(path).headers and not is_header(path):
        share *= _PRIVATE
    return share


def repository_map(graph: CodeGraph, tokens: int, focus: Iterable[str] = ()) -> str:
    """Files with their signatures. `focus` names paths or identifiers to favour, with what they import."""
    chosen: dict[str, dict[int, str]] = defaultdict(dict)
    for _, path, definition in heapq.nlargest(
        tokens // 4, _scored(graph, set(focus), tokens), key=lambda item: item[0]
    ):
        lines = {} if path in chosen else {0: path}
        for shown in _with_parents(graph, path, definition):
            if shown.line not in chosen.get(path, ()):
                indent = "  " * (1 + (shown.parent >= 0))
                lines[shown.line] = f"{indent}{shown.line}: {redact(shown.signature)[:_LINE_WIDTH]}"
        if (cost := sum(count_tokens(f"{line}\n") for line in lines.values())) <= tokens:
            tokens -= cost
            chosen[path] |= lines
    return "\n".join(line for lines in chosen.values() for _, line in sorted(lines.items()))


def _with_parents(graph: CodeGraph, path: str, definition: Definition | None) -> Iterator[Definition]:
    while definition:
        yield definition
        definition = graph.outlines[path].definitions[definition.parent] if definition.parent >= 0 else None


def _scored(graph: CodeGraph, focus: set[str], tokens: int) -> Iterator[tuple[float, str, Definition | None]]:
    named = {symbol for word in focus for symbol in graph.definitions(word)[:3]}
    places = [word for word in focus if "/" in word or word in graph.rank]
    focused = {path for path in graph.rank if any(within(path, place.rstrip("/")) for place in places)}
    near = {other for path in focused for other in graph.imports[path]} | {symbol.path for symbol in named}
    boosts = dict.fromkeys(near, _NEAR_FOCUS) | dict.fromkeys(focused, _FOCUSED)
    weights = {
        path: (rank + _HEAD_START) * boosts[path] if path in boosts else rank for path, rank in graph.rank.items()
    }
    yield from (
        (math.inf, symbol.path, symbol.definition)
        for symbol in sorted(named, key=lambda s: (s.path, s.definition.line))
    )
    for path in heapq.nlargest(tokens // 8, weights, key=weights.__getitem__):
        yield weights[path], path, None
        for place, (weight, definition) in enumerate(leading_definitions(graph, path)):
            yield weights[path] * weight / (1 + place / 3), path, definition
