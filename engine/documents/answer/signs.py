"""Weighs what speaks for each candidate answer."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from repotell.engine.documents.answer.topic import Topic

T = TypeVar("T")

_COMPARED_BY_MEANING = 24
_MEANING_FROM_WORDS = 0.65


@dataclass
class Candidate(Generic[T]):
    """Each of the `signs` runs from 0 to about 1. `gist` is what is compared with the question by meaning."""

    item: T
    gist: str
    signs: dict[str, float] = field(default_factory=dict)
    score: float = 0.0


def ranked(topic: Topic, candidates: Sequence[Candidate[T]], weights: Mapping[str, float]) -> list[Candidate[T]]:
    """The best few, best first. Embedding takes time, so only those that lead by their other signs get `meaning`."""
    best = _sorted(candidates, weights)[:_COMPARED_BY_MEANING]
    similarities = topic.similarities(candidate.gist for candidate in best) if best else None
    for at, candidate in enumerate(best):
        by_words = _MEANING_FROM_WORDS * topic.share(candidate.gist)
        candidate.signs["meaning"] = similarities[at] if similarities else by_words
    return _sorted(best, weights)


def _sorted(candidates: Sequence[Candidate[T]], weights: Mapping[str, float]) -> list[Candidate[T]]:
    for candidate in candidates:
        candidate.score = sum(weights[sign] * value for sign, value in candidate.signs.items())
    return sorted(candidates, key=lambda candidate: -candidate.score)
