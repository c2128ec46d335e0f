"""Who is still active, and which authors are probably one human under several addresses."""

import time
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from repotell.engine.history.people import People, Person
from repotell.engine.history.person_lookup import fold, forge_login
from repotell.engine.repository import Repository
from repotell.indexes.history import Identity
from repotell.job import Job

DAY = 86_400
YEAR = 365 * DAY

_COMMON_WORDS = frozenset(
    {"admin", "contact", "developer", "email", "github", "hello", "info", "mail", "none", "noreply", "opensource"}
    | {"root", "support", "ubuntu", "unknown", "user", "yourname", "johndoe", "noauthor", "unknownauthor"}
)


class Team:
    """`subject` may join several addresses that git keeps apart, and then stands for all of them."""

    def __init__(self, people: People, newest: int, subject: Person | None = None) -> None:
        self.people = people
        self.newest = newest
        self._joined = {people.of(identity) for identity in subject.identities} if subject else set()
        self._subject = subject
        self._all = [*([subject] if subject else []), *(one for one in people.all if one not in self._joined)]
        namesakes = defaultdict(list)
        for person in self._all:
            namesakes[_full_name(person) or person].append(person)
        self._human = {person: group[0] for group in namesakes.values() for person in group}
        self._last = {group[0]: max(person.last for person in group) for group in namesakes.values()}

    @classmethod
    def of_repository(cls, repository: Repository, head: str, job: Job, subject: Person | None = None) -> "Team":
        people, tomorrow = repository.history.people(job), time.time() + DAY
        (tip,) = repository.history.commits([head], job)
        # A clock that was set wrong must not make everyone else look gone.
        newest = max([tip.committed, *(person.last for person in people.all if person.last < tomorrow)])
        return cls(people, newest, subject)

    def of(self, identity: Identity) -> Person:
        person = self.people.of(identity)
        return self._subject if self._subject and person in self._joined else person

    def human(self, person: Person) -> Person:
        """For judging risk, people of one full name are one: nobody is their own stand-in."""
        return self._human[person]

    def is_recent(self, moment: int, years: int = 1) -> bool:
        return moment >= self.newest - years * YEAR

    def is_active(self, person: Person) -> bool:
        return not person.bot and self.is_recent(self._last[self._human[person]])

    def aliases(self, person: Person) -> list[Person]:
        """Other authors who are probably this person, the busiest first."""
        found = {other for mark in _marks(person) for other in self._by_mark[mark]}
        likely = (other for other in found if other is not person and other.email and _may_be_one(person, other))
        return sorted(likely, key=lambda other: (-other.commits, other.email))

    @cached_property
    def _by_mark(self) -> dict[str, list[Person]]:
        marked = defaultdict(list)
        for person in self._all:
            for mark in set(_marks(person)):
                marked[mark].append(person)
        return marked


def _full_name(person: Person) -> str:
    name = fold(person.name)
    return name if " " in name and not person.bot and name.replace(" ", "") not in _COMMON_WORDS else ""


def _marks(person: Person) -> Iterator[str]:
    """Names, logins and mailboxes, without spaces, so that `ana.lima@` meets Ana Lima."""
    if person.bot:
        return
    handles = [forge_login(email) or email.partition("@")[0] for email in person.emails]
    words = _full_name(person).split()
    initialled = [words[0][0] + words[-1]] if words else []
    for text in (*person.names, *handles, *initialled):
        mark = fold(text).replace(" ", "")
        # A first name alone is shared by too many people.
        if len(mark) > 3 and mark not in _COMMON_WORDS and mark not in words[:1]:
            yield mark


def _may_be_one(one: Person, other: Person) -> bool:
    """Two full names must agree, give or take order and middle names."""
    names = [set(_full_name(person).split()) for person in (one, other)]
    return names[0] <= names[1] or names[1] <= names[0]
