"""What a review can find."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from repotell.errors import RequestError


class Fault(StrEnum):
    """The most serious first."""

    SECRET = "secret"
    BROKEN_CALLER = "broken-caller"
    LEFTOVER = "leftover"
    API_BREAK = "api-break"
    COMPANION = "companion"
    UNTESTED = "untested"


def faults_named(written: Iterable[str]) -> set[Fault]:
    """Each text holds one or more, with commas between them. "any" is all of them."""
    names = {name.strip().lower().replace("_", "-") for text in written for name in text.split(",")} - {""}
    if unknown := names - {*Fault, "any"}:
        raise RequestError(f"No finding is of the kind {min(unknown)[:80]}.", f"Choose from: {', '.join(Fault)}, any.")
    return set(Fault) if "any" in names else set(map(Fault, names))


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
