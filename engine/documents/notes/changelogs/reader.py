"""Reads a changelog in Markdown, reStructuredText or plain text into its releases. Lines count from 0."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from itertools import pairwise

from repotell.engine.documents.notes.changelogs.dates import day_of, find_date
from repotell.engine.documents.notes.changelogs.items import Item, Section, read_sections
from repotell.engine.documents.notes.changelogs.outline import (
    BULLET,
    LINK_DEFINITION,
    RULE,
    Heading,
    Markup,
    inert_lines,
    marked_headings,
    markup_of,
    split_lines,
)
from repotell.engine.documents.notes.changelogs.titles import PENDING, Title, release_titles
from repotell.engine.history.versions import Version, parse_version

_ANCHOR = re.compile(r"<a (?:name|id)=[^>]*>(?:</a>)?$|\.\. _[^:]+:$|\([\w.-]+\)=$")
_FOOTER = re.compile(
    r"<!--.*(?:link|url|ref|lint|prettier|marker|scriv|insert|start|end).*-->$|\.\. (?:_.+: \S|[\w ]+$)"
)
_MOST_DATELINE_WORDS = 3


@dataclass(frozen=True)
class Outline:
    """`lines` have no trailing space. `headings` are by their first line, and `inert` is code and comments."""

    lines: Sequence[str]
    markup: Markup
    headings: Mapping[int, Heading]
    inert: set[int]


@dataclass(frozen=True)
class Release:
    """Takes up the lines from `start` (its anchor or heading) to before `end`, blank lines after it aside.

    `name` is its version as written, less any `v`, or "". An unreleased one may have a version too. `dateline` is
    the line below the heading that gives its date or says "Unreleased", and `body` the first line after both.
    """

    name: str
    unreleased: bool
    day: date | None
    heading: Heading
    dateline: int | None
    start: int
    body: int
    end: int
    outline: Outline = field(repr=False, compare=False)

    @property
    def version(self) -> Version | None:
        return parse_version(f"v{self.name}") if self.name else None

    @property
    def lines(self) -> Sequence[str]:
        """Of its body."""
        return self.outline.lines[self.body : self.end]

    @cached_property
    def sections(self) -> tuple[Section, ...]:
        outline = self.outline
        return read_sections(outline.lines, range(self.body, self.end), outline.headings, outline.inert)

    @property
    def items(self) -> list[Item]:
        return sorted((item for section in self.sections for item in section.items), key=lambda item: item.start)


@dataclass(frozen=True)
class ChangelogText:
    outline: Outline
    releases: tuple[Release, ...]
    """In the file's order."""

    @property
    def unreleased(self) -> Release | None:
        """The newest section, if it has not shipped."""
        return next((release for release in self.newest_first[:1] if release.unreleased), None)

    @cached_property
    def oldest_first(self) -> bool:
        orders = [version.order for release in self.releases if (version := release.version)]
        rises = sum(above < below for above, below in pairwise(orders))
        return rises > (len(orders) - 1) / 2 > 0

    @property
    def newest_first(self) -> tuple[Release, ...]:
        return self.releases[::-1] if self.oldest_first else self.releases

    def section_at(self, start: int) -> Release | None:
        """What starts at that line, even if its heading names no release."""
        following = next((release for release in self.releases if release.start >= start), None)
        if following and following.start == start:
            return following
        heading = self.outline.headings.get(start)
        stop = following.start if following else len(self.outline.lines)
        return _release(self.outline, Title(heading, "", "", "", False), start, stop) if heading else None

    def release(self, name: str) -> Release | None:
        """The section for a tag or a version, however either is spelled."""
        wanted = parse_version(name)
        for release in self.releases:
            if wanted and (version := release.version) and version.order == wanted.order:
                return release
        return None


def read_changelog(text: str, name: str) -> ChangelogText:
    """`name` is the file's, whose suffix tells its markup. A release's items are read only when asked for."""
    return read_lines([line.rstrip() for line in split_lines(text.removeprefix("\ufeff"))], markup_of(name, text))


def read_lines(lines: Sequence[str], markup: Markup) -> ChangelogText:
    inert = inert_lines(lines, markup)
    headings = marked_headings(lines, markup, inert)
    outline = Outline(lines, markup, {heading.start: heading for heading in headings}, inert)
    titles = release_titles(lines, headings, markup, inert)
    starts = [*(_start(lines, title.heading) for title in titles), len(lines)]
    return ChangelogText(
        outline, tuple(_release(outline, title, starts[at], starts[at + 1]) for at, title in enumerate(titles))
    )


def _start(lines: Sequence[str], heading: Heading) -> int:
    for above in (heading.start - 1, heading.start - 2):
        if above >= 0 and lines[above]:
            return above if _ANCHOR.match(lines[above]) else heading.start
    return heading.start


def _release(outline: Outline, title: Title, start: int, stop: int) -> Release:
    lines, heading = outline.lines, title.heading
    end = _end(outline, heading, stop)
    written = find_date(heading.text)
    dateline = None if written else _dateline(outline, range(heading.end, end))
    pending = title.pending
    if dateline is not None:
        written = find_date(lines[dateline])
        pending = pending or bool(PENDING.search(lines[dateline]))
    body = heading.end if dateline is None else dateline + 1
    return Release(
        title.name, pending, day_of(written) if written else None, heading, dateline, start, body, end, outline
    )


def _end(outline: Outline, heading: Heading, stop: int) -> int:
    """At the next heading as high as its own, unless that is a section set too high, and before the file's footers."""
    lines = outline.lines
    for at in range(heading.end, stop):
        other = outline.headings.get(at)
        if other and other.level <= heading.level and not re.search(r"(?i)fix|feature|change[sd]$|added", other.text):
            stop = at
            break
    while stop > heading.end and _is_filler(lines, stop - 1, outline):
        stop -= 1
    return stop


def _is_filler(lines: Sequence[str], at: int, outline: Outline) -> bool:
    line = lines[at]
    if at in outline.inert:
        return False
    return bool(
        not line or LINK_DEFINITION.match(line) or _FOOTER.match(line) or (RULE.match(line) and not lines[at - 1])
    )


def _dateline(outline: Outline, span: range) -> int | None:
    at = next((at for at in span if outline.lines[at]), None)
    if at is None or BULLET.match(outline.lines[at]):
        return None
    line = outline.lines[at]
    found = find_date(line) or PENDING.search(line)
    if found and len(re.findall(r"\w+", line.replace(found[0], ""))) <= _MOST_DATELINE_WORDS:
        return None if at in outline.headings and outline.headings[at].end > at + 1 else at
    return None
