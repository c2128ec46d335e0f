"""The handover for one person: the facts at once, then the model's prose as it arrives."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Self

from repotell.engine.documents.handover import duties, fragile
from repotell.engine.documents.handover.areas import Area, FileAtRisk
from repotell.engine.documents.handover.branches import Branch
from repotell.engine.documents.handover.codeowners import OwnerRule
from repotell.engine.documents.handover.facts import HandoverFacts, facts_of
from repotell.engine.documents.handover.kind import HandoverParameters
from repotell.engine.documents.handover.reading import Reading
from repotell.engine.documents.handover.reasons import Decision, Question
from repotell.engine.documents.handover.recent import RecentWork
from repotell.engine.documents.handover.study import YEARS, Study, make_study
from repotell.engine.documents.handover.todos import Todo
from repotell.engine.documents.handover.wording import summary
from repotell.engine.forges.citations import Links, Source
from repotell.engine.ownership.areas import TOP
from repotell.engine.ownership.roster import member_of
from repotell.engine.prose.writer import Writer
from repotell.engine.repository import Repository
from repotell.engine.text.document import Document
from repotell.engine.text.markdown import Markdown, code
from repotell.engine.text.templates import day, render
from repotell.job import Job


@dataclass(frozen=True)
class Leaver:
    name: str
    emails: tuple[str, ...]


@dataclass(frozen=True)
class HeldFile:
    path: str
    lines: int
    total_lines: int


@dataclass(frozen=True, kw_only=True)
class Handover(Document):
    """The lists are whole, though the Markdown shows only the start of the long ones."""

    person: Leaver
    commits: int
    files: tuple[HeldFile, ...]
    areas: tuple[Area, ...]
    risks: tuple[FileAtRisk, ...]
    recent: RecentWork
    branches: tuple[Branch, ...]
    todos: tuple[Todo, ...]
    unreleased: tuple[str, ...]
    codeowners: tuple[OwnerRule, ...]
    decisions: tuple[Decision, ...]
    fragile: fragile.Fragility
    duties: tuple[duties.Duty, ...]
    questions: tuple[Question, ...]
    reading: tuple[Reading, ...]
    mailmap: tuple[str, ...]
    sources: tuple[Source, ...]


@dataclass(frozen=True)
class HandoverManuscript:
    """`notices` are the warnings that belong on the page."""

    study: Study
    facts: HandoverFacts
    links: Links
    notices: Sequence[str]
    prose: str = ""

    def worded(self, writer: Writer, show: Callable[[Self], None]) -> Self:
        if not (self.facts.areas and writer.available):
            return self
        prose = summary(self.study, writer, self.links.source, lambda part: show(replace(self, prose=part)))
        return replace(self, prose=prose)

    def document(self) -> Handover:
        study, facts = self.study, self.facts
        scope = " in ".join(filter(None, (study.feature.text if study.feature else None, study.folder)))
        title = f"Handover: {study.person.name}" + (f", {scope}" if scope else "")
        member = member_of(study.team.people, study.person)
        return Handover(
            title=title,
            markdown=_render(
                study, facts, title=title, links=self.links, notices=self.notices, member=member, prose=self.prose
            ),
            person=Leaver(study.person.name, study.person.emails),
            commits=len(study.commits),
            files=tuple(HeldFile(name, lines, study.files[name].lines) for name, lines in study.held.items()),
            areas=tuple(facts.areas),
            risks=tuple(facts.risks),
            recent=facts.recent,
            branches=tuple(facts.branches),
            todos=tuple(facts.todos),
            unreleased=tuple(commit.sha for commit in facts.unreleased.commits) if facts.unreleased else (),
            codeowners=tuple(facts.owner_rules),
            decisions=tuple(facts.decisions),
            fragile=facts.fragility,
            duties=tuple(facts.duties),
            questions=tuple(facts.questions),
            reading=tuple(facts.reading),
            mailmap=member.mailmap,
            sources=_sources(facts),
        )


def gather(repository: Repository, job: Job, asked: HandoverParameters) -> HandoverManuscript:
    study = make_study(repository, job, asked.person, asked.path, asked.feature)
    return HandoverManuscript(study, facts_of(study), Links.of(repository.git), tuple(job.warnings))


def _render(study: Study, facts: HandoverFacts, **values: object) -> Markdown:
    markdown = render(
        "handover",
        study=study,
        person=study.person,
        facts=facts,
        lines=sum(study.held.values()),
        total_lines=study.total_lines,
        as_is=Markdown,  # for what a macro has escaped already
        place=lambda area: _place(study, area),
        first_file=lambda areas: _first_file(study, facts, areas),
        since=day(study.team.since()),
        long_since=day(study.team.since(YEARS)),
        **values,
    )
    return _numbered(markdown)


def _place(study: Study, area: str) -> str:
    """An area's name, which says so where its figures are not those of the whole folder."""
    if study.folder in study.files:
        return code(study.folder)
    name = "the top-level files" if area == TOP else code(area)
    return Markdown(f"{name} (this feature)" if study.feature else name)


def _numbered(markdown: Markdown) -> Markdown:
    """The template starts every item of a list with `1.`, since it cannot tell which items there will be."""

    def count(items: re.Match[str]) -> str:
        return "".join(f"{number}{item[1:]}\n" for number, item in enumerate(items[0].split("\n")[:-1], 1))

    return Markdown(re.sub(r"(?m)(?:^1\. .*\n)+", count, markdown))


def _first_file(study: Study, facts: HandoverFacts, areas: Sequence[Area]) -> str:
    """Where a successor should start: the file most at risk, or else the main one."""
    at_risk = (risk.path for risk in facts.top_risks if study.area_of[risk.path] == areas[0].path)
    return next(at_risk, areas[0].entry_files[0])


def _sources(facts: HandoverFacts) -> tuple[Source, ...]:
    files = [Source(step.path) for step in facts.reading]
    commits = [decision.commit for decision in facts.decisions] + [question.commit for question in facts.questions]
    return (*files, *(Source(commit=commit) for commit in commits))
