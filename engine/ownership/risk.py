"""The bus factor, and how well the active team knows a piece of code."""

from collections.abc import Iterable
from enum import StrEnum

from repotell.engine.ownership.knowledge import Holdings
from repotell.engine.ownership.team import Team
from repotell.engine.people import Person

KEEPER_SHARE = 0.15
KEEPER_LINES = 500


class Risk(StrEnum):
    ORPHANED = "orphaned"
    SINGLE = "single"
    SHARED = "shared"

    @property
    def label(self) -> str:
        return {"orphaned": "Nobody active", "single": "One active person", "shared": "Shared"}[self]


def bus_factor(lines: Iterable[int], gone: int = 0) -> int:
    """The fewest people who together hold more than half of the lines, counting `gone` lines as lost already."""
    shares = sorted(lines, reverse=True)
    total, people = sum(shares) + gone, 0
    while people < len(shares) and gone * 2 <= total:
        gone += shares[people]
        people += 1
    return people


def knowers(holdings: Holdings) -> list[Person]:
    """Those who wrote enough of the code to look after it, the one who wrote most first."""
    # The exact length counts too, so that an import which nobody has worked on since is known to nobody.
    size = max(sum(holdings.known.values()), holdings.held.total() / 3)
    enough = min(KEEPER_LINES, size * KEEPER_SHARE)
    found = (person for person, lines in holdings.known.items() if lines >= enough)
    return sorted(found, key=lambda person: (-holdings.known[person], person.name))


def keepers(holdings: Holdings, team: Team) -> list[Person]:
    return [person for person in knowers(holdings) if team.is_active(person)]


def risk(holdings: Holdings, team: Team) -> Risk:
    return (Risk.ORPHANED, Risk.SINGLE, Risk.SHARED)[min(len(keepers(holdings, team)), 2)]
