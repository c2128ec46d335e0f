"""How many of the last year's commits were theirs. Old lines alone would hide who keeps the code going."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from repotell.engine.documents.handover.study import Study
from repotell.indexes.history import Commit

_FEWEST_COMMITS = 5
_LEAD = 3
"""They carry the work if nobody else made a third as many commits."""
_AHEAD = 1.5
_LEAST_SHARE = 1 / 3


@dataclass(frozen=True)
class RecentWork:
    """Commits of the last year by people, merges aside. `runner_up` made the most of everyone else."""

    commits: int
    all_commits: int
    runner_up: str | None
    runner_up_commits: int

    @property
    def rests_on_them(self) -> bool:
        return self.commits >= max(_FEWEST_COMMITS, self.runner_up_commits * _LEAD, self.all_commits * _LEAST_SHARE)

    @property
    def is_led_by_them(self) -> bool:
        return self.commits >= max(_FEWEST_COMMITS, self.runner_up_commits * _AHEAD)


def recent_work(study: Study, log: Iterable[Commit]) -> RecentWork:
    made = Counter(study.team.of(commit.author) for commit in log if study.team.is_recent(commit.committed))
    total, theirs = made.total(), made.pop(study.person, 0)
    if not made:
        return RecentWork(theirs, total, None, 0)
    runner_up = min(made, key=lambda person: (-made[person], person.name))
    return RecentWork(theirs, total, study.name_of(runner_up), made[runner_up])


def recent_merges(study: Study) -> RecentWork:
    """Those into this branch, a bot's included. Whoever lets changes in may hold few lines."""
    commits, merges = {commit.sha: commit for commit in study.history}, []
    commit = commits.get(study.head)
    while commit and study.team.is_recent(commit.committed):
        if commit.is_merge:
            merges.append(commit)
        commit = commits.get(commit.parents[0]) if commit.parents else None
    return recent_work(study, merges)
