"""Routes a prompt: by the scorer if it is sure, and otherwise by the model's choice among the likely intents."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from repotell.engine.documents.answer.queries.query import Operation
from repotell.engine.documents.answer.queries.wording import cues_in
from repotell.engine.prompts.names import Names
from repotell.engine.prompts.scorer import probabilities, rationale, trained
from repotell.engine.prompts.terms import Knowledge, Term, last_name, terms
from repotell.engine.prompts.vocabulary import vocabulary
from repotell.engine.routing.reading import Reading
from repotell.engine.routing.route import DESTINATIONS, THRESHOLD, Route
from repotell.job import Job

if TYPE_CHECKING:
    from repotell.engine.prose.writer import Writer

_LIKELY = 0.03
_PLAINLY = 0.98
_MOST_CHOICES = 4
_ATTACHMENT_ODDS = 30
_QUERY_ODDS = 50
_FOR_DOCUMENTS = ("notes", "note", "handover", "leaving", "takeover", "standup", "document", "deep", "research")
_GOES_ON = r"\b(is|been|now|currently)\b"
# Intents that a mode takes for another.
_MODE_INTENTS = {
    "repository": {"coding": "question"},
    "research": dict.fromkeys({*DESTINATIONS} - {"invalid"}, "research"),
    "assistant": dict.fromkeys({*DESTINATIONS} - {"invalid"}, "coding"),
}


def classify(reading: Reading, mode: str, kind: str | None, *, writer: Writer | None, attached: bool = False) -> Route:
    """With `kind`, the user's own choice, only names are extracted. `attached` says that files came too."""
    if kind:
        return Route(kind=kind, rationale="You chose this route.").filled(reading.slots(kind))
    job = reading.job
    found, odds = _scored(reading, job)
    if odds["explain"] >= _LIKELY and not reading.thing:  # then it is about a topic, for which search is needed
        odds["question"] += odds["explain"]
        odds["explain"] = 0
    if odds["question"] < THRESHOLD and _fits_a_query(reading):
        odds["question"] *= _QUERY_ODDS
    if attached:
        odds["task"] *= _ATTACHMENT_ODDS
    odds = _in_mode(odds, mode, found)
    route = _route(reading, found, odds, next(iter(odds)), mode)
    if route.confidence >= THRESHOLD or writer is None or not writer.available:
        return route
    from repotell.engine.routing.second_opinion import second_opinion

    likely = [name for at, name in enumerate(odds) if at < 2 or odds[name] >= _LIKELY][:_MOST_CHOICES]
    return second_opinion(reading, writer, job, likely, lambda name: _route(reading, found, odds, name, mode)) or route


def _scored(reading: Reading, job: Job) -> tuple[list[Term], dict[str, float]]:
    """The code is looked at only if it could change the route, since indexing it can take seconds."""
    if reading.names is None:
        found = terms(reading.sentence, Knowledge())
        return found, probabilities(found)
    by_paths = knowledge_of_paths(reading.names)
    everything = {last_name(word.text) for word in reading.sentence.words}
    found = terms(reading.sentence, by_paths)
    least = probabilities(found)
    if least["handover"] >= _PLAINLY:  # a stranger's name could be a symbol, but not in such a sentence
        return found, least
    symbols = {word for word in everything if vocabulary().topic(word) != "everyday"}
    most = probabilities(terms(reading.sentence, replace(by_paths, symbols=symbols, words=everything)))
    if least == most or any(min(least[intent], most[intent]) >= THRESHOLD for intent in least):
        return found, least
    found = terms(reading.sentence, knowledge_of_code(reading, job))
    return found, probabilities(found)


def _fits_a_query(reading: Reading) -> bool:
    """Whether it reads as a path's changes, a person's work or a ranking, for which no document is needed."""
    if reading.names is None or not reading.concepts.isdisjoint(_FOR_DOCUMENTS):
        return False
    odds = probabilities(terms(reading.sentence, Knowledge(project=reading.names.project)), trained().operations)
    fitting = [Operation.TALLY] if {"count", "rank"} & set(cues_in(reading.sentence)) else []
    if reading.paths and reading.tags:
        fitting.append(Operation.LOG)
    if reading.people and not (reading.period or "recent" in reading.concepts or reading.sentence.search(_GOES_ON)):
        fitting.append(Operation.WORK)
    return any(odds[operation] >= THRESHOLD for operation in fitting)


def knowledge_of_paths(names: Names) -> Knowledge:
    return Knowledge(names.path_words, project=names.project, branches=names.branches)


def knowledge_of_code(reading: Reading, job: Job) -> Knowledge:
    from repotell.engine.retrieval.vocabulary import familiarity

    assert reading.names
    said = [word.written if word.code_like else word.text for word in reading.sentence.words if not word.placeholder]
    known = familiarity(reading.names.repository, job, " ".join(said))
    symbols = {symbol.lower() for symbol in known.symbols}
    return replace(
        knowledge_of_paths(reading.names), symbols=symbols, words=set(said) - {word.lower() for word in known.unknown}
    )


def _in_mode(odds: dict[str, float], mode: str, found: list[Term]) -> dict[str, float]:
    """As shares of one, the most likely first."""
    taken_for, total = _MODE_INTENTS.get(mode, {}), sum(odds.values())
    shares: dict[str, float] = {}
    for intent, odd in odds.items():
        shares[taken_for.get(intent, intent)] = shares.get(taken_for.get(intent, intent), 0) + odd / total
    # Choosing a mode says that the prompt is about software, unless it is plainly about something else.
    worldly = any(term.kind == "everyday" and term.standing == "unseen" for term in found)
    if taken_for and not (worldly and shares["invalid"] >= THRESHOLD):
        doubt = shares.pop("invalid")
        shares[next(iter(taken_for.values()))] += doubt
    return dict(sorted(shares.items(), key=lambda pair: -pair[1]))


def _route(reading: Reading, found: list[Term], odds: dict[str, float], intent: str, mode: str) -> Route:
    forced = mode in ("research", "assistant") and intent != "invalid"
    others = [*odds, *DESTINATIONS]
    return Route(
        kind=intent,
        confidence=int(min(odds[intent], 0.99) * 100) / 100 if not forced else 1.0,
        rationale=f"The mode is {mode}." if forced else rationale(found, intent),
        alternatives=tuple(dict.fromkeys(name for name in others if name not in (intent, "invalid"))),
        decided_by="heuristics",
    ).filled(reading.slots(intent))
