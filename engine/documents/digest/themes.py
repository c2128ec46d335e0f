"""Sorts landed work into themes: the parts of the code, since where a change was made is never a guess."""

from collections.abc import Sequence
from dataclasses import dataclass

from repotell.engine.code.grouping import grouped
from repotell.engine.documents.digest.facts import Item
from repotell.engine.documents.folders import SMALLEST_GROUP, by_folder
from repotell.engine.documents.notes.facts import BACKGROUND, SECTIONS

_FEW_ITEMS = 6
_MOST_ITEMS, _MOST_IN_BACKGROUND = 30, 10
_URGENT = ("breaking", "security")
_HEADINGS = SECTIONS | {"internal": "Tests, tooling and internals"}
_ELSEWHERE = "Other changes"


@dataclass(frozen=True)
class Theme:
    """`heading` is empty where there is too little to sort. `more` items are not shown."""

    heading: str
    items: Sequence[Item]
    more: int = 0


def themes_of(items: Sequence[Item]) -> list[Theme]:
    """`items` come in the order of their sections. What is urgent comes first, and upkeep last."""
    if len(items) <= _FEW_ITEMS:
        return [Theme("", items)] if items else []
    urgent = [item for item in items if item.entry.section in _URGENT]
    upkeep = [item for item in items if item.entry.section in BACKGROUND]
    main = [item for item in items if item.entry.section not in (*_URGENT, *BACKGROUND)]
    by_part = _by_part(main)
    return [
        *_shown(_by_section(urgent), len(urgent)),
        *_shown(by_part if len(by_part.keys() - {_ELSEWHERE}) > 1 else _by_section(main), _MOST_ITEMS),
        *_shown(_by_section(upkeep), _MOST_IN_BACKGROUND),
    ]


def _shown(groups: dict[str, list[Item]], most: int) -> list[Theme]:
    return [Theme(heading, items[:most], len(items[most:])) for heading, items in groups.items()]


def _by_section(items: Sequence[Item]) -> dict[str, list[Item]]:
    groups = grouped((item.entry.section, item) for item in items)
    return {heading: groups[name] for name, heading in _HEADINGS.items() if name in groups}


def _by_part(items: Sequence[Item]) -> dict[str, list[Item]]:
    """The components that authors named, and then folders."""
    named = grouped((item.entry.component.lower(), item) for item in items)
    parts = {name: members for name, members in named.items() if name and len(members) >= SMALLEST_GROUP}
    whole, rest = by_folder((item.folder, item) for item in items if item.entry.component.lower() not in parts)
    largest_first = dict(sorted((parts | whole).items(), key=lambda part: (-len(part[1]), part[0])))
    return largest_first | {heading or _ELSEWHERE: members for heading, members in rest.items()}
