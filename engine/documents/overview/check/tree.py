"""The paths that a repository has, and what became of those that it had."""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from repotell.engine.changes.change_set import ChangeSet, Status
from repotell.engine.changes.reading import working_change
from repotell.engine.code import worktree
from repotell.engine.code.grouping import grouped
from repotell.engine.code.sources import folders_above, join
from repotell.engine.git.runner import decode_path
from repotell.engine.git.working_files import staged_blobs, would_ignore
from repotell.engine.repository import Repository
from repotell.engine.text.paths import within
from repotell.job import Job

_MOST_MOVES, _SAMPLED_FILES = 20, 12


class Fate(NamedTuple):
    now: str | None
    commit: str | None


class Tree:
    def __init__(self, repository: Repository, job: Job) -> None:
        self.repository, self.job = repository, job
        self.snapshot = worktree.snapshot(repository, job)
        self._present = _with_folders([*self.snapshot.files, *self.snapshot.skipped])
        self._by_name = grouped((path.rpartition("/")[2], path) for path in self._present)

    def has(self, path: str) -> bool:
        """In git's spelling, since a link in the wrong case breaks on a forge."""
        return not path or path in self._present

    def ending_in(self, tail: str) -> list[str]:
        return [path for path in self._by_name.get(tail.rpartition("/")[2], ()) if f"/{path}".endswith(f"/{tail}")]

    def is_out_of_sight(self, path: str) -> bool:
        """Whether it is made by a build, or lies in a submodule, behind a link or outside a sparse checkout."""
        if not self.snapshot.on_disk:
            return False
        if any(place in self.snapshot.skipped or place in self._unlisted for place in (path, *folders_above(path))):
            return True
        return bool(would_ignore(self.repository.git, [path, f"{path}/"]))

    @cached_property
    def _unlisted(self) -> set[str]:
        tracked = map(decode_path, staged_blobs(self.repository.git, self.job))
        deleted = {file.old_path for file in self.uncommitted.files}
        return {path for path in tracked if path not in self._present and path not in deleted}

    @cached_property
    def uncommitted(self) -> ChangeSet:
        return working_change(self.repository, self.job)

    @cached_property
    def _departures(self) -> dict[str, str | None]:
        """Each file that was deleted or moved, with the last commit that did so. The latest come first."""
        files = self.uncommitted.files
        found: dict[str, str | None] = {
            file.old_path or file.path: None for file in files if file.status in (Status.DELETED, Status.RENAMED)
        }
        for path, commit in self.repository.history.search(self.job).deletions().items():
            found.setdefault(path, commit)
        return found

    @cached_property
    def _former(self) -> dict[str, list[str]]:
        gone = (path for path in _with_folders(self._departures) if path not in self._present)
        return grouped((path.rpartition("/")[2], path) for path in gone)

    def once_ending_in(self, tail: str) -> list[str]:
        return [path for path in self._former.get(tail.rpartition("/")[2], ()) if f"/{path}".endswith(f"/{tail}")]

    def fate(self, path: str) -> Fate | None:
        """Of a file or folder that is not here. None if it never was."""
        if path in self._departures:
            return Fate(self._followed(path), self._departures[path])
        inner = [file for file in self._departures if within(file, path)][:_SAMPLED_FILES]
        if not inner:
            return None
        homes = Counter[str]()
        for file in inner:
            if (now := self._followed(file)) and now.endswith(tail := file[len(path) :]):
                homes[now.removesuffix(tail)] += 1
        moved = [home for home, count in homes.items() if 2 * count > len(inner)]
        return Fate(join(moved[0], "") if moved else None, self._departures[inner[0]])

    def _followed(self, path: str) -> str | None:
        for _ in range(_MOST_MOVES):
            if path in self._present:
                return path
            if path not in self._departures or not (path := self._renamed(path) or ""):
                break
        return None

    def _renamed(self, path: str) -> str | None:
        if sha := self._departures[path]:
            [commit] = self.repository.history.commits([sha], self.job)
            return next((change.path for change in commit.changes if change.old_path == path), None)
        moves = (file for file in self.uncommitted.files if file.status is Status.RENAMED)
        return next((file.path for file in moves if file.old_path == path), None)


def _with_folders(paths: Iterable[str]) -> dict[str, None]:
    return dict.fromkeys(place for path in paths for place in (path, *folders_above(path)) if place)
