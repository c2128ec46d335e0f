"""For "how" and "where": the definitions that do what is asked about, with logic before declarations."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from repotell.engine.code.graph import CodeGraph, Link, Symbol, code_graph
from repotell.engine.code.outline import CALLABLE, Definition
from repotell.engine.documents.answer.places import is_pointer
from repotell.engine.documents.answer.reader import Place
from repotell.engine.documents.answer.signs import Candidate, ranked
from repotell.engine.documents.answer.topic import Topic
from repotell.engine.retrieval.terms import spoken
from repotell.engine.text.descriptions import opening
from repotell.engine.text.paths import Role

WEIGHTS = {
    "search": 2.2,  # its score in the search, as a share of the best
    "card": 1.8,  # how near its card is in meaning
    "meaning": 5.0,  # the same for its name, documentation and best lines
    "spelled": 0.7,  # how much of its name the question says
    "heading": 3.0,  # how much of the question is in its name, path and documentation
    "code": 1.5,  # the same for its code without comments
    "whole": 0.7,  # and for all of it
    "quoted": 0.7,  # it has the question's numbers and names as they are written
    "logic": 2.3,  # it is a function with a body
    "branches": 2.3,  # it decides something, as a setter does not
    "called": 1.5,  # by a good match
    "calling": 0.5,
    "sprawling": -1.0,  # so long that it has a bit of everything
    "stub": -1.0,
}
_PASSAGES = 40
_LINKED = 8
_AROUND = 2
_SPRAWLING = 150
_FAR = 0.15
_BRANCH = re.compile(r"\b(?:if|elif|elsif|unless|for|while|match|case|when|catch|except|rescue)\b|&&|\|\|")
_MANY_BRANCHES = 4


@dataclass(frozen=True)
class Spot:
    """A passage of source, the definition that it belongs to if any, and its line that bears most on the question."""

    place: Place
    definition: Definition | None
    line: int

    @property
    def symbol(self) -> Symbol | None:
        return Symbol(self.place.path, self.definition) if self.definition else None


def spots(topic: Topic) -> list[Candidate[Spot]]:
    """Best first, and each definition once."""
    hits = [hit for hit in topic.passages.best([Role.SOURCE], _PASSAGES, topic.files) if hit.score > 0]
    candidates = [_candidate(topic, Place.of_hit(hit), hit.score / hits[0].score, hit.similarity) for hit in hits]
    candidates = [candidate for candidate in candidates if not is_pointer(candidate.item.definition)]
    if candidates:
        candidates += _follow_calls(topic, candidates)
    best: dict[object, Candidate[Spot]] = {}
    for candidate in ranked(topic, candidates, WEIGHTS):
        best.setdefault(candidate.item.symbol or candidate.item.place, candidate)
    return list(best.values())


def spot_of(topic: Topic, place: Place) -> Spot:
    return _candidate(topic, place, 0, 0).item


def _candidate(topic: Topic, place: Place, rank: float, similarity: float) -> Candidate[Spot]:
    reader = topic.reader
    definitions = (d for d in reader.outline(place.path).definitions if d.qualified == place.title)
    definition = next((d for d in definitions if d.start_line <= place.start_line <= d.end_line), None)
    name, doc = (definition.name, opening(definition.doc)[:300]) if definition else ("", "")
    lines = reader.passage(place).split("\n")
    body = reader.code(place)
    at = topic.best_line(body, _AROUND)
    near = body[max(at - _AROUND, 0) : at + _AROUND + 1]
    is_logic = bool(definition and definition.kind in CALLABLE and not definition.declaration)
    signs = {
        "search": rank,
        "card": max(similarity, _FAR),
        "spelled": topic.spells(name),
        "heading": topic.share(place.title, place.path, doc),
        "whole": topic.share(place.title, place.path, *lines),
        "code": topic.share(place.title, *body),
        "quoted": topic.quoted_in("\n".join(body)),
        "logic": float(is_logic),
        "branches": min(len(_BRANCH.findall("\n".join(body))), _MANY_BRANCHES) / _MANY_BRANCHES,
        "sprawling": float(bool(definition and definition.end_line - definition.line > _SPRAWLING)),
        "stub": float(bool(definition and definition.declaration) or reader.is_header(place.path)),
    }
    gist = f"{spoken(place.title)}: {doc[:120]} {spoken(' '.join(near))}"
    return Candidate(Spot(place, definition, place.start_line + at), gist, signs)


def _follow_calls(topic: Topic, candidates: Sequence[Candidate[Spot]]) -> list[Candidate[Spot]]:
    """What the best matches call where they bear on the question may be what does the work. Returns the new ones."""
    graph = code_graph(topic.reader.repository, topic.reader.job)
    known = {candidate.item.symbol: candidate for candidate in reversed(candidates)}
    reached = []
    for caller in candidates[:_LINKED]:
        spot = caller.item
        for link in calls(graph, spot):
            if not link.target or topic.reader.role(link.target.path) is not Role.SOURCE:
                continue
            is_near = abs(link.line - spot.line) <= _AROUND + 1
            if is_near and link.target not in known and link.target.definition.kind in CALLABLE:
                place = Place.of_definition(link.target.path, link.target.definition)
                known[link.target] = _candidate(topic, place, candidates[-1].signs["search"], 0)
                reached.append(known[link.target])
            if called := known.get(link.target):
                pull = caller.signs["search"] * (1 if is_near else 0.5)
                called.signs["called"] = max(called.signs.get("called", 0), pull)
                caller.signs["calling"] = max(caller.signs.get("calling", 0), called.signs["search"])
    return reached


def calls(graph: CodeGraph, spot: Spot) -> list[Link]:
    """Its calls of the repository's own code, in source order. A class does not stand for all of its methods."""
    symbol = spot.symbol
    if not symbol or symbol.definition.kind not in CALLABLE or symbol.path not in graph.outlines:
        return []
    return graph.callees(symbol)
