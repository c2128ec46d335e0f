"""What a digest states about one repository."""

from dataclasses import dataclass, field

from repotell.engine.documents.notes.facts import Entry
from repotell.engine.forges.citations import Links
from repotell.engine.text.document import NOT_IN_JSON


@dataclass(frozen=True)
class Item:
    """A piece of work that landed. `yours` are the user's files that it touched, when catching up."""

    entry: Entry
    authors: tuple[str, ...]
    folder: str
    """The deepest that holds most of the code that it changed."""
    yours: tuple[str, ...] = ()


@dataclass(frozen=True)
class Step:
    """What one or more commits of a branch say they do. If that is as little as "wip", `paths` name some files."""

    text: str
    commit: str
    paths: tuple[str, ...] = ()


@dataclass(frozen=True)
class Branch:
    """`commits` are those of the period, oldest first. `unpushed` of them are on no remote."""

    name: str
    commits: tuple[str, ...]
    steps: tuple[Step, ...]
    authors: tuple[str, ...]
    unpushed: int
    yours: tuple[str, ...] = ()


@dataclass(frozen=True)
class Release:
    name: str
    day: str
    previous: str | None


@dataclass(frozen=True)
class Edit:
    """A file with uncommitted work, and the definitions that it touches."""

    path: str
    status: str
    symbols: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Activity:
    """`landed_later` was written in the period. `unlisted` counts by reason the commits that no line tells of."""

    repository: str
    commits: tuple[str, ...] = ()
    landed: tuple[Item, ...] = ()
    landed_later: tuple[Item, ...] = ()
    unpushed: int = 0
    """Of the commits that landed."""
    branches: tuple[Branch, ...] = ()
    releases: tuple[Release, ...] = ()
    uncommitted: tuple[Edit, ...] = ()
    current_branch: str | None = None
    unlisted: dict[str, int] = field(default_factory=dict)
    links: Links = field(default_factory=Links, metadata=NOT_IN_JSON)

    @property
    def is_quiet(self) -> bool:
        return not (self.commits or self.releases or self.uncommitted)
