"""How the working tree differs from a commit, untracked files included."""

import hashlib
import os
import re
from contextlib import suppress
from pathlib import Path

from repotell.engine.code.snapshot import blob_hash, read_plain_file
from repotell.engine.git.comparisons import Comparison, Entry, compare_working_tree, converted_blobs, filters_of
from repotell.engine.git.objects import read_blobs
from repotell.engine.git.runner import decode_path, native
from repotell.engine.git.working_files import untracked_files
from repotell.engine.repository import Repository
from repotell.engine.text.paths import Role, classify
from repotell.job import Job

_LFS_POINTER = re.compile(rb"version https://\S+\n(?:.*\n)*?oid sha256:([0-9a-f]{64})\nsize (\d+)\n")


def uncommitted(repository: Repository, commit: str, job: Job, *, untracked: bool = True) -> Comparison:
    """Only real differences. A file stays unhashed if it is too large to read, or if git would store it filtered."""
    git, unhashed = repository.git, "0" * len(commit)
    found = compare_working_tree(git, commit, job)
    for path in map(decode_path, untracked_files(git, job) if untracked else ()):
        if not path.endswith("/"):  # a repository of its own
            found.new[path] = Entry("120000" if _place(repository, path).is_symlink() else "100644", unhashed)
    filters = filters_of(git, [path for path, entry in found.new.items() if entry.is_file], job)
    suspects = []
    for path, entry in found.new.items():
        job.check()
        if path in filters and path not in found.old:
            found.new[path] = Entry(entry.mode, unhashed)
        elif not entry.is_hashed and (path in found.old or classify(path) is not Role.VENDORED):
            found.new[path] = entry = _hashed(repository, path, entry)
            if entry.is_file and path in found.old and entry.id != found.old[path].id:
                suspects.append(path)
    converted = converted_blobs(git, [path for path in suspects if path not in filters], job)
    for path in suspects:
        old = found.old[path]
        if converted.get(path) == old.id or (filters.get(path) == "lfs" and _is_lfs_copy(repository, path, old.id)):
            found.new[path] = Entry(found.new[path].mode, old.id)
    for path in [path for path, entry in found.new.items() if entry == found.old.get(path)]:
        del found.old[path], found.new[path]
    for path in filters.keys() & found.new.keys():
        found.new[path] = Entry(found.new[path].mode, unhashed)
    if unsure := [path for path in suspects if filters.get(path, "lfs") != "lfs" and path in found.new]:
        job.warn(f"{unsure[0]} may only seem changed: git stores it through a filter, which repotell does not run.")
    return found


def _place(repository: Repository, path: str) -> Path:
    return repository.root / native(path)


def _hashed(repository: Repository, path: str, entry: Entry) -> Entry:
    place = _place(repository, path)
    if entry.is_link and place.is_symlink():
        content: bytes | None = os.readlink(bytes(place))  # noqa: PTH115 (a Path would tidy the target)
    else:  # where links cannot be made, git writes the target in a file
        content = read_plain_file(bytes(place))
    return entry if content is None else Entry(entry.mode, blob_hash(content, entry.id))


def _is_lfs_copy(repository: Repository, path: str, blob: str) -> bool:
    """Whether the file is the one that the committed pointer stands for."""
    pointer = next((_LFS_POINTER.match(content) for _, content in read_blobs(repository.git, [blob])), None)
    with suppress(OSError), _place(repository, path).open("rb") as file:
        if pointer and os.fstat(file.fileno()).st_size == int(pointer[2]):
            return hashlib.file_digest(file, "sha256").hexdigest() == pointer[1].decode()
    return False
