"""How a changelog lays its releases out, as its latest ones show."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import mean
from typing import TypeVar

from repotell.engine.documents.notes.changelogs.citing import Citing
from repotell.engine.documents.notes.changelogs.items import PLACEHOLDER, Form, Item, Section
from repotell.engine.documents.notes.changelogs.outline import BULLET, Markup
from repotell.engine.documents.notes.changelogs.reader import ChangelogText, Release

Value = TypeVar("Value", bound=Hashable)

_RECENT = 8
_REMEMBERED = 40
_ENOUGH_ITEMS = 15
_WIDTHS = range(60, 121)
_THANKS = re.compile(r"(?i)(?:new )?contributors|thanks|credits|authors")
_COMPONENT = re.compile(r"(\*\*|`|\[|)[a-z][\w/.-]{1,24}(:\*\*|\*\*:|`:|\]:?|:) (?=\S)")


@dataclass(frozen=True)
class Gaps:
    """Blank lines."""

    under_release: int
    under_section: int
    between_items: int
    between_sections: int
    between_releases: int


@dataclass(frozen=True)
class Habits:
    """`sections` has the newest example of each title in the usual `form`, the most used first.

    `places` says how far down a release each title tends to come, from 0 to 1. `lately` has the titles of the last
    releases, and the labels that open their items, in lower case. `component` is what stands before and
    after a component's name, or None if items name none. `settled` is false while the file is too short to go by.
    """

    markup: Markup
    form: Form
    sections: tuple[Section, ...]
    places: dict[str, float]
    lately: frozenset[str]
    bullet: str
    indent: str
    width: int | None
    lower_case: bool
    component: tuple[str, str] | None
    citing: Citing
    gaps: Gaps
    has_prose: bool
    settled: bool
    sorted_releases: int


def habits_of(log: ChangelogText) -> Habits:
    lines, markup = log.outline.lines, log.outline.markup
    releases = [release for release in log.newest_first[:_REMEMBERED] if release.sections and not is_empty(release)]
    releases = [release for release in releases if not release.unreleased] or releases
    recent = releases[:_RECENT]
    form = _usual(map(_form_of, recent), Form.HEADING)
    if len(recent) == 1 and form is Form.NONE and len(recent[0].items) == 1 and markup is Markup.MARKDOWN:
        form = Form.HEADING  # as a first release often is, and the next is not
    alike = [release for release in releases if _form_of(release) is form] or releases
    items = _latest_items(alike)
    bullet = _usual((found[0] for item in items if (found := BULLET.match(lines[item.start]))), "- ")
    bullet = re.sub(r"\d+", "1", bullet)
    hanging = (lines[item.start + 1] for item in items if _runs_on(item, lines))
    indent = _usual((line[: len(line) - len(line.lstrip())] for line in hanging), re.sub(r"\S", " ", bullet))
    named = [found for item in items if (found := _COMPONENT.match(item.text))]
    words = [_COMPONENT.sub("", item.text, count=1) if named else item.text for item in items]
    settled = len(items) >= 3
    component = _usual(((found[1], found[2]) for found in named), None if settled else ("**", ":**"))
    return Habits(
        markup=markup,
        form=form,
        sections=_titles(releases, form),
        places=_places(releases),
        lately=_used_lately(recent),
        bullet=bullet,
        indent=indent,
        width=_width(items, lines),
        lower_case=settled
        and sum(text[:1].islower() for text in words) > 2 * sum(text[:1].isupper() for text in words),
        component=component,
        citing=Citing.learnt([item.text for item in items], markup),
        gaps=_gaps(log, alike[:_RECENT], items),
        has_prose=sum(_opens_with_prose(release) for release in recent) >= len(recent) / 2,
        settled=settled,
        sorted_releases=len(alike),
    )


def is_empty(release: Release) -> bool:
    """Of all but words such as "Nothing yet"."""
    return all(map(PLACEHOLDER.fullmatch, release.lines))


def _usual(values: Iterable[Value], default: Value) -> Value:
    """Of equally common ones, the first."""
    return next((value for value, _ in Counter(values).most_common(1)), default)


def _latest_items(releases: Sequence[Release]) -> list[Item]:
    """Of as few releases as will do, since habits change."""
    items: list[Item] = []
    for release in releases[:_RECENT]:
        if len(items) < _ENOUGH_ITEMS:
            changes = (section for section in release.sections if not _THANKS.match(section.title))
            items += [item for section in changes for item in section.items]
    return items


def _form_of(release: Release) -> Form:
    forms = (section.form for section in release.sections for _ in section.items or [None])
    return _usual(forms, Form.NONE)


def _titles(releases: Sequence[Release], form: Form) -> tuple[Section, ...]:
    examples: dict[str, Section] = {}
    uses = Counter[str]()
    level = _usual((one.heading.level for release in releases[:_RECENT] for one in release.sections if one.heading), 0)
    for age, release in enumerate(releases):
        for section in release.sections:
            is_slip = form is Form.HEADING and section.heading is not None and section.heading.level != level
            if section.form is form and section.title and not is_slip:
                examples.setdefault(section.title, section)
                uses[section.title] += _REMEMBERED if age < _RECENT else 1
    return tuple(examples[title] for title, _ in uses.most_common())


def _used_lately(releases: Sequence[Release]) -> frozenset[str]:
    titles = {section.title for release in releases for section in release.sections if not _THANKS.match(section.title)}
    titles |= {section.title for release in releases[:1] for section in release.sections}  # thanks, if they go on
    labels = (_COMPONENT.match(item.text) for release in releases for item in release.items)
    return frozenset(word.lower() for word in titles | {found[0].strip("*`[]: ") for found in labels if found})


def _places(releases: Sequence[Release]) -> dict[str, float]:
    seen = defaultdict(list)
    for release in releases:
        if len(release.sections) > 1:
            for at, section in enumerate(release.sections):
                seen[section.title.lower()].append(at / (len(release.sections) - 1))
    return {title: mean(places[:_RECENT]) for title, places in seen.items()}


def _runs_on(item: Item, lines: Sequence[str]) -> bool:
    return item.end > item.start + 1 and bool(lines[item.start + 1]) and not BULLET.match(lines[item.start + 1])


def _width(items: Sequence[Item], lines: Sequence[str]) -> int | None:
    """The width at which most broken items were broken, unless more are left long."""
    broken = sorted(len(lines[item.start].expandtabs()) for item in items if _runs_on(item, lines))
    if not broken:
        return None
    width = max(broken[len(broken) * 4 // 5], _WIDTHS.start)
    longer = sum(len(lines[item.start]) > width and not _runs_on(item, lines) for item in items)
    return width if width in _WIDTHS and len(broken) > longer else None


def _opens_with_prose(release: Release) -> bool:
    starts = [section.heading.start if section.heading else section.items[0].start for section in release.sections]
    return any(release.outline.lines[release.body : min(starts)])


def blanks_from(lines: Sequence[str], start: int) -> int:
    return next((at for at in range(start, len(lines)) if lines[at]), len(lines)) - start


def blanks_above(lines: Sequence[str], end: int) -> int:
    return end - 1 - next((at for at in reversed(range(end)) if lines[at]), -1)


def _are_neighbours(above: Item, below: Item, lines: Sequence[str]) -> bool:
    return above.end <= below.start and not any(lines[above.end : below.start])


def _gaps(log: ChangelogText, releases: Sequence[Release], items: Sequence[Item]) -> Gaps:
    lines = log.outline.lines
    headings = [[section.heading for section in release.sections if section.heading] for release in releases]
    apart = [below.start - above.end for above, below in pairwise(items) if _are_neighbours(above, below, lines)]
    return Gaps(
        under_release=_usual((blanks_from(lines, release.body) for release in releases), 1),
        under_section=_usual((blanks_from(lines, heading.end) for own in headings for heading in own), 1),
        between_items=_usual(apart, 0),
        between_sections=_usual((blanks_above(lines, heading.start) for own in headings for heading in own[1:]), 1),
        between_releases=_usual((blanks_above(lines, release.start) for release in log.releases[1 : _RECENT + 1]), 1),
    )
