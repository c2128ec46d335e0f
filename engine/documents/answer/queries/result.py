"""What a query gives: a sentence that answers, then short evidence."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from repotell.engine.forges.citations import Source
from repotell.engine.text.markdown import Markdown, cell, text
from repotell.engine.text.templates import counted, listing


@dataclass(frozen=True)
class Result:
    """`lead` and `blocks` are Markdown. `read_as` says how the question was taken, and `found` is False if unsure."""

    lead: str
    read_as: str
    blocks: Sequence[str] = ()
    sources: Sequence[Source] = ()
    found: bool = True

    @property
    def markdown(self) -> Markdown:
        parts = [self.lead, *self.blocks, f"*Read as: {self.read_as}.*"]
        return Markdown("\n\n".join(filter(None, parts)) + "\n")


def bold(value: object) -> Markdown:
    return Markdown(f"**{text(value)}**")


def titled(title: str) -> Markdown:
    return Markdown(f"“{text(title)}”")


def some(parts: Sequence[str], most: int) -> str:
    """As in "a, b and 3 more"."""
    rest = [f"{len(parts) - most:,} more"] if len(parts) > most else []
    return listing([*parts[:most], *rest])


def bullets(lines: Iterable[str], left_out: int = 0, noun: str = "more") -> str:
    rest = [f"… and {counted(left_out, noun, noun if noun == 'more' else '')}"] if left_out > 0 else []
    return "\n".join(f"- {line}" for line in (*lines, *rest))


def table(headings: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
    """Whole numbers stand to the right."""
    if not rows:
        return ""
    rule = "|".join("--:" if isinstance(value, int) else "---" for value in rows[0])
    cells = ([f"{value:,}" if isinstance(value, int) else cell(value) for value in row] for row in rows)
    return "\n".join([f"| {' | '.join(headings)} |", f"|{rule}|", *(f"| {' | '.join(row)} |" for row in cells)])
