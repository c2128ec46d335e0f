"""Divides a repository into folders, at a depth that suits it."""

from collections import defaultdict
from collections.abc import Mapping

TOP = "."

_TOO_LARGE = 0.15
"""A folder with more than this part of all lines is divided."""
_TOO_SMALL = 0.012
"""A subfolder with less stays with its parent."""


def areas_of(sizes: Mapping[str, int], folder: str | None = None) -> dict[str, str]:
    """Each file's area. An area is a folder, less those of its subfolders that are areas themselves."""
    total, found = sum(sizes.values()), {}
    if folder in sizes:
        return {folder: folder.rpartition("/")[0] or TOP}
    pending = [(folder or "", list(sizes))]
    while pending:
        parent, paths = pending.pop()
        start, children = len(parent) + bool(parent), defaultdict(list)
        for path in paths:
            found[path] = parent or TOP
            if (end := path.find("/", start)) >= 0:
                children[path[:end]].append(path)
        lines = sum(sizes[path] for path in paths)
        for child, members in children.items():
            inside = sum(sizes[path] for path in members)
            stands_out = lines > total * _TOO_LARGE and inside >= total * _TOO_SMALL
            if not parent or stands_out or len(members) == len(paths):
                pending.append((child, members))
    return found
