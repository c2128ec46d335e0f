"""A cited answer to one question. With no model, it is the facts and the ranked evidence."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

from repotell.engine.documents.answer import history_summary
from repotell.engine.documents.answer.findings import (
    AnswerFacts,
)
from repotell.engine.documents.answer.from_code import Gathered, from_code
from repotell.engine.documents.answer.git_answers import history_facts
from repotell.engine.documents.answer.kind import AnswerParameters
from repotell.engine.documents.answer.questions import Question, read_question
from repotell.engine.documents.answer.reader import Reader
from repotell.engine.documents.answer.wording import Inquiry, answered
from repotell.engine.forges.citations import Source
from repotell.engine.prose.writer import Writer
from repotell.engine.repository import Repository
from repotell.engine.text.document import Document
from repotell.engine.text.redaction import redact
from repotell.engine.text.templates import render
from repotell.job import Job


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
    asked: Question
    gathered: Gathered
    prose: str = ""

    @property
    def facts(self) -> AnswerFacts:
        return self.gathered.facts

    @property
    def found(self) -> bool:
        return bool(self.facts.findings or self.facts.sentences)

    def worded(self, writer: Writer, show: Callable[[Self], None]) -> Self:
        def grow(so_far: str) -> None:
            show(replace(self, prose=so_far))

        if self.gathered.stated or not self.found:
            return self
        return replace(
            self, prose=answered(writer, Inquiry(self.asked, self.gathered.weights, self.facts.findings), grow)
        )

    def document(self) -> Answer:
        markdown = render(
            "answer",
            prose=self.prose,
            facts=self.facts.sentences,
            findings=self.facts.findings,
            found=self.found,
            vague=self.asked.vague,
            absent=self.gathered.absent,
            nearest=self.gathered.nearest,
            stated=self.gathered.stated,
        )
        return Answer(
            title=title_of(self.asked.text),
            markdown=markdown,
            sources=tuple(finding.source for finding in self.facts.findings),
            found=self.found and self.facts.certain,
        )


def gather(repository: Repository, job: Job, parameters: AnswerParameters) -> AnswerManuscript:
    asked, reader = read_question(parameters.question, parameters.earlier, parameters.cited), Reader(repository, job)
    facts = _from_history(reader, asked)
    return AnswerManuscript(asked=asked, gathered=Gathered(facts, stated=True) if facts else from_code(reader, asked))


def _from_history(reader: Reader, asked: Question) -> AnswerFacts | None:
    """What git can state outright. What it has nothing on is looked for in the code."""
    about_person = asked.person if reader.has_history and not (asked.person and reader.pointed_at(asked)) else None
    if about_person and (facts := history_summary.of_person(reader, about_person)):
        return facts
    facts = history_facts(reader, asked) if asked.sort.from_git else AnswerFacts()
    return facts if facts.sentences or facts.findings else None
