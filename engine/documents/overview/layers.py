"""How a project's parts depend on each other: in layers, if they do, and as a diagram."""

import math
from collections import Counter
from collections.abc import Sequence

from repotell.engine.code.graph import CodeGraph
from repotell.engine.code.imports.resolvers import Resolvers
from repotell.engine.code.languages import family_of
from repotell.engine.documents.overview.partition import Part
from repotell.engine.text.diagram import Diagram, DiagramEdge, DiagramNode

Links = Counter[tuple[int, int]]
"""For two parts by their places in a list, about how many names the first takes from the second."""

_DOWNWARD = 0.8
"""Parts are in layers if this much of their use of each other runs one way."""

_FAINT, _MUTUAL, _MISLEADING, _FEW_NAMES = 0.15, 0.4, 0.35, 3
_PUT_OFF, _ONE_LAYER = 0.2, 0.65
_MOST_ARROWS = 24


def dependencies(graph: CodeGraph, parts: Sequence[Part]) -> Links:
    home = {path: place for place, part in enumerate(parts) for path in part.files}
    links, resolvers = Links(), Resolvers(graph.sources)
    for path, place in home.items():
        passes_on = path in graph.outlines and _only_passes_on(graph, path)
        put_off = _put_off(graph, resolvers, path)
        for other, weight in graph.uses.get(path, {}).items():
            if home.get(other, place) != place and (not passes_on or parts[place].is_module):
                links[place, home[other]] += math.ceil(weight * _PUT_OFF if other in put_off else weight)
    return links


def _put_off(graph: CodeGraph, resolvers: Resolvers, path: str) -> set[str]:
    """The files that a Python module imports inside functions, as one does to reach up without a circle."""
    if family_of(path) != "python" or path not in graph.outlines:
        return set()
    has_any = any(imported.scope for imported in graph.outlines[path].imports)
    bindings = resolvers.of(path).all_bindings(path) if has_any else []
    return {binding.target.path for binding in bindings if binding.target and binding.source.scope}


def _only_passes_on(graph: CodeGraph, path: str) -> bool:
    return all(found.kind == "module" or found.name.startswith("__") for found in graph.outlines[path].definitions)


def _downward(count: int, links: Links) -> Links:
    """The strongest links that make no circle."""
    kept, below = Links(), [{place} for place in range(count)]
    for source, target in sorted(links, key=lambda pair: (links[pair[::-1]] - links[pair], pair)):
        if source not in below[target]:
            kept[source, target] = links[source, target]
            for reached in below:
                if source in reached:
                    reached |= below[target]
    return kept


def _is_mutual(links: Links, pair: tuple[int, int]) -> bool:
    weaker, stronger = sorted((links[pair], links[pair[::-1]]))
    return weaker >= _MUTUAL * stronger


def layers(count: int, links: Links) -> list[int | None]:
    """Each part's layer, from 1 at the top. None if it stands apart, or if the parts are in no such order."""
    leaders = list(range(count))
    # Parts that lean on each other share a layer, as does one that would mostly reach up with what it reaches for.
    joined = [pair for pair in links if _is_mutual(links, pair) and links[pair] > 1]
    while True:
        for source, target in joined:
            leaders = [leaders[source] if leader == leaders[target] else leader for leader in leaders]
        between = Links()
        for (source, target), weight in links.items():
            if leaders[source] != leaders[target]:
                between[leaders[source], leaders[target]] += weight
        kept = _downward(count, between)
        by_leader = _heights(count, kept)
        heights = [by_leader[leader] for leader in leaders]
        if not (joined := _reaching_up(links, heights)[:1]):
            break
    if not kept or kept.total() < _DOWNWARD * between.total() or max(Counter(leaders).values()) > _ONE_LAYER * count:
        return [None] * count
    linked = {place for pair in kept for place in pair}
    return [max(heights) - heights[place] + 1 if leaders[place] in linked else None for place in range(count)]


def _heights(count: int, downward: Links) -> list[int]:
    heights = [0] * count
    for _ in range(count):
        for source, target in downward:
            heights[source] = max(heights[source], heights[target] + 1)
    return heights


def _reaching_up(links: Links, heights: Sequence[int]) -> list[tuple[int, int]]:
    """The strongest first, the upward links of parts that use so much above them that their layer would mislead."""
    upward, overall = Counter[int](), Counter[int]()
    rising = [(source, target) for (source, target), _ in links.most_common() if heights[target] > heights[source]]
    for pair, weight in links.items():
        overall[pair[0]] += weight
        upward[pair[0]] += weight if pair in rising else 0
    return [pair for pair in rising if upward[pair[0]] > max(_FEW_NAMES, _MISLEADING * overall[pair[0]])]


def draw(parts: Sequence[Part], names: Sequence[str], links: Links) -> Diagram:
    """Left out are faint uses, those against a stronger stream, and those that a longer, strong way implies."""
    kept = _downward(len(parts), links)
    strongest = [max((n for pair, n in kept.items() if place in pair), default=0) for place in range(len(parts))]
    strong = {pair for pair in kept if kept[pair] >= _FAINT * min(strongest[pair[0]], strongest[pair[1]])}
    direct = (pair for pair in strong if not _has_detour({one for one in strong if 2 * kept[one] >= kept[pair]}, *pair))
    shown = sorted(direct, key=lambda pair: (-kept[pair], pair))
    shown += [(target, source) for source, target in shown if _is_mutual(links, (source, target))]
    return Diagram(
        tuple(DiagramNode(f"n{n}", names[n], part.path, len(part.files)) for n, part in enumerate(parts)),
        tuple(DiagramEdge(f"n{a}", f"n{b}", links[a, b]) for a, b in sorted(shown[:_MOST_ARROWS])),
    )


def _has_detour(arrows: set[tuple[int, int]], source: int, target: int) -> bool:
    level = {end for start, end in arrows if start == source and end != target}
    while level and target not in level:
        level = {end for start, end in arrows if start in level}
    return bool(level)
