"""How two lines of history lie to each other."""

from collections.abc import Sequence

from repotell.engine.git.runner import Git, as_lines


def trees_of(git: Git, revisions: Sequence[str], *, walk: bool = True) -> dict[str, str]:
    """Each commit with its tree, newest first."""
    rows = _rows(git, revisions, "--format=%T", *(() if walk else ("--no-walk",))) if revisions else []
    return {header.removeprefix("commit "): tree for header, tree in zip(rows[::2], rows[1::2], strict=True)}


def parents_beside(git: Git, tips: Sequence[str], other: str) -> dict[str, list[str]]:
    """The graph of what `tips` have and `other` lacks: newest first, yet never a parent before its child."""
    rows = _rows(git, [*tips, f"^{other}"], "--date-order", "--parents")
    return {sha: parents for sha, *parents in map(str.split, rows)}


def root_outside(git: Git, start: str, other: str) -> str | None:
    """The first commit of `start`'s first-parent line, unless the history of `other` has it too."""
    return next(iter(_rows(git, [start, f"^{other}"], "--first-parent", "--max-parents=0")), None)


def first_to_hold(git: Git, start: str, commit: str) -> str | None:
    """The merge on `start`'s first-parent line that brought `commit` in."""
    holders = set(_rows(git, [start, f"^{commit}"], "--ancestry-path"))
    line = _rows(git, [start, f"^{commit}"], "--first-parent")
    return next((sha for sha in reversed(line) if sha in holders), None)


def _rows(git: Git, revisions: Sequence[str], *options: str) -> list[str]:
    return git.run("rev-list", *options, "--stdin", stdin=as_lines(revisions)).decode().splitlines()
