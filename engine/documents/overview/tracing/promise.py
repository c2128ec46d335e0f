"""Which start leads to the flow that says most about the project."""

import math
from collections import defaultdict
from collections.abc import Collection, Mapping

from repotell.engine.code.graph import Symbol
from repotell.engine.code.languages import traits_of
from repotell.engine.documents.overview.tracing.web import Web
from repotell.engine.documents.overview.tracing.weights import name_weight, words

_CANDIDATES, _FAINTEST = 30, 0.03
_EVIDENCE, _TRAFFIC, _NAME = 0.8, 0.2, 0.5  # powers in a start's score
_ON_SUBJECT = 1.7  # for a start that is named with a word of the project's description
_DOOR = 2.0  # serving says more than setting up, though it often takes less code
_FILLERS = frozenset({"a", "an", "and", "as", "by", "for", "in", "is", "of", "on", "the", "to", "with"})


def by_promise(web: Web, evidence: Mapping[Symbol, float], programs: Collection[Symbol]) -> dict[Symbol, float]:
    """Each start with its score: the best sets most work going, of the kind that other starts share.

    A start gains the evidence of another that it leads to. A program does not, as it would always beat its library.
    """
    strongest = sorted(evidence, key=lambda symbol: -evidence[symbol])[:_CANDIDATES]
    starts = {web.number(s): evidence[s] for s in strongest if evidence[s] >= _FAINTEST * evidence[strongest[0]]}
    reaches = {start: web.reach(start) for start in starts}
    traffic = defaultdict[int, float](float)
    for start, reach in reaches.items():
        for function, strength in reach.items():
            traffic[function] += strength * starts[start]

    def score(start: int) -> float:
        reach, name = reaches[start], web.symbols[start].definition.name
        work = web.work({function: reach[function] * math.pow(traffic[function], _TRAFFIC) for function in reach})
        included = max(
            (reach[other] * starts[other] for other in starts if other in reach and other != start), default=0
        )
        named = name_weight(name, web.subject) * (_ON_SUBJECT if words(name) & (web.subject - _FILLERS) else 1)
        if name in traits_of(web.symbols[start].path).doors:
            work *= _DOOR
        used = starts[start] + (0 if web.symbols[start] in programs else included)
        return work * math.pow(used, _EVIDENCE) * math.pow(named, _NAME)

    scores = {start: score(start) for start in starts}
    return {web.symbols[start]: scores[start] for start in sorted(starts, key=lambda start: -scores[start])}
