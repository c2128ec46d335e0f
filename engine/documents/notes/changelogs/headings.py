"""A new release's heading and link, written after those of the releases beside it."""

import re
from collections import Counter
from collections.abc import Sequence
from datetime import date

from repotell.engine.documents.notes.changelogs.dates import find_date, spell
from repotell.engine.documents.notes.changelogs.outline import LINK_DEFINITION, RULE, Heading, Markup
from repotell.engine.documents.notes.changelogs.page import Page
from repotell.engine.documents.notes.changelogs.reader import Release
from repotell.engine.documents.notes.changelogs.titles import VERSION
from repotell.engine.documents.notes.draft import Draft
from repotell.engine.history.versions import parse_version

_NEAREST = 6
_DATE = "\0"


def version_in(tag: str) -> str:
    """As a changelog has it: 8.5.0 for curl-8_5_0."""
    version = parse_version(tag)
    if version is None:
        return tag
    dotted = re.search(r"[._-]".join(rf"0*{number}" for number in version.numbers), tag)
    return re.sub("[_-]", ".", dotted[0]) + tag[dotted.end() :] if dotted else tag


def retitled(lines: Sequence[str], heading: Heading, old: str, new: str) -> list[str]:
    """A heading's lines with other words."""
    own = list(lines[heading.start : heading.end])
    at = heading.line - heading.start
    return _with_rules(own, [*own[:at], own[at].replace(old, new, 1), *own[at + 1 :]], at)


def _with_rules(old: Sequence[str], new: list[str], at: int) -> list[str]:
    """Lines over and under the words follow their length, if they did."""
    for beside in (at - 1, at + 1):
        if 0 <= beside < len(old) and RULE.match(old[beside]):
            if len(old[beside]) - len(old[at]) in range(3):
                new[beside] = old[beside][0] * (len(new[at]) + len(old[beside]) - len(old[at]))
            elif len(old[beside]) > len(old[at]):
                new[beside] = old[beside].ljust(len(new[at]), old[beside][0])
    return new


def release_heading(page: Page, draft: Draft, base: str | None) -> list[str]:
    """`base` is the tag of the release before."""
    shipped = [release for release in page.log.newest_first if not release.unreleased]
    if not shipped:
        return _first_heading(page, draft)
    model = _model(page, shipped, draft.tag)
    if not draft.tag:
        title = f"[{draft.title}]" if re.match(r"\[[^\]]*\](?![(\[])", model.heading.text) else draft.title
        mark = re.match(r"[*+-]* *", model.heading.text)
        return retitled(page.lines, model.heading, model.heading.text, f"{mark[0] if mark else ''}{title}")
    old, at = page.lines[model.start : model.body], model.heading.line - model.start
    name = _as_others(version_in(draft.tag), shipped)
    dates = [found for release in (model, *shipped) if (found := _date_of(page, release))]
    dated = _date_of(page, model)
    day = spell(draft.day or date.today(), dates) if dated else ""
    new = [line.replace(dated[0], _DATE, 1) if dated else line for line in old]
    if len(shipped) > 1 and not _is_repeated(page, model, shipped):
        new[at] = _without_own_words(new[at])
    new = [_renumbered(line, model.name, name, draft.tag, base).replace(_DATE, day) for line in new]
    if not model.name:
        new[at] += f" ({name})"
    return _with_rules(old, new, at)


def _first_heading(page: Page, draft: Draft) -> list[str]:
    title = f"{draft.title} ({draft.day})" if draft.day else draft.title
    if pending := page.log.unreleased:
        if pending.heading.text.startswith("[") and draft.tag:
            title = f"[{version_in(draft.tag)}] - {draft.day}"
        return retitled(page.lines, pending.heading, pending.heading.text, title)
    return [f"## {title}"] if page.markup is Markup.MARKDOWN else [title, "-" * len(title)]


def _date_of(page: Page, release: Release) -> re.Match[str] | None:
    line = page.lines[release.heading.line if release.dateline is None else release.dateline]
    return find_date(line.replace(release.name, " ") if release.name else line)


def _shape(page: Page, release: Release) -> str:
    text, dated = release.heading.text, _date_of(page, release)
    return VERSION.sub("0", text.replace(dated[0], _DATE) if dated else text)


