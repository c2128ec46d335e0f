"""Where the recent work went, and who did it."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from repotell.engine.history.people import Person
from repotell.engine.repository import Repository
from repotell.indexes.history import Commit
from repotell.job import Job

MAX_COMMITS, _MIN_COMMITS = 1500, 400
"""Within these bounds, the commits of the last two years count."""

_YEAR = 365 * 86_400
_FEWEST_TO_LEAD, _CLEAR_LEAD = 3, 1.3
_SWEEP = 40
"""A commit that touches more files is a reformat or a move, and says nothing about any one of them."""


@dataclass(frozen=True, eq=False)
class Work:
    commit: Commit
    paths: tuple[str, ...]
    """Those that it changed, under their present names."""


@dataclass(frozen=True)
class Activity:
    commits: int
    since: int
    by_file: dict[str, list[tuple[int, Person]]]
    """For each file under its present name, the commits that changed it, by number, with their authors."""
    active: frozenset[Person]
    work: tuple[Work, ...]

    def changes(self, path: str) -> int:
        return len(self.by_file.get(path, ()))

    def who_to_ask(self, paths: Iterable[str], limit: int = 2) -> tuple[str, ...]:
        """Of those who are still active, the ones with the most commits there. One commit makes nobody an expert."""
        counts = self._authors(paths)
        least = max(2, max(counts.values(), default=0) / 8)
        ranked = sorted(counts, key=lambda person: (-counts[person], -person.commits, person.name))
        return tuple(person.name for person in ranked if person in self.active and counts[person] >= least)[:limit]

    def main_author(self, path: str) -> tuple[str, ...]:
        """Whoever has clearly the most commits to it, unless they have left."""
        leading = self._authors([path]).most_common(2)
        least = max([_FEWEST_TO_LEAD, *(_CLEAR_LEAD * count for _, count in leading[1:])])
        return tuple(person.name for person, count in leading[:1] if count >= least and person in self.active)

    def _authors(self, paths: Iterable[str]) -> Counter[Person]:
        commits = {commit for path in paths for commit in self.by_file.get(path, ())}
        return Counter(person for _, person in commits if not person.bot)


def recent_activity(repository: Repository, head: str, path: str | None, job: Job) -> Activity:
    history = repository.history
    shas = history.rev_list([head], path=path, limit=MAX_COMMITS, merges=False, job=job)
    cut = history.shallow
    commits, people = history.commits([sha for sha in shas if sha not in cut], job), history.people(job)
    lately = max((commit.committed for commit in commits), default=0) - 2 * _YEAR
    commits = commits[: max(_MIN_COMMITS, sum(commit.committed >= lately for commit in commits))]
    by_file, renamed, work = defaultdict(list), dict[str, str](), []
    for number, commit in enumerate(commits):
        paths = tuple(renamed.get(change.path, change.path) for change in commit.changes)
        renamed |= {change.old_path: now for change, now in zip(commit.changes, paths, strict=True) if change.old_path}
        work.append(Work(commit, paths))
        if len(paths) <= _SWEEP or len(commits) < 10:
            for present in paths:
                by_file[present].append((number, people.of(commit.author)))
    insiders = [person for person in people.all if not person.outsider]
    newest = max((person.last for person in insiders), default=0)
    active = frozenset(person for person in insiders if person.last >= newest - _YEAR)
    since = min((commit.committed for commit in commits), default=0)
    return Activity(len(commits), since, dict(by_file), active, tuple(work))
