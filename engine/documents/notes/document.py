"""Release notes for one range."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Self

from repotell.engine.code.api_diff import ApiChange
from repotell.engine.code.dependencies import DependencyChange
from repotell.engine.documents.kind import ROOT
from repotell.engine.documents.notes.facts import Contributor, Entry, NotesFacts, Omission
from repotell.engine.documents.notes.kept import kept_facts, name_of, tagged_in
from repotell.engine.documents.notes.kind import NotesParameters
from repotell.engine.documents.notes.layout import Style, layout, title_of
from repotell.engine.documents.notes.upcoming import named, upcoming_span
from repotell.engine.forges.citations import Links
from repotell.engine.git.runner import Git
from repotell.engine.history.ranges import Span, resolve_period, resolve_range
from repotell.engine.repository import Repository
from repotell.engine.text.document import NOT_IN_JSON, Document
from repotell.engine.text.templates import counted
from repotell.job import Job

if TYPE_CHECKING:
    from repotell.engine.documents.notes.changelog_file import ChangelogEdit
    from repotell.engine.prose.writer import Writer


@dataclass(frozen=True, kw_only=True)
class Notes(Document):
    from_: str | None
    to: str
    next: str | None
    date: str | None
    entries: tuple[Entry, ...]
    omitted: tuple[Omission, ...]
    contributors: tuple[Contributor, ...]
    api_changes: tuple[ApiChange, ...]
    dependencies: tuple[DependencyChange, ...]
    bump: str
    facts: NotesFacts = field(repr=False, metadata=NOT_IN_JSON)
    git: Git = field(repr=False, compare=False, metadata=NOT_IN_JSON)
    full: str = field(repr=False, metadata=NOT_IN_JSON)
    """The full notes, where `markdown` is in another format."""

    def changelog_edit(self, changelog: str | os.PathLike[str]) -> "ChangelogEdit":
        """What `prepend_to` would do: look at its `diff`, then `write()` it."""
        from repotell.engine.documents.notes.changelog_file import plan_edit

        return plan_edit(Path(changelog).expanduser(), self.full or self.markdown, self.facts, self.git)

    def prepend_to(self, changelog: str | os.PathLike[str]) -> None:
        """Add this release to a changelog, in that file's own manner."""
        self.changelog_edit(changelog).write()


def notes_of(facts: NotesFacts, git: Git, links: Links, style: Style, job: Job) -> Notes:
    return notes_from(facts, str(layout(facts, links, style)), git, style, job)


def notes_from(facts: NotesFacts, markdown: str, git: Git, style: Style, job: Job) -> Notes:
    """`markdown` is their layout in full."""
    full = ""
    facts = replace(facts, audience=style.audience)
    if facts.format != "full":
        from repotell.engine.documents.notes.formats import in_format

        markdown, full = str(in_format(facts.format, markdown, facts, git)), markdown
    return Notes(
        title=f"Release notes: {title_of(facts)}",
        markdown=markdown,
        warnings=tuple(job.warnings),
        from_=facts.from_,
        to=facts.to,
        next=facts.next or None,
        date=facts.day or None,
        entries=facts.entries,
        omitted=facts.omitted,
        contributors=facts.contributors,
        api_changes=facts.api_changes,
        dependencies=facts.dependencies,
        bump=facts.bump,
        facts=facts,
        git=git,
        full=full,
    )


@dataclass(frozen=True)
class NotesManuscript:
    repository: Repository
    job: Job
    facts: NotesFacts
    links: Links
    style: Style

    def worded(self, writer: "Writer", show: Callable[[Self], None]) -> Self:
        from repotell.engine.documents.notes.wording import summarised, with_unclear_entries_worded

        facts = summarised(self.facts, writer, lambda so_far: show(replace(self, facts=so_far)))
        return replace(self, facts=with_unclear_entries_worded(facts, self.repository, writer, self.job))

    def document(self) -> Notes:
        return notes_of(self.facts, self.repository.git, self.links, self.style, self.job)


def gather(repository: Repository, job: Job, asked: NotesParameters) -> NotesManuscript | Document:
    style = Style.chosen(repository, asked.audience, asked.template)
    everywhere = asked.path == ROOT  # in place of the folder that a package's tag implies
    asked = replace(asked, path=None) if everywhere else asked
    if asked.all:
        from repotell.engine.documents.notes.changelog import write_changelog

        return write_changelog(repository, job, asked.path, style, everywhere=everywhere)
    span = _span(repository, asked, job)
    span = replace(span, folder=None) if everywhere else span
    repository.history.warn_if_incomplete(job)
    facts = _facts(repository, span, asked.path or span.folder, job)
    if asked.next:
        facts = named(facts, repository.history, asked.next, asked.date, job)
    facts = replace(facts, format=asked.format or facts.format)
    if unclear := sum(entry.needs_review for entry in facts.entries):
        job.warn(
            f"Review {counted(unclear, 'entry', 'entries')} marked “needs review”: the commit message says nothing."
        )
    return NotesManuscript(repository, job, facts, Links.of(repository.git), style)


def _span(repository: Repository, asked: NotesParameters, job: Job) -> Span:
    if asked.next:
        return upcoming_span(repository.history, asked.next, asked.range, asked.path, job)
    if asked.since is not None or asked.until is not None:
        return resolve_period(repository.history, asked.since, asked.until, job)
    written = f"HEAD~{asked.commits}.." if asked.commits else asked.range
    return resolve_range(repository.history, written, job, asked.path)


def _facts(repository: Repository, span: Span, path: str | None, job: Job) -> NotesFacts:
    def find(job: Job) -> list[NotesFacts]:
        from repotell.engine.documents.notes.public_api import offered_api

        fork = span.base and repository.history.merge_base(span.base, span.target)
        with ThreadPoolExecutor(1) as pool:
            api = pool.submit(lambda: offered_api(repository, fork, span, path, job) if fork and span.shas else [])
            from repotell.engine.documents.notes.collection import collect

            return [collect(repository, span, path, fork, api, job)]

    tagged = tagged_in(span, {tag.commit for tag in repository.history.tags()})
    return kept_facts(repository, name_of(span, path), (span, tagged), find, job)[0]
