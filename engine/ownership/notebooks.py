"""Which lines of a Jupyter notebook somebody wrote. Its outputs and metadata are a program's."""

import re
from collections.abc import Collection, Iterator
from itertools import groupby

from repotell.indexes.ownership import Stake, Stakes

_CELL = re.compile(rb'(?m)^([ \t]*)"cell_type":')


def source_lines(content: bytes) -> list[int]:
    """The numbers of the lines that hold the cells' text. A notebook on one line has none that can be told apart."""
    if not (cell := _CELL.search(content)):
        return []
    # An output can hold the same key, but deeper.
    openings = (cell[1] + b'"source":', cell[1] + b'"input":')
    numbers, inside = [], False
    for number, line in enumerate(content.split(b"\n"), 1):
        if line.startswith(openings):
            value = line.partition(b":")[2].strip().rstrip(b",")
            inside = value == b"["
            if value not in (b"[", b"[]", b'""'):
                numbers.append(number)
        elif inside and line.lstrip().startswith(b"]"):
            inside = False
        elif inside:
            numbers.append(number)
    return numbers


def stakes_within(stakes: Stakes, lines: Collection[int]) -> Stakes:
    wanted, kept = set(lines), []
    for stake in stakes:
        if hunks := tuple(_runs(stake, wanted)):
            kept.append(Stake(stake.commit, stake.author, sum(length for _, length in hunks), hunks))
    return tuple(kept)


def _runs(stake: Stake, wanted: set[int]) -> Iterator[tuple[int, int]]:
    for start, length in stake.hunks:
        for is_wanted, run in groupby(range(start, start + length), wanted.__contains__):
            if is_wanted:
                numbers = list(run)
                yield numbers[0], len(numbers)