def _is_repeated(page: Page, model: Release, shipped: Sequence[Release]) -> bool:
    shapes = [_shape(page, release) for release in shipped[:_NEAREST]]
    return shapes.count(_shape(page, model)) >= max(2, len(shapes) / 2)


def _without_own_words(line: str) -> str:
    """Without what follows the version and the date, as a code name or [YANKED] does."""
    end = max([line.rfind(_DATE) + 1, *(found.end() for found in VERSION.finditer(line))])
    closed = re.match(r"[^\s,]*", line[end:])
    end += closed.end() if closed else 0
    if not re.search(r"\w", line[end:]) or line.count("(", 0, end) != line.count(")", 0, end) or "http" in line[end:]:
        return line
    return line[:end]


def _is_patch(name: str) -> bool:
    version = parse_version(name)
    return version is not None and any(version.numbers[2:])


def _model(page: Page, shipped: Sequence[Release], tag: str) -> Release:
    """The newest with a heading that is no one-off. Some projects set patches a level lower."""
    nearest = shipped[:_NEAREST]
    if len({release.heading.level for release in nearest}) > 1:
        nearest = [release for release in nearest if _is_patch(release.name) == _is_patch(tag)] or nearest
    shapes = Counter(_shape(page, release) for release in nearest)
    return next((release for release in nearest if shapes[_shape(page, release)] > 1), nearest[0])


def _as_others(name: str, shipped: Sequence[Release]) -> str:
    """2.1 for 2.1.0, where the file has 2.0 for 2.0.0."""
    round_ones = (release.name for release in shipped if re.fullmatch(r"\d+\.\d+(?:\.0)?", release.name))
    if next(round_ones, "..").count(".") == 1 and re.fullmatch(r"\d+\.\d+\.0", name):
        return name.removesuffix(".0")
    return name


def _renumbered(line: str, old: str, new: str, tag: str, base: str | None) -> str:
    """The release's own version becomes the new one, and any other the one before. Addresses get the tags' spelling."""
    ours = parse_version(f"v{old}")

    def swapped(found: re.Match[str]) -> str:
        version = parse_version(f"v{found[0]}")
        in_address = re.search(r"https?://\S*$", line[: found.start()])
        if in_address and not re.search(
            r"/(?:compare|tags?|tree|commits|releases|milestones?|project)/", in_address[0]
        ):
            return version_in(tag) if found[0] == old else found[0]
        if version and ours and version.order == ours.order:
            return version_in(tag) if in_address else new
        return version_in(base) if base else old

    if "." in old:  # in anchors and labels, other marks stand for the dots
        for mark in "-_":
            line = re.sub(rf"(?<!\d){re.escape(old.replace('.', mark))}(?!\d)", new.replace(".", mark), line)
    return VERSION.sub(swapped, line)


def with_links(page: Page, release: Release, draft: Draft, base: str | None) -> Page:
    """Where headings are links that the foot of the file defines, adds this one and moves Unreleased's on."""
    defined = {found[1].lower(): at for at, line in enumerate(page.lines) if (found := LINK_DEFINITION.match(line))}
    if not (label := _label(release)) or label.lower() in defined:
        return page
    order = page.log.newest_first
    older, newer = order[order.index(release) + 1 :], order[: order.index(release)]
    pending = page.log.unreleased
    moving = defined.get(_label(pending).lower() if pending and not pending.name else "unreleased")
    model = next((other for other in (*older, *newer[::-1]) if other.name and _label(other).lower() in defined), None)
    was = page.lines[moving] if moving is not None else ""
    if moving is not None and newer in ((), (pending,)):
        page = page.replaced(moving, moving + 1, [_renumbered(was, "", "", draft.tag, draft.tag)])
    if model:
        at = defined[_label(model).lower()]
        line = _renumbered(page.lines[at], model.name, release.name, draft.tag, base)
        at += (model in older) == page.log.oldest_first
    elif moving is not None and (compared := re.fullmatch(r".*?\]: *(\S+\.\.\.?)\w+", was)):
        at, line = moving + 1, f"[{label}]: {compared[1]}{draft.tag}"
    else:
        return page
    return page.replaced(at, at, [line])


def _label(release: Release) -> str:
    found = re.search(r"\[([^\]]+)\](?:\[([^\]]+)\])?(?!\()", release.heading.text)
    return (found[2] or found[1]) if found else ""
