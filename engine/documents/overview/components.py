"""Cuts a project into a dozen parts, finer where it has more weight, and finds how they depend on each other."""

import heapq
import math
import posixpath
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from repotell.engine.code.graph import CodeGraph
from repotell.engine.code.languages import front_files, is_header
from repotell.engine.code.sources import folder_of
from repotell.engine.text.diagram import Diagram, DiagramEdge, DiagramNode
from repotell.engine.text.paths import is_tooling, within

MAX_COMPONENTS = 13
"""With the summary and the flow, that is 15 calls of the model."""

_MAX_ARROWS = 24
_FILE_HANDICAP = 0.8
_FLAT = 0.35
_CRUMB = 0.008
"""Anything with a smaller share of the weight stays with the part above it."""

_TOP_FOLDER_BOOST = 3
_UNPARSED_WEIGHT = 2.0
_TOOLING_SHARE = 0.3
_DEEPEST_LABEL = 4


@dataclass(frozen=True)
class Part:
    """`path` is a folder, or the main file of a module that stands alone."""

    path: str
    files: tuple[str, ...]
    rest: bool
    """Whether other parts were taken out of this folder."""


def partition(graph: CodeGraph, files: Collection[str]) -> list[Part]:
    """Again and again, the heaviest folder or module leaves the part that holds it. Every file ends in one part."""
    weights = {path: _file_weight(graph, path) for path in files}
    total = sum(weights.values())
    held = {"": _children("", files)}
    left = {"": total}
    waiting = _candidates("", held[""], weights, total)
    modules: list[list[str]] = []
    while waiting:
        _, folder, stem = heapq.heappop(waiting)
        inner = held[folder][stem]
        weight = sum(map(weights.__getitem__, inner))
        after = left | {folder: left[folder] - weight, stem: weight}
        crumbs = [size for size in after.values() if size < _CRUMB * total]
        count = len(modules) + len(after) - len(crumbs) + any(size > 1e-6 for size in crumbs)
        if weight < _CRUMB * total or count > MAX_COMPONENTS:
            continue
        del held[folder][stem]
        left = after
        if _is_folder(stem, inner):
            held[stem] = _children(stem, inner)
            waiting += _candidates(stem, held[stem], weights, total)
            heapq.heapify(waiting)
        else:
            del left[stem]
            modules.append(inner)
    groups = {max(paths, key=lambda path: (not is_header(path), weights[path])): paths for paths in modules}
    kept = [folder for folder, size in left.items() if size >= _CRUMB * total]
    for folder, children in held.items():
        home = max((other for other in kept if within(folder, other)), key=len, default="")
        groups.setdefault(home, []).extend(path for inner in children.values() for path in inner)
    groups = {paths[0] if len(paths) == 1 else path: paths for path, paths in groups.items() if paths}
    parts = [
        Part(path, tuple(sorted(paths)), any(within(other, path) for other in groups if other != path))
        for path, paths in groups.items()
    ]
    return _in_reading_order(parts, weights)


def _in_reading_order(parts: Sequence[Part], weights: Mapping[str, float]) -> list[Part]:
    """The heaviest first, with those of one top folder together and each remainder after what was taken from it."""
    sizes = {part: sum(map(weights.__getitem__, part.files)) for part in parts}
    tops = {part: part.path.partition("/")[0] for part in parts}
    totals = {top: sum(sizes[part] for part in parts if tops[part] == top) if top else 0 for top in tops.values()}
    return sorted(parts, key=lambda part: (-totals[tops[part]], tops[part], part.rest, -sizes[part]))


def _file_weight(graph: CodeGraph, path: str) -> float:
    if path not in graph.rank:
        return _UNPARSED_WEIGHT
    weight = (graph.outlines[path].lines + 1) ** 0.7 * (0.3 + graph.rank[path]) * (2 + len(graph.uses[path])) ** 0.3
    return float(weight * (_TOOLING_SHARE if is_tooling(path) else 1))


def _is_folder(stem: str, files: Collection[str]) -> bool:
    return any(path.startswith(f"{stem}/") for path in files)


