"""Deep search: split a question, explore each part over a few rounds, and write a cited report."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import chain, zip_longest
from pathlib import Path
from typing import Annotated, Self

from msgspec import Meta, Struct

from repotell.engine.documents.answer import provenance
from repotell.engine.documents.answer.document import Answer, title_of
from repotell.engine.documents.answer.findings import Finding, distinct, from_commit
from repotell.engine.documents.answer.from_code import from_topic
from repotell.engine.documents.answer.leads import Lead, sentences
from repotell.engine.documents.answer.queries.reading import QuestionReading
from repotell.engine.documents.answer.queries.running import run
from repotell.engine.documents.answer.questions import Question, read_question
from repotell.engine.documents.answer.reader import Reader
from repotell.engine.documents.answer.topic import Topic
from repotell.engine.documents.answer.typos import without_typos
from repotell.engine.documents.answer.wording import worded_lead
from repotell.engine.documents.elsewhere import distinct_roots
from repotell.engine.documents.research.comparison import asks_for_ranking, rank_repositories
from repotell.engine.documents.research.exploration import Trail, explore
from repotell.engine.documents.research.kind import ResearchParameters
from repotell.engine.documents.research.other_repositories import seen_from_outside, visit
from repotell.engine.forges.citations import Links
from repotell.engine.home.catalog import known_repositories
from repotell.engine.prompts.names import names_of
from repotell.engine.prose.evidence import Evidence
from repotell.engine.prose.writer import Writer
from repotell.engine.repository import Repository
from repotell.engine.retrieval.terms import words
from repotell.engine.text.markdown import Markdown
from repotell.engine.text.redaction import redact
from repotell.engine.text.templates import render
from repotell.engine.text.tokens import clip
from repotell.job import Job, Step

_COMMITS = 4
_PARTS = 4
_PATH_PARTS = 3
_FURTHER_ROUNDS = 2
_QUESTION_TOKENS = 120
_SHOWN = {"code": 8, "followed": 8, "history": 10, "supporting": 4}
_BREAK = re.compile(
    r"(?<=\?)\s+|;\s+|,? (?:and|but) (?=(?:how|why|what|where|when|who|which)\b)|, (?=(?:how|why|what|where|who)\b)",
    re.IGNORECASE,
)


class _Searches(Struct):
    searches: Annotated[list[Annotated[str, Meta(max_length=120)]], Meta(max_length=2)]


@dataclass
class Notebook:
    """What has been asked and found so far. It grows with each round."""

    repository: Repository
    links: Links
    others: Sequence[Path]
    job: Job
    question: str
    asked: list[str] = field(default_factory=list)
    steps: list[str] = field(default_factory=list)
    trails: list[Trail] = field(default_factory=list)
    facts: list[Markdown] = field(default_factory=list)
    absent: list[str] = field(default_factory=list)
    leads: list[Lead] = field(default_factory=list)
    """The direct answers to the parts of the question."""

    def worded(self, writer: Writer, show: Callable[[Self], None]) -> Self:
        for _ in range(_FURTHER_ROUNDS):
            if not (parts := _further(writer, self)):
                break
            self.search(parts)
            show(self)
        for at, lead in enumerate(self.leads):
            self.leads[at] = worded_lead(writer, lead, lambda _: None)
            show(self)
        return self

    def document(self) -> Answer:
        title, findings = title_of(self.question), self.findings()
        sections = {name: self.section(name) for name in _SHOWN}
        markdown = render(
            "research",
            title=title,
            facts=[*(sentences(lead, self.links) for lead in self.leads), *self.facts],
            absent=self.absent,
            steps=self.steps,
            **sections,
        )
        sources = tuple(finding.source for finding in findings)
        return Answer(title=title, markdown=markdown, sources=sources, found=bool(findings), steps=tuple(self.steps))

    def search(self, parts: Sequence[Question]) -> list[Topic]:
        """One round, in every repository. The topics are this one's, and hold what was searched for them."""
        topics = _explore(Reader(self.repository, self.job), parts, self)
        for root in self.others:
            visit(root, self.repository.settings, self.job, lambda reader: _explore(reader, parts, self))
        self.asked += [part.subject.text for part in parts]
        return topics

    def step(self, title: str) -> None:
        self.steps.append(redact(title))
        self.job.emit(Step(self.steps[-1]))

    def section(self, name: str) -> list[Finding]:
        """Taken from each trail in turn, so that every part and repository is heard."""
        found = _in_turn([getattr(trail, name) for trail in self.trails])
        before = [] if name == "code" else self.section("code")
        return distinct([*before, *found])[len(before) :][: _SHOWN[name]]

    def findings(self) -> list[Finding]:
        return _in_turn([self.section(name) for name in ("code", "history", "followed", "supporting")])


