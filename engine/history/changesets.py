"""The bump that a changeset declares for each package."""

import re
from collections.abc import Iterable, Mapping

from repotell.engine.git.objects import read_blobs, source_text
from repotell.engine.git.runner import Git
from repotell.engine.history.graph import Graph
from repotell.engine.history.packages import package_name
from repotell.indexes.history import Commit

_LEVELS = ("major", "minor", "patch")
"""The greatest first."""

_FRONT_MATTER = re.compile(r"\s*---\n(.*?)^---", re.DOTALL | re.MULTILINE)
_BUMP = re.compile(rf"""^\s*["']?([^\s"':]+)["']?\s*:\s*["']?({"|".join(_LEVELS)})\b""", re.MULTILINE)


def bump_of(commits: Iterable[Commit], bumps: Mapping[str, str]) -> str:
    """The greatest among the changesets that these commits add."""
    if not bumps:
        return ""
    return _greatest(
        bumps.get(change.path, "") for commit in commits for change in commit.changes if change.status == "A"
    )


def _greatest(levels: Iterable[str]) -> str:
    return min(filter(None, levels), key=_LEVELS.index, default="")


def declared_bumps(git: Git, graph: Graph, folder: str | None) -> dict[str, str]:
    """By changeset's path, as it last stood: the bump of the package in `folder`, or "" if it names only others.

    Without a package, it is the greatest that the changeset names.
    """
    blobs = {
        change.path: change.new_blob
        for commit in graph.commits
        for change in commit.changes
        if change.new_blob and ".changeset/" in change.path and change.path.endswith(".md")
    }
    if not blobs:
        return {}
    package = package_name(git, graph.commits[-1].sha, folder) if folder else ""
    contents = dict(read_blobs(git, blobs.values()))
    found = {}
    for path, blob in blobs.items():
        front = _FRONT_MATTER.match(source_text(contents.get(blob, b"")))
        if bumps := dict(_BUMP.findall(front[1] if front else "")):
            found[path] = bumps.get(package, "") if package else _greatest(bumps.values())
    return found
