"""Release notes for one range."""

import os
from dataclasses import dataclass, field, replace
from pathlib import Path

from repotell.engine.code.api_diff import ApiChange
from repotell.engine.code.dependencies import DependencyChange
from repotell.engine.documents.notes.changelog_file import prepend_release
from repotell.engine.documents.notes.collection import collect
from repotell.engine.documents.notes.facts import Contributor, Entry, NotesFacts, Omission
from repotell.engine.documents.notes.layout import Style, layout, title_of
from repotell.engine.documents.notes.wording import summarised, with_unclear_entries_worded
from repotell.engine.forges.citations import Links
from repotell.engine.history.people import People
from repotell.engine.history.ranges import Span, resolve_period, resolve_range
from repotell.engine.prose.writer import Writer
from repotell.engine.repository import Repository
from repotell.engine.text.document import NOT_IN_JSON, Document
from repotell.engine.text.templates import counted
from repotell.errors import RequestError
from repotell.indexes.cache import digest
from repotell.job import Draft, Job

_REMEMBERED = 8


@dataclass(frozen=True)
class Request:
    """`range` as the user wrote it, or else a period in Unix seconds."""

    range: str | None = None
    path: str | None = None
    since: int | None = None
    until: int | None = None


@dataclass(frozen=True, kw_only=True)
class Notes(Document):
    from_: str | None
    to: str
    date: str | None
    entries: tuple[Entry, ...]
    omitted: tuple[Omission, ...]
    contributors: tuple[Contributor, ...]
    api_changes: tuple[ApiChange, ...]
    dependencies: tuple[DependencyChange, ...]
    bump: str
    facts: NotesFacts = field(repr=False, metadata=NOT_IN_JSON)

    def prepend_to(self, changelog: str | os.PathLike[str]) -> None:
        """Put this release at the top of a CHANGELOG.md, leaving the rest of the file as it is."""
        prepend_release(Path(changelog).expanduser(), self)


def notes_of(facts: NotesFacts, links: Links, style: Style, job: Job, *, nested: bool = False) -> Notes:
    return Notes(
        title=f"Release notes: {title_of(facts)}",
        markdown=str(layout(facts, links, style, 2 if nested else 1)),
        warnings=tuple(job.warnings),
        from_=facts.from_,
        to=facts.to,
        date=facts.day or None,
        entries=facts.entries,
        omitted=facts.omitted,
        contributors=facts.contributors,
        api_changes=facts.api_changes,
        dependencies=facts.dependencies,
        bump=facts.bump,
        facts=replace(facts, audience=style.audience),
    )


def write_notes(repository: Repository, writer: Writer, job: Job, request: Request, style: Style) -> Notes:
    span = _span(repository, request, job)
    repository.history.warn_if_incomplete(job)
    facts, links = _facts(repository, span, request.path, job), Links.of(repository.git)

    def show(so_far: NotesFacts) -> None:
        if job.watched and writer.wanted:
            job.emit(Draft(layout(so_far, links, style)))

    show(facts)
    facts = summarised(facts, writer, links, style.audience, show)
    facts = with_unclear_entries_worded(facts, repository, writer, job)
    if unclear := sum(entry.needs_review for entry in facts.entries):
        job.warn(
            f"Review {counted(unclear, 'entry', 'entries')} marked “needs review”: the commit message says nothing."
        )
    return notes_of(facts, links, style, job)


def _span(repository: Repository, request: Request, job: Job) -> Span:
    if request.since is None and request.until is None:
        return resolve_range(repository.history, request.range, job, request.path)
    if request.range:
        raise RequestError("Notes cover a range or a period, not both.", "Leave one of them out.")
    return resolve_period(repository.history, request.since, request.until, job)


def _recent_facts(_: Repository) -> dict[str, tuple[NotesFacts, list[str]]]:
    return {}


def _facts(repository: Repository, span: Span, path: str | None, job: Job) -> NotesFacts:
    history, recent = repository.history, repository.part(_recent_facts)
    key = digest(span, path, history.shape(), history.tips(), People.mailmap_state(repository.checkout))
    if not (known := recent.get(key)):
        before = len(job.warnings)
        known = collect(repository, span, path, job), job.warnings[before:]
        if len(recent) >= _REMEMBERED:
            recent.clear()
        recent[key] = known
    for warning in known[1]:
        job.warn(warning)
    return known[0]
