"""Gathers what happened in one repository."""

import time
from collections import Counter
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass, replace

from repotell.engine.documents.days import day_of
from repotell.engine.documents.digest.facts import Activity, Branch, Edit, Item, Release, Step
from repotell.engine.documents.digest.in_flight import Flight, in_flight
from repotell.engine.documents.digest.landings import Landings, account_for, landed_in
from repotell.engine.documents.digest.period import Period, days_before
from repotell.engine.documents.digest.whose import Author, files_of, is_noise, recent_work
from repotell.engine.documents.folders import main_folder
from repotell.engine.forges.citations import Links
from repotell.engine.git.head import read_head
from repotell.engine.git.refs import read_refs
from repotell.engine.history.bots import is_bot
from repotell.engine.history.history import History
from repotell.engine.history.landed import trunk_tips
from repotell.engine.history.people import People
from repotell.engine.history.pull_requests import subject_of
from repotell.engine.history.releases import Releases
from repotell.engine.history.trailers import co_authors
from repotell.engine.history.versions import parse_version
from repotell.engine.repository import Repository
from repotell.engine.text.paths import within
from repotell.indexes.history import Commit
from repotell.job import Job

_DAYS_OF_FAMILIARITY = 365
_FILES_NAMED = 3


@dataclass(frozen=True)
class Scope:
    """`reader` is who is catching up. `told` are commits that another clone of the project has already given."""

    period: Period
    author: Author | None = None
    reader: Author | None = None
    path: str | None = None
    told: Container[str] = ()

    def wants(self, commit: Commit) -> bool:
        if commit.sha in self.told or (self.author and not self.author.wrote(commit)):
            return False
        if self.reader and self.reader is not self.author and self.reader.wrote(commit):
            return False
        paths = (path for change in commit.changes for path in (change.path, change.old_path) if path)
        return not self.path or any(within(path, self.path) for path in paths)


def activity_in(repository: Repository, job: Job, scope: Scope) -> Activity:
    history, period, head = repository.history, scope.period, read_head(repository.checkout)
    is_own = bool(scope.author and scope.author.is_user)
    if is_own and head.operation:
        job.warn(f"A {head.operation} is in progress in {repository.name}, so this shows the work as it stands midway.")
    edits = _uncommitted(repository, job, scope.path) if is_own and int(time.time()) in period else ()
    if edits and not head.commit:
        return Activity(repository=repository.name, uncommitted=edits, current_branch=head.branch)
    refs = read_refs(repository.git, "refs/heads", "refs/remotes")
    trunk = trunk_tips(history, refs)
    history.warn_if_incomplete(job)
    during, after = (_load(history, job, shas) for shas in landed_in(history, job, trunk, period))
    flights = in_flight(repository, job, refs, trunk, period, scope.wants, [*during, *after])
    unmerged = [commit for flight in flights for commit in reversed(flight.commits)]
    unpushed = _unpushed(history, job, refs, [*during, *unmerged])
    landed, later = (account_for(repository, job, commits, scope.wants, unpushed) for commits in (during, after))
    teller = _Teller(repository, job, scope, [*during, *after, *unmerged])
    return Activity(
        repository=repository.name,
        commits=tuple(commit.sha for commit in (*landed.commits, *later.commits, *unmerged)),
        landed=teller.items(landed),
        landed_later=teller.items(later),
        unpushed=sum(commit.sha in unpushed for commit in landed.commits),
        branches=tuple(teller.branch(flight, unpushed) for flight in flights),
        releases=_releases(history, period, scope.path),
        uncommitted=edits,
        current_branch=head.branch,
        unlisted=dict(Counter([*landed.unlisted.values(), *later.unlisted.values()])),
        links=Links.of(repository.git),
    )


def _load(history: History, job: Job, shas: Sequence[str]) -> list[Commit]:
    """The commit at which a shallow clone is cut only seems to add everything."""
    cut_at = history.shallow
    return [replace(commit, changes=()) if commit.sha in cut_at else commit for commit in history.commits(shas, job)]


