"""A question as an operation on a subject, with a filter and a grouping."""

from dataclasses import dataclass
from enum import StrEnum

from repotell.engine.history.people import Person
from repotell.engine.text.paths import Role

CODE = "code"
"""What the scorer calls a question that is no query."""


class Operation(StrEnum):
    """The scorer learns these from the labels in resources/requests/question.txt."""

    WORK = "work"
    WHO = "who"
    CHANGE = "change"
    EVENT = "event"
    LOG = "log"
    TALLY = "tally"
    RELEASE = "release"
    BRANCHES = "branches"
    DEPENDENCIES = "dependencies"
    PLATFORM = "platform"
    LICENCE = "licence"
    COMMANDS = "commands"
    OUTSIDE = "outside"


class Event(StrEnum):
    REMOVED = "removed"
    DEPRECATED = "deprecated"
    STABILISED = "stabilised"
    FIXED = "fixed"
    ADDED = "added"
    CHANGED = "changed"


class Unit(StrEnum):
    """What is counted, or ranked."""

    COMMITS = "commits"
    PEOPLE = "people"
    FILES = "files"
    FOLDERS = "folders"
    LINES = "lines"
    LANGUAGES = "languages"
    REQUESTS = "requests"
    RELEASES = "releases"
    YEARS = "years"
    MONTHS = "months"
    DAYS = "days"


@dataclass(frozen=True)
class Subject:
    """What is asked about. `topic` is its words, of which `name` is the first that is written as code."""

    topic: str = ""
    name: str = ""
    path: str = ""
    lines: tuple[int, int] | None = None
    reference: str = ""
    """A commit or a request's number, as written."""

    def __bool__(self) -> bool:
        return bool(self.topic or self.path or self.reference)


@dataclass(frozen=True)
class Filter:
    """Which commits count. With an `end` and no `start`, those of that one release."""

    people: tuple[Person, ...] = ()
    start: str | None = None
    end: str | None = None
    since: int | None = None
    until: int | None = None
    role: Role | None = None

    @property
    def is_bounded(self) -> bool:
        return bool(self.start or self.end or self.since or self.until)


@dataclass(frozen=True)
class Query:
    """`cues` are the groups of resources/routing/queries.toml whose words the question has, in its order."""

    operation: Operation
    text: str
    subject: Subject
    filter: Filter
    cues: tuple[str, ...]
    limit: int | None = None
    stranger: str = ""
    """A person's name that no author has."""
    unknown_tag: str = ""

    def says(self, *cues: str) -> bool:
        return any(cue in self.cues for cue in cues)

    @property
    def event(self) -> Event | None:
        """Of several, the most telling: "the first release to drop it" is about a removal."""
        if self.says("introduced"):
            return Event.ADDED
        return next((event for event in Event if event in self.cues), None)

    @property
    def units(self) -> list[Unit]:
        return [Unit(cue) for cue in self.cues if cue in tuple(Unit)]
