"""Which files differ between a commit and another, the index or the working tree. Nothing is written or filtered."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from repotell.engine.git.runner import Checkout, Git, as_lines, decode_path, encode_path
from repotell.job import Job

_RAW = ("--raw", "-z", "--no-abbrev", "--no-ext-diff", "--no-textconv", "--ignore-submodules=dirty")


class Entry(NamedTuple):
    """One side of a difference. An `id` of zeros means that git has not looked at the content."""

    mode: str
    id: str

    @property
    def is_file(self) -> bool:
        return self.mode.startswith("100")

    @property
    def is_link(self) -> bool:
        return self.mode == "120000"

    @property
    def is_hashed(self) -> bool:
        return bool(self.id.strip("0"))


class Comparison(NamedTuple):
    """A renamed file is on both sides, under its two paths, and in `renames`, which gives its old path."""

    old: dict[str, Entry]
    new: dict[str, Entry]
    renames: dict[str, str]
    unmerged: list[str]


def empty_tree(git: Git) -> str:
    """What a first commit is compared with. git knows this tree without storing it."""
    return git.text("hash-object", "-t", "tree", "--stdin")


def compare_commits(git: Git, old: str, new: str, job: Job, *, partial: bool) -> Comparison:
    return _parse(git.run("diff-tree", "-r", *_RAW, _renames(partial), old, new, "--", job=job))


def compare_index(checkout: Checkout, commit: str, job: Job, *, partial: bool) -> Comparison:
    """What is staged. A file that is only announced, with `git add -N`, is not."""
    git = Git(checkout.root)
    command = ("diff-index", "--cached", "--ita-invisible-in-index", *_RAW, _renames(partial), commit, "--")
    return _parse(git.run(*command, env=_hooks_index(checkout) | _without_filters(git), job=job))


def compare_working_tree(git: Git, commit: str, job: Job) -> Comparison:
    """Tracked files that may differ: those that were merely touched are listed too, unhashed."""
    return _parse(git.run("diff-index", *_RAW, "--no-renames", commit, "--", env=_without_filters(git), job=job))


def converted_blobs(git: Git, paths: Iterable[str], job: Job) -> dict[str, str]:
    """The blob that each file would be stored as, after git's own conversions of line ends and encodings."""
    if not (plain := [path for path in paths if path.isprintable()]):
        return {}
    command = ("-c", "core.safecrlf=false", "hash-object", "--stdin-paths")
    asked = as_lines(f"./{path}" for path in plain)
    # It stops at a file that it cannot read, and what it has printed by then is right.
    blobs = git.run(*command, stdin=asked, env=_without_filters(git), job=job, ok=(0, 128))
    return dict(zip(plain, blobs.decode().split(), strict=False))


def filters_of(git: Git, paths: Sequence[str], job: Job) -> dict[str, str]:
    """For the files that git would pass through a program before storing them, the filter's name, such as `lfs`."""
    if not paths:
        return {}
    asked = encode_path("\0".join(paths) + "\0")
    fields = git.run("check-attr", "-z", "--stdin", "filter", stdin=asked, job=job).split(b"\0")
    named = {decode_path(path): decode_path(name) for path, name in zip(fields[::3], fields[2::3], strict=False)}
    known = {"lfs", *_filter_names(git)}
    return {path: name for path, name in named.items() if name in known}


def _renames(partial: bool) -> str:
    """Telling similar files needs contents, which a partial clone may lack."""
    return "-M100%" if partial else "-M"


def _hooks_index(checkout: Checkout) -> dict[str, str]:
    """`git commit -a` and `git commit PATH` stage into an index of their own, which they name to their hooks."""
    named = os.environ.get("GIT_INDEX_FILE")
    if named and (file := Path(named).resolve()).parent == checkout.git_dir.resolve():
        return {"GIT_INDEX_FILE": str(file)}
    return {}


def _filter_names(git: Git) -> set[str]:
    keys = git.run("config", "-z", "--name-only", "--get-regexp", r"^filter\..*\.(clean|process)$", ok=(0, 1))
    return {os.fsdecode(key).removeprefix("filter.").rpartition(".")[0] for key in keys.split(b"\0") if key}


def _without_filters(git: Git) -> dict[str, str]:
    """Settings that turn every filter off. They go in the environment, since `-c` cannot spell every name."""
    off = {"clean": "", "process": "", "required": "false"}
    settings = [(f"filter.{name}.{key}", value) for name in _filter_names(git) for key, value in off.items()]
    inherited = int(os.environ.get("GIT_CONFIG_COUNT") or 0)
    # What `git -c` passes down to a hook would outrank these.
    env = {"GIT_CONFIG_COUNT": str(inherited + len(settings)), "GIT_CONFIG_PARAMETERS": ""}
    for number, (key, value) in enumerate(settings, inherited):
        env |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value}
    return env if settings else {}


def _parse(output: bytes) -> Comparison:
    found, fields = Comparison({}, {}, {}, []), iter(output.split(b"\0")[:-1])
    for facts in fields:
        old_mode, new_mode, old_id, new_id, status = facts[1:].decode().split()
        old_path = path = decode_path(next(fields))
        if status == "U":
            found.unmerged.append(path)
            continue
        if status[0] == "R":
            path = decode_path(next(fields))
            found.renames[path] = old_path
        if int(old_mode):
            found.old[old_path] = Entry(old_mode, old_id)
        if int(new_mode):
            found.new[path] = Entry(new_mode, new_id)
    return found
