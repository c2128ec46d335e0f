"""The runs of lines in which two texts differ."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

_MOST_PAIRS = 400_000_000
"""Aligning two texts takes a bit of memory for each pair of their lines."""


@dataclass(frozen=True)
class Hunk:
    """Lines count from 1. On a side with no lines, the start is the line before which the others go."""

    old_start: int
    new_start: int
    removed: tuple[str, ...]
    added: tuple[str, ...]

    @property
    def old_lines(self) -> range:
        return range(self.old_start, self.old_start + len(self.removed))

    @property
    def new_lines(self) -> range:
        return range(self.new_start, self.new_start + len(self.added))


def lines_of(text: str) -> list[str]:
    return text.removesuffix("\n").split("\n") if text else []


def find_hunks(old_text: str, new_text: str) -> list[Hunk]:
    old, new = lines_of(old_text), lines_of(new_text)
    hunks, old_at, new_at = [], 0, 0
    for old_kept, new_kept in (*kept_lines(old, new), (len(old), len(new))):
        if (old_kept, new_kept) != (old_at, new_at):
            hunks.append(Hunk(old_at + 1, new_at + 1, tuple(old[old_at:old_kept]), tuple(new[new_at:new_kept])))
        old_at, new_at = old_kept + 1, new_kept + 1
    return hunks


def kept_lines(old: Sequence[str], new: Sequence[str]) -> Iterator[tuple[int, int]]:
    """The place on each side of every line that stayed."""
    from rapidfuzz.distance import Indel, Levenshtein

    numbers = {line: number for number, line in enumerate(dict.fromkeys([*old, *new]))}
    before, after = [numbers[line] for line in old], [numbers[line] for line in new]
    if len(old) * len(new) <= _MOST_PAIRS:
        edits = Indel.editops(before, after)
    else:  # it keeps fewer lines together, but needs little memory
        edits = Levenshtein.editops(before, after, score_hint=1)
    for block in edits.as_matching_blocks():
        yield from zip(range(block.a, block.a + block.size), range(block.b, block.b + block.size), strict=True)
