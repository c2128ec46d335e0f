"""How a project's parts depend on each other: in layers, if they do, and as a diagram."""

import math
import re
from collections import Counter
from collections.abc import Sequence

from repotell.engine.code.graph import CodeGraph
from repotell.engine.code.imports.resolvers import Resolvers
from repotell.engine.code.languages import family_of, traits_of
from repotell.engine.code.sources import folder_of, join
from repotell.engine.documents.overview.partition import Part
from repotell.engine.documents.overview.uses import real_uses
from repotell.engine.text.diagram import Diagram, DiagramEdge, DiagramNode

Links = Counter[tuple[int, int]]
"""For two parts by their places in a list, about how many names the first takes from the second."""

_DOWNWARD = 0.9
"""Parts are in layers if this much of their use of each other runs one way."""

_MUTUAL, _ONE_WAY, _FEW_NAMES = 0.4, 3, 3
_PUT_OFF, _ONE_LAYER, _UPWARD_LINKS, _FEWEST_LAYERS = 0.2, 0.65, 0.25, 3
_MANY_BARE_IMPORTS, _MORE_ARROWS_THAN_BOXES = 10, 6
_MERE_MENTION = 0.5
"""Less is a module's declaration, or an import of what the file only passes on."""

_PLATFORM = re.compile(
    r"(?i)(?:unix|posix|linux|windows|win32|win|darwin|macos|android|ios|wasi\w*|wasm|\w*bsd)(?:\.\w+)?"
)
_PLUGINS = re.compile(r"(?i)(?:^|/)_?(?:plugins|backends|drivers)(?:/|$)")


def dependencies(graph: CodeGraph, parts: Sequence[Part]) -> Links:
    home = {path: place for place, part in enumerate(parts) for path in part.files}
    links, resolvers = Links(), Resolvers(graph.sources)
    back_ends = _back_ends(parts)
    # To use a module's helper is not to use the module.
    adopted = {path for part in parts if part.is_module for path in part.files if not _is_namesake(path, part.path)}
    for path, place in home.items():
        if path not in graph.outlines:
            continue
        passes_on = _only_passes_on(graph, path)
        loads_all = sum(weight < 1 for weight in graph.uses.get(path, {}).values()) > _MANY_BARE_IMPORTS
        put_off = _put_off(graph, resolvers, path)
        for other, weight in real_uses(graph, resolvers.of(path), path).items():
            is_idle = (passes_on and not parts[place].is_module) or weight < (1 if loads_all else _MERE_MENTION)
            # A name that every back end defines is resolved to one of them, whichever uses it.
            is_between_back_ends = place in back_ends and home.get(other) in back_ends
            if home.get(other, place) != place and other not in adopted and not is_idle and not is_between_back_ends:
                links[place, home[other]] += math.ceil(weight * _PUT_OFF if other in put_off else weight)
    return links


def _is_namesake(path: str, module: str) -> bool:
    return path.startswith(join(folder_of(module), module.rpartition("/")[2].partition(".")[0]))


def _back_ends(parts: Sequence[Part]) -> set[int]:
    """The parts for one platform each, with the others in their folder."""
    named = [place for place, part in enumerate(parts) if _PLATFORM.fullmatch(part.path.rpartition("/")[2])]
    counts = Counter(folder_of(parts[place].path) for place in named)
    folders = {folder for folder, count in counts.items() if count > 1}
    # Directly below a source folder, a platform's neighbours are ordinary parts.
    beside = {place for place, part in enumerate(parts) if folder_of(part.path) in folders and part.path.count("/") > 1}
    return beside | {place for place in named if folder_of(parts[place].path) in folders}


def layers_of(graph: CodeGraph, parts: Sequence[Part], links: Links) -> list[int | None]:
    """Back ends and plugins are in no layer: they take names from the core, but it is the core that runs them."""
    if 2 * sum(part.is_module and _shares_names(part.path) for part in parts) > len(parts):
        return [None] * len(parts)
    apart = _back_ends(parts) | {place for place, part in enumerate(parts) if _PLUGINS.search(part.path)}
    every = links + _through_smaller_parts(graph, parts)
    return layers(len(parts), Links({pair: count for pair, count in every.items() if apart.isdisjoint(pair)}))


def _shares_names(path: str) -> bool:
    """Where the files of a package all see each other, nobody meant them to be in an order."""
    return family_of(path) is not None and traits_of(path).resolver in ("go", "namespaces")


