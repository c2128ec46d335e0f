"""One thing that a document names and that is no longer so."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Stale:
    """`line` is in the document, and `text` is as the document spells it."""

    line: int
    kind: Literal["path", "link", "anchor", "symbol"]
    text: str
    problem: str
    now: str | None = None
    """Its new path, name or anchor, if that is known."""
    commit: str | None = None
    """The one that took it away, unless that is not committed yet."""
