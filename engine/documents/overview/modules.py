"""Files as a reader meets them: how much they matter, what they say they do, and what they offer."""

import math
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from repotell.engine.code.graph import CodeGraph
from repotell.engine.code.outline import CALLABLE, TYPES, Definition
from repotell.engine.code.repo_map import leading_definitions, stands_alone
from repotell.engine.documents.overview.activity import Activity
from repotell.engine.documents.overview.quotes import file_summary, summary_of
from repotell.engine.text.paths import is_tooling

_OFFERED = CALLABLE | TYPES
_TOOLING_SHARE, _PLUMBING_SHARE, _DATA_SHARE = 0.3, 0.7, 0.4
_TELLING_COMMITS = 30
"""While no file has this many commits, history counts for less."""

_HISTORY_SHARE = 0.1
_COPIED = 80
PLUMBING = re.compile(r"(?i)util|helper|compat|typing|constants|setup|debug|deprecat|\.d\.ts$|\.pyi$")


@dataclass(frozen=True)
class Module:
    """`rank` is from 0 to 1: mostly how much depends on it, and a little how often it changes."""

    path: str
    rank: float
    language: str
    lines: int
    used_by: int
    commits: int


@dataclass(frozen=True)
class PublicSymbol:
    name: str
    kind: str
    line: int
    summary: str = ""
    members: tuple["PublicSymbol", ...] = ()


@dataclass(frozen=True)
class KeyModule:
    path: str
    summary: str
    used_by: int
    symbols: tuple[PublicSymbol, ...]


def users(graph: CodeGraph, files: Collection[str]) -> dict[str, int]:
    """For each file, how many of `files` use it."""
    counts = dict.fromkeys(graph.rank, 0)
    for path in files:
        for other in graph.uses.get(path, ()):
            counts[other] += 1
    return counts


def ranked_modules(
    graph: CodeGraph, paths: Collection[str], activity: Activity, used_by: dict[str, int]
) -> list[Module]:
    busiest = max(map(activity.changes, paths), default=0) + 10  # a handful of commits shows nothing
    found = []
    for path in paths:
        outline, commits = graph.outlines[path], activity.changes(path)
        rank = graph.rank[path] * (1 - _HISTORY_SHARE + _HISTORY_SHARE * commits / busiest)
        found.append(Module(path, round(rank, 4), outline.language, outline.lines, used_by[path], commits))
    return sorted(found, key=lambda module: (-module.rank, module.path))


def by_importance(graph: CodeGraph, files: Collection[str], activity: Activity) -> list[str]:
    """A key module is depended on, draws on others, holds real logic and keeps being worked on."""
    parsed = [path for path in files if path in graph.rank]
    measures = [
        (0.30, {path: graph.rank[path] ** 2 for path in parsed}),
        (0.15, {path: float(len(graph.uses[path])) for path in parsed}),
        (0.20, {path: float(logic_lines(graph, path)) for path in parsed}),
        (0.35, {path: float(activity.changes(path)) for path in parsed}),
    ]
    scaled = [(share, values, max(values.values(), default=0) or 1) for share, values in measures]
    share, changes, busiest = scaled.pop()
    scaled.append((share * min(1, busiest / _TELLING_COMMITS), changes, busiest))

    def importance(path: str) -> float:
        handicap = _PLUMBING_SHARE if PLUMBING.search(path.rpartition("/")[2]) else 1
        if is_tooling(path):
            handicap = _TOOLING_SHARE
        if not any(found.kind in _OFFERED for found in graph.outlines[path].definitions):
            handicap *= _DATA_SHARE
        return handicap * sum(share * math.sqrt(values[path] / most) for share, values, most in scaled)

    return sorted(parsed, key=lambda path: (-importance(path), path))


def logic_lines(graph: CodeGraph, path: str) -> int:
    definitions = graph.outlines[path].definitions
    own = (found for found in definitions if not found.qualified.startswith(("tests.", "__getattr__", "__dir__")))
    return sum(found.end_line - found.line for found in own if found.kind in CALLABLE)


def own_summary(graph: CodeGraph, path: str) -> str:
    """A comment that was copied to the top of other files too describes none of them."""
    if path not in graph.outlines or not (summary := file_summary(path, graph.outlines[path].doc)):
        return ""
    opening, module = graph.outlines[path].doc[:_COPIED], path.rpartition(".")[0]
    copies = (other for other, outline in graph.outlines.items() if outline.doc[:_COPIED] == opening)
    return summary if all(other.rpartition(".")[0] == module for other in copies) else ""


def module_summary(graph: CodeGraph, path: str) -> str:
    """Its own opening comment, or else that of the type that it is built around."""
    if summary := own_summary(graph, path):
        return summary
    stem = path.rpartition("/")[2].partition(".")[0].replace("_", "").lower()
    leading = [found for _, found in leading_definitions(graph, path) if found.public and found.parent < 0]
    named = [found for found in leading if found.name.replace("_", "").lower() == stem]
    for found in (*named, *(found for found in leading[:3] if found.kind in TYPES and fills(graph, path, found))):
        if summary := summary_of(found):
            return f"`{found.name}`: {summary}"
    return ""


def fills(graph: CodeGraph, path: str, kind: Definition) -> bool:
    """Whether a type, with its methods wherever they stand, takes up most of its file."""
    outline = graph.outlines[path]
    own = (d for d in outline.definitions if d.parent == kind.parent and kind.name in (d.name, d.owner))
    return 2 * sum(found.end_line - found.start_line + 1 for found in own) > outline.lines


def _offered(found: Definition) -> bool:
    return found.public and not found.name.startswith("__") and found.name != found.owner.rpartition(".")[2]


def key_module(graph: CodeGraph, path: str, used_by: int, limit: int = 6) -> KeyModule:
    leading = [found for _, found in leading_definitions(graph, path)]
    chosen = ([found for found in leading if _offered(found)] or leading)[:limit]
    symbols = (
        PublicSymbol(found.qualified, found.kind, found.line)
        for found in sorted(chosen, key=lambda d: d.kind not in TYPES)
    )
    return KeyModule(path, module_summary(graph, path), used_by, tuple(symbols))


def public_symbols(definitions: Sequence[Definition]) -> list[PublicSymbol]:
    """All of a file's public types and functions in source order, each type with its methods."""
    offered = {
        found.qualified: found
        for found in definitions
        if found.kind in _OFFERED and _offered(found) and stands_alone(definitions, found)
    }
    members: dict[str, list[PublicSymbol]] = {}
    for found in offered.values():
        if found.kind == "method" and found.owner in offered:
            members.setdefault(found.owner, []).append(PublicSymbol(found.name, found.kind, found.line))
    return [
        PublicSymbol(name, found.kind, found.line, summary_of(found), tuple(members.get(name, ())))
        for name, found in offered.items()
        if not (found.kind == "method" and found.owner in offered)
    ]
