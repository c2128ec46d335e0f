"""The facts of every release, from one pass over the history. Only those that may have changed are sorted again."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache

from repotell.engine.documents.notes.accounting import account, net_work
from repotell.engine.documents.notes.collection import Listed, assemble, check_path
from repotell.engine.documents.notes.contributors import people_of, spellings
from repotell.engine.documents.notes.earlier import precedent_of
from repotell.engine.documents.notes.facts import NotesFacts
from repotell.engine.documents.notes.kept import name_of, notes_cache, tagged_in
from repotell.engine.documents.notes.news import added_notes
from repotell.engine.documents.notes.patches import read_patches, worth_reading
from repotell.engine.documents.notes.precedent import Precedent
from repotell.engine.documents.notes.settling import settle
from repotell.engine.documents.notes.sorting import Evidence, unsized_blobs
from repotell.engine.documents.notes.written import Written, changelog_at, changelog_paths, written_later
from repotell.engine.git.objects import blob_sizes
from repotell.engine.history.ancestry import Ancestry
from repotell.engine.history.backports import already_released_in_each
from repotell.engine.history.graph import ordered
from repotell.engine.history.people import People, Person
from repotell.engine.history.ranges import Span
from repotell.engine.repository import Repository
from repotell.indexes.cache import digest
from repotell.indexes.history import Commit
from repotell.job import Job

_BLOBS_A_BATCH = 2000
_MOST_PATCHES = 200
_REACH_OF_HABITS = 1000
"""In commits. Today's habits say little of older releases."""


@dataclass(frozen=True)
class _Release:
    """All that its entries rest on, apart from the repository's settings.

    `tagged` and `patched` are its commits that have a tag, and those whose diffs are read. `habits` are the base,
    target and folder from which its maintainers' habits are learnt, if they count.
    """

    span: Span
    folder: str | None
    written: Written
    tagged: list[str]
    patched: list[str]
    habits: tuple[str, str, str | None] | None


def collect_all(
    repository: Repository, ancestry: Ancestry, spans: Sequence[Span], path: str | None, job: Job
) -> list[NotesFacts]:
    history = repository.history
    commits = {commit.sha: commit for commit in history.commits(ancestry.shas, job)}
    if path:
        check_path(repository, ordered(commits), history.head(), path)
    releases = {name_of(r.span, r.folder): r for r in _releases(repository, spans, commits, path)}
    settings = history.shape(), repr(history.team)
    states = {name: digest(release, settings) for name, release in releases.items()}
    stored = notes_cache(repository, "listed", tuple[str, Listed])
    known = {name: listed for name, (state, listed) in stored.get_many(releases).items() if state == states[name]}
    if stale := {name: release for name, release in releases.items() if name not in known}:
        known.update(zip(stale, _sorted(repository, ancestry, list(stale.values()), commits, job), strict=True))
        stored.put_many({name: (states[name], known[name]) for name in stale})
    people = people_of(repository, commits.values())
    return [
        assemble(repository, release.span, release.folder, known[name], commits, people, veterans)
        for (name, release), veterans in zip(releases.items(), _veterans(spans, commits, people, ancestry), strict=True)
    ]


def _releases(
    repository: Repository, spans: Sequence[Span], commits: Mapping[str, Commit], path: str | None
) -> Iterator[_Release]:
    tagged = {tag.commit for tag in repository.history.tags()}
    readable = worth_reading(commits.values(), _MOST_PATCHES)
    latest = (spans[0].base, spans[0].target, path or spans[0].folder) if spans and spans[0].base else None
    newer = 0
    for span, written in zip(spans, _said_of(repository, spans, commits.values(), path), strict=True):
        habits = None if newer > _REACH_OF_HABITS or written.shows_their_choice else latest
        patched = [sha for sha in span.shas if sha in readable]
        yield _Release(span, path or span.folder, written, tagged_in(span, tagged), patched, habits)
        newer += len(span.shas)


def _sorted(
    repository: Repository, ancestry: Ancestry, releases: Sequence[_Release], commits: Mapping[str, Commit], job: Job
) -> Iterator[Listed]:
    history, skip = repository.history, repository.history.team.skip
    spans = [release.span for release in releases]
    # git reads changelogs and sizes in the background, while Python sorts.
    with ThreadPoolExecutor(2) as pool:
        reading_notes = pool.submit(added_notes, repository, commits.values(), job)
        reading_patches = pool.submit(read_patches, repository, commits.values(), job, _MOST_PATCHES)
        graphs = [ordered({sha: commits[sha] for sha in span.shas}) for span in spans]
        repeats = already_released_in_each(history, ancestry, spans, graphs, commits.values())
        remainders = [
            net_work(history.git, graph, released, set(release.tagged), release.folder, skip)
            for release, graph, released in zip(releases, graphs, repeats, strict=True)
        ]
        accounts, measuring, unsized = [], [], set[str]()
        for done, (remainder, release) in enumerate(zip(remainders, releases, strict=True), 1):
            job.progress("Sorting changes", done, len(releases))
            accounts.append(account(remainder, reading_notes.result(), release.written, reading_patches.result()))
            unsized |= unsized_blobs(accounts[-1].drafts)
            if len(unsized) >= _BLOBS_A_BATCH or done == len(releases):
                measuring.append(pool.submit(blob_sizes, repository.git, unsized, job))
                unsized = set()
        sizes = {blob: size for batch in measuring for blob, size in batch.result().items()}

    @cache
    def learnt(base: str, target: str, folder: str | None) -> Precedent:
        return precedent_of(repository, base, target, folder, job)

    for release, accounted in zip(releases, accounts, strict=True):
        job.check()
        precedent = learnt(*release.habits) if release.habits else Precedent()
        evidence = Evidence(sizes, precedent, None, release.written.finished)
        settled = settle(repository.git, release.span, accounted, evidence, job)
        yield Listed(settled.entries(), settled.omitted())


def _said_of(
    repository: Repository, spans: Sequence[Span], commits: Iterable[Commit], folder: str | None
) -> list[Written]:
    """What today's changelog says of each release."""
    head = repository.history.head()
    for path in changelog_paths(commits, folder):
        if changelog := changelog_at(repository.git, head, path):
            return [written_later(changelog, path, span) for span in spans]
    return [Written() for _ in spans]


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
