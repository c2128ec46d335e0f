"""Where the user is: the branch, how far it is from its base, and what is not committed. Cheap to ask again."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, Literal, TypeVar

from repotell.engine.changes.base import find_base
from repotell.engine.changes.uncommitted import uncommitted
from repotell.engine.code.watch import Watch
from repotell.engine.forges.citations import SHORT_HASH
from repotell.engine.git.comparisons import Comparison, compare_index, compare_working_tree, empty_tree
from repotell.engine.git.head import Head, Operation, read_head
from repotell.engine.git.refs import read_refs
from repotell.engine.git.runner import decode_path, encode_path
from repotell.engine.git.working_files import untracked_files
from repotell.engine.repository import Repository
from repotell.engine.text.templates import counted
from repotell.job import Job

T = TypeVar("T")
State = Literal["conflict", "added", "modified", "renamed", "deleted", "untracked"]


@dataclass(frozen=True)
class ChangedFile:
    """A `staged` one may have been edited further."""

    path: str
    state: State
    staged: bool = False


@dataclass(frozen=True, kw_only=True)
class Status:
    """`branch` is None on a detached head. `ahead` and `behind` count commits against the `base`, as git does."""

    branch: str | None
    commit: str | None
    operation: Operation | None = None
    base: str | None = None
    ahead: int = 0
    behind: int = 0
    files: tuple[ChangedFile, ...] = ()

    @property
    def staged(self) -> int:
        return sum(file.staged for file in self.files)

    @property
    def conflicts(self) -> int:
        return sum(file.state == "conflict" for file in self.files)

    @property
    def place(self) -> str:
        return self.branch or f"Detached at {(self.commit or '')[:SHORT_HASH]}"

    @property
    def distance(self) -> str:
        if not self.base:
            return ""
        if self.ahead and self.behind:
            return f"{self.ahead:,} ahead of {self.base}, {self.behind:,} behind"
        if self.ahead:
            return f"{self.ahead:,} ahead of {self.base}"
        return f"{self.behind:,} behind {self.base}" if self.behind else f"Level with {self.base}"

    @property
    def changes(self) -> str:
        if not self.files:
            return "No uncommitted changes"
        parts = [counted(len(self.files), "uncommitted file")]
        if staged := self.staged:
            parts.append(f"{staged:,} staged")
        if conflicts := self.conflicts:
            parts.append(f"{conflicts:,} in conflict")
        return ", ".join(parts)


class Latest(Generic[T]):
    """The last result of some work, which stands for as long as its key is the same."""

    def __init__(self) -> None:
        self._kept: tuple[object, T] | None = None

    def fetch(self, key: object, work: Callable[[], T]) -> T:
        kept = self._kept
        if kept is None or kept[0] != key:
            self._kept = kept = key, work()
        return kept[1]


def read_status(repository: Repository, job: Job) -> Status:
    return repository.part(_Reader).read(job)


class _Reader:
    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self._distance = Latest[tuple[str | None, int, int]]()
        self._tracked = Latest[tuple[ChangedFile, ...]]()

    def read(self, job: Job) -> Status:
        repository = self._repository
        head, watch = read_head(repository.checkout), Watch(os.fsencode(repository.root))
        index, *settings = watch.add_settings(repository.checkout)
        refs = read_refs(repository.git, "refs/heads", "refs/remotes")
        key = head, refs, settings, repository.history.shallow
        base, ahead, behind = self._distance.fetch(key, lambda: self._measure(head, job))
        is_cloned_empty = head.commit and not (repository.checkout.git_dir / "index").exists()
        files = () if repository.checkout.bare or is_cloned_empty else self._files(head, watch, [index, *settings], job)
        return Status(
            branch=head.branch,
            commit=head.commit,
            operation=head.operation,
            base=base,
            ahead=ahead,
            behind=behind,
            files=files,
        )

    def _measure(self, head: Head, job: Job) -> tuple[str | None, int, int]:
        base = find_base(self._repository, head)
        if not (base and head.commit) or base.name == head.branch:
            return None, 0, 0
        return base.name, *self._repository.history.distance(head.commit, base.commit, job)

    def _files(
        self, head: Head, watch: Watch, settings: list[tuple[int, int, int]], job: Job
    ) -> tuple[ChangedFile, ...]:
        """git names the files whose times have changed. They are read only when those times change again."""
        git = self._repository.git
        commit = head.commit or empty_tree(git)
        suspects = compare_working_tree(git, commit, job)
        for path in suspects.new:
            watch.add(b"/" + encode_path(path))
        key = (
            object()
            if watch.unsettled(*watch.stamps.values(), *settings)
            else (commit, suspects, watch.stamps, settings)
        )
        tracked = self._tracked.fetch(key, lambda: self._compare(commit, job))
        listed = {file.path for file in tracked}
        # A name that ends in a slash is a repository of its own.
        paths = (path for path in map(decode_path, untracked_files(git, job)) if not path.endswith("/"))
        return *tracked, *(ChangedFile(path, "untracked") for path in paths if path not in listed)

    def _compare(self, commit: str, job: Job) -> tuple[ChangedFile, ...]:
        repository = self._repository
        staged = compare_index(repository.checkout, commit, job, partial=repository.history.partial)
        on_disk = uncommitted(repository, commit, job, untracked=False)
        files = {path: ChangedFile(path, "conflict") for path in staged.unmerged}
        for found in (staged, on_disk):
            for path in sorted({*found.old, *found.new}.difference(staged.renames.values())):
                files.setdefault(path, ChangedFile(path, _state(found, path), found is staged))
        return tuple(files.values())


def _state(found: Comparison, path: str) -> State:
    if path in found.renames:
        return "renamed"
    if path not in found.new:
        return "deleted"
    return "modified" if path in found.old else "added"
