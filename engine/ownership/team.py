"""Who is still active, and who still does real work."""

import time
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from repotell.engine.git.log import read_authors
from repotell.engine.history.change_kinds import is_upkeep
from repotell.engine.history.people import Person
from repotell.engine.repository import Repository
from repotell.indexes.history import Commit, Identity
from repotell.job import Job

DAY = 86_400
YEAR = 365 * DAY

_PLAINLY_WORKING = 10
"""Someone with more commits in the year needs no closer look."""


class Team:
    """`subject` may stand for several people whom the user named together."""

    def __init__(self, repository: Repository, head: str, job: Job, subject: Person | None = None) -> None:
        self._history, self._job, self._subject = repository.history, job, subject
        self.people = people = repository.history.people(job)
        (self.tip,) = repository.history.commits([head], job)
        # A clock that was set wrong must not make everyone else look gone.
        tomorrow = time.time() + DAY
        # Nor must a bot that goes on opening branches.
        lasts = (one.last for one in people.all if one.last < tomorrow and not (one.outsider or one.bot))
        self.newest = max([self.tip.committed, *lasts])
        self._joined = {people.of(identity) for identity in subject.identities} if subject else set()

    @classmethod
    def of_repository(cls, repository: Repository, head: str, job: Job, subject: Person | None = None) -> "Team":
        return cls(repository, head, job, subject)

    def of(self, identity: Identity) -> Person:
        person = self.people.of(identity)
        return self._subject if self._subject and person in self._joined else person

    def since(self, years: int = 1) -> int:
        """When the last years began: at midnight, so that a date says it all."""
        return max(self.newest - years * YEAR, 0) // DAY * DAY

    def is_recent(self, moment: int, years: int = 1) -> bool:
        return moment >= self.since(years)

    def is_active(self, person: Person) -> bool:
        """A commit is of the year in which it was committed, so its author is too, unless it had waited for years."""
        if person.bot or person.outsider:
            return False
        return self.is_recent(person.last) or (self.is_recent(person.last, 2) and person in self._years_commits)

    def is_working(self, person: Person, own: Iterable[Commit] = ()) -> bool:
        """Active, and with more than version bumps and typos. Any `own` commits at hand may spare reading the year."""
        if not self.is_active(person):
            return False
        is_seen_working = any(self.is_recent(commit.committed) and not is_upkeep(commit) for commit in own)
        return is_seen_working or person not in self._upkeepers

    @cached_property
    def _years_commits(self) -> dict[Person, list[str]]:
        history, job = self._history, self._job
        shas = history.rev_list(history.own_tips(job), since=self.since(), job=job)
        written = defaultdict[Person, list[str]](list)
        for sha, author in read_authors(history.git, shas, job).items():
            written[self.of(author)].append(sha)
        return dict(written)

    @cached_property
    def _upkeepers(self) -> set[Person]:
        doubtful = {person: own for person, own in self._years_commits.items() if len(own) <= _PLAINLY_WORKING}
        commits = self._history.commits([sha for own in doubtful.values() for sha in own], self._job)
        return doubtful.keys() - {self.of(commit.author) for commit in commits if not is_upkeep(commit)}
