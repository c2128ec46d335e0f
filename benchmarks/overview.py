"""The overview from an empty index, beside `repowise init --no-prose` if that is on the PATH."""

from collections.abc import Iterator
from pathlib import Path

from harness import Comparison, from_empty, median
from peers import repowise


def comparisons(clone: Path) -> Iterator[Comparison]:
    if theirs := repowise(clone):
        ours = median(lambda: from_empty(clone, "overview"))
        yield Comparison("overview, from empty", ours, "repowise init --no-prose", theirs, 1 / 20)
