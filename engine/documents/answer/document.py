"""A cited answer to one question. With no model, it is the facts and the ranked evidence."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

from repotell.engine.documents.answer import leads
from repotell.engine.documents.answer.diagrams import diagram_of
from repotell.engine.documents.answer.findings import AnswerFacts
from repotell.engine.documents.answer.from_code import Gathered, from_code
from repotell.engine.documents.answer.kind import AnswerParameters
from repotell.engine.documents.answer.queries.reading import QuestionReading
from repotell.engine.documents.answer.queries.result import Result
from repotell.engine.documents.answer.queries.running import run, second_choice
from repotell.engine.documents.answer.questions import Question, read_question
from repotell.engine.documents.answer.reader import Reader
from repotell.engine.documents.answer.wording import worded_lead
from repotell.engine.forges.citations import Links, Source
from repotell.engine.prompts.names import names_of
from repotell.engine.prose.writer import Writer
from repotell.engine.repository import Repository
from repotell.engine.retrieval.query import parse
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
    links: Links

    @property
    def facts(self) -> AnswerFacts:
        return self.gathered.facts

    @property
    def found(self) -> bool:
        return bool(self.facts.findings or self.facts.sentences)

    def worded(self, writer: Writer, show: Callable[[Self], None]) -> Self:
        if not self.facts.lead:
            return self
        return self._led_by(worded_lead(writer, self.facts.lead, lambda so_far: show(self._led_by(so_far))))

    def _led_by(self, lead: leads.Lead) -> Self:
        said = [leads.sentences(lead, self.links), *self.facts.sentences[1:]]
        facts = self.facts if lead == self.facts.lead else replace(self.facts, sentences=said, lead=lead)
        return replace(self, gathered=replace(self.gathered, facts=facts))

    def document(self) -> Answer:
        markdown = render(
            "answer",
            facts=self.facts.sentences,
            findings=self.facts.findings,
            found=self.found,
            vague=self.asked.vague,
            absent=self.gathered.absent,
            mended=self.gathered.mended,
            nearest=self.gathered.nearest,
            stated=self.gathered.stated,
            wants_diagram=self.asked.wants_diagram,
            diagram=diagram_of(self.facts.lead) if self.asked.wants_diagram else None,
        )
        return Answer(
            title=title_of(self.asked.text),
            markdown=markdown,
            sources=tuple(finding.source for finding in self.facts.findings),
            found=self.found and self.facts.certain,
        )


@dataclass(frozen=True)
class QueryManuscript:
    """A query's result needs no wording. A model may only choose another operation, where the reading is unsure."""

    parameters: AnswerParameters
    reading: QuestionReading
    found: Result | AnswerManuscript

    def worded(self, writer: Writer, show: Callable[[Self], None]) -> Self:
        found = self.found
        if chosen := second_choice(self.reading, writer):
            found = _found(self.parameters, self.reading, chosen)
        if isinstance(found, AnswerManuscript):
            found = found.worded(writer, lambda so_far: show(replace(self, found=so_far)))
        return replace(self, found=found)

    def document(self) -> Answer:
        if isinstance(found := self.found, AnswerManuscript):
            return found.document()
        title = title_of(self.reading.sentence.prompt)
        return Answer(title=title, markdown=found.markdown, sources=tuple(found.sources), found=found.found)


def gather(repository: Repository, job: Job, parameters: AnswerParameters) -> QueryManuscript | AnswerManuscript:
    question = parse(parameters.question).text
    if not repository.history.resolve("HEAD"):
        return _from_code(repository, job, read_question(question, parameters.earlier))
    reading = QuestionReading(question, names_of(repository), job, parameters.earlier, parameters.cited)
    return QueryManuscript(parameters, reading, _found(parameters, reading))


def _found(
    parameters: AnswerParameters, reading: QuestionReading, chosen: str | None = None
) -> Result | AnswerManuscript:
    """A typed query if one fits, and else the code. So too if the query was a guess, and came to nothing."""
    result = run(reading, chosen)
    if result and (result.found or chosen or not reading.may_be_about_code):
        return result
    about_code = bool(result) or not reading.query(chosen)
    asked = read_question(parameters.question, parameters.earlier, about_code=about_code)
    by_code = _from_code(reading.names.repository, reading.job, asked)
    return result if result and not (by_code.found and by_code.facts.certain) else by_code


def _from_code(repository: Repository, job: Job, asked: Question) -> AnswerManuscript:
    reader = Reader(repository, job)
    return AnswerManuscript(asked=asked, gathered=from_code(reader, asked), links=reader.links)
