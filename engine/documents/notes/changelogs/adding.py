"""Adds notes to the text of a changelog."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from repotell.engine.documents.notes.changelogs.filling import Filler, Listed, words_of
from repotell.engine.documents.notes.changelogs.habits import Habits, habits_of, is_empty
from repotell.engine.documents.notes.changelogs.headings import release_heading, with_links
from repotell.engine.documents.notes.changelogs.items import PLACEHOLDER, Item
from repotell.engine.documents.notes.changelogs.naming import is_usual
from repotell.engine.documents.notes.changelogs.opening import Shipped, opened
from repotell.engine.documents.notes.changelogs.page import Page
from repotell.engine.documents.notes.changelogs.reader import ChangelogText, Release
from repotell.engine.documents.notes.draft import CONTRIBUTORS, HIGHLIGHTS, UNRELEASED, Draft, Part
from repotell.engine.documents.notes.facts import BACKGROUND
from repotell.engine.history.versions import parse_version
from repotell.engine.text.templates import counted
from repotell.errors import RequestError


@dataclass(frozen=True)
class Addition:
    """`base` is the tag before. `at_tag` is the file as the release's tag has it, or None if there is no tag yet."""

    draft: Draft
    base: str | None
    at_tag: ChangelogText | None = None
    everything: bool = False
    """Whether to list documentation and internal work even where the file does not."""


def add_release(source: Page, addition: Addition) -> tuple[Page, list[str]]:
    """The new text, and what the user should know about it."""
    draft, habits = addition.draft, habits_of(source.log)
    _check_is_new(source, draft)
    page, start = _with_section(source, addition, habits)
    filler = Filler(page, start, habits, source)
    parts, remarks = _wanted(addition, habits)
    if kept := len(filler.release.items):
        remarks.insert(0, f"Kept as written under Unreleased: {counted(kept, 'line')}.")
    if (pending := page.log.unreleased) and pending.start != start:
        staying = sum(not PLACEHOLDER.fullmatch(item.text) for item in pending.items)
        if staying and draft.tag:
            remarks.append(f"Left under Unreleased, as not part of {draft.tag}: {counted(staying, 'line')}.")
    _take_rewordings(filler, draft)
    beside = _since_base(filler.page.log, filler.release, addition.base)
    listed = Listed([item for release in (filler.release, *beside) for item in release.items], filler.page.lines)
    parts = [replace(part, points=tuple(point for point in part.points if not listed.find(point))) for part in parts]
    if beside:
        remarks.append(f"What is listed under {', '.join(release.name for release in beside)} is not repeated.")
    filler.add([part for part in parts if part.points or part.prose])
    filler.introduce([*filter(None, [draft.summary if habits.has_prose else ""]), *draft.prose])
    if filler.release.end == filler.release.body:
        filler.introduce([_why_empty(draft, beside)])
    if unreviewed := sum(point.unreviewed for part in parts for point in part.points):
        remarks.append(f"Check {counted(unreviewed, 'entry', 'entries')} whose commit message says nothing.")
    release = filler.release
    if release.name and draft.tag:
        filler.page = with_links(filler.page, release, draft, addition.base)
    filler.define_links()
    return filler.page, remarks


def _check_is_new(page: Page, draft: Draft) -> None:
    own = page.log.release(draft.tag)
    headings = (heading.text.strip("[]").partition(" (")[0] for heading in page.log.outline.headings.values())
    if (own and not own.unreleased) or (not own and draft.title != UNRELEASED and draft.title in headings):
        raise RequestError(f"It already has a section for {draft.title}.", "Remove that section first.")
    if conflict := next((at for at, line in enumerate(page.lines, 1) if line.startswith("<<<<<<< ")), None):
        raise RequestError(f"It has a merge conflict at line {conflict}.", "Resolve that first.")


def _with_section(page: Page, addition: Addition, habits: Habits) -> tuple[Page, int]:
    draft, pending = addition.draft, page.log.unreleased
    if draft.title == UNRELEASED and pending:
        if is_empty(pending):
            page = page.replaced(pending.body, pending.end, [])
        return page, pending.start
    return opened(page, release_heading(page, draft, addition.base), draft, habits, _shipped(page, addition))


def _shipped(page: Page, addition: Addition) -> Shipped:
    """A line that was written after the tag, or for a later version, ships only if it is about one of the changes."""
    pending, version = page.log.unreleased, parse_version(addition.draft.tag)
    is_for_later = bool(pending and pending.version and version and pending.version.order > version.order)
    if pending is None or (addition.at_tag is None and not is_for_later):
        return lambda _: True
    then = addition.at_tag.unreleased if addition.at_tag and not is_for_later else None
    words = {words_of(item.text) for item in then.items} if then else set()
    is_unchanged = then is not None and set(then.lines) >= set(pending.lines)
    points = [point for part in addition.draft.parts for point in part.points]

    def shipped(item: Item | None) -> bool:
        if item is None:
            return is_unchanged
        return words_of(item.text) in words or any(map(Listed([item], page.lines).find, points))

    return shipped


def _wanted(addition: Addition, habits: Habits) -> tuple[list[Part], list[str]]:
    """Highlights only say again what is listed. The background is listed where the file lists it."""
    parts = [part for part in addition.draft.parts if part.kind != HIGHLIGHTS]
    unusual = [part for part in parts if part.kind in (*BACKGROUND, CONTRIBUTORS) and not is_usual(part, habits)]
    if len(unusual) == len(parts) and not addition.everything:  # they are all that there is to say
        return [replace(part, kind="changed") for part in parts if part.kind != CONTRIBUTORS], []
    if addition.everything:
        unusual = [part for part in unusual if part.kind == CONTRIBUTORS]
    elif not habits.settled:
        unusual = [part for part in unusual if part.kind in (CONTRIBUTORS, "internal")]
    left_out = ", ".join(f"{part.heading} ({len(part.points)})" for part in unusual if part.points)
    remarks = [f"Left out, as the file has no such section: {left_out}."] if left_out else []
    return [part for part in parts if part not in unusual], remarks


def _take_rewordings(filler: Filler, draft: Draft) -> None:
    listed = Listed(filler.release.items, filler.page.lines)
    edited = (point for part in draft.parts for point in part.points if point.was)
    found = {item: point for point in edited if (item := listed.find(point))}
    for item in sorted(found, key=lambda item: item.start, reverse=True):
        filler.reword(item, found[item])


def _since_base(log: ChangelogText, own: Release, base: str | None) -> list[Release]:
    """Sections between the base and this one: release candidates, or a release that is written up but not tagged."""
    last = parse_version(base or "")
    below = log.newest_first[log.newest_first.index(own) + 1 :] if own in log.releases else ()
    return [release for release in below if last and release.version and release.version.order > last.order]


def _why_empty(draft: Draft, beside: Sequence[Release]) -> str:
    if not draft.tag or (beside and (version := beside[0].version) and version.stable):
        cause = f"It lists all of these changes under {beside[0].name}." if beside else "There are no changes to add."
        raise RequestError(cause, "Nothing was written.")
    return f"No changes since {beside[0].name}." if beside else "No changes that users will notice."
