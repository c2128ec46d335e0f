"""The whole changelog, from one pass over the history."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache

from repotell.engine.documents.notes.accounting import account, net_work
from repotell.engine.documents.notes.collection import assemble, check_path
from repotell.engine.documents.notes.contributors import people_of, spellings
from repotell.engine.documents.notes.document import Notes, notes_of
from repotell.engine.documents.notes.earlier import precedent_of
from repotell.engine.documents.notes.layout import Style
from repotell.engine.documents.notes.news import added_notes
from repotell.engine.documents.notes.patches import read_patches
from repotell.engine.documents.notes.precedent import Precedent
from repotell.engine.documents.notes.settling import settle
from repotell.engine.documents.notes.sorting import Evidence, unsized_blobs
from repotell.engine.documents.notes.written import Written, changelog_at, changelog_paths, written_later
from repotell.engine.forges.citations import Links
from repotell.engine.git.objects import blob_sizes
from repotell.engine.history.ancestry import Ancestry, released_ranges
from repotell.engine.history.backports import already_released_in_each
from repotell.engine.history.graph import ordered
from repotell.engine.history.people import People, Person
from repotell.engine.history.ranges import Span
from repotell.engine.repository import Repository
from repotell.engine.text.document import Document
from repotell.indexes.history import Commit
from repotell.job import Job

_BLOBS_A_BATCH = 2000
_MOST_PATCHES = 200
_REACH_OF_HABITS = 1000
"""In commits. Today's habits say little of older releases."""


@dataclass(frozen=True, kw_only=True)
class Changelog(Document):
    releases: tuple[Notes, ...]


def write_changelog(repository: Repository, job: Job, path: str | None, style: Style) -> Changelog:
    history = repository.history
    history.warn_if_incomplete(job)
    ancestry = Ancestry(history, job)
    spans = released_ranges(history, ancestry, path)
    commits = {commit.sha: commit for commit in history.commits(ancestry.shas, job)}
    if path:
        check_path(repository, ordered(commits), history.head(), path)
    tagged, skip = {tag.commit for tag in history.tags()}, history.team.skip
    # git reads changelogs and sizes in the background, while Python sorts.
    with ThreadPoolExecutor(2) as pool:
        reading_notes = pool.submit(added_notes, repository, commits.values(), job)
        reading_patches = pool.submit(read_patches, repository, commits.values(), job, _MOST_PATCHES)
        said = _said_of(repository, spans, commits.values(), path)
        people = people_of(repository, commits.values())
        graphs = [ordered({sha: commits[sha] for sha in span.shas}) for span in spans]
        repeats = already_released_in_each(history, ancestry, spans, graphs, commits.values())
        remainders = [
            net_work(history.git, graph, released, tagged, path or span.folder, skip)
            for span, graph, released in zip(spans, graphs, repeats, strict=True)
        ]
        accounts, measuring, unsized = [], [], set[str]()
        for done, (remainder, written) in enumerate(zip(remainders, said, strict=True), 1):
            job.progress("Sorting changes", done, len(spans))
            accounts.append(account(remainder, reading_notes.result(), written, reading_patches.result()))
            unsized |= unsized_blobs(accounts[-1].drafts)
            if len(unsized) >= _BLOBS_A_BATCH or done == len(spans):
                measuring.append(pool.submit(blob_sizes, repository.git, unsized, job))
                unsized = set()
        sizes = {blob: size for batch in measuring for blob, size in batch.result().items()}
    links, releases = Links.of(repository.git), []
    veterans = _veterans(spans, commits, people, ancestry)
    habits = cache(lambda: _latest_precedent(repository, spans, path, job))
    newer = 0
    for span, written, accounted, known in zip(spans, said, accounts, veterans, strict=True):
        job.check()
        precedent = Precedent() if newer > _REACH_OF_HABITS or written.shows_their_choice else habits()
        newer += len(span.shas)
        settled = settle(repository.git, span, accounted, Evidence(sizes, precedent, None, written.finished), job)
        facts = assemble(repository, span, path or span.folder, settled, people, known)
        releases.append(notes_of(facts, repository.git, links, style, job, nested=True))
    markdown = "\n".join(["# Changelog\n", *(release.markdown for release in releases)])
    return Changelog(title="Changelog", markdown=markdown, releases=tuple(releases))


def _said_of(
    repository: Repository, spans: Sequence[Span], commits: Iterable[Commit], folder: str | None
) -> list[Written]:
    """What today's changelog says of each release."""
    head = repository.history.head()
    for path in changelog_paths(commits, folder):
        if changelog := changelog_at(repository.git, head, path):
            return [written_later(changelog, path, span) for span in spans]
    return [Written() for _ in spans]


def _latest_precedent(repository: Repository, spans: Sequence[Span], path: str | None, job: Job) -> Precedent:
    if spans and spans[0].base:
        return precedent_of(repository, spans[0].base, spans[0].target, path or spans[0].folder, job)
    return Precedent()


def _veterans(
    spans: Sequence[Span], commits: Mapping[str, Commit], people: People, ancestry: Ancestry
) -> Iterator[set[str]]:
    """For each span, the names of those who wrote any commit before it."""
    releases_by_name: dict[str, int] = defaultdict(int)
    releases_by_person: dict[Person, int] = defaultdict(int)
    for commit in commits.values():
        releases_by_person[people.of(commit.author)] |= ancestry.holders[commit.sha]
    for person, releases in releases_by_person.items():
        for name in spellings(person):
            releases_by_name[name] |= releases
    for span in spans:
        base = ancestry.bit[span.base] if span.base else 0
        yield {name for name, releases in releases_by_name.items() if releases & base}
