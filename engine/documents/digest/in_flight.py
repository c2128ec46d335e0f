"""The branches with unmerged work of a period. Each change is told once, on the branch that it belongs to."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from repotell.engine.documents.digest.period import Period
from repotell.engine.documents.digest.whose import is_noise
from repotell.engine.git.head import read_head
from repotell.engine.history.copies import Copies
from repotell.engine.history.landed import Landed
from repotell.engine.history.unmerged import Unmerged, names_of_branch
from repotell.engine.repository import Repository
from repotell.indexes.history import Commit
from repotell.job import Job

DETACHED = "HEAD"

_DEPLOYMENT = re.compile(r"(?:gh|gl)-pages|pages|deploy(?:ments?|ed)?(?:/.*)?|gh-readonly-queue/.*")


@dataclass(frozen=True)
class Flight:
    """`commits` come oldest first."""

    name: str
    commits: list[Commit]


def in_flight(
    repository: Repository,
    job: Job,
    refs: Mapping[str, str],
    trunk: Sequence[str],
    period: Period,
    wanted: Callable[[Commit], bool],
    landings: Sequence[Commit],
) -> list[Flight]:
    """The branch that was last worked on comes first. `landings` reached the trunk since the period began."""
    history, head = repository.history, read_head(repository.checkout)
    tips = _active_tips(repository, job, {**refs, DETACHED: history.head()}, trunk, period)
    unmerged = Unmerged(history, tips, trunk, Landed(history, trunk, job, landings, since=period.since), job)
    sizes = {ref: len(unmerged.below([tip])) for ref, tip in tips.items()}

    def precedence(ref: str) -> tuple[object, ...]:
        """A branch claims its commits before one that is stacked on it, and before its own copy on a remote."""
        name = names_of_branch(ref)[1]
        size = sizes.get(f"refs/heads/{name}", sizes[ref])
        return ref == DETACHED, size, name != head.branch, ref.startswith("refs/remotes/"), name

    def counts(commit: Commit) -> bool:
        return commit.authored in period and wanted(commit) and not is_noise(commit)

    copies, claimed, flights = Copies(unmerged.commits.values()), set[str](), dict[str, Flight]()
    for done, ref in enumerate(sorted(tips, key=precedence)):
        job.progress("Looking through branches", done, len(tips))
        work = unmerged.uncopied(ref, lambda commit: commit.sha not in claimed and counts(commit))
        if not work or _is_apart(repository, tips[ref], trunk, unmerged):
            continue
        claimed.update(sha for commit in work for sha in copies.of(commit))
        if work := _after_squash(unmerged, ref, work, landings):
            name, local_name = names_of_branch(ref)
            flights.setdefault(local_name, Flight(name, [])).commits.extend(work)
    return sorted(flights.values(), key=lambda flight: (-max(c.authored for c in flight.commits), flight.name))


def _active_tips(
    repository: Repository, job: Job, refs: Mapping[str, str], trunk: Sequence[str], period: Period
) -> dict[str, str]:
    tips = {
        ref: tip
        for ref, tip in refs.items()
        if tip not in trunk and not ref.endswith("/HEAD") and not _DEPLOYMENT.fullmatch(names_of_branch(ref)[1])
    }
    commits = repository.history.commits(list(tips.values()), job)
    return {ref: c.sha for ref, c in zip(tips, commits, strict=True) if max(c.committed, c.authored) >= period.since}


def _is_apart(repository: Repository, tip: str, trunk: Sequence[str], unmerged: Unmerged) -> bool:
    """A branch with a history of its own holds a built site or data, whatever it is called."""
    has_root = any(not commit.parents for commit in unmerged.below([tip]).values())
    return has_root and not repository.history.shallow and not repository.history.merge_base(tip, *trunk)


def _after_squash(unmerged: Unmerged, ref: str, work: list[Commit], landings: Sequence[Commit]) -> list[Commit]:
    """What is left of the work if all of it was squashed in, or its start was and the branch went on."""
    if unmerged.is_squashed(ref, work):
        return []
    for at, (last, following) in reversed(list(enumerate(pairwise(work), 1))):
        between = (landing for landing in landings if last.authored <= landing.committed <= following.authored)
        paths = {change.path for change in last.changes}
        is_suspect = any(change.path in paths for landing in between for change in landing.changes)
        if is_suspect and unmerged.is_squashed(ref, work[:at]):
            return work[at:]
    return work
