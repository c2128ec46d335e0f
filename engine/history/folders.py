"""Which commits belong to a folder, wherever it stood when they were made."""

from collections import Counter

from repotell.engine.git.objects import has_path
from repotell.engine.git.runner import Git
from repotell.engine.history.graph import Graph
from repotell.engine.text.paths import within
from repotell.indexes.history import Commit


def outside(git: Git, graph: Graph, path: str) -> set[str]:
    """The commits, merges aside, that touch nothing under `path` or under a name that it had at the time."""
    places, found = [path], set()
    for commit in reversed(graph.commits):
        if commit.is_merge:
            continue
        touched = (name for change in commit.changes for name in (change.path, change.old_path) if name)
        if not any(within(name, place) for name in touched for place in places):
            found.add(commit.sha)
        elif (former := _moved_from(git, commit, places[-1])) is not None:
            places.append(former)
    return found


def _moved_from(git: Git, commit: Commit, folder: str) -> str | None:
    """Where the folder was before this commit moved it; "" for the root. Moving a few files into it is no move."""
    origins = Counter[str]()
    for change in commit.changes:
        if folder and change.old_path and within(change.path, folder) and not within(change.old_path, folder):
            inner, old = change.path.removeprefix(folder), f"/{change.old_path}"
            if old.endswith(inner):
                origins[old.removesuffix(inner).lstrip("/")] += 1
    if not origins or has_path(git, commit.parents[0], folder):
        return None
    former = origins.most_common(1)[0][0]
    # A folder that is still there was split, not moved, unless it now holds the new one.
    return former if not former or within(folder, former) or not has_path(git, commit.sha, former) else None
