"""What commits changed: as files, and as patches."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from repotell.engine.git.runner import PATCH_OPTIONS, Git, as_lines, decode_path, decode_text
from repotell.errors import GitError
from repotell.job import Job

_MOST_PATCH_BYTES = 5_000_000
_NO_CONTEXT = ("--unified=0", "--no-renames")


@dataclass(frozen=True, slots=True)
class ChangedFile:
    """`old` and `new` are blobs, or None where there is no regular file."""

    path: str
    old: str | None
    new: str | None


def diff_files(git: Git, old_commit: str, new_commit: str, job: Job) -> list[ChangedFile]:
    """Told from the trees, without reading any file."""
    fields = git.run("diff-tree", "-r", "-z", "--no-renames", old_commit, new_commit, job=job).split(b"\0")
    found = []
    for entry, path in zip(fields[::2], fields[1::2], strict=False):
        old_mode, new_mode, old, new, _ = entry[1:].decode().split()
        blobs = old if old_mode.startswith("100") else None, new if new_mode.startswith("100") else None
        found.append(ChangedFile(decode_path(path), *blobs))
    return found


def resolved_paths(git: Git, merges: Iterable[str], job: Job) -> list[str]:
    """The paths in which these merges differ from every parent."""
    command = ("log", "--stdin", "--no-walk=unsorted", "-c", "--no-renames", "--name-only", "-z", "--format=", "--")
    output = git.run(*command, stdin=as_lines(merges), job=job)
    return sorted({decode_path(path) for path in output.split(b"\0") if path})


def commit_patch(
    git: Git, commit: str, paths: Sequence[str] = (), *, limit: int, context: int = 3, job: Job | None = None
) -> str:
    """The first `limit` bytes of what a commit changed against its first parent."""
    options = ("--format=", f"--unified={context}", "--diff-merges=first-parent", "-M")
    return decode_text(_patch(git, "show", [*options, commit, "--", *paths], limit, job))


def lines_changed_by(git: Git, commits: Iterable[str], job: Job, paths: Sequence[str] = ()) -> list[bytes]:
    """The lines of the commits' patches, with no context."""
    return _patch(git, "show", [*_NO_CONTEXT, "--format=", *commits, "--", *paths], _MOST_PATCH_BYTES, job).split(b"\n")


def lines_changed_between(git: Git, old: str, new: str, job: Job, paths: Sequence[str] = ()) -> list[bytes]:
    return _patch(git, "diff", [*_NO_CONTEXT, old, new, "--", *paths], _MOST_PATCH_BYTES, job).split(b"\n")


def _patch(git: Git, command: str, args: Sequence[str], limit: int, job: Job | None) -> bytes:
    """Empty if this clone lacks the contents."""
    try:
        with git.stream(command, *PATCH_OPTIONS, *args, job=job) as output:
            return output.read(limit)
    except GitError:
        return b""


def headed_patches(git: Git, commits: Iterable[str], paths: Sequence[str], heading: str, job: Job) -> dict[str, str]:
    """Each commit's patch with no context. A hunk's header ends with the nearest line above that matches `heading`."""
    command = ("-c", f"diff.default.xfuncname={heading}", "diff-tree", "--stdin", "-r", "-p", "-U0", "-M")
    output = git.run(*command, *PATCH_OPTIONS, "--", *paths, stdin=as_lines(commits), job=job, ok=(0, 128))
    return _by_commit(output)


def bare_patches(git: Git, commits: Iterable[str], paths: Sequence[str], job: Job) -> dict[str, str]:
    """Each commit's patch of these paths, with no context. Those past the size that is read are left out."""
    command = ("diff-tree", "--stdin", "-r", "-p", "-U0", "-M", *PATCH_OPTIONS, "--", *paths)
    try:
        with git.stream(*command, stdin=as_lines(commits), job=job) as stream:
            output = stream.read(_MOST_PATCH_BYTES)
    except GitError:  # this clone lacks the contents
        return {}
    patches = _by_commit(output)
    if patches and len(output) == _MOST_PATCH_BYTES:
        patches.popitem()
    return patches


def _by_commit(output: bytes) -> dict[str, str]:
    _, *parts = re.split(r"\n([0-9a-f]{40,64})(?=\n)", "\n" + decode_text(output).replace("\r\n", "\n"))
    return dict(zip(parts[::2], parts[1::2], strict=True))