def _unpushed(history: History, job: Job, refs: dict[str, str], commits: Sequence[Commit]) -> set[str]:
    """With no remote, there is nowhere to push to."""
    remote = [f"^{tip}" for ref, tip in refs.items() if ref.startswith("refs/remotes/")]
    if not (remote and commits):
        return set()
    released = [f"^{tag.commit}" for tag in history.tags() if tag.commit not in refs.values()]
    return set(history.rev_list([*(commit.sha for commit in commits), *remote, *released], job=job))


def _releases(history: History, period: Period, path: str | None) -> tuple[Release, ...]:
    first, last = str(day_of(period.since)), str(day_of(period.until or int(time.time())))
    releases, found = Releases(history).of_package(path), dict[tuple[str, str], Release]()
    for tag in releases.tags:
        version = parse_version(tag.name)
        # An alias, such as v1 beside v1.4.0, comes after the proper name.
        if version and first <= tag.day <= last and (tag.commit, version.series) not in found:
            previous = releases.previous(tag)
            found[tag.commit, version.series] = Release(tag.name, tag.day, previous.name if previous else None)
    return tuple(found.values())


def _uncommitted(repository: Repository, job: Job, path: str | None) -> tuple[Edit, ...]:
    from repotell.engine.documents.digest.uncommitted import edits_of

    return edits_of(repository, job, path)


class _Teller:
    """Adds to a piece of work who did it, and which of the reader's files it touched."""

    def __init__(self, repository: Repository, job: Job, scope: Scope, commits: Iterable[Commit]) -> None:
        self._commits = {commit.sha: commit for commit in commits}
        self._people: People = repository.history.people(job)
        self._familiar = Counter[str]()
        if scope.reader:
            since = days_before(day_of(scope.period.since), _DAYS_OF_FAMILIARITY)
            self._familiar = files_of(recent_work(repository, job, scope.reader, since))

    def items(self, landings: Landings) -> tuple[Item, ...]:
        items = []
        for entry in landings.entries:
            commits = [commit for sha in entry.commits if not (commit := self._commits[sha]).is_merge]
            items.append(Item(entry, self._authors(commits), main_folder(commits), self._yours(commits)))
        return tuple(items)

    def branch(self, flight: Flight, unpushed: Container[str]) -> Branch:
        commits = sorted(flight.commits, key=lambda commit: commit.authored)
        subjects = [(subject_of(commit), commit) for commit in commits]
        steps: dict[tuple[str, str], Step] = {}
        # A fix-up has the subject of the commit that it mends, and "wip" is shown only for files of its own.
        told = {change.path for subject, commit in subjects if subject.informative for change in commit.changes}
        for subject, commit in subjects:
            untold = [change.path for change in commit.changes if change.path not in told]
            if told and not subject.informative and not untold:
                continue
            paths = () if subject.informative else tuple(untold[:_FILES_NAMED])
            steps.setdefault((subject.component, subject.text), Step(commit.subject or "No subject", commit.sha, paths))
        shas = tuple(commit.sha for commit in commits)
        count = sum(sha in unpushed for sha in shas)
        return Branch(flight.name, shas, tuple(steps.values()), self._authors(commits), count, self._yours(commits))

    def _authors(self, commits: Sequence[Commit]) -> tuple[str, ...]:
        names: list[str] = []
        for commit in commits:
            if not is_bot(commit.author):
                names.append(self._people.of(commit.author).name)
            elif not is_noise(commit):
                names += [helper.name for helper in co_authors(commit.body) if not is_bot(helper)]
        return tuple(dict.fromkeys(names))

    def _yours(self, commits: Sequence[Commit]) -> tuple[str, ...]:
        changes = (change for commit in commits for change in commit.changes)
        paths = {path for change in changes if (path := change.old_path or change.path) in self._familiar}
        return tuple(sorted(paths, key=lambda path: (-self._familiar[path], path))[:_FILES_NAMED])
