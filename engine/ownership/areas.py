"""Divides a repository into folders, at a depth that suits it."""

from collections import defaultdict
from collections.abc import Mapping

TOP = "."

_TOO_LARGE = 0.15
"""A folder with more than this part of all lines is divided."""
_TOO_SMALL = 0.012
"""A subfolder with less stays with its parent."""
_GATHERED = 0.1


def areas_of(
    sizes: Mapping[str, int], folder: str | None = None, held: Mapping[str, int] | None = None
) -> dict[str, str]:
    """Each file's area. An area is a folder, less those of its subfolders that are areas themselves.

    With one person's `held` lines, a subfolder in which those gather is an area too.
    """
    if folder and folder in sizes:
        return {folder: folder.rpartition("/")[0] or TOP}
    held = held or {}
    total, all_held, found = sum(sizes.values()), sum(held.values()), {}
    pending = [(folder or "", list(sizes))]
    while pending:
        parent, paths = pending.pop()
        start, children = len(parent) + bool(parent), defaultdict(list)
        for path in paths:
            found[path] = parent or TOP
            if (end := path.find("/", start)) >= 0:
                children[path[:end]].append(path)
        lines, theirs = _sum(sizes, paths), _sum(held, paths)
        for child, members in children.items():
            inside, theirs_inside = _sum(sizes, members), _sum(held, members)
            large = lines > total * _TOO_LARGE and inside >= total * _TOO_SMALL
            gathered = theirs_inside > all_held * _GATHERED and theirs_inside / inside >= 2 * theirs / lines
            if not parent or large or gathered or len(members) == len(paths):
                pending.append((child, members))
    return found


def _sum(lines: Mapping[str, int], paths: list[str]) -> int:
    return sum(lines.get(path, 0) for path in paths)
