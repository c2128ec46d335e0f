"""The whole changelog."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

from repotell.engine.documents.notes.document import Notes, notes_from
from repotell.engine.documents.notes.facts import NotesFacts
from repotell.engine.documents.notes.kept import kept_facts, notes_cache
from repotell.engine.documents.notes.layout import Style, layout
from repotell.engine.forges.citations import Links
from repotell.engine.git.refs import read_refs
from repotell.engine.history.ancestry import Ancestry, released_ranges
from repotell.engine.history.deployments import REFS
from repotell.engine.history.history import History
from repotell.engine.history.ranges import Span
from repotell.engine.repository import Repository
from repotell.engine.text.document import Document
from repotell.indexes.cache import digest
from repotell.job import Job


@dataclass(frozen=True, kw_only=True)
class Changelog(Document):
    releases: tuple[Notes, ...]


def write_changelog(repository: Repository, job: Job, path: str | None, style: Style, *, everywhere: bool) -> Changelog:
    history = repository.history
    history.warn_if_incomplete(job)
    head = history.head()

    def find(job: Job) -> list[NotesFacts]:
        with ThreadPoolExecutor(1) as pool:
            ranges = pool.submit(_ranges, history, head, path, job, everywhere=everywhere)  # mostly git's time
            from repotell.engine.documents.notes.every_release import collect_all

            return collect_all(repository, head, ranges.result, path, job)

    # Branches count too: the name of one at HEAD can show which release it follows.
    asked = head, read_refs(repository.git, *REFS), everywhere
    found = kept_facts(repository, f"all {path or ''}", asked, find, job)
    pages = _pages(repository, found, path, style, job)
    releases = [notes_from(facts, page, repository.git, style, job) for facts, page in zip(found, pages, strict=True)]
    markdown = "\n".join(["# Changelog\n", *(release.markdown for release in releases)])
    return Changelog(title="Changelog", markdown=markdown, releases=tuple(releases))


def _ranges(
    history: History, head: str, path: str | None, job: Job, *, everywhere: bool
) -> tuple[Ancestry, list[Span]]:
    ancestry = Ancestry(history, job, head)
    spans = released_ranges(history, ancestry, path)
    return ancestry, [replace(span, folder=None) for span in spans] if everywhere else spans


def _pages(
    repository: Repository, releases: Sequence[NotesFacts], path: str | None, style: Style, job: Job
) -> list[str]:
    """Each release's Markdown. That of the standard template is kept for as long as its facts are the same."""
    links, stored = Links.of(repository.git), notes_cache(repository, "pages", tuple[str, str], "templates/")
    if style.template:
        return [_page(facts, links, style, job) for facts in releases]
    setting = digest(links.home, links.forge, links.tickets, sorted(links.branches), style)
    states = {digest(path, facts.to, facts.tagged): digest(facts, setting) for facts in releases}
    known = {name: page for name, (state, page) in stored.get_many(states).items() if state == states[name]}
    named = zip(states, releases, strict=True)
    fresh = {name: _page(facts, links, style, job) for name, facts in named if name not in known}
    stored.put_many({name: (states[name], page) for name, page in fresh.items()})
    return [known.get(name) or fresh[name] for name in states]


def _page(facts: NotesFacts, links: Links, style: Style, job: Job) -> str:
    job.check()
    return str(layout(facts, links, style, level=2))
