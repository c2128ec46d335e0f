"""Gives a release its place in a changelog, with the lines that were kept for it under Unreleased."""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise

from repotell.engine.documents.notes.changelogs.habits import Habits, blanks_above, blanks_from, is_empty
from repotell.engine.documents.notes.changelogs.items import PLACEHOLDER, Item
from repotell.engine.documents.notes.changelogs.outline import BULLET, LINK_DEFINITION, front_matter_end
from repotell.engine.documents.notes.changelogs.page import Page
from repotell.engine.documents.notes.changelogs.reader import Release
from repotell.engine.documents.notes.changelogs.titles import VERSION
from repotell.engine.documents.notes.draft import UNRELEASED, Draft
from repotell.engine.history.versions import Version, parse_version
from repotell.errors import RequestError

BY_HAND = "Export the notes and paste them in."
_LONGEST_INTRODUCTION = 100
_LINE_OF_RELEASES = re.compile(r"(?<![\d.])\d+(?:\.\d+)*(?=\.x|\b)")

Shipped = Callable[[Item | None], bool]
"""Whether an item under Unreleased is in the release or, given None, whether the whole section is."""


def opened(page: Page, heading: Sequence[str], draft: Draft, habits: Habits, shipped: Shipped) -> tuple[Page, int]:
    """The page with the heading on it, and the line at which that starts."""
    tag = draft.tag
    version = parse_version(tag)
    pending = _pending_for(page, version) if tag else None
    if pending and pending.name and (shipped(None) or page.log.release(tag) is pending):
        for item in reversed(pending.items):
            if PLACEHOLDER.fullmatch(item.text):
                page = page.without(item.start, item.end)
        return page.replaced(pending.start, pending.body, heading), pending.start
    moved: list[str] = []
    if pending:
        page, moved = _taken_from(page, pending, shipped)
    at = _place(page, version, draft.title)
    if moved and pending:
        at = _above_definitions(page, pending.start, at)
    lines = [*heading, *[""] * habits.gaps.under_release, *moved] if moved else list(heading)
    gap = habits.gaps.between_releases
    page = page.spaced(at, lines, above=min(gap, 1) if at < len(page.lines) and page.lines[at] else gap, below=gap)
    return page, at + blanks_from(page.lines, at)


def _above_definitions(page: Page, pending: int, at: int) -> int:
    """The links that were defined just below the lines that move stay below them."""
    left = page.log.section_at(pending)
    between = [line for line in page.lines[left.end : at] if line] if left else []
    if left and between and all(re.match(r"\[#\d+\]: ", line) for line in between):
        return left.end + blanks_from(page.lines, left.end)
    return at


def _pending_for(page: Page, version: Version | None) -> Release | None:
    pending = [release for release in page.log.newest_first if release.unreleased]
    own = (release for release in pending if version and release.version and release.version.order == version.order)
    return next(own, page.log.unreleased)


def _taken_from(page: Page, pending: Release, shipped: Shipped) -> tuple[Page, list[str]]:
    """The page without the lines that ship, and those lines. Empty sections and placeholders stay, for next time."""
    if is_empty(pending):
        return page, []
    going = set(range(pending.body, pending.end)) if shipped(None) else set()
    shared: set[int] = set()  # headings that are needed on both sides
    guidance = _comments(page, pending)
    going -= guidance
    bare = [one for one in pending.sections if one.heading and _is_bare(page, one.heading.end, pending.end, guidance)]
    for section in pending.sections:
        leaving = [item for item in section.items if shipped(item) and not PLACEHOLDER.fullmatch(item.text)]
        for item in section.items:
            if item in leaving:
                going.update(range(item.start, item.end))
            else:
                going.difference_update(range(item.start, item.end))
        own = range(section.heading.start, section.heading.end) if section.heading else ()
        if leaving:
            going.update(own)
        elif section.items or section in bare:
            going.difference_update(own)
        if bare or len(leaving) < len(section.items):
            shared.update(own)
    written = [at for at in range(pending.body, pending.end) if page.lines[at]]
    moved = _lines_with_gaps(page, [at for at in written if at in going])
    left = _lines_with_gaps(page, [at for at in written if at not in going or at in shared])
    if not moved:
        return page, []
    if left:
        return page.replaced(written[0], pending.end, left), moved
    return page.without(written[0], pending.end), moved


