"""The weighed calls between the project's functions, and how much work each function sets going."""

import heapq
import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from repotell.engine.code.dispatch.callees import Reached, Way
from repotell.engine.code.dispatch.sites import Dispatch, Site
from repotell.engine.code.dispatch.syntax import Call, Setting
from repotell.engine.code.graph import Symbol
from repotell.engine.documents.overview.tracing.weights import call_weight, name_weight
from repotell.job import Job

_FIRST_CALL = 0.7  # beside the last one, as setting up comes before the work
_USUAL_BEST, _FADING, _FAINT = 1.5, 0.95, 0.04
_SURE = 1.0
_ALTERNATIVES = 0.7  # the power of their number by which the implementations of one call share it
_MAX_REACH, _MAX_LINES = 60, 100
_NAME = 0.8  # the power of its name's weight in what a function is worth, so that much reporting is little work
_USERS_CODE = 10.0  # running a callback is worth as much as a function of `_MAX_LINES`

Reach = dict[int, float]
"""Functions by number, each with how surely it is run."""


@dataclass(frozen=True, slots=True)
class Edge:
    """Edges with the same `place` are alternatives of one call."""

    target: int
    weight: float
    place: int
    call: Call
    reached: Reached
    first_place: int
    """Where the target is first called, which need not be its weightiest call."""


class Web:
    """Functions go by number, and are read when first reached."""

    def __init__(self, dispatch: Dispatch, subject: frozenset[str], job: Job) -> None:
        self.dispatch, self.subject, self._job = dispatch, subject, job
        self.symbols: list[Symbol] = []
        self._numbers: dict[Symbol, int] = {}
        self._worth: list[float] = []
        self._edges: dict[int, list[Edge]] = {}
        self._onward: dict[int, list[tuple[int, float]]] = {}

    def number(self, symbol: Symbol) -> int:
        if symbol not in self._numbers:
            self._numbers[symbol] = len(self.symbols)
            self.symbols.append(symbol)
            own = symbol.definition
            lines = max(1, own.end_line - own.line + 1 - own.doc.count("\n"))
            size = math.sqrt(min(lines, _MAX_LINES)) + (_USERS_CODE if self.dispatch.calls_back(symbol) else 0)
            self._worth.append(size * math.pow(name_weight(own.name, self.subject), _NAME))
        return self._numbers[symbol]

    def edges(self, function: int) -> list[Edge]:
        """The weightiest call of each function that it calls."""
        if function not in self._edges:
            self._read(function)
        return self._edges[function]

    def _read(self, function: int) -> None:
        self._job.check()
        caller, best, first = self.symbols[function], dict[int, Edge](), dict[int, int]()
        sites = list(self.dispatch.sites(caller))
        for place, site in enumerate(sites):
            lateness = _FIRST_CALL + (1 - _FIRST_CALL) * (place + 1) / len(sites)
            for reached in site.reached:
                target = self.number(reached.symbol)
                weight = lateness * call_weight(self.dispatch, caller, site, reached, self.subject)
                edge = Edge(target, weight, place, site.call, reached, first.setdefault(target, place))
                best[target] = max(best.get(target, edge), edge, key=_merit)
        self._edges[function] = list(best.values())
        self._onward[function] = _shares(self._edges[function], sites)

    def reach(self, start: int, avoiding: Collection[int] = ()) -> Reach:
        found: Reach = {}
        queue = [(-1.0, start)]
        while queue and len(found) < _MAX_REACH:
            strength, function = heapq.heappop(queue)
            if function not in found:
                found[function] = -strength
                self.edges(function)
                for target, share in self._onward[function]:
                    if -strength * share > _FAINT and target not in found and target not in avoiding:
                        heapq.heappush(queue, (strength * share, target))
        return found

    def work(self, reach: Reach) -> float:
        return sum(self._worth[function] * strength for function, strength in reach.items())


def _merit(edge: Edge) -> tuple[bool, float]:
    return edge.reached.way is not Way.GUESS, edge.weight


def _shares(edges: Sequence[Edge], sites: Sequence[Site]) -> list[tuple[int, float]]:
    """How surely each call follows. The best is nearly sure, unless it too is weak or made on a condition."""
    if not (best := max(edges, key=lambda edge: edge.weight, default=None)):
        return []
    full = math.sqrt(_USUAL_BEST * best.weight)
    if Setting.BRANCH not in best.call.setting:
        full = min(full, max(best.weight, _SURE))
    shares = []
    for edge in edges:
        alternatives = sites[edge.place].reached
        is_named = edge.reached.way in (Way.DIRECT, Way.GUESS) and edge.reached == alternatives[0]
        share = 1 if is_named else math.pow(len(alternatives), -_ALTERNATIVES)
        shares.append((edge.target, _FADING * min(1, edge.weight / full) * share))
    return shares
