"""A changelog's lines and marked headings, in Markdown, reStructuredText and plain text alike."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import PurePosixPath

UNMARKED = 99
"""The level of a heading that only its words set apart."""
LONGEST_HEADING = 400
RULE = re.compile(r"([-=~^*+#\"'`_.])\1{2,}\s*$")
BULLET = re.compile(r"([ \t]*)([-*+•o.]|\d{1,3}[.)])([ \t]+)(?=\S)")
LINK_DEFINITION = re.compile(r" {0,3}\[([^\]]+)\]: *<?(\S+)")
_PREFIXED = re.compile(r" {0,3}(#{1,6}(?!#)|={1,6}(?= ))[ \t]*(\S.*)")
_FENCE = re.compile(r"\s*(`{3,}(?=[^`]*$)|~{3,})")


class Markup(Enum):
    MARKDOWN = auto()
    RST = auto()
    TEXT = auto()


@dataclass(frozen=True, slots=True)
class Heading:
    """Takes up the lines from `start` to before `end`, of which `line` has the words. A lower `level` is higher up."""

    text: str
    level: int
    start: int
    line: int
    end: int


def split_lines(text: str) -> list[str]:
    """With their endings. Unlike `str.splitlines`, a form feed ends no line."""
    return re.findall(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+", text)


def markup_of(name: str, text: str) -> Markup:
    suffix = PurePosixPath(name).suffix.lower()
    if suffix in (".md", ".markdown", ".mdx"):
        return Markup.MARKDOWN
    if suffix in (".rst", ".rest"):
        return Markup.RST
    if not text.strip() or re.search(r"(?m)^##+ \S|^# .{0,20}\d\.\d|\]\(http", text):
        return Markup.MARKDOWN
    return Markup.RST if re.search(r"(?m)^\.\. [\w-]+::|``\w[^`'\n]*``|>`_", text) else Markup.TEXT


def inert_lines(lines: Sequence[str], markup: Markup) -> set[int]:
    """Front matter, comments and code, where nothing is a heading or an item."""
    inert = set(range(front_matter_end(lines)))
    if markup is not Markup.MARKDOWN:
        return inert
    closer, opened = "", 0
    for at in range(len(inert), len(lines)):
        line = lines[at].strip()
        if not closer:
            if fence := _FENCE.match(line):
                closer, opened = fence[1], at
            elif line.startswith("<!--") and "-->" not in line:
                closer, opened = "-->", at
        elif _closes(line, closer):
            inert.update(range(opened, at + 1))
            closer = ""
    return inert


def _closes(line: str, closer: str) -> bool:
    """towncrier puts an item's link after its last line, even if that is a fence."""
    if closer == "-->":
        return closer in line
    rest = line.lstrip(closer[0])
    return line.startswith(closer) and (not rest or rest.startswith((" (", " [")))


def front_matter_end(lines: Sequence[str]) -> int:
    if len(lines) < 2 or lines[0] not in ("---", "+++") or not re.match(r"[\w-]+ ?[:=]|#|---", lines[1]):
        return 0
    return next((at + 1 for at in range(1, len(lines)) if lines[at] in (lines[0], "...")), 0)


def marked_headings(lines: Sequence[str], markup: Markup, inert: set[int]) -> list[Heading]:
    """Those with a prefix or an underline."""
    headings: list[Heading] = []
    # Outside Markdown, an underline ranks by when it first appears.
    levels = {("=", False): 1, ("-", False): 2} if markup is Markup.MARKDOWN else {}
    for at, line in enumerate(lines):
        taken = headings[-1].end if headings else 0
        if at < taken or at in inert or not line or len(line) > LONGEST_HEADING or RULE.match(line):
            continue
        if markup is not Markup.RST and (prefixed := _PREFIXED.match(line)) and not re.match(r" *#(?!\d+\.\d)\w", line):
            headings.append(Heading(prefixed[2].rstrip("#= "), len(prefixed[1]), at, at, at + 1))
        elif at + 1 < len(lines) and RULE.match(lines[at + 1]) and not BULLET.match(line):
            mark = lines[at + 1][0]
            overlined = markup is not Markup.MARKDOWN and at > taken and lines[at - 1] == lines[at + 1]
            if (overlined or not line.startswith(("  ", "\t"))) and (markup is not Markup.MARKDOWN or mark in "=-"):
                level = levels.setdefault((mark, overlined), len(levels) + 1)
                headings.append(Heading(line.strip(), level, at - 1 if overlined else at, at, at + 2))
    return headings
