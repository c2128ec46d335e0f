"""Branches and tags, and the commits that they name."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from repotell.engine.git.runner import Git, decode_path

_LONGEST_REVISION = 1000


class Tag(NamedTuple):
    """`time` is when its commit was made; `day` is the ISO date of the tag itself if it is annotated."""

    name: str
    commit: str
    time: int
    day: str


def resolve(git: Git, revision: str, kind: Literal["commit", "tree"] = "commit") -> str | None:
    """The hash of the commit, or of its tree, that a revision names. None if it names none, as before any commit."""
    if "\0" in revision or revision.startswith(("-", "^")) or len(revision) > _LONGEST_REVISION:
        return None
    return git.text("rev-parse", "--verify", "--quiet", f"{revision}^{{{kind}}}", ok=(0, 1, 128)) or None


def read_refs(git: Git, *prefixes: str) -> dict[str, str]:
    """Each full ref name with the object that it names."""
    rows = git.run("for-each-ref", "--format=%(objectname) %(refname)", *prefixes).splitlines()
    return {decode_path(name): target.decode() for target, name in (row.split(b" ", 1) for row in rows)}


def read_tags(git: Git, refs: Mapping[str, str]) -> list[Tag]:
    """Tags of commits, however deeply annotated. Tags of trees and blobs are left out."""
    if not refs:
        return []
    request = "".join(f"{target}^{{commit}}\n" for target in refs.values()).encode()
    peeled = git.run("cat-file", "--batch-check=%(objectname)", "--buffer", stdin=request).decode().splitlines()
    commits = {ref: commit for ref, commit in zip(refs, peeled, strict=True) if " " not in commit}
    stamps = git.run("rev-list", "--no-walk", "--timestamp", "--stdin", stdin="\n".join(commits.values()).encode())
    times = {commit: int(time) for time, commit in map(str.split, stamps.decode().splitlines())}
    rows = git.run("for-each-ref", "--format=%(refname) %(creatordate:short)", "refs/tags").splitlines()
    days = dict(decode_path(row).split(" ", 1) for row in rows)
    return [
        Tag(ref.removeprefix("refs/tags/"), commit, times[commit], days.get(ref) or "1970-01-01")
        for ref, commit in commits.items()
    ]
