"""Which start leads to the flow that says most about the project."""

import math
from collections import defaultdict
from collections.abc import Mapping

from repotell.engine.code.dispatch.hierarchy import target_of
from repotell.engine.code.graph import Symbol
from repotell.engine.code.grouping import grouped
from repotell.engine.documents.overview.tracing.web import Web
from repotell.engine.documents.overview.tracing.weights import is_door, name_weight

_CANDIDATES, _OVERLOADS, _FAINTEST = 30, 3, 0.03
_EVIDENCE, _TRAFFIC, _NAME = 0.8, 0.2, 0.5  # powers in a start's score
_DOOR = 2.0  # serving says more than setting up, though it often takes less code


def by_promise(web: Web, evidence: Mapping[Symbol, float]) -> dict[Symbol, float]:
    """Each start with its score: the best sets most work going, of the kind that other starts share."""
    overloads = grouped((target_of(symbol), symbol) for symbol in evidence)
    few_of_each = (symbol for same in overloads.values() for symbol in same[:_OVERLOADS])
    strongest = sorted(few_of_each, key=lambda symbol: -evidence[symbol])[:_CANDIDATES]
    starts = {web.number(s): evidence[s] for s in strongest if evidence[s] >= _FAINTEST * evidence[strongest[0]]}
    reaches = {start: web.reach(start) for start in starts}
    traffic = defaultdict[int, float](float)
    for start, reach in reaches.items():
        for function, strength in reach.items():
            traffic[function] += strength * starts[start]

    def score(start: int) -> float:
        reach, name = reaches[start], web.symbols[start].definition.name
        work = web.work({function: reach[function] * math.pow(traffic[function], _TRAFFIC) for function in reach})
        named = name_weight(name, web.subject)
        if is_door(web.symbols[start]):
            work *= _DOOR
        return work * math.pow(starts[start], _EVIDENCE) * math.pow(named, _NAME)

    scores = {start: score(start) for start in starts}
    return {web.symbols[start]: scores[start] for start in sorted(starts, key=lambda start: -scores[start])}
