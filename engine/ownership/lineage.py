"""Which commits changed which paths, each against its first parent.

Blame hands a file that a commit left alone straight to the first parent. Two things follow. A stored blame stays right
until the first-parent line changes its path. And blame can be given just the commits that matter, so that its cost
follows the file's history and not the repository's.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Container, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field
from typing import Self

from repotell.engine.git.blame import ABSENT, SPECIAL, Step, read_steps
from repotell.engine.git.objects import blob_sizes
from repotell.engine.git.runner import Git
from repotell.errors import GitError
from repotell.job import Job

_MOST_CHANGES = 1_500_000
_MOST_RENAME_SOURCES = 30
_MOST_BORROWED_COMMITS = 400


def changed_between(git: Git, one: str, other: str, job: Job) -> set[str] | None:
    """The paths whose blame can differ between two commits, or None if any can."""
    changed = set[str]()
    try:
        while one != other:
            for step in read_steps(git, job, one, stop=other):
                if not step.parents:
                    return None
                changed.update(step.changes)
                one = step.parents[0]
            one, other = other, one
    except GitError:  # one of them has been pruned
        return None
    return changed


@dataclass(frozen=True, eq=False, slots=True)
class Version:
    """A file as a commit left it."""

    commit: str
    blob: bytes
    parents: list["Version"] = field(repr=False)


class Lineage:
    """Commits have places. Those of a first-parent line are consecutive, newest first, until it joins another."""

    @classmethod
    def read(cls, git: Git, head: str, job: Job) -> Self | None:
        """None if a partial clone lacks old trees, or if the history would not fit in memory."""
        steps, changes = {}, 0
        with suppress(GitError), closing(read_steps(git, job, head)) as history:
            for step in history:
                steps[step.commit] = step
                if (changes := changes + len(step.changes)) > _MOST_CHANGES:
                    return None
            deleting = (step for step in steps.values() if ABSENT in step.changes.values())
            sizes = blob_sizes(git, (blob.decode() for step in deleting for blob in step.came_or_went), job)
            return cls(head, steps, {blob.encode(): size for blob, size in sizes.items()})
        return None

    def __init__(self, head: str, unplaced: dict[str, Step], sizes: Mapping[bytes, int]) -> None:
        self._sizes = sizes
        self._steps: list[Step] = []
        self._line_ends: list[int] = []
        starts = [head]
        for commit in starts:
            while step := unplaced.pop(commit, None):
                self._steps.append(step)
                commit, *merged = step.parents or [""]
                starts += merged
            self._line_ends += [len(self._steps) - 1] * (len(self._steps) - len(self._line_ends))
        places = {step.commit: place for place, step in enumerate(self._steps)}
        self._parents = [[places[parent] for parent in step.parents] for step in self._steps]
        self._changed: dict[str, list[int]] = defaultdict(list)
        for place, step in enumerate(self._steps):
            for path in step.changes:
                self._changed[path].append(place)
        self._deletions: dict[tuple[int, int], dict[str, bytes]] = {}

    def last_change(self, path: str) -> str:
        """Blame gives the same from here as from the head, and has less to walk."""
        return self._steps[self._changed[path][0]].commit

    def versions(self, path: str, ignored: Container[str], most: int) -> list[Version] | None:
        """A file's whole history, the newest first.

        None if it has over `most` versions, or takes git's judgement: of a rename with edits, or an `ignored` commit.
        """
        found: dict[tuple[str, int], Version] = {}
        pending: list[tuple[str, int]] = []

        def version_at(name: str, start: int) -> Version:
            place = self._nearest(self._changed[name], start)
            assert place is not None
            if (name, place) not in found:
                found[name, place] = Version(self._steps[place].commit, self._steps[place].changes[name], [])
                pending.append((name, place))
            return found[name, place]

        version_at(path, 0)
        while pending:
            version, sources = found[pending[-1]], self._sources(*pending.pop())
            if sources is None or len(found) > most:
                return None
            version.parents.extend(version_at(*source) for source in sources)
            if version.commit in ignored and any(parent.blob != version.blob for parent in version.parents):
                return None
        return list(found.values())

    def grafts(self, path: str) -> list[list[str]] | None:
        """A short history over which blame gives what it gives over the whole; None if unsure.

        Each row is a commit and its parents, and blame starts at the first.
        """
        kept, seen, working = set[int](), set[tuple[str, int]](), list[int]()
        pending, borrowed = [(path, 0)], 0
        while pending:
            name, start = pending.pop()
            if (place := self._nearest(self._changed[name], start)) is None or (name, place) in seen:
                continue
            seen.add((name, place))
            blob, parents = self._steps[place].changes[name], self._parents[place]
            blobs = [self._blob(name, parent) for parent in parents]
            borrowed += name != path
            if SPECIAL in (blob, *blobs) or borrowed > _MOST_BORROWED_COMMITS:
                return None
            # Each parent's stand-in must have the file as that parent has it.
            stand_ins = (self._nearest(self._changed[name], parent) for parent in parents)
            kept.update(at for at in (place, *stand_ins) if at is not None)
            if blob in blobs:  # blame hands the whole file to the first parent that has it as it is
                pending.append((name, parents[blobs.index(blob)]))
                continue
            working.append(place)
            for parent, before in zip(parents, blobs, strict=True):
                names = [name]
                if before == ABSENT:  # blame seeks a former name among all that is gone, so it needs the true parent
                    kept.add(parent)
                    names = self._former_names(place, parent, blob)
                if len(names) > _MOST_RENAME_SOURCES:
                    return None
                pending += [(source, parent) for source in names]
        return self._rows(working[0], sorted(kept))

    def _sources(self, name: str, place: int) -> list[tuple[str, int]] | None:
        """The names and commits to which blame offers a file's lines, in order. None if only git can tell."""
        blob, parents = self._steps[place].changes[name], self._parents[place]
        blobs = [self._blob(name, parent) for parent in parents]
        if SPECIAL in (blob, *blobs):
            return None
        if blob in blobs:
            return [(name, parents[blobs.index(blob)])]
        sources = []
        for parent, before in zip(parents, blobs, strict=True):
            if before != ABSENT:
                sources.append((name, parent))
            elif names := self._former_names(place, parent, blob):
                is_plain_move = len(parents) == len(names) == 1 and self._blob(names[0], parent) == blob
                return [(names[0], parent)] if is_plain_move else None
        return sources

    def _former_names(self, place: int, parent: int, blob: bytes) -> list[str]:
        """All that git may take for a file's earlier name."""
        gone = self._gone(place, parent)
        same = [name for name, old in gone.items() if old == blob]
        return same or [name for name, old in gone.items() if self._may_be_alike(old, blob)]

    def _may_be_alike(self, one: bytes, other: bytes) -> bool:
        """git never takes a file for the rename of one that is over twice its size, or under half."""
        if one not in self._sizes or other not in self._sizes:
            return True
        smaller, larger = sorted((self._sizes[one], self._sizes[other]))
        return smaller * 2 >= larger

    def _blob(self, path: str, place: int) -> bytes:
        changed = self._nearest(self._changed[path], place)
        return ABSENT if changed is None else self._steps[changed].changes[path]

    def _gone(self, place: int, parent: int) -> dict[str, bytes]:
        """The files that a parent has and the commit lacks."""
        if (place, parent) not in self._deletions:
            paths, ends = set[str](), {place, parent}
            while len(ends) == 2:  # a line's places come after those of the line that it joins
                one, other = sorted(ends)
                newer = one if self._line_ends[one] == self._line_ends[other] else other
                paths.update(self._steps[newer].changes)
                ends = ends - {newer} | set(self._parents[newer][:1])
            if not self._parents[newer]:  # the two have different roots
                paths = set(self._changed)
            old = {path: self._blob(path, parent) for path in paths if self._blob(path, place) == ABSENT}
            self._deletions[place, parent] = {path: blob for path, blob in old.items() if blob != ABSENT}
        return self._deletions[place, parent]

    def _rows(self, first: int, kept: Sequence[int]) -> list[list[str]]:
        rows = []
        for place in dict.fromkeys([first, *kept]):
            parents = (self._nearest(kept, parent) for parent in self._parents[place])
            rows.append([self._steps[at].commit for at in dict.fromkeys([place, *parents]) if at is not None])
        return rows

    def _nearest(self, places: Sequence[int], start: int) -> int | None:
        """The first of the sorted `places` that is met by following first parents from `start`."""
        while True:
            end, at = self._line_ends[start], bisect_left(places, start)
            if at < len(places) and places[at] <= end:
                return places[at]
            if not self._parents[end]:
                return None
            start = self._parents[end][0]
