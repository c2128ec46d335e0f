"""Sorts work by the folder in which it was done, which is never a guess."""

from collections import Counter
from collections.abc import Iterable
from typing import TypeVar

from repotell.engine.code.grouping import grouped
from repotell.engine.code.sources import folder_of, folders_above
from repotell.engine.text.paths import Role, classify, within
from repotell.indexes.history import Commit

SMALLEST_GROUP = 3
T = TypeVar("T")


def main_folder(commits: Iterable[Commit]) -> str:
    """The deepest that holds most of the source files that they changed. Empty if there is none."""
    sources = {change.path for commit in commits for change in commit.changes if classify(change.path) is Role.SOURCE}
    counts = Counter(folder for path in sources for folder in folders_above(path))
    return max((folder for folder, count in counts.items() if 2 * count > len(sources)), key=len, default="")


def by_folder(placed: Iterable[tuple[str, T]]) -> tuple[dict[str, list[T]], dict[str, list[T]]]:
    """By heading: the groups of whole folders, and then those of what is left in the folders above them.

    A folder with too little joins the one above it. What is left at the top has an empty heading.
    """
    folders, groups = grouped(placed), dict[str, list[T]]()
    while folder := max(folders, key=len, default=""):
        if len(members := folders.pop(folder)) >= SMALLEST_GROUP:
            groups[folder] = members
        else:
            folders.setdefault(folder_of(folder), []).extend(members)
    above = [folder for folder in groups if any(other != folder and within(other, folder) for other in groups)]
    whole = {f"`{folder}/`": members for folder, members in groups.items() if folder not in above}
    return whole, {f"Elsewhere in `{folder}/`": groups[folder] for folder in above} | folders