def _through_smaller_parts(graph: CodeGraph, parts: Sequence[Part]) -> Links:
    """A part that is used only by a file too small to name is still below whatever uses that file."""
    home = {path: place for place, part in enumerate(parts) for path in part.files}
    found = Links()
    for path, place in home.items():
        for between, first in graph.uses.get(path, {}).items():
            if between not in home and first >= 1:
                for other, second in graph.uses.get(between, {}).items():
                    if second >= 1 and home.get(other, place) != place:
                        found[place, home[other]] = max(found[place, home[other]], int(min(first, second)))
    return found


def _put_off(graph: CodeGraph, resolvers: Resolvers, path: str) -> set[str]:
    """The files that a Python module imports inside functions, as one does to reach up without a circle."""
    if family_of(path) != "python" or path not in graph.outlines:
        return set()
    has_any = any(imported.scope for imported in graph.outlines[path].imports)
    bindings = resolvers.of(path).all_bindings(path) if has_any else []
    return {binding.target.path for binding in bindings if binding.target and binding.source.scope}


def _only_passes_on(graph: CodeGraph, path: str) -> bool:
    return all(found.kind == "module" or found.name.startswith("__") for found in graph.outlines[path].definitions)


def _is_mutual(links: Links, pair: tuple[int, int]) -> bool:
    weaker, stronger = sorted((links[pair], links[pair[::-1]]))
    return weaker >= _MUTUAL * stronger


def layers(count: int, links: Links) -> list[int | None]:
    """Each part's layer, from 1 at the top. None if it stands apart, or if the parts are in no such order.

    Parts that use each other in a circle share a layer, unless one link of the circle is far the weakest.
    """
    firm = {pair for pair in links if _is_firm(links, *pair)}
    below = [_reached(firm, place) for place in range(count)]
    leaders = [min(other for other in below[place] if place in below[other]) for place in range(count)]
    steps = {(leaders[source], leaders[target]) for source, target in firm if leaders[source] != leaders[target]}
    heights = [0] * count
    for _ in range(count):
        for source, target in steps:
            heights[source] = max(heights[source], heights[target] + 1)
    linked = {place for step in steps for place in step}
    found = [max(heights) - heights[leader] + 1 if leader in linked else None for leader in leaders]
    return found if _is_telling(found, links) else [None] * count


def _is_telling(found: Sequence[int | None], links: Links) -> bool:
    """Whether few links, and little of the use, run upwards, and no one layer holds nearly all."""
    down, up = list[int](), list[int]()
    for (source, target), weight in links.items():
        if (start := found[source]) and (end := found[target]) and start != end:
            (down if start < end else up).append(weight)
    for place, layer in enumerate(found):
        users = [found[source] for source, target in links if target == place]
        if layer and users and all(other and other > layer for other in users):
            return False  # it would stand above everything that calls it
    sizes = Counter(filter(None, found))
    if not sizes or (up and len(sizes) < _FEWEST_LAYERS) or max(sizes.values()) > _ONE_LAYER * len(found):
        return False
    return sum(down) >= _DOWNWARD * sum(down + up) and len(up) <= _UPWARD_LINKS * len(down)


def _is_firm(links: Links, source: int, target: int) -> bool:
    """A link counts unless a far stronger way leads back, and it is also a small share of what its part uses."""
    weight = links[source, target]
    used = sum(count for (start, _), count in links.items() if start == source)
    return weight > max(_FEW_NAMES, used / _ONE_WAY) or source not in _reached(
        _as_strong(links, _ONE_WAY * weight), target
    )


def _as_strong(links: Links, least: float) -> set[tuple[int, int]]:
    return {pair for pair, weight in links.items() if weight >= least}


def _reached(arrows: set[tuple[int, int]], start: int) -> set[int]:
    found, level = {start}, {start}
    while level := {target for source, target in arrows if source in level} - found:
        found |= level
    return found


def draw(parts: Sequence[Part], names: Sequence[str], links: Links) -> Diagram:
    """From the strongest use down, each that no path of stronger ones implies. So no direction of use is hidden."""
    shown: list[tuple[int, int]] = []
    for source, target in sorted(links, key=lambda pair: (-links[pair], pair)):
        is_answer = (target, source) in shown and _is_mutual(links, (source, target))
        if is_answer or target not in _reached(set(shown), source):
            shown.append((source, target))
    # Where there are too many, each box keeps its strongest arrow.
    firsts = {next((pair for pair in shown if place in pair), None) for place in range(len(parts))}
    shown = sorted(shown, key=lambda pair: pair not in firsts)[: len(parts) + _MORE_ARROWS_THAN_BOXES]
    return Diagram(
        tuple(DiagramNode(f"n{n}", names[n], part.path, len(part.files)) for n, part in enumerate(parts)),
        tuple(DiagramEdge(f"n{a}", f"n{b}", links[a, b]) for a, b in sorted(shown)),
    )