def _in_turn(lists: Sequence[Sequence[Finding]]) -> list[Finding]:
    return [finding for finding in chain.from_iterable(zip_longest(*lists)) if finding]


def split(question: str) -> list[Question]:
    """A part that only points back, as "and why?" does, is about the part before it."""
    parts: list[Question] = []
    for part in [part for part in _BREAK.split(question) if words(part)][:_PARTS] or [question]:
        parts.append(read_question(part, [before.subject.text for before in parts]))
    return parts


def gather(repository: Repository, job: Job, asked: ResearchParameters) -> Notebook | Answer:
    text, others = read_question(asked.question).text, [Path(other) for other in asked.others]
    if asked.everywhere and not others:
        others = [root for root in known_repositories() if root.is_dir()]
    roots = [root for root in distinct_roots(others) if root != repository.root]
    if asks_for_ranking(text):
        return rank_repositories([repository.root, *roots], repository.settings, job, text)
    notes, parts = Notebook(repository, Links.of(repository.git), roots, job, text), split(text)
    if len(parts) > 1:
        notes.step(f"Split the question into {len(parts)} parts")
    topics = notes.search(parts)
    if not roots:
        notes.leads += _leads(topics)
        notes.absent += dict.fromkeys(word for trail in notes.trails for word in trail.absent)
    return notes


def _leads(topics: Sequence[Topic]) -> list[Lead]:
    found = (from_topic(topic).facts.lead for topic in topics if not topic.question.sort.from_git)
    return list(dict.fromkeys(lead for lead in found if lead and lead.sure))


def _explore(reader: Reader, parts: Sequence[Question], notes: Notebook) -> list[Topic]:
    foreign = reader.repository is not notes.repository
    if reader.has_history:
        reader.repository.history.warn_if_incomplete(reader.job)
    prefix = f"{reader.repository.name}: " if notes.others else ""
    topics = []
    for part in parts:
        if part.subject.text in notes.asked:
            continue
        topics.append(Topic(reader, without_typos(reader, part)[0]))
        trail = explore(topics[-1], lambda title: notes.step(prefix + title))
        if part.sort.from_git and reader.has_history and not foreign:
            _ask_git(reader, part, notes)
        if foreign:
            lists = (trail.code, trail.followed, trail.history, trail.supporting)
            code, followed, history, supporting = ([seen_from_outside(f, reader) for f in found] for found in lists)
            trail = Trail(code, followed, history, supporting)
        notes.trails.append(trail)
    return topics


def _ask_git(reader: Reader, part: Question, notes: Notebook) -> None:
    result = run(QuestionReading(part.text, names_of(reader.repository), reader.job, notes.asked))
    if result and result.found and result.lead not in notes.facts:
        notes.facts.append(Markdown(result.lead))
        commits = provenance.load(reader, [source.commit for source in result.sources if source.commit][:_COMMITS])
        notes.trails.append(Trail(history=[from_commit(reader, commit) for commit in commits]))


def _further(writer: Writer, notes: Notebook) -> list[Question]:
    """What the model would search for next, having seen the headings of what was found."""
    if not writer.available:
        return []
    seen = [Evidence(_heading(finding)) for finding in notes.section("code")]
    reply = writer.choose("research-next", seen, clip(notes.question, _QUESTION_TOKENS), _Searches)
    parts = [read_question(search) for search in dict.fromkeys(reply.searches if reply else ()) if words(search)]
    return [part for part in parts if not part.vague and part.subject.text not in notes.asked]


def _heading(finding: Finding) -> str:
    path = "/".join((finding.source.path or "").split("/")[-_PATH_PARTS:])  # another repository's is absolute
    return f"`{finding.title}` in {path}" if finding.title else path
