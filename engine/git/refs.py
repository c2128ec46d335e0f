"""Branches and tags, and the commits that they name."""

from collections.abc import Collection, Mapping
from typing import Literal, NamedTuple

from repotell.engine.git.runner import Git, as_lines, decode_path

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


def resolve_each(git: Git, names: Collection[str]) -> dict[str, str]:
    """The commit behind each of many hashes, in one call. Those that name none in this clone are left out."""
    asked = as_lines(f"{name}^{{commit}}" for name in names)
    # A partial clone ends the command at the first object that it lacks.
    answers = git.run("cat-file", "--batch-check=%(objectname)", "--buffer", stdin=asked, ok=(0, 128))
    pairs = zip(names, answers.decode().splitlines(), strict=False)
    return {name: commit for name, commit in pairs if " " not in commit}


def commits_starting_with(git: Git, start: str) -> list[str]:
    """`start` has at least four hex digits."""
    objects = git.text("rev-parse", f"--disambiguate={start.lower()}", ok=(0, 128)).split()
    return [name for name, commit in resolve_each(git, objects).items() if name == commit] if objects else []


def default_branch(git: Git) -> str:
    """The full name of origin's default branch, or empty if this clone does not know it."""
    return git.text("symbolic-ref", "--quiet", "refs/remotes/origin/HEAD", ok=(0, 1, 128))


def tags_containing(git: Git, commit: str) -> set[str]:
    return {ref.removeprefix("refs/tags/") for ref in read_refs(git, f"--contains={commit}", "refs/tags")}


def read_refs(git: Git, *prefixes: str) -> dict[str, str]:
    """Each full ref name with the object that it names."""
    rows = git.run("for-each-ref", "--format=%(objectname) %(refname)", *prefixes).splitlines()
    return {decode_path(name): target.decode() for target, name in (row.split(b" ", 1) for row in rows)}


def read_tags(git: Git, refs: Mapping[str, str]) -> list[Tag]:
    """Tags of commits, however deeply annotated. Tags of trees and blobs are left out."""
    if not refs:
        return []
    found = resolve_each(git, refs.values())
    commits = {ref: found[target] for ref, target in refs.items() if target in found}
    stamps = git.run("rev-list", "--no-walk", "--timestamp", "--stdin", stdin=as_lines(commits.values()))
    times = {commit: int(time) for time, commit in map(str.split, stamps.decode().splitlines())}
    rows = git.run("for-each-ref", "--format=%(refname) %(creatordate:short)", "refs/tags").splitlines()
    days = dict(decode_path(row).split(" ", 1) for row in rows)
    return [
        Tag(ref.removeprefix("refs/tags/"), commit, times[commit], days.get(ref) or "1970-01-01")
        for ref, commit in commits.items()
    ]
