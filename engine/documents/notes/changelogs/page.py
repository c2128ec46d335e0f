"""A changelog's text while it is edited. Lines that are not touched keep every byte."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from repotell.engine.documents.notes.changelogs.habits import blanks_above, blanks_from
from repotell.engine.documents.notes.changelogs.outline import Markup, split_lines
from repotell.engine.documents.notes.changelogs.reader import ChangelogText, read_lines


@dataclass(frozen=True)
class Page:
    """`raw` lines have their endings. Edit from the bottom up, or look lines up again after each edit."""

    raw: Sequence[str]
    markup: Markup
    newline: str

    @classmethod
    def of(cls, text: str, markup: Markup) -> Self:
        raw = split_lines(text)
        endings = Counter(line[len(line.rstrip("\r\n")) :] for line in raw if line.endswith(("\r", "\n")))
        return cls(raw, markup, max(endings, key=endings.__getitem__, default="\n"))

    @property
    def text(self) -> str:
        return "".join(self.raw)

    @cached_property
    def lines(self) -> list[str]:
        return [line.rstrip() for line in self.raw]

    @cached_property
    def log(self) -> ChangelogText:
        return read_lines(self.lines, self.markup)

    def as_written(self, start: int, stop: int) -> list[str]:
        return [line.rstrip("\r\n") for line in self.raw[start:stop]]

    def replaced(self, start: int, stop: int, lines: Sequence[str]) -> Self:
        above = list(self.raw[:start])
        if lines and above and not above[-1].endswith(("\r", "\n")):
            above[-1] += self.newline
        return replace(self, raw=[*above, *(line + self.newline for line in lines), *self.raw[stop:]])

    def spaced(self, at: int, lines: Sequence[str], above: int, below: int) -> Self:
        """Inserts lines with at least so many blank ones around them, except at the ends of the file."""
        before = above - blanks_above(self.lines, at) if any(self.lines[:at]) else 0
        after = below - blanks_from(self.lines, at) if any(self.lines[at:]) else 0
        return self.replaced(at, at, [*[""] * before, *lines, *[""] * after])

    def without(self, start: int, stop: int) -> Self:
        """Of the blank lines on both sides, the longer run stays."""
        spare = min(blanks_above(self.lines, start), blanks_from(self.lines, stop))
        return self.replaced(start - spare, stop, [])
