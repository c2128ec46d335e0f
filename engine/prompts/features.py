"""What the scorer sees of a prompt: its words, their kinds, and their order.

A feature's name starts with its family: w word, v two words, k kind, b two kinds side by side, o a clause's opening,
p two kinds anywhere, a a kind and whether the prompt is anchored in the repository.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise

from repotell.engine.prompts.terms import Term
from repotell.engine.prompts.vocabulary import lemma

Feature = tuple[str, tuple[Term, ...]]
"""A name, and the terms that it comes from."""

_SILENT = ("filler", "minor")
_BETWEEN_CLAUSES = ("stop", "and", "request")
_LIGHT = frozenset(
    "the a of for in to with it is about from there i you has can not if do was 's this all want word".split()  # noqa: SIM905
)
_ANCHORS = frozenset(
    "own <path> <symbol> <project> <tag> <release> <person> <reference> this_project project here my_change".split()  # noqa: SIM905
)
"""These tie a prompt to the repository."""


def features(found: Sequence[Term]) -> dict[str, tuple[Term, ...]]:
    clauses = _clauses(found)
    named = {"bias": (), **dict(_of_words(found))}
    for clause in clauses:
        named.update(_of_kinds(clause))
    named.update(_of_company([term for clause in clauses for term in clause]))
    return named


def _of_words(found: Sequence[Term]) -> Iterator[Feature]:
    """These need no word list, so they are all that a new kind of request depends on."""
    words = [(lemma(word), term) for term in found if term.kind != "stop" for word in term.text.split()]
    for word, term in words:
        yield f"w {word}", (term,)
    for (first, one), (second, other) in pairwise(words):
        yield f"v {first} {second}", (one, other)


def _of_kinds(clause: list[Term]) -> Iterator[Feature]:
    for term in clause:
        yield f"k {_role(term)}", (term,)
        yield f"k {term.kind} {term.standing}", (term,)
    for one, other in pairwise(clause):
        yield f"b {_role(one)} {_role(other)}", (one, other)
    yield f"b {_role(clause[-1])} .", (clause[-1],)
    # The opening tells an order from a question.
    for opening in (clause[:1], clause[:2]):
        yield f"o {' '.join(map(_role, opening))}", tuple(opening)


def _of_company(spoken: list[Term]) -> Iterator[Feature]:
    weighty = {_role(term): term for term in spoken if _role(term) not in _LIGHT}
    for first, second in combinations(sorted(weighty), 2):
        yield f"p {first} {second}", (weighty[first], weighty[second])
    is_anchored = not _ANCHORS.isdisjoint(weighty)
    for role, term in weighty.items():
        yield f"a {role} {is_anchored}", (term,)


def _role(term: Term) -> str:
    """Its kind, more coarsely. A file may well be named after a technology that the repository merely uses."""
    if term.standing == "own" and term.kind != "technology":
        return "own"
    return "word" if term.kind == "rare" else term.kind


def _clauses(found: Sequence[Term]) -> list[list[Term]]:
    clauses: list[list[Term]] = [[]]
    for term in found:
        if term.kind in _BETWEEN_CLAUSES:
            clauses.append([])
        elif term.kind not in _SILENT:
            clauses[-1].append(term)
    return [clause for clause in clauses if clause]
