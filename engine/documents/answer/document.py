"""A cited answer to one question. With no model, it is the facts and the ranked evidence."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

from repotell.engine.documents.answer import history_summary, provenance
from repotell.engine.documents.answer.findings import (
    AnswerFacts,
    Finding,
    distinct,
    from_commit,
    from_place,
    with_patch,
)
from repotell.engine.documents.answer.git_answers import NEARLY_ALL_WORDS, history_facts, matching_commits
from repotell.engine.documents.answer.kind import AnswerParameters
from repotell.engine.documents.answer.questions import Question, Sort, read_question
from repotell.engine.documents.answer.reader import Place, Reader, share
from repotell.engine.documents.answer.unanswerable import coverage_of
from repotell.engine.documents.answer.wording import Inquiry, answered
from repotell.engine.forges.citations import Source
from repotell.engine.prose.writer import Writer
from repotell.engine.repository import Repository
from repotell.engine.retrieval.commits import named_commits
from repotell.engine.retrieval.scoring import Found
from repotell.engine.text.document import Document
from repotell.engine.text.markdown import Markdown, code
from repotell.engine.text.redaction import redact
from repotell.engine.text.templates import render
from repotell.indexes.history import Commit
from repotell.job import Job

_PASSAGES = 6
_COMMITS = 4
_SCORE_GAP = 4.5
_GUESSED_LINES = Markdown(
    "The lines below were found by search, so their history may be about something else. "
    "To be sure, ask about a definition by its name, or about `path:line`."
)


@dataclass(frozen=True)
class RankedRepository:
    name: str
    root: str
    score: float


@dataclass(frozen=True, kw_only=True)
class Answer(Document):
    """`found` is False if the repository does not hold the answer. Files of other repositories have absolute paths."""

    sources: tuple[Source, ...] = ()
    found: bool = True
    steps: tuple[str, ...] = ()
    ranking: tuple[RankedRepository, ...] = ()


def title_of(question: str) -> str:
    whole = re.sub(r"^[a-z](?=[a-z]*\s)", lambda first: first[0].upper(), redact(question[:2000]))
    return whole if len(whole) <= 120 else whole[:120].rsplit(maxsplit=1)[0] + "…"


@dataclass(frozen=True, kw_only=True)
class AnswerManuscript:
    """`stated` facts are the whole answer. `absent` are words that no file has, and `nearest` the best files."""

    asked: Question
    weights: Mapping[str, float]
    facts: AnswerFacts
    stated: bool
    absent: Sequence[str]
    nearest: Sequence[Markdown]
    prose: str = ""

    @property
    def found(self) -> bool:
        return bool(self.facts.findings or self.facts.sentences)

    def worded(self, writer: Writer, show: Callable[[Self], None]) -> Self:
        def grow(so_far: str) -> None:
            show(replace(self, prose=so_far))

        if self.stated or not self.found:
            return self
        return replace(self, prose=answered(writer, Inquiry(self.asked, self.weights, self.facts.findings), grow))

    def document(self) -> Answer:
        markdown = render(
            "answer",
            prose=self.prose,
            facts=self.facts.sentences,
            findings=self.facts.findings,
            found=self.found,
            vague=self.asked.vague,
            absent=self.absent,
            nearest=self.nearest,
            stated=self.stated,
        )
        return Answer(
            title=title_of(self.asked.text),
            markdown=markdown,
            sources=tuple(finding.source for finding in self.facts.findings),
            found=self.found and self.facts.certain,
        )


def gather(repository: Repository, job: Job, parameters: AnswerParameters) -> AnswerManuscript:
    asked, reader = read_question(parameters.question, parameters.earlier, parameters.cited), Reader(repository, job)
    job.progress("Searching")
    hits, pointed = reader.find(asked.subject, _PASSAGES), reader.pointed_at(asked)
    coverage = coverage_of(reader, asked.subject, hits, pointed)
    absent = coverage.absent
    stated = _stated(reader, asked, pointed)
    named = [] if stated else provenance.load(reader, named_commits(repository, job, asked.subject.text)[:_COMMITS])
    if stated:
        facts = stated
    elif named:
        facts, absent = AnswerFacts((), [with_patch(reader, commit) for commit in named]), ()
    elif asked.sort is Sort.WHY and reader.has_history and (removed := history_summary.of_removed(reader, asked)):
        facts, absent = removed, ()
    elif coverage.unanswerable:  # what is gone from the files may still be in the history
        commits = matching_commits(reader, asked.subject, _COMMITS, NEARLY_ALL_WORDS)
        facts = AnswerFacts((), [from_commit(reader, commit) for commit in commits])
    else:
        facts = _evidence(reader, asked, pointed, hits)
    nearest = [reader.links.file(path) for path in dict.fromkeys(hit.path for hit in hits)][:3]
    return AnswerManuscript(
        asked=asked,
        weights=reader.weights(asked.subject),
        facts=facts,
        stated=bool(stated),
        absent=absent,
        nearest=nearest,
    )


def _stated(reader: Reader, asked: Question, pointed: Place | None) -> AnswerFacts | None:
    """What git or the code graph can state outright, so that no model has to word it."""
    if (
        asked.person
        and reader.has_history
        and not pointed
        and (facts := history_summary.of_person(reader, asked.person))
    ):
        return facts
    if asked.sort.from_graph:
        from repotell.engine.documents.answer.usage import usage_facts

        return usage_facts(reader, asked, pointed)
    return history_facts(reader, asked) if asked.sort.from_git else None


def _evidence(reader: Reader, asked: Question, pointed: Place | None, hits: Sequence[Found]) -> AnswerFacts:
    weights = reader.weights(asked.subject)
    places = [Place.of_hit(hit) for hit in hits if hit.score > hits[0].score - _SCORE_GAP]
    if pointed and not asked.subject.roles:
        # A whole class says less than the method of it that the search found.
        is_long = pointed.end_line - pointed.start_line > 120 and not asked.location
        places = [place for place in places if is_long or not place.overlaps(pointed)]
        places.insert(2 if is_long else 0, pointed)
    is_why = asked.sort is Sort.WHY and reader.has_history
    places = places[: _PASSAGES - 2 * is_why]
    used = [from_place(reader, place, weights) for first in places[:1] for place in reader.constants(first)[:2]]
    passages = [from_place(reader, place, weights) for place in places]
    if not is_why:
        return AnswerFacts((), distinct([*passages[:2], *used, *passages[2:]]))
    reader.repository.history.warn_if_incomplete(reader.job)
    reader.job.progress("Reading the history of those lines")
    certain = places[:1] == [pointed]
    reasons = _reasons(reader, asked, places[: 1 if certain else 2], certain=certain)
    caveats = [_GUESSED_LINES] if reasons and not certain else []
    return AnswerFacts(caveats, distinct([*passages[:1], *reasons, *used, *passages[1:]]))


def _reasons(reader: Reader, asked: Question, places: Sequence[Place], *, certain: bool) -> list[Finding]:
    weights = reader.weights(asked.subject)
    scored: dict[str, tuple[float, Commit, str]] = {}
    # The history of lines that fit the question loosely is no better than they are. A constant fits as its user does.
    misfit = {place: 0 if certain else 2 * (1 - share(weights, reader.passage(place))) for place in places}
    misfit |= {used: misfit[first] for first in places[:1] for used in reader.constants(first)[:3]}
    for order, place in enumerate(misfit):
        note, handicap = f"Changed {code(place.title or place.path)}.", misfit[place] + 0.5 * bool(order)
        for commit, score in provenance.explanations(reader, place, weights, deep=not order):
            if scored.get(commit.sha, (-9.0,))[0] < (score := score - handicap):
                scored[commit.sha] = score, commit, note
    for commit in matching_commits(reader, asked.subject, _COMMITS):
        score, _, note = scored.get(commit.sha, (0.0, commit, "Found by its message."))
        scored[commit.sha] = max(score, provenance.explains(commit, weights) + (0.5 if certain else 1.5)), commit, note
    best = sorted(scored.values(), key=lambda item: -item[0])[:_COMMITS]
    return [from_commit(reader, commit, note) for score, commit, note in best if score > best[0][0] - 3]
