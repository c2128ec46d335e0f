"""Tells the project's own history from branches that only publish it, such as `gh-pages`."""

import re
from collections.abc import Mapping, Set
from typing import NamedTuple

from repotell.engine.git.refs import resolve_each
from repotell.engine.git.revisions import Revisions
from repotell.errors import GitError
from repotell.job import Job

REFS = ("refs/heads", "refs/remotes", "refs/tags")

_DEPLOYMENT = re.compile(
    r"refs/(?:heads|remotes/[^/]+)/(?:(?:g[hl]-|cf-)?pages|asf-site|dist|deploy(?:ed|ments?)?(?:/.+)?|"
    r"prod(?:uction)?|staging)"
)


class Apart(NamedTuple):
    """For each object that a ref names, whether it shares no commit with `head`."""

    head: str
    targets: dict[str, bool]


def deployment_refs(refs: Mapping[str, str], apart: Apart) -> list[str]:
    """Those that are named for deploying, or that share no commit with HEAD."""
    return sorted(ref for ref, target in refs.items() if apart.targets[target] or _DEPLOYMENT.fullmatch(ref))


def apart_from(
    revisions: Revisions, head: str, targets: Set[str], shallow: Set[str], earlier: Apart | None, job: Job
) -> Apart:
    """An old tag takes a walk through the whole history, so what was found `earlier` stands where it can."""
    known = earlier.targets if earlier and _have_the_same_roots(revisions, head, earlier.head, job) else {}
    found = _unrelated(revisions, head, targets - known.keys() - {head}, shallow, job)
    return Apart(head, {target: known.get(target, target in found) for target in targets})


def _have_the_same_roots(revisions: Revisions, one: str, other: str, job: Job) -> bool:
    """Histories that share a commit share a root, so whatever is related to one of these is to the other."""
    try:
        return one == other or not revisions.roots([f"{one}...{other}"], job)
    except GitError:  # the earlier head has been pruned
        return False


def _unrelated(revisions: Revisions, head: str, targets: Set[str], shallow: Set[str], job: Job) -> set[str]:
    # One walk, since `for-each-ref --contains` walks the whole history again for each tag that lacks the commit.
    outside = revisions.parents_first([*targets, f"^{head}"], job) if targets else {}
    rooted, related = set[str](), set[str]()
    for sha, parents in outside.items():
        if any(parent in related or parent not in outside for parent in parents):
            related.add(sha)
        elif rooted.intersection(parents) or not (parents or sha in shallow):
            rooted.add(sha)
    commits = resolve_each(revisions.git, targets) if rooted else {}
    return {target for target, commit in commits.items() if commit in rooted}
