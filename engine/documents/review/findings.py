"""What a review can find."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum


class Fault(StrEnum):
    """The most serious first."""

    SECRET = "secret"
    BROKEN_CALLER = "broken-caller"
    LEFTOVER = "leftover"
    API_BREAK = "api-break"
    COMPANION = "companion"
    UNTESTED = "untested"


@dataclass(frozen=True)
class Finding:
    """`text` is one or two plain sentences, with names between backticks.

    One that is in the message of a `commit` has no `path`, and its `line` is that of the message.
    """

    kind: Fault
    path: str
    line: int
    text: str
    commit: str | None = None


def in_order(findings: Iterable[Finding]) -> tuple[Finding, ...]:
    kinds = list(Fault)
    return tuple(sorted(set(findings), key=lambda found: (kinds.index(found.kind), found.path, found.line, found.text)))
