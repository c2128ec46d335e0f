"""What release notes state, before any wording or layout."""

import re
from dataclasses import dataclass

from repotell.engine.code.api_diff import ApiChange
from repotell.engine.code.dependencies import DependencyChange
from repotell.engine.code.minimums import RaisedMinimum
from repotell.engine.history.versions import parse_version
from repotell.engine.history.vocabulary import says

SECTIONS = {
    "breaking": "Breaking changes",
    "security": "Security",
    "added": "Added",
    "changed": "Changed",
    "fixed": "Fixed",
    "performance": "Performance",
    "deprecated": "Deprecated",
    "removed": "Removed",
    "docs": "Documentation",
    "dependencies": "Dependencies",
    "internal": "Internal",
}
BACKGROUND = ("docs", "dependencies", "internal")
"""Sections that do not change what the software does for its users."""

_RANKS = {section: rank for rank, section in enumerate(SECTIONS)}


@dataclass(frozen=True, slots=True)
class Entry:
    """`text` is plain text. `original` is the subject, kept where other words took its place.

    `component` is the one that the author named, and `area` the part of the code that was touched. `guessed` says
    that nothing but the scorer chose the section, and `minor` that it is an edit of the documentation and no news.
    One that is not `traced` is from the changelog, and its commit only wrote it there.
    """

    section: str
    text: str
    commits: tuple[str, ...]
    requests: tuple[str, ...] = ()
    references: tuple[str, ...] = ()
    component: str = ""
    area: str = ""
    details: tuple[str, ...] = ()
    original: str = ""
    needs_review: bool = False
    guessed: bool = False
    minor: bool = False
    traced: bool = True
    bump: str = ""
    """The one that its changeset declares."""
    files: int = 0
    """How many of the files that reach users it changed."""

    @property
    def key(self) -> str:
        """Stays the same when the entry is moved or reworded. A squash gives several entries one commit."""
        return f"{self.commits[0]} {self.original or self.text}"

    @property
    def breaks(self) -> bool:
        if self.bump:
            return self.bump == "major"
        if self.section == "removed":  # projects drop old platforms in minor releases
            return says("removed_for_users", self.text) and not re.search(r"\d", self.text)
        return self.section == "breaking"

    @property
    def grows(self) -> bool:
        return self.bump == "minor" if self.bump else self.section in ("added", "deprecated", "removed")


@dataclass(frozen=True, slots=True)
class Omission:
    commit: str
    reason: str
    subject: str


@dataclass(frozen=True, slots=True)
class Contributor:
    name: str
    email: str
    first_time: bool


@dataclass(frozen=True, kw_only=True)
class NotesFacts:
    """`summary` is the model's, checked and already Markdown. So are `highlights`, which only stored notes have."""

    project: str
    from_: str | None
    to: str
    tagged: bool
    day: str
    period: str
    path: str | None
    commits: int
    entries: tuple[Entry, ...]
    omitted: tuple[Omission, ...]
    contributors: tuple[Contributor, ...]
    api_changes: tuple[ApiChange, ...] = ()
    dependencies: tuple[DependencyChange, ...] = ()
    minimums: tuple[RaisedMinimum, ...] = ()
    audience: str = "users"
    summary: str = ""
    highlights: str = ""
    next: str = ""
    """The tag that the release is about to be given."""
    format: str = "full"

    @property
    def bump(self) -> str:
        version = parse_version(self.from_ or "") or parse_version(self.to if self.tagged else "")
        if any(entry.breaks for entry in self.entries) or any(api.change != "added" for api in self.api_changes):
            return "minor" if version and version.numbers[0] == 0 else "major"
        grows = self.api_changes or any(entry.grows for entry in self.entries)
        return "minor" if grows or self.minimums else "patch"


def in_section_order(entries: list[Entry]) -> tuple[Entry, ...]:
    return tuple(sorted(entries, key=lambda entry: _RANKS[entry.section]))
