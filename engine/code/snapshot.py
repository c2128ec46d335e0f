"""The readable text files of a working tree or a commit, each with its blob hash."""

import hashlib
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property

from repotell.engine.code.grouping import grouped
from repotell.engine.code.languages import SHELL, language_of
from repotell.engine.code.scripts import with_scripts_placed
from repotell.engine.git.attributes import roles
from repotell.engine.git.objects import MAX_FILE_BYTES, read_blobs, source_text, tree_files
from repotell.engine.git.runner import Git, encode_path
from repotell.engine.repository import Repository
from repotell.engine.text.paths import Role, classify
from repotell.job import Job


class Skip(StrEnum):
    BINARY = "binary"
    MINIFIED = "minified"
    GENERATED = "generated"
    OVERSIZED = "oversized"
    SECRET = "secret"
    UNREADABLE = "unreadable"
    OUTSIDE_LINK = "link out of the repository"
    LINK = "link to another file"
    ABSENT = "not in this clone"


SKIPPED_ROLES = {
    Role.BINARY: Skip.BINARY,
    Role.MINIFIED: Skip.MINIFIED,
    Role.GENERATED: Skip.GENERATED,
    Role.LOCK: Skip.GENERATED,
    Role.SECRET: Skip.SECRET,
}


@dataclass(frozen=True, slots=True)
class SourceFile:
    path: str
    blob: str
    role: Role
    script: bool = False
    """Whether it is a shell script with no suffix."""

    @property
    def language(self) -> str | None:
        return SHELL if self.script else language_of(self.path)


@dataclass(frozen=True)
class Snapshot:
    files: dict[str, SourceFile]
    skipped: dict[str, Skip]
    git: Git = field(compare=False)
    on_disk: bool
    """Whether contents come from the working tree, or else from git's objects."""

    @cached_property
    def key(self) -> str:
        """The same for the same paths, contents and roles."""
        listed = "\0".join([f"{file.path}\0{file.blob}{file.role}" for file in self.files.values()])
        return hashlib.sha256(listed.encode()).hexdigest()

    def read(self, path: str) -> str | None:
        return next((source_text(content) for _, content in self.contents([path])), None)

    def contents(self, paths: Iterable[str], job: Job | None = None) -> Iterator[tuple[str, bytes]]:
        """Each file's bytes. Skipped files, and those that can no longer be read, are left out."""
        wanted = [self.files[path] for path in paths if path in self.files]
        if not self.on_disk:
            by_blob = grouped((file.blob, file.path) for file in wanted)
            for blob, content in read_blobs(self.git, by_blob, job):
                yield from ((path, content) for path in by_blob[blob])
            return
        root, plain_folders = os.fsencode(self.git.folder.resolve()), dict[bytes, bool]()
        for file in wanted:
            place = os.path.normpath(root + b"/" + encode_path(file.path))
            folder = os.path.split(place)[0]
            if folder not in plain_folders:  # it may have become a link since the snapshot
                plain_folders[folder] = os.path.realpath(folder) == folder
            if plain_folders[folder] and (found := read_plain_file(place)) is not None:
                yield file.path, found


def size_limit(path: str) -> int:
    """Most of a notebook is its outputs, which are not indexed."""
    return 10 * MAX_FILE_BYTES if path[-6:].lower() == ".ipynb" else MAX_FILE_BYTES


def read_plain_file(place: bytes) -> bytes | None:
    """A file's bytes, unless it is a link, a pipe, unreadable or too large."""
    flags = sum(getattr(os, name, 0) for name in ("O_NOFOLLOW", "O_NONBLOCK", "O_BINARY"))
    try:
        with os.fdopen(os.open(place, os.O_RDONLY | flags), "rb", buffering=0) as file:
            return file.readall() if os.fstat(file.fileno()).st_size <= size_limit(os.fsdecode(place)) else None
    except OSError:
        return None


def blob_hash(content: bytes, like: str) -> str:
    """Git's name for this content, by the algorithm that gives hashes as long as `like`."""
    digest = hashlib.new("sha256" if len(like) == 64 else "sha1", b"blob %d\0" % len(content), usedforsecurity=False)
    digest.update(content)
    return digest.hexdigest()


def commit_snapshot(repository: Repository, commit: str, job: Job, *, attributes: bool = True) -> Snapshot:
    """A commit's files, judged by their paths and, if asked, their attributes. No content is read."""
    listed = tree_files(repository.git, commit, job)
    found = roles(repository.git, (file.path for file in listed), commit, job) if attributes else {}
    files, skipped = {}, {}
    for file in listed:
        if reason := SKIPPED_ROLES.get(role := found.get(file.path) or classify(file.path)):
            skipped[file.path] = reason
        else:
            files[file.path] = SourceFile(file.path, file.blob, role)
    return Snapshot(with_scripts_placed(files), skipped, repository.git, on_disk=False)
