"""The files that differ between two commits, told without reading any of them."""

from dataclasses import dataclass

from repotell.engine.git.runner import decode_path
from repotell.engine.repository import Repository
from repotell.errors import GitError
from repotell.job import Job

INCOMPLETE = "Some files are not in this partial clone, so changes of the API and of dependencies may be missing."


@dataclass(frozen=True, slots=True)
class ChangedFile:
    """`old` and `new` are blobs, or None where there is no regular file."""

    path: str
    old: str | None
    new: str | None


def changed_files(repository: Repository, old_commit: str, new_commit: str, job: Job) -> list[ChangedFile]:
    """Empty, with a warning, in a partial clone that lacks the commits' trees."""
    try:
        listed = repository.git.run("diff-tree", "-r", "-z", "--no-renames", old_commit, new_commit, job=job)
    except GitError:
        if not repository.history.partial:
            raise
        job.warn(INCOMPLETE)
        return []
    fields = listed.split(b"\0")
    found = []
    for facts, path in zip(fields[::2], fields[1::2], strict=False):
        old_mode, new_mode, old, new, _ = facts[1:].decode().split()
        blobs = old if old_mode.startswith("100") else None, new if new_mode.startswith("100") else None
        if blobs[0] != blobs[1]:
            found.append(ChangedFile(decode_path(path), *blobs))
    return found
