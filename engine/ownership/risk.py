"""The bus factor, and how well the active team knows a piece of code."""

from collections.abc import Iterable
from enum import StrEnum

from repotell.engine.history.people import Person
from repotell.engine.ownership.knowledge import Holdings
from repotell.engine.ownership.team import Team

KEEPER_SHARE = 0.1
KEEPER_LINES = 300


class Risk(StrEnum):
    ORPHANED = "orphaned"
    SINGLE = "single"
    SHARED = "shared"
    UNKNOWN = "unknown"

    @property
    def label(self) -> str:
        return {
            "orphaned": "Nobody active",
            "single": "One active person",
            "shared": "Shared",
            "unknown": "History missing",
        }[self]


def bus_factor(lines: Iterable[int], gone: int = 0) -> int:
    """The fewest people who together hold more than half of the lines, counting `gone` lines as lost already."""
    shares = sorted(lines, reverse=True)
    total, people = sum(shares) + gone, 0
    while people < len(shares) and gone * 2 <= total:
        gone += shares[people]
        people += 1
    return people


def keepers(holdings: Holdings, team: Team) -> list[Person]:
    """People still at work who wrote enough of the code to look after it, the one who wrote most first."""
    enough = min(KEEPER_LINES, holdings.to_know * KEEPER_SHARE)
    found = (person for person, lines in holdings.known.items() if lines >= enough and team.is_working(person))
    return sorted(found, key=lambda person: (-holdings.known[person], person.name))


def risk(holdings: Holdings, team: Team) -> Risk:
    known_to = len(keepers(holdings, team))
    if known_to < 2 and not holdings.traced:
        return Risk.UNKNOWN
    return (Risk.ORPHANED, Risk.SINGLE, Risk.SHARED)[min(known_to, 2)]
