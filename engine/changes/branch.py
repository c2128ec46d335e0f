"""The current branch and its net commits: after merges from its base, rebases, reverts and fix-ups."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from repotell.engine.changes.base import Base, find_base
from repotell.engine.git.head import Head, read_head
from repotell.engine.git.refs import read_refs
from repotell.engine.history.graph import ordered
from repotell.engine.history.reverts import reverted
from repotell.engine.repository import Repository
from repotell.indexes.history import Commit
from repotell.job import Job

_FIXUP = re.compile(r"(?:(?:fixup|squash|amend)! +)+(.+)")


@dataclass(frozen=True)
class Step:
    """A commit, with the `fixup!`, `squash!` and `amend!` commits that are to be folded into it."""

    commit: Commit
    fixups: tuple[Commit, ...] = ()


@dataclass(frozen=True)
class Branch:
    head: Head
    base: Base | None
    """None before the first commit, and where no long-lived branch shares HEAD's history."""
    start: str | None
    """The commit that its work is compared with: HEAD itself if there is no base."""
    steps: tuple[Step, ...] = ()
    """Oldest first. Merges, commits that cancel out and those that the base has a copy of are left out."""
    stacked_on: str | None = None
    """A local branch that this one continues, whose commits are among its own, unless a base was named."""
    cancelled: tuple[Commit, ...] = ()
    """Commits and their reverts, which change nothing but travel with the branch."""

    @property
    def commits(self) -> list[Commit]:
        return [commit for step in self.steps for commit in (step.commit, *step.fixups)]


def current_branch(repository: Repository, job: Job, base: str | None = None) -> Branch:
    """`base` is what the user wrote, if anything. An unfinished merge or rebase is warned of."""
    history, head = repository.history, read_head(repository.checkout)
    if head.operation:
        job.warn(f"A {head.operation} is in progress, so this shows the work as it stands midway.")
    found = find_base(repository, head, base)
    if not found or not head.commit:
        return Branch(head, None, head.commit)
    shas = history.rev_list([head.commit, f"^{found.commit}"], children_first=True, job=job)
    graph = ordered({commit.sha: commit for commit in history.commits(shas, job)})
    landed = history.same_patches(found.commit, head.commit, job) if shas and found.fork != found.commit else set()
    undone = reverted(graph, landed)
    gone = landed | undone
    steps = _folded([commit for commit in graph.commits if not commit.is_merge and commit.sha not in gone])
    start = found.fork
    for commit in graph.commits:  # a branch below this one may have been rebased into the base
        if commit.sha not in landed or commit.parents != (start,):
            break
        start = commit.sha
    cancelled = tuple(commit for commit in graph.commits if commit.sha in undone)
    return Branch(head, found, start, steps, None if base else _stacked_on(repository, head, steps), cancelled)


def _folded(commits: Sequence[Commit]) -> tuple[Step, ...]:
    """As `git rebase --autosquash` would: a fix-up names the start of an earlier subject, or its hash."""
    groups: list[list[Commit]] = []
    for commit in commits:
        target = None
        if named := _FIXUP.fullmatch(commit.subject):
            exact = (group for group in groups if group[0].subject == named[1])
            loose = (g for g in groups if g[0].subject.startswith(named[1]) or g[0].sha.startswith(named[1]))
            target = next(exact, None) or next(loose, None)
        if target:
            target.append(commit)
        else:
            groups.append([commit])
    return tuple(Step(first, tuple(fixups)) for first, *fixups in groups)


def _stacked_on(repository: Repository, head: Head, steps: Sequence[Step]) -> str | None:
    if len(steps) < 2:
        return None
    names = {commit: ref.removeprefix("refs/heads/") for ref, commit in read_refs(repository.git, "refs/heads").items()}
    below = (commit.sha for step in reversed(steps) for commit in (*reversed(step.fixups), step.commit))
    return next((names[sha] for sha in below if sha in names and sha != head.commit), None)