def _lines_with_gaps(page: Page, chosen: Sequence[int]) -> list[str]:
    """Each with the blank lines that stood above it."""
    lines: list[str] = []
    for at in chosen:
        lines += page.as_written(at - blanks_above(page.lines, at) if lines else at, at + 1)
    return lines


def _comments(page: Page, pending: Release) -> set[int]:
    """They guide whoever writes there next."""
    found: set[int] = set()
    for at in range(pending.body, pending.end):
        if page.lines[at].startswith("<!--") or (at - 1 in found and "-->" not in page.lines[at - 1]):
            found.add(at)
    return found


def _is_bare(page: Page, start: int, stop: int, comments: set[int]) -> bool:
    following = next((at for at in range(start, stop) if page.lines[at] and at not in comments), stop)
    return following >= stop or following in page.log.outline.headings


def _place(page: Page, version: Version | None, title: str) -> int:
    log = page.log
    if not log.releases:
        return _after_introduction(page)
    older = next((release for release in log.newest_first if _is_older(release, version, title != UNRELEASED)), None)
    if log.oldest_first:
        at = older.end if older else log.releases[0].start
    else:
        at = older.start if older else log.releases[-1].end
        _check_nothing_is_missed(page, log.releases[0])
    if older and version:
        _check_line_of_releases(page, older, version, title)
    return at


def _is_older(release: Release, version: Version | None, is_release: bool) -> bool:
    if version and release.version:
        return release.version.order < version.order
    return not (release.unreleased and is_release)


def _after_introduction(page: Page) -> int:
    _check_nothing_is_missed(page, None)
    at = len(page.lines)
    while at and (not page.lines[at - 1] or LINK_DEFINITION.match(page.lines[at - 1])):
        at -= 1
    return at + blanks_from(page.lines, at)


def _check_nothing_is_missed(page: Page, first: Release | None) -> None:
    """Changes that are listed above the first release belong to one that was not recognised."""
    inert = page.log.outline.inert
    above = range(front_matter_end(page.lines), first.start if first else len(page.lines))
    written = [at for at in above if page.lines[at] and at not in inert and "](#" not in page.lines[at]]
    if first is None:
        listed = [at for at in written if BULLET.match(page.lines[at]) or re.match(r"\W*v?\d", page.lines[at])]
    else:
        listed = [
            above
            for above, below in pairwise(written)
            if BULLET.match(page.lines[below])
            and not BULLET.match(page.lines[above])
            and _names_later(page.lines[above], first)
        ]
    if listed or len(written) > _LONGEST_INTRODUCTION:
        line = (listed or written)[0] + 1
        raise RequestError(f"It is unclear which release the text from line {line} belongs to.", BY_HAND)


def _names_later(line: str, release: Release) -> bool:
    found = VERSION.search(line.partition("http")[0])
    version = found and parse_version(f"v{found[0]}")
    return bool(version and release.version and version.order > release.version.order and not line[0].isspace())


def _check_line_of_releases(page: Page, older: Release, version: Version, tag: str) -> None:
    """2.0.0 does not go under a heading "1.x"."""
    headings = [heading for heading in page.log.outline.headings.values() if heading.start < older.start]
    holder = next((heading for heading in reversed(headings) if heading.level < older.heading.level), None)
    found = holder and _LINE_OF_RELEASES.search(holder.text)
    if holder and found and older.version and not re.search(r"(?i)change ?log|history", holder.text):
        line = tuple(map(int, found[0].split(".")))
        if line != older.version.numbers and older.version.numbers[: len(line)] == line != version.numbers[: len(line)]:
            raise RequestError(f"{tag} would come under the heading “{holder.text}”.", BY_HAND)
