"""All that the entries of one release of a whole changelog rest on, apart from the repository's settings."""

from dataclasses import dataclass

from repotell.engine.history.ranges import Span


@dataclass(frozen=True)
class Habits:
    """The maintainers' habits are learnt from the work up to `base`, beside the changelog whose blob is `written`."""

    base: str
    folder: str | None
    written: str


@dataclass(frozen=True)
class Unsorted:
    """`tagged` are its commits that have a tag. Diffs are read only for a `recent` one.

    `changelog` is the path of today's, or empty, and `said` a digest of what that has of this release.
    """

    span: Span
    folder: str | None
    changelog: str
    said: str
    tagged: list[str]
    recent: bool
    habits: Habits | None
