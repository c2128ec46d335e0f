"""Which of several repositories can do something."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import mean

from repotell.engine.documents.answer.document import Answer, RankedRepository, title_of
from repotell.engine.documents.answer.findings import Finding, distinct, from_place
from repotell.engine.documents.answer.reader import Place, Reader, share
from repotell.engine.documents.answer.unanswerable import coverage_of
from repotell.engine.documents.elsewhere import distinct_roots
from repotell.engine.documents.research.other_repositories import seen_from_outside, visit
from repotell.engine.home.settings import Settings
from repotell.engine.retrieval.query import Query, parse
from repotell.engine.retrieval.terms import words
from repotell.engine.text.paths import Role
from repotell.engine.text.templates import render
from repotell.job import Job, Step

_ABLE = r"(?:can|could|already|has|have|supports?|implements?|handles?|contains?|uses?|do|does|(?:is|are) able to)\b"
_FRAME = re.compile(
    r"\b(?:(?:which|what|any|rank)(?: ones?)?(?: of)?(?: (?:my|our|these|the|those))?(?: \w+)? "
    r"(?:repositories|repos|codebases)|(?:which|any) (?:ones? )?of (?:my|our|these|the) projects|"
    rf"which (?:repository|repo|codebase)|which projects?(?= {_ABLE}))\b(?: {_ABLE})*",
    re.IGNORECASE,
)
_HITS = 8
_SHOWN = 2
_ROLE_WEIGHTS = {Role.SOURCE: 1.0, Role.DOCS: 0.7, Role.EXAMPLE: 0.7}


@dataclass(frozen=True)
class _Passage:
    """`name` is its path and title, `text` those with its lines, and `worth` the weight of its kind of file."""

    finding: Finding
    name: str
    text: str
    worth: float


@dataclass(frozen=True)
class _Candidate:
    """Scores within one repository mean nothing in another, so its best passages are kept to be judged together."""

    name: str
    root: Path
    weights: dict[str, float]
    passages: Sequence[_Passage]
    similarity: float
    able: bool


def asks_for_ranking(question: str) -> bool:
    return bool(_FRAME.search(question[:1000]))


def rank_repositories(roots: Sequence[Path], settings: Settings, job: Job, question: str) -> Answer:
    text = parse(question).text
    query = parse(wanted if words(wanted := _FRAME.sub(" ", text)) else text)
    steps, found = [], dict[Path, _Candidate]()
    for root in distinct_roots(roots):
        steps.append(f"Searched {root.name}")
        job.emit(Step(steps[-1]))
        if candidate := visit(root, settings, job, lambda reader: _candidate(reader, query)):
            found[candidate.root] = candidate
    stems = {stem for candidate in found.values() for stem in candidate.weights}
    weights = {stem: mean(candidate.weights[stem] for candidate in found.values()) for stem in stems}
    by_meaning = all(candidate.similarity for candidate in found.values() if candidate.able)
    judged = [
        (*_judge(candidate, weights, by_meaning=by_meaning), candidate)
        for candidate in found.values()
        if candidate.able
    ]
    judged.sort(key=lambda item: (-item[0], item[2].name))
    ranked = [{"name": c.name, "score": score, "findings": findings} for score, findings, c in judged]
    unable = [candidate.name for candidate in found.values() if not candidate.able]
    return Answer(
        title=title_of(text),
        markdown=render("ranking", title=title_of(text), ranked=ranked, unable=unable),
        sources=tuple(finding.source for _, findings, _ in judged for finding in findings),
        found=bool(judged),
        steps=tuple(steps),
        ranking=tuple(RankedRepository(c.name, str(c.root), round(score, 3)) for score, _, c in judged),
    )


def _candidate(reader: Reader, query: Query) -> _Candidate:
    hits, weights = reader.find(query, _HITS), reader.weights(query)
    passages = [_passage(reader, Place.of_hit(hit), weights) for hit in hits]
    similarity = max((hit.similarity for hit in hits), default=0)
    covered = max((share(weights, passage.text) for passage in passages), default=0)
    # An answer may be partial, but a repository that has only half of the words cannot do the thing.
    able = (covered >= 0.75 or similarity >= 0.6) and not coverage_of(reader, query, hits).unanswerable
    return _Candidate(reader.repository.name, reader.repository.root, weights, passages, similarity, able)


def _passage(reader: Reader, place: Place, weights: dict[str, float]) -> _Passage:
    finding, name = from_place(reader, place, weights), f"{place.path} {place.title}"
    cited = Place(place.path, finding.source.start_line or 1, finding.source.end_line or 1)
    worth = _ROLE_WEIGHTS.get(reader.role(place.path), 0.5)
    return _Passage(seen_from_outside(finding, reader), name, f"{name} {reader.passage(cited)}", worth)


def _judge(candidate: _Candidate, weights: dict[str, float], *, by_meaning: bool) -> tuple[float, list[Finding]]:
    """From 0 to 1. Code that is named after the thing counts for more than code that mentions it."""
    scored = [
        (one.worth * (0.6 * share(weights, one.text) + 0.4 * share(weights, one.name)), one.finding)
        for one in candidate.passages
    ]
    scored.sort(key=lambda pair: -pair[0])
    score = 0.7 * scored[0][0] + 0.3 * sum(value for value, _ in scored[:4]) / 4
    score = 0.7 * score + 0.3 * min(candidate.similarity / 0.7, 1) if by_meaning else score
    return score, distinct(finding for _, finding in scored)[:_SHOWN]
