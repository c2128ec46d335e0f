"""Places a diagram's nodes in rows so that arrows point down and seldom cross."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean

from repotell.engine.text.diagram import Diagram

NODE_GAP, LANE_GAP = 30.0, 13.0
_SWEEPS, _PER_ROW = 6, 4

Edge = tuple[str, str]
Stop = str | tuple[Edge, int]
"""A node, or the place where a long edge passes through a row."""


@dataclass(frozen=True)
class Placement:
    """Each stop's centre and row, and each edge's stops from its source to its target."""

    places: Mapping[Stop, tuple[float, int]]
    routes: Mapping[Edge, list[Stop]]
    width: float
    rows: int


def _order(nodes: list[str], all_edges: list[Edge]) -> list[str]:
    """An order in which few edges point backwards, by the greedy method of Eades, Lin and Smyth."""
    first, last, left = list[str](), list[str](), list(nodes)
    while left:
        edges = [(source, target) for source, target in all_edges if source in left and target in left]
        outgoing, incoming = Counter(source for source, _ in edges), Counter(target for _, target in edges)
        if sinks := [node for node in left if not outgoing[node]]:
            last.append(node := sinks[-1])
        else:
            first.append(node := max(left, key=lambda n: (not incoming[n], outgoing[n] - incoming[n])))
        left.remove(node)
    return first + last[::-1]


def _rows(nodes: list[str], edges: list[Edge]) -> dict[str, int]:
    """Each node goes below its neighbours that come before it."""
    row_of: dict[str, int] = {}
    taken = Counter[int]()
    for node in _order(nodes, edges):
        neighbours = [other for edge in edges if node in edge for other in edge if other in row_of]
        row = max((row_of[other] + 1 for other in neighbours), default=0)
        while taken[row] >= _PER_ROW:
            row += 1
        row_of[node] = row
        taken[row] += 1
    return row_of


def place(diagram: Diagram, widths: Mapping[str, float]) -> Placement:
    edges = [(edge.source, edge.target) for edge in diagram.edges]
    row_of = _rows([node.id for node in diagram.nodes], edges)
    rows: list[list[Stop]] = [[n for n in row_of if row_of[n] == row] for row in range(max(row_of.values()) + 1)]
    routes: dict[Edge, list[Stop]] = {}
    linked: dict[Stop, list[Stop]] = defaultdict(list)
    for edge in edges:
        first, last = row_of[edge[0]], row_of[edge[1]]
        step = 1 if last > first else -1
        lanes = [(edge, row) for row in range(first + step, last, step)]
        for lane in lanes:
            rows[lane[1]].append(lane)
        routes[edge] = [edge[0], *lanes, edge[1]]
        for one, other in pairwise(routes[edge]):
            linked[one].append(other)
            linked[other].append(one)

    def room(stop: Stop) -> float:
        return widths[stop] + NODE_GAP if isinstance(stop, str) else LANE_GAP

    width = max(sum(map(room, row)) for row in rows) + NODE_GAP
    centres: dict[Stop, float] = {}
    for row in [*rows, *rows[::-1]] * _SWEEPS:
        wanted = {stop: fmean([centres[o] for o in linked[stop] if o in centres] or [width / 2]) for stop in row}
        row.sort(key=wanted.__getitem__)
        centres.update(zip(row, _spread([wanted[stop] for stop in row], list(map(room, row)), width), strict=True))
    places = {stop: (centres[stop], number) for number, row in enumerate(rows) for stop in row}
    return Placement(places, routes, width, len(rows))


def _spread(wanted: list[float], rooms: list[float], width: float) -> list[float]:
    """Centres near those wanted, with no overlap: the mean of pushing rightwards and of pushing leftwards."""

    def pushed(centres: list[float], sizes: list[float]) -> list[float]:
        placed, edge, needed = [], 0.0, sum(sizes)
        for centre, size in zip(centres, sizes, strict=True):
            edge = min(max(edge, centre - size / 2), width - needed) + size
            needed -= size
            placed.append(edge - size / 2)
        return placed

    mirrored = pushed([width - centre for centre in wanted[::-1]], rooms[::-1])[::-1]
    return [(one + width - other) / 2 for one, other in zip(pushed(wanted, rooms), mirrored, strict=True)]
