"""A range's commits in an order that shows which of them each merge brought in."""

from collections.abc import Mapping
from dataclasses import dataclass

from repotell.indexes.history import Commit


@dataclass(frozen=True)
class Graph:
    """A range's commits, parents first. The commits that a merge brought in stand just before it."""

    commits: list[Commit]
    _starts: Mapping[str, tuple[int, int]]

    def brought_by(self, merge: Commit) -> list[Commit]:
        return self.commits[slice(*self._starts.get(merge.sha, (0, 0)))]


def ordered(commits: Mapping[str, Commit]) -> Graph:
    """`commits` come newest first, so that the first is the tip."""
    done: list[Commit] = []
    starts: dict[str, int] = {}
    brought: dict[str, tuple[int, int]] = {}
    seen: set[str] = set()
    inner = {parent for commit in commits.values() for parent in commit.parents}
    stack = [(sha, "enter") for sha in commits if sha not in inner]
    while stack:
        sha, step = stack.pop()
        if step == "leave":
            if sha in starts:
                brought[sha] = starts[sha], len(done)
            done.append(commits[sha])
        elif step == "branch":
            starts[sha] = len(done)
        elif sha in commits and sha not in seen:
            seen.add(sha)
            parents = commits[sha].parents
            stack.append((sha, "leave"))
            if len(parents) > 1:
                stack += [(parent, "enter") for parent in reversed(parents[1:])]
                stack.append((sha, "branch"))
            if parents:
                stack.append((parents[0], "enter"))
    return Graph(done, brought)
