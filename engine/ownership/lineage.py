"""Which commits of the first-parent line changed which paths.

Blame hands a file that a commit left alone straight to the first parent. Two things follow. A stored blame stays right
until the first-parent line changes its path. And where no merge changed a file, blame can be given just the commits
that matter, so that its cost follows the file's history and not the repository's.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from repotell.engine.git.objects import records
from repotell.engine.git.runner import Git, decode_path
from repotell.errors import GitError
from repotell.job import Job

_MOST_RENAME_SOURCES = 30
_MOST_BORROWED_COMMITS = 400


class _Step(NamedTuple):
    commit: str
    parents: list[str]
    changes: list[tuple[bytes, str]]


def _first_parent_line(git: Git, revisions: Iterable[str], job: Job) -> Iterator[_Step]:
    options = ("--first-parent", "--diff-merges=first-parent", "--no-renames", "--name-status", "-z", "--no-notes")
    with git.stream("log", *options, "--format=>%H %P", *revisions, "--", job=job) as output:
        step, tokens = None, records(output)
        for token in tokens:
            if (token := token.lstrip(b"\n")).startswith(b">"):
                if step:
                    yield step
                commit, *parents = token[1:].decode().split()
                step = _Step(commit, parents, [])
            elif step and token:
                step.changes.append((token, decode_path(next(tokens, b""))))
        if step:
            yield step


def changed_between(git: Git, one: str, other: str, job: Job) -> set[str] | None:
    """The paths whose blame can differ between two commits, or None if any can."""
    changed = set[str]()
    try:
        while one != other:
            for step in _first_parent_line(git, [one, f"^{other}"], job):
                if not step.parents:
                    return None
                changed.update(path for _, path in step.changes)
                one = step.parents[0]
            one, other = other, one
    except GitError:  # one of them has been pruned
        return None
    return changed


class Lineage:
    def __init__(self, git: Git, head: str, job: Job) -> None:
        self._commits: list[str] = []
        self._merges = set[int]()
        self._deleted: dict[int, list[str]] = defaultdict(list)
        self._changes: dict[str, list[tuple[int, bytes]]] = defaultdict(list)
        for place, step in enumerate(_first_parent_line(git, [head], job)):
            self._commits.append(step.commit)
            if len(step.parents) > 1:
                self._merges.add(place)
            for status, path in step.changes:
                self._changes[path].append((place, status))
                if status == b"D":
                    self._deleted[place].append(path)

    def last_change(self, path: str) -> str:
        """Blame gives the same from here as from the head, and has less to walk."""
        return self._commits[self._changes[path][0][0]]

    def chain(self, path: str) -> list[str] | None:
        """Commits, newest first, over which blame gives what it gives over the whole history; None if unsure."""
        places, births, pending, followed = set[int](), set[int](), [(path, 0)], 0
        while pending:
            name, since = pending.pop()
            life = self._life(name, since)
            if life is None:
                return None
            places.update(life)
            births.add(life[-1])
            # Blame looks for the file's former name among all that the commit which added it deleted.
            if sources := self._deleted.get(life[-1]):
                pending += [(source, life[-1] + 1) for source in sources]
                followed += len(sources)
            if followed > _MOST_RENAME_SOURCES or len(places) > len(self._changes[path]) + _MOST_BORROWED_COMMITS:
                return None
        # Such a commit keeps its true parent: beside an older one, it would seem to have deleted more.
        oldest = max(places)
        places.update(birth + 1 for birth in births if birth < oldest)
        return [self._commits[place] for place in sorted(places)]

    def _life(self, path: str, since: int) -> list[int] | None:
        """The commits that changed a path, back to the one that added it."""
        life = []
        for place, status in self._changes.get(path, ()):
            if place < since:
                continue
            if place in self._merges or status not in (b"A", b"M"):
                return None
            life.append(place)
            if status == b"A":
                return life
        return None
