"""What git knows of the files in a working tree. Names are bytes, as the file system has them."""

import os
from collections.abc import Iterable
from pathlib import Path

from repotell.engine.git.runner import Git, decode_path, encode_path
from repotell.job import Job


def staged_blobs(git: Git, job: Job) -> dict[bytes, str]:
    """Each tracked file, with the blob that the index holds for it."""
    entries = (entry.split(b"\t", 1) for entry in _listed(git, job, "--stage"))
    return {name: facts.split()[1].decode() for facts, name in entries}


def untracked_files(git: Git, job: Job) -> list[bytes]:
    """Those that are not ignored."""
    return _listed(git, job, "--others", "--exclude-standard")


def unignored_files(git: Git, job: Job) -> list[bytes]:
    """Tracked or not. A tracked file may have been deleted."""
    return _listed(git, job, "--cached", "--others", "--exclude-standard")


def untracked_folders(git: Git, job: Job) -> list[bytes]:
    """The topmost that are not ignored, empty ones too."""
    names = _listed(git, job, "--others", "--directory", "--exclude-standard")
    return [name[:-1] for name in names if name.endswith(b"/")]


def ignored_entries(git: Git, job: Job) -> list[bytes]:
    """Untracked files that are ignored. A folder that holds nothing else is listed once, ending in `/`."""
    return _listed(git, job, "--others", "--ignored", "--exclude-standard", "--directory")


def would_ignore(git: Git, paths: Iterable[str]) -> set[str]:
    """Those of the paths that the ignore rules match, whether they exist or not."""
    asked = b"".join(b"./" + encode_path(path) + b"\0" for path in paths)
    env = {"GIT_LITERAL_PATHSPECS": "0"}  # check-ignore refuses the setting
    listed = git.run("check-ignore", "--no-index", "-z", "--stdin", stdin=asked, env=env, ok=(0, 1))
    return {decode_path(name).removeprefix("./") for name in listed.split(b"\0")[:-1]}


def whole_blob(git: Git, blob: str) -> bytes:
    """A blob of any size."""
    return git.run("cat-file", "blob", blob)


def diff_folders(parent: Path, old: str, new: str, job: Job) -> bytes:
    """A binary patch between two folders that are in no repository, which no setting can sway."""
    env = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    options = ("--no-index", "--binary", "--no-renames", "--no-prefix", "--no-ext-diff", "--no-textconv")
    return Git(parent).run("diff", *options, old, new, env=env, ok=(0, 1), job=job)


def _listed(git: Git, job: Job, *options: str) -> list[bytes]:
    return git.run("ls-files", "-z", *options, job=job).split(b"\0")[:-1]
