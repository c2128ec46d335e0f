"""The sections and items within one release of a changelog."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

from repotell.engine.documents.notes.changelogs.outline import BULLET, UNMARKED, Heading
from repotell.engine.history.vocabulary import section_of_heading

LABEL = re.compile(
    r"(?:\*\*)?(?:\[(?P<boxed>[A-Za-z][A-Za-z /]{1,20})\](?![(\[])|"
    r"(?P<word>[A-Za-z][A-Za-z ]{1,20})(?:\*\*)?:):?(?:\*\*)?:? +"
)
CITED = re.compile(
    r"(?:(?<![\w&/])#|\b(?:GH|gh)-|[:{](?:issue|pr|gh|pull|ghissue|ghpull)[:}]`#?|"
    r"/(?:pull|issues|merge_requests)/)(\d+)\b"
)
PLACEHOLDER = re.compile(
    r"(?i)\W*(?:nothing(?: \w+){0,2}|none(?: yet)?|no (?:unreleased )?changes(?: yet)?|n/a|tb[ad]|todo|\[[^\]#\d]+\]|"
    r"your \w+(?: goes)? here.*|)\W*"
)
_CAPTION = re.compile(r"\*\* (.{2,40})|(?:\*\*|__)([^*_]{2,50})(?:\*\*|__):?|([A-Z][\w /&-]{1,40}):")
_MOST_CAPTION_WORDS = 4


class Form(Enum):
    """How a section is set apart."""

    NONE = auto()
    HEADING = auto()  # a heading, or a line of its own such as **Fixed**
    BULLET = auto()  # an item that holds the others
    LABEL = auto()  # a word before each item, such as [BUGFIX]


@dataclass(frozen=True, slots=True)
class Item:
    """Takes up the lines from `start` to before `end`, with all that is nested in it.

    `text` is its first paragraph on one line, in the file's markup, without bullet or label. `numbers` are the issues
    and pull requests that it cites, as "#12".
    """

    text: str
    numbers: tuple[str, ...]
    start: int
    end: int
    label: str = ""
    """As written, with its brackets and the space after it."""


@dataclass(frozen=True, slots=True)
class Section:
    """`title` is the heading or label without its markup, or "" for items that have neither."""

    title: str
    form: Form
    heading: Heading | None
    items: tuple[Item, ...]

    @property
    def kind(self) -> str | None:
        """The section of release notes that it stands for, if its words tell."""
        return section_of_heading(self.title) if self.title else None


def read_sections(
    lines: Sequence[str], span: range, headings: Mapping[int, Heading], inert: set[int]
) -> tuple[Section, ...]:
    """`headings` are by their first line."""
    parts: list[tuple[Form, Heading | None, list[Item]]] = [(Form.NONE, None, [])]
    at = span.start
    while at < span.stop:
        if at in inert:
            at += 1
        elif heading := headings.get(at) or _caption(lines, at):
            parts.append((Form.HEADING, heading, []))
            at = heading.end
        elif BULLET.match(lines[at]):
            item = _item(lines, at, span.stop, headings, inert)
            if parts[-1][0] is not Form.HEADING and (nested := _nested(lines, item, inert)):
                parts.append((Form.BULLET, Heading(item.text, UNMARKED, at, at, at + 1), nested))
            elif parts[-1][0] is Form.BULLET:
                parts.append((Form.NONE, None, [item]))
            else:
                parts[-1][2].append(item)
            at = item.end
        else:
            at += 1
    sections = []
    for form, heading, items in parts:
        if heading:
            sections.append(Section(_bare(heading.text), form, heading, tuple(items)))
        else:
            sections += _by_label(items)
    return tuple(sections)


def _bare(title: str) -> str:
    return re.sub(r"^(?::\w+:|[\W_])+|[\s*_:]+$", "", title)


def _caption(lines: Sequence[str], at: int) -> Heading | None:
    line = lines[at].strip()
    caption = _CAPTION.fullmatch(line)
    if not caption or (len(line.split()) > _MOST_CAPTION_WORDS + 1 and not (caption[2] and line.endswith(":"))):
        return None
    title = caption[caption.lastindex or 0]
    if not caption[2] and not section_of_heading(title) and "change" not in title.lower():
        return None
    return Heading(title, UNMARKED, at, at, at + 1)


def indent_of(line: str) -> int:
    wide = line.expandtabs()
    return len(wide) - len(wide.lstrip())


def _item(lines: Sequence[str], start: int, stop: int, headings: Mapping[int, Heading], inert: set[int]) -> Item:
    words, end, depth = [BULLET.sub("", lines[start], count=1)], start + 1, indent_of(lines[start])
    for at in range(start + 1, stop):
        line = lines[at]
        if not line:
            continue
        runs_on = at == start + len(words) and not (BULLET.match(line) or at in inert or at in headings)
        within_code = at in inert and end - 1 in inert
        if indent_of(line) <= depth and not within_code and (not runs_on or _caption(lines, at) or line[0] in "<["):
            break
        if runs_on:
            words.append(line.strip())
        end = at + 1
    numbers = CITED.findall(" ".join(lines[start:end]))
    return Item(" ".join(words), tuple(dict.fromkeys(f"#{number}" for number in numbers)), start, end)


def _nested(lines: Sequence[str], holder: Item, inert: set[int]) -> list[Item]:
    """The items under one that only names a section, as "* Bugfixes" does."""
    words = holder.text.split()
    if len(words) > _MOST_CAPTION_WORDS or CITED.search(holder.text) or "`" in holder.text:
        return []
    if len(words) > 2 and not holder.text.endswith(":") and not holder.text.lower().endswith(("changes", "fixes")):
        return []
    items, at = [], holder.start + 1
    while at < holder.end:
        if at not in inert and BULLET.match(lines[at]):
            items.append(_item(lines, at, holder.end, {}, inert))
            at = items[-1].end
        else:
            at += 1
    return items


def _by_label(items: Sequence[Item]) -> list[Section]:
    groups: dict[str, list[Item]] = {}
    for item in items:
        label = LABEL.match(item.text)
        title = (label["boxed"] or label["word"]) if label else ""
        if label and _is_kind(title, boxed=bool(label["boxed"])):
            groups.setdefault(title, []).append(replace(item, text=item.text[label.end() :], label=label[0]))
        else:
            groups.setdefault("", []).append(item)
    return [Section(title, Form.LABEL if title else Form.NONE, None, tuple(group)) for title, group in groups.items()]


def _is_kind(title: str, *, boxed: bool) -> bool:
    """Unlike the name of a component."""
    if boxed and title.isupper() and title.startswith("CHANGE"):
        return True
    return (boxed or title[0].isupper()) and len(title.split()) <= 2 and section_of_heading(title) is not None
