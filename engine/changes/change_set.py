"""One typed change: its files, and on demand their texts, hunks and outlines."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property

from repotell.engine.changes.hunks import Hunk, find_hunks
from repotell.engine.code.snapshot import SKIPPED_ROLES, Snapshot, SourceFile, commit_snapshot
from repotell.engine.code.sources import Sources
from repotell.engine.git.objects import source_text
from repotell.engine.repository import Repository
from repotell.engine.text.paths import Role, classify, sniff
from repotell.job import Job


class Status(StrEnum):
    ADDED = "added"
    MODIFIED = "modified"
    RENAMED = "renamed"
    DELETED = "deleted"


@dataclass(frozen=True, slots=True)
class FileChange:
    """A blob is None where there is no content to read: no file, a link, a submodule or an unread file on disk."""

    path: str
    status: Status
    role: Role
    old_path: str | None
    """None if it was added."""
    old_blob: str | None
    new_blob: str | None
    uncommitted: bool = False
    """Whether its new content is the one on disk, and differs from HEAD's."""
    regular: bool = True
    """False for a link or a submodule."""


@dataclass(frozen=True)
class _Overlaid(Snapshot):
    """A commit's files, some of which are as they lie on disk."""

    from_disk: frozenset[str] = field(default_factory=frozenset)

    def contents(self, paths: Iterable[str], job: Job | None = None) -> Iterator[tuple[str, bytes]]:
        wanted = list(paths)
        for on_disk in (False, True):
            part = Snapshot(self.files, self.skipped, self.git, on_disk)
            yield from part.contents([path for path in wanted if (path in self.from_disk) == on_disk], job)


class ChangeSet:
    """`start` is the commit that it is made on, or None for a first commit. `files` are sorted by path.

    Texts and hunks are as written, so what is shown of them, or given to a model, must be redacted first.
    """

    def __init__(self, repository: Repository, job: Job, start: str | None, files: Iterable[FileChange]) -> None:
        self.repository = repository
        self.job = job
        self.start = start
        self.files = tuple(sorted(files, key=lambda file: file.path))
        self._texts: dict[str, tuple[str | None, str | None]] = {}
        self._hunks: dict[str, list[Hunk]] = {}
        self._sniffed: dict[str, Role] = {}

    def load(self, files: Iterable[FileChange]) -> None:
        """Read the texts of many files at once, which is much faster than one by one."""
        wanted = [file for file in files if file.path not in self._texts]
        git = self.repository.git
        old = {file.path: SourceFile(file.path, file.old_blob, file.role) for file in wanted if file.old_blob}
        new = {file.path: SourceFile(file.path, file.new_blob, file.role) for file in wanted if file.new_blob}
        from_disk = frozenset(file.path for file in wanted if file.uncommitted)
        before = self._read(Snapshot(old, {}, git, on_disk=False))
        after = self._read(_Overlaid(new, {}, git, on_disk=True, from_disk=from_disk))
        for file in wanted:
            self._texts[file.path] = (
                "" if file.status is Status.ADDED else before.get(file.path),
                "" if file.status is Status.DELETED else after.get(file.path),
            )

    def _read(self, side: Snapshot) -> dict[str, str]:
        texts = {}
        readable = [path for path, file in side.files.items() if file.role is not Role.BINARY]
        for path, content in side.contents(readable, self.job):
            self.job.check()
            if role := sniff(content, path):
                self._sniffed[path] = role
            if role is not Role.BINARY:
                texts[path] = source_text(content)
        return texts

    def old_text(self, file: FileChange) -> str | None:
        """Empty if it was added. None if it is binary, too large, no regular file or not in this clone."""
        return self._loaded(file)[0]

    def new_text(self, file: FileChange) -> str | None:
        """Empty if it was deleted, and None as for `old_text`."""
        return self._loaded(file)[1]

    def role(self, file: FileChange) -> Role:
        """What it is for, once its content has had its say: it may turn out binary, generated or a key."""
        self._loaded(file)
        return self._sniffed.get(file.path, file.role)

    def hunks(self, file: FileChange) -> list[Hunk]:
        """With no context. There are none if either text is None."""
        if file.path not in self._hunks:
            old, new = self._loaded(file)
            self._hunks[file.path] = [] if old is None or new is None else find_hunks(old, new)
        return self._hunks[file.path]

    def _loaded(self, file: FileChange) -> tuple[str | None, str | None]:
        if file.path not in self._texts:
            self.load([file])
        return self._texts[file.path]

    @cached_property
    def old(self) -> Sources:
        """Its own files as they were, which spares listing the whole tree."""
        files = {
            file.old_path: SourceFile(file.old_path, file.old_blob, role)
            for file in self.files
            if file.old_path and file.old_blob and (role := classify(file.old_path)) not in SKIPPED_ROLES
        }
        return Sources(self.repository, Snapshot(files, {}, self.repository.git, on_disk=False), self.job)

    @cached_property
    def new(self) -> Sources:
        """Its own files as they are."""
        return self._applied_to(self.old.snapshot)

    @cached_property
    def before(self) -> Sources:
        """The whole tree without the change."""
        if not self.start:
            return self.old
        tree = commit_snapshot(self.repository, self.start, self.job, attributes=False)
        return Sources(self.repository, tree, self.job)

    @cached_property
    def after(self) -> Sources:
        """The whole tree with the change."""
        return self._applied_to(self.before.snapshot)

    def _applied_to(self, tree: Snapshot) -> Sources:
        gone = {file.old_path for file in self.files}
        files = {path: file for path, file in tree.files.items() if path not in gone}
        skipped = {path: reason for path, reason in tree.skipped.items() if path not in gone}
        for file in self.files:
            if file.new_blob and file.role in SKIPPED_ROLES:
                skipped[file.path] = SKIPPED_ROLES[file.role]
            elif file.new_blob:
                files[file.path] = SourceFile(file.path, file.new_blob, file.role)
        changed = replace(tree, files=dict(sorted(files.items())), skipped=skipped)
        if from_disk := frozenset(file.path for file in self.files if file.uncommitted):
            changed = _Overlaid(changed.files, skipped, tree.git, on_disk=True, from_disk=from_disk)
        return Sources(self.repository, changed, self.job)
