"""The whole changelog."""

from dataclasses import dataclass

from repotell.engine.documents.notes.document import Notes, notes_of
from repotell.engine.documents.notes.facts import NotesFacts
from repotell.engine.documents.notes.kept import kept_facts
from repotell.engine.documents.notes.layout import Style
from repotell.engine.forges.citations import Links
from repotell.engine.history.ancestry import Ancestry, released_ranges
from repotell.engine.repository import Repository
from repotell.engine.text.document import Document
from repotell.job import Job


@dataclass(frozen=True, kw_only=True)
class Changelog(Document):
    releases: tuple[Notes, ...]


def write_changelog(repository: Repository, job: Job, path: str | None, style: Style) -> Changelog:
    history = repository.history
    history.warn_if_incomplete(job)
    ancestry = Ancestry(history, job)
    spans = released_ranges(history, ancestry, path)

    def find(job: Job) -> list[NotesFacts]:
        from repotell.engine.documents.notes.every_release import collect_all

        return collect_all(repository, ancestry, spans, path, job)

    asked = ancestry.head, ancestry.shas, spans, history.tags()
    links, releases = Links.of(repository.git), []
    for facts in kept_facts(repository, f"all {path or ''}", asked, find, job):
        job.check()
        releases.append(notes_of(facts, repository.git, links, style, job, nested=True))
    markdown = "\n".join(["# Changelog\n", *(release.markdown for release in releases)])
    return Changelog(title="Changelog", markdown=markdown, releases=tuple(releases))
