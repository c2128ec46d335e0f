"""Where HEAD stands among the branches, and what git is in the middle of."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal

from repotell.engine.git.refs import read_refs, resolve
from repotell.engine.git.runner import Checkout, Git, decode_path

Operation = Literal["rebase", "merge", "cherry-pick", "revert"]

_MARKERS: dict[str, Operation] = {
    "rebase-merge/head-name": "rebase",
    "rebase-apply/head-name": "rebase",
    "MERGE_HEAD": "merge",
    "CHERRY_PICK_HEAD": "cherry-pick",
    "REVERT_HEAD": "revert",
}


@dataclass(frozen=True)
class Head:
    commit: str | None
    """None before the first commit."""
    branch: str | None
    """None on a detached head. During a rebase, it is the branch that is being rebased."""
    operation: Operation | None = None
    merging: str | None = None
    """The commit that an unfinished merge brings in."""


def read_head(checkout: Checkout) -> Head:
    git = Git(checkout.root)
    marker = next((name for name in _MARKERS if (checkout.git_dir / name).is_file()), None)
    operation = _MARKERS[marker] if marker else None
    if marker and operation == "rebase":
        ref = decode_path((checkout.git_dir / marker).read_bytes().strip())
    else:
        ref = decode_path(git.run("symbolic-ref", "--quiet", "HEAD", ok=(0, 1)).strip())
    branch = ref.removeprefix("refs/heads/") if ref.startswith("refs/heads/") else None
    return Head(resolve(git, "HEAD"), branch, operation, resolve(git, "MERGE_HEAD") if operation == "merge" else None)


def default_branches(git: Git) -> dict[str, str]:
    """The name of each remote's default branch, for the remotes of which this clone knows it."""
    rows = git.run("for-each-ref", "--format=%(refname) %(symref)", "refs/remotes").splitlines()
    defaults = {}
    for ref, _, target in (decode_path(row).partition(" ") for row in rows):
        if target and ref.endswith("/HEAD"):
            prefix = ref.removesuffix("HEAD")
            defaults[prefix.removeprefix("refs/remotes/").rstrip("/")] = target.removeprefix(prefix)
    return defaults


def declared_base(git: Git, branch: str) -> str:
    """The base that was recorded for a branch by `gh`, git-flow or Git Town, or else empty."""
    keys = (f"branch.{branch}.gh-merge-base", f"gitflow.branch.{branch}.base", f"git-town-branch.{branch}.parent")
    settings = git.run("config", "-z", "--get-regexp", r"\.(gh-merge-base|base|parent)$", ok=(0, 1))
    values = dict(decode_path(setting).partition("\n")[::2] for setting in settings.split(b"\0"))
    return next((values[key] for key in keys if values.get(key)), "")


def refs_containing(git: Git, commit: str, refs: Collection[str]) -> set[str]:
    """Those of the full ref names whose history holds the commit."""
    return set(read_refs(git, f"--contains={commit}", *refs)).intersection(refs) if refs else set()


def is_on_first_parent_line(git: Git, commit: str, tip: str) -> bool:
    """Whether an ancestor of `tip` was made on its own line, and not merged into it."""
    rows = git.text("rev-list", "--first-parent", "--parents", tip, f"^{commit}", "--").splitlines()
    return not rows or rows[-1].split()[1:2] == [commit]
