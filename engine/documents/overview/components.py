"""Cuts a project into a dozen parts, finer where it has more weight, and finds how they depend on each other."""

import math
import posixpath
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from repotell.engine.code.graph import CodeGraph
from repotell.engine.code.sources import folder_of

MAX_COMPONENTS = 13
"""With the summary and the flow, that is 15 calls of the model."""

_MAX_ARROWS = 24
_FILE_HANDICAP = 0.6
_FRONT_FILES = ("__init__", "mod", "lib", "index", "doc")


@dataclass(frozen=True)
class Part:
    """`path` is a folder, or the main file of a module that stands alone."""

    path: str
    files: tuple[str, ...]
    rest: bool
    """Whether other parts were taken out of this folder."""


@dataclass(frozen=True)
class DiagramNode:
    id: str
    label: str
    path: str
    files: int


@dataclass(frozen=True)
class DiagramEdge:
    """`source` uses `target`; `weight` is about how many names it takes."""

    source: str
    target: str
    weight: int


@dataclass(frozen=True)
class Diagram:
    nodes: tuple[DiagramNode, ...] = ()
    edges: tuple[DiagramEdge, ...] = ()

    @property
    def mermaid(self) -> str:
        def escaped(label: str) -> str:
            return "".join(c if c.isalnum() or c in " /._-()" else f"#{ord(c)};" for c in label)

        nodes = (f'  {node.id}["{escaped(node.label)}"]' for node in self.nodes)
        return "\n".join(["flowchart TD", *nodes, *(f"  {edge.source} --> {edge.target}" for edge in self.edges)])


def partition(graph: CodeGraph, files: Collection[str]) -> list[Part]:
    """Again and again, the heaviest folder or module leaves the part that holds it. Every file ends in one part."""
    weights = {
        path: math.sqrt(graph.outlines[path].lines) * (0.4 + graph.rank[path]) + 0.1 if path in graph.rank else 1.0
        for path in files
    }
    held: dict[str, dict[str, list[str]]] = {"": _children("", files)}
    totals = {("", stem): _weight(stem, inner, weights) for stem, inner in held[""].items()}
    modules: list[list[str]] = []
    while totals:
        folder, stem = max(totals, key=totals.__getitem__)
        del totals[folder, stem]
        if len(modules) + len(held) >= MAX_COMPONENTS and len(held[folder]) > 1:
            continue
        inner = held[folder].pop(stem)
        if not held[folder]:
            del held[folder]
        if any(path.startswith(f"{stem}/") for path in inner):
            held[stem] = _children(stem, inner)
            totals |= {
                (stem, name): _weight(name, paths, weights) for name, paths in held[stem].items() if name != stem
            }
        else:
            modules.append(inner)
    groups = [(max(paths, key=lambda path: (".h" not in path[-4:], weights[path])), paths) for paths in modules]
    for folder, children in held.items():
        if paths := [path for inner in children.values() for path in inner]:
            groups.append((paths[0] if len(paths) == 1 else folder, paths))
    groups.sort(key=lambda group: -sum(map(weights.__getitem__, group[1])))
    return [
        Part(
            path,
            tuple(sorted(paths)),
            any(other.startswith(f"{path}/".lstrip("/")) for other, _ in groups if other != path),
        )
        for path, paths in groups
    ]


def _children(folder: str, files: Collection[str]) -> dict[str, list[str]]:
    """By path without a suffix, to keep `x.c` with `x.h` and `x.rs` with `x/`. Front files stay with the folder."""
    found, start = defaultdict(list), len(folder) + bool(folder)
    for path in files:
        name, slash, _ = path[start:].partition("/")
        stem = name if slash else name.partition(".")[0] or name
        front = bool(folder) and (not path.startswith(f"{folder}/") or (not slash and stem in _FRONT_FILES))
        found[folder if front else path[:start] + stem].append(path)
    return dict(found)


def _weight(stem: str, files: Sequence[str], weights: Mapping[str, float]) -> float:
    total = sum(map(weights.__getitem__, files))
    if not any(path.startswith(f"{stem}/") for path in files):
        return total * _FILE_HANDICAP
    return total if "/" in stem else total * 3  # the top folders are the first thing that a newcomer sees


def labels(parts: Sequence[Part], project: str) -> list[str]:
    """Each part's path, without the folders that most of them share."""
    places = [folder_of(part.path) if part.path in part.files else part.path for part in parts]
    shared = posixpath.commonpath(places) if places else ""
    found = []
    for part in parts:
        name = part.path[len(shared) :].lstrip("/") or shared.rpartition("/")[2]
        if name.count("/") > 3:
            name = "/".join([name.partition("/")[0], "...", *name.split("/")[-2:]])
        name = name if part.path in part.files else f"{name or project}/"
        found.append(f"{name} (rest)" if part.rest else name)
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
