"""Entries of one release that say the same become one."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from repotell.engine.documents.notes.entries import WEIGHT, joined_entries
from repotell.engine.documents.notes.facts import BACKGROUND, Entry

_FEWEST_TELLING_WORDS = 5
"""A shorter text, such as "Fix a leak", may be said of several components."""
_VERSION = r"\d+(?:\.\d+)*+"
_DROP = re.compile(
    r"(?:we )?(?:drop|remov)\w* (?:(?:official|the|eol|end-of-life|support (?:for|of)) )*"
    rf"(?P<platform>[a-z.]+) ?v?(?P<versions>{_VERSION}(?:(?:,? and |, | & |/){_VERSION})*+)(?: support)?"
    r"(?P<reason>(?:[,.;:]| \(| following| as| since| because| which) ?\S.*)?"
)


def merged(entries: Sequence[Entry]) -> list[Entry]:
    """Each stands where the first of its kind did."""
    groups: list[list[Entry]] = []
    by_text = defaultdict[str, list[list[Entry]]](list)
    for entry in entries:
        alike = by_text[entry.key if entry.needs_review else entry.text.casefold()]
        if group := next((group for group in alike if _repeats(entry, group[0])), None):
            group.append(entry)
        else:
            alike.append([entry])
            groups.append(alike[-1])
    return _with_drops_folded([_as_one(group) for group in groups])


def _repeats(entry: Entry, first: Entry) -> bool:
    """Of two with the same text. Work in the background is never part of a change for users."""
    if entry.section != first.section and (entry.section in BACKGROUND or first.section in BACKGROUND):
        return False
    if entry.component and first.component:
        return entry.component == first.component
    return entry.component == first.component or len(entry.text.split()) >= _FEWEST_TELLING_WORDS


def _as_one(group: Sequence[Entry]) -> Entry:
    """In the first's words, and under the weightiest section that is no guess."""
    if len(group) == 1:
        return group[0]
    entry = joined_entries(group)
    surest = min(group, key=lambda one: (one.guessed, WEIGHT.index(one.section)))
    if surest.section != entry.section:
        entry = replace(entry, section=surest.section, guessed=surest.guessed)
    return entry if all(one.component == entry.component for one in group) else replace(entry, component="")


def _with_drops_folded(entries: list[Entry]) -> list[Entry]:
    """A platform is often dropped in steps. A bare "Drop Python 3.8" joins the fullest entry that says as much."""
    drops = {at: drop for at, entry in enumerate(entries) if (drop := _dropped(entry))}
    fullest_first = sorted(drops, key=lambda at: (-len(drops[at][0]), drops[at][1]))
    groups = {at: [entry] for at, entry in enumerate(entries)}
    for rank, at in enumerate(fullest_first):
        versions, is_bare = drops[at]
        hosts = (other for other in fullest_first[:rank] if other in groups and versions <= drops[other][0])
        if is_bare and (host := next(hosts, None)) is not None:
            groups[host] += groups.pop(at)
    return [_as_one(group) for group in groups.values()]


def _dropped(entry: Entry) -> tuple[set[tuple[str, str, str]], bool] | None:
    """The versions of a platform that it drops, and whether it says nothing more."""
    if entry.section not in ("removed", "breaking") or not (drop := _DROP.fullmatch(entry.text.lower())):
        return None
    numbers = re.findall(_VERSION, drop["versions"])
    return {(entry.component, drop["platform"], number) for number in numbers}, not drop["reason"]
