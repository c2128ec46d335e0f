"""Carries a user's edits over to a text that was generated again."""

from collections.abc import Iterator
from typing import NamedTuple

from rapidfuzz.distance import Indel


class _Change(NamedTuple):
    start: int
    end: int
    lines: list[str]

    def collides(self, other: "_Change") -> bool:
        return (self.start < other.end and other.start < self.end) or self == other


def merged(base: str, kept: str, other: str) -> str:
    """`base` with the changes of both, by lines. Where they change the same lines, `kept` wins."""
    if base in (kept, other) or kept == other:
        return other if kept == base else kept
    lines = base.split("\n")
    ours = list(_changes(lines, kept.split("\n")))
    theirs = [new for new in _changes(lines, other.split("\n")) if not any(map(new.collides, ours))]
    result: list[str] = []
    position = 0
    for change in sorted(ours + theirs, key=lambda change: (change.start, change.end)):
        result += lines[position : change.start] + change.lines
        position = change.end
    return "\n".join(result + lines[position:])


def _changes(old: list[str], new: list[str]) -> Iterator[_Change]:
    start = new_start = 0
    for block in Indel.opcodes(old, new).as_matching_blocks():
        added = new[new_start : block.b]
        if len(added) == block.a - start:  # line for line, so that a change to one does not hold back its neighbours
            yield from (_Change(at, at + 1, [line]) for at, line in enumerate(added, start))
        else:
            yield _Change(start, block.a, added)
        start, new_start = block.a + block.size, block.b + block.size
