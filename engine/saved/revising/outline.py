"""A document's sections and entries, and the lines that each of them takes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Literal

from markdown_it import MarkdownIt
from markdown_it.token import Token

from repotell.engine.text.markdown import CODE_SPAN

BOLD_HEADING = 7
"""The level of a paragraph that is all bold, and so heads the block after it."""
MARKER = re.compile(r"\s*(?:[-*+]|\d{1,9}[.)])(?:\s+|$)")
_BOLD = re.compile(r"\*\*([^*\n]+?):?\*\*:?")
_LINK = re.compile(r"\[((?:[^\[\]\\]|\\.)*)\]\([^)\s]*\)")
_MARKUP = re.compile(rf"{CODE_SPAN.pattern}|\\([^\w\s])|\*+")
_FOOTNOTE = re.compile(r"\*(?![\s*]|And )")


@dataclass(eq=False)
class Part:
    """Lines count from 0, and `end` is past the last. `words` is its own Markdown, less marker and nested items.

    `level` is a heading's, or how deep an item is nested. `group` is the first line of its list or table.
    """

    kind: Literal["section", "item", "row", "paragraph", "code", "rule"]
    start: int
    end: int
    words: str
    level: int = 0
    group: int = -1
    section: "Part | None" = field(default=None, repr=False)

    @cached_property
    def text(self) -> str:
        return plain(self.words)

    @property
    def lines(self) -> range:
        return range(self.start, self.end)

    @property
    def is_entry(self) -> bool:
        return self.kind in ("item", "row") and not self.level

    @property
    def headings(self) -> "list[Part]":
        """The sections that it is in, the innermost first."""
        return [self.section, *self.section.headings] if self.section else []

    def holds(self, other: "Part") -> bool:
        return self is not other and self.start <= other.start and other.end <= self.end


def plain(markdown: str) -> str:
    """As it reads, without links, emphasis or escapes."""
    return " ".join(_MARKUP.sub(lambda mark: mark[2] or mark[3] or "", _LINK.sub(r"\1", markdown)).split())


class Outline:
    """The `title` is a first heading of the top level, and is no section. Nor is the closing in one: what follows a
    last rule, or a last paragraph in italics. It starts at the line `closing`.
    """

    def __init__(self, markdown: str) -> None:
        self.markdown, self.lines = markdown, markdown.split("\n")
        parser = MarkdownIt("commonmark", {"html": False}).enable("table").disable("inline")
        self.parts = list(self._read(parser.parse(markdown.replace("\r", " "))))
        first = next((part for part in self.parts if part.kind == "section"), None)
        self.title = first if first and first.level == 1 else None
        self.parts = [part for part in self.parts if part is not self.title]
        self.closing = self._closing()
        self.sections = [part for part in self.parts if part.kind == "section"]
        self.entries = [part for part in self.parts if part.is_entry]
        self.starting_at = {part.start: part for part in reversed(self.parts)}
        self._within: dict[Part | None, list[Part]] = {}
        self._nest()

    def directly_in(self, section: Part | None) -> list[Part]:
        """Its own blocks and subsections; with None, those of the document."""
        return self._within.get(section, [])

    def inside(self, section: Part | None) -> Iterator[Part]:
        for part in self.directly_in(section):
            yield part
            yield from self.inside(part)

    def source(self, part: Part) -> list[str]:
        return self.lines[part.start : part.end]

    def _read(self, tokens: list[Token]) -> Iterator[Part]:
        group = -1
        for at, token in enumerate(tokens):
            if not token.map:
                continue
            start, end = token.map
            while end > start + 1 and not self.lines[end - 1].strip():
                end -= 1
            group = start if token.level == 0 else group
            if token.type == "list_item_open" and MARKER.match(self.lines[start]):
                words = tokens[at + 2].content if tokens[at + 1].type == "paragraph_open" else ""
                yield Part("item", start, end, words, token.level // 2, group)
            elif token.type == "tr_open" and token.level == 2 and start > group:
                yield Part("row", start, end, self.lines[start].strip(), group=group)
            elif token.level == 0 and (block := self._block(token, tokens[at + 1 : at + 2], start, end)):
                yield block

    def _block(self, token: Token, following: list[Token], start: int, end: int) -> Part | None:
        match token.type:
            case "heading_open":
                return Part("section", start, end, following[0].content, int(token.tag[1]))
            case "paragraph_open" if bold := _BOLD.fullmatch(following[0].content):
                return Part("section", start, end, bold[1], BOLD_HEADING)
            case "paragraph_open" | "blockquote_open":
                return Part("paragraph", start, end, "\n".join(self.lines[start:end]))
            case "fence" | "code_block":
                return Part("code", start, end, "\n".join(self.lines[start:end]))
            case "hr":
                return Part("rule", start, end, "")
        return None

    def _closing(self) -> int:
        closing = len(self.lines)
        for part in reversed(self.parts):
            if part.kind == "rule":
                return part.start
            if part.kind != "paragraph":
                break
            if _FOOTNOTE.match(part.words) and not any(map(str.strip, self.lines[part.end : closing])):
                closing = part.start
        return closing

    def _nest(self) -> None:
        around: list[Part] = []
        for part in self.parts:
            while around and self._ends(around[-1], part):
                around.pop()
            part.section = around[-1] if around else None
            self._within.setdefault(part.section, []).append(part)
            for section in around:
                section.end = max(section.end, part.end)
            if part.kind == "section":
                around.append(part)

    def _ends(self, section: Part, part: Part) -> bool:
        if part.start >= self.closing or (part.kind == "section" and part.level <= section.level):
            return True
        held = self.directly_in(section)
        return section.level == BOLD_HEADING and bool(held) and (part.group < 0 or part.group != held[0].group)


@lru_cache(maxsize=8)
def outline_of(markdown: str) -> Outline:
    """One change reads the same few texts many times."""
    return Outline(markdown)
