"""From one start, the few calls that carry the work."""

import heapq
import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import partial

from repotell.engine.code.dispatch.callees import Way
from repotell.engine.code.dispatch.syntax import Setting, is_on_self
from repotell.engine.code.imports.base import Target
from repotell.engine.documents.overview.tracing.web import Edge, Reach, Web
from repotell.engine.documents.overview.tracing.weights import words

# The start has a claim of 1, and passes it on to its calls by these factors and powers.
_DEEPER, _NOT_BEST, _LEAST = 0.92, 0.9, 0.17
_WORK, _CONTRAST, _NARROWING = 0.7, 0.5, 0.2
_FIRST_LEVELS, _PLAIN_CALL = 2, 0.6  # of a call that deserves a flow of its own
_VARIANT = 0.7
_STAGE = 1.3  # for a call that feeds the best one or is fed by it, as in `render(parse(text))`
_LIGHT = 7.0  # the score below which a call is a mere helper, unless there is little else
_SUPPLIER, _BELOW_SUPPLIER, _LIGHTEST_SUPPLIER = 0.9, 0.7, 0.4


@dataclass(frozen=True, order=True)
class _Offer:
    against: float
    """The claim, negated for the heap."""
    caller: int
    target: int
    supplies: bool
    edge: Edge = field(compare=False)
    is_variant: bool = False


class Path:
    """Takes the call with the best claim until there is no room. A step's best call has nearly the step's own."""

    def __init__(self, web: Web, start: int, room: int) -> None:
        self._web, self.start = web, start
        self._shown = {start}
        self._light = min(_LIGHT, web.work(web.reach(start)) / _LIGHT)
        self._chosen: dict[int, list[Edge]] = defaultdict(list)
        self._objects: dict[int, Target | None] = {start: None}
        """The type that a step's own object is known to have."""
        self._callers: dict[int, int] = {}
        self._offers: list[_Offer] = []
        self._offer_calls(start, 1)
        while self._offers and len(self._shown) < room and -self._offers[0].against > _LEAST:
            offer = heapq.heappop(self._offers)
            if not offer.is_variant and self._is_variant(offer):
                heapq.heappush(self._offers, replace(offer, against=offer.against * _VARIANT, is_variant=True))
            elif self._is_open(offer):
                self._take(offer)

    def steps(self, caller: int | None = None, depth: int = 1) -> Iterator[tuple[int, Edge]]:
        """Each call with its depth, in the order of running."""
        for edge in sorted(self._chosen[self.start if caller is None else caller], key=lambda edge: edge.first_place):
            yield depth, edge
            yield from self.steps(edge.target, depth + 1)

    def left_out(self) -> dict[int, Reach]:
        """The functions that the first steps call but that found no room, with what only they set going."""
        first = {self.start, *(edge.target for depth, edge in self.steps() if depth <= _FIRST_LEVELS)}
        offers = (offer for offer in sorted(self._offers) if offer.caller in first and self._is_open(offer))
        return {o.target: self._web.reach(o.target, self._shown) for o in offers if o.edge.weight >= _PLAIN_CALL}

    def _is_variant(self, offer: _Offer) -> bool:
        """As `run_async` is of `run_sync`, once that is shown, if either is called only on a condition."""
        named = words(offer.edge.reached.symbol.definition.name)
        return any(
            named & words(edge.reached.symbol.definition.name)
            and Setting.BRANCH in edge.call.setting | offer.edge.call.setting
            for edge in self._chosen[offer.caller]
        )

    def _is_open(self, offer: _Offer) -> bool:
        is_told = any(edge.place == offer.edge.place for edge in self._chosen[offer.caller])
        fits = self._web.dispatch.fits(offer.edge.call, offer.edge.reached, self._objects[offer.caller])
        return offer.target not in self._shown and not is_told and fits

    def _first_call(self, caller: int, edge: Edge) -> tuple[int, Edge]:
        """A function that a step further up always calls is shown there, and not in a special case below."""
        above = caller
        while above in self._callers:
            above = self._callers[above]
            told = {other.place for other in self._chosen[above]}
            for other in self._possible(above):
                if other.target == edge.target and other.place not in told and Setting.BRANCH not in other.call.setting:
                    caller, edge = above, other
        return caller, edge

    def _take(self, offer: _Offer) -> None:
        (caller, edge), claim = self._first_call(offer.caller, offer.edge), -offer.against
        self._callers[edge.target] = caller
        self._shown.add(edge.target)
        self._chosen[caller].append(edge)
        self._objects[edge.target] = self._web.dispatch.object_of(edge.call, edge.reached, self._objects[caller])
        if edge.reached.way is Way.INTERFACE and is_on_self(edge.call):  # its other calls go to the same subtype
            self._objects[caller] = self._objects[edge.target] = self._narrowed(self._objects[caller], edge)
        self._offer_calls(edge.target, claim * _BELOW_SUPPLIER if offer.supplies else claim)
        if not offer.supplies:
            # `adapter.send()` makes sense only beside the call that chose the adapter.
            suppliers = self._web.dispatch.suppliers(edge.call, self._web.symbols[caller])
            for other in self._possible(caller):
                if (
                    other.call in suppliers
                    and other.reached.way is not Way.CALLBACK
                    and other.weight > _LIGHTEST_SUPPLIER
                ):
                    heapq.heappush(self._offers, _Offer(-claim * _SUPPLIER, caller, other.target, True, other))

    def _narrowed(self, own: Target | None, override: Edge) -> Target | None:
        types = self._web.dispatch.types
        owner = types.owner(override.reached.symbol)
        return own if own and owner not in types.subtypes(own) else owner

    def _possible(self, caller: int) -> list[Edge]:
        sure = (edge for edge in self._web.edges(caller) if edge.reached.way is not Way.GUESS)
        edges = (edge for edge in sure if edge.target not in self._shown)
        return [edge for edge in edges if self._web.dispatch.fits(edge.call, edge.reached, self._objects[caller])]

    def _offer_calls(self, caller: int, claim: float) -> None:
        web, edges = self._web, self._possible(caller)
        if not edges:
            return
        whole = web.work(web.reach(caller, self._shown))
        works = [web.work(web.reach(edge.target, self._shown)) for edge in edges]
        scores = [edge.weight * math.pow(work, _WORK) for edge, work in zip(edges, works, strict=True)]
        best = max(scores)
        chief = edges[scores.index(best)].call
        feeders = partial(web.dispatch.feeders, function=web.symbols[caller])
        feeding_chief = feeders(chief)
        for edge, work, score in zip(edges, works, scores, strict=True):
            share = 1 if score == best else _NOT_BEST * math.pow(score / best, _CONTRAST)
            if edge.call in feeding_chief or chief in feeders(edge.call):
                share = min(1, share * _STAGE)
            share *= _DEEPER * math.pow(min(1, work / whole), _NARROWING) * min(1, score / self._light)
            heapq.heappush(self._offers, _Offer(-claim * share, caller, edge.target, False, edge))