def _candidates(
    folder: str, children: Mapping[str, list[str]], weights: Mapping[str, float], total: float
) -> list[tuple[float, str, str]]:
    """What could leave a folder, as a heap. Single modules can only where they hold much of the project together."""
    sizes = {stem: sum(map(weights.__getitem__, paths)) for stem, paths in children.items() if stem != folder}
    modules = {stem for stem in sizes if not _is_folder(stem, children[stem])}
    flat = sum(sizes[stem] for stem in modules) > _FLAT * total or len(weights) <= MAX_COMPONENTS
    # The top folders are the first thing that a newcomer sees.
    folder_boost = 1 if folder else _TOP_FOLDER_BOOST
    boost = {stem: _FILE_HANDICAP if stem in modules else folder_boost for stem in sizes}
    return sorted((-size * boost[stem], folder, stem) for stem, size in sizes.items() if flat or stem not in modules)


def _children(folder: str, files: Collection[str]) -> dict[str, list[str]]:
    """By path without a suffix, to keep `x.c` with `x.h` and `x.rs` with `x/`. Front files stay with the folder."""
    found, start = defaultdict(list), len(folder) + bool(folder)
    fronts = {front.partition(".")[0] for front in front_files()}
    for path in files:
        name, slash, _ = path[start:].partition("/")
        stem = name if slash else name.partition(".")[0] or name
        front = bool(folder) and (not path.startswith(f"{folder}/") or (not slash and stem in fronts))
        found[folder if front else path[:start] + stem].append(path)
    return dict(found)


def labels(parts: Sequence[Part], project: str) -> list[str]:
    """Each part's path, without the folders that most of them share."""
    places = [folder_of(part.path) if part.path in part.files else part.path for part in parts if part.path]
    shared = posixpath.commonpath(places) if places else ""
    found = []
    for part in parts:
        name = part.path[len(shared) :].lstrip("/") or part.path.rpartition("/")[2]
        if name.count("/") > _DEEPEST_LABEL:
            name = "/".join([name.partition("/")[0], "...", *name.split("/")[-2:]])
        name = name if part.path in part.files else f"{name or project}/"
        scattered = not part.path and 2 * sum("/" in path for path in part.files) > len(part.files)
        if part.rest:
            name = "other files" if scattered else f"{name} (rest)"
        found.append(name)
    return [part.path if found.count(name) > 1 else name for part, name in zip(parts, found, strict=True)]


def dependencies(graph: CodeGraph, parts: Sequence[Part]) -> Counter[tuple[int, int]]:
    """For two parts by their places in `parts`, about how many names the first takes from the second."""
    home = {path: place for place, part in enumerate(parts) for path in part.files}
    links = Counter[tuple[int, int]]()
    for path, place in home.items():
        for other, weight in graph.uses.get(path, {}).items():
            if home.get(other, place) != place:
                links[place, home[other]] += math.ceil(weight)
    return links


def draw(parts: Sequence[Part], names: Sequence[str], links: Counter[tuple[int, int]]) -> Diagram:
    """Every arrow if they are few. Otherwise each part's strongest in and out, then the strongest of the rest."""
    shown = sorted(links, key=lambda pair: (-links[pair] / math.sqrt(len(parts[pair[0]].files)), pair))
    if len(shown) > _MAX_ARROWS:
        leading = [pair for pair in shown if (links[pair], pair[::-1]) > (links[pair[::-1]], pair)]
        own = (
            next((pair for pair in (*leading, *shown) if pair[end] == place), None)
            for end in (0, 1)
            for place in range(len(parts))
        )
        shown = list(dict.fromkeys([*filter(None, own), *leading]))[:_MAX_ARROWS]
    return Diagram(
        tuple(DiagramNode(f"n{n}", names[n], part.path, len(part.files)) for n, part in enumerate(parts)),
        tuple(DiagramEdge(f"n{source}", f"n{target}", links[source, target]) for source, target in sorted(shown)),
    )
