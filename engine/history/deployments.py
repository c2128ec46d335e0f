"""Tells the project's own history from branches that only publish it, such as `gh-pages`."""

import re

from repotell.engine.git.refs import read_refs, resolve_each
from repotell.engine.git.revisions import Revisions
from repotell.job import Job

REFS = ("refs/heads", "refs/remotes", "refs/tags")

_DEPLOYMENT = re.compile(
    r"refs/(?:heads|remotes/[^/]+)/(?:(?:g[hl]-|cf-)?pages|asf-site|dist|deploy(?:ed|ments?)?(?:/.+)?|"
    r"prod(?:uction)?|staging)"
)


def deployment_refs(revisions: Revisions, head: str, shallow: frozenset[str], job: Job) -> list[str]:
    """Those that are named for deploying, or that share no commit with `head`."""
    refs = read_refs(revisions.git, *REFS)
    found = set(filter(_DEPLOYMENT.fullmatch, refs))
    # One walk, since `for-each-ref --contains` walks the whole history again for each tag that lacks the commit.
    outside = revisions.parents_first([*refs.values(), f"^{head}"], job)
    rooted, related = set[str](), set[str]()
    for sha, parents in outside.items():
        if any(parent in related or parent not in outside for parent in parents):
            related.add(sha)
        elif rooted.intersection(parents) or not (parents or sha in shallow):
            rooted.add(sha)
    commits = resolve_each(revisions.git, set(refs.values())) if rooted else {}
    return sorted(found | {ref for ref, target in refs.items() if commits.get(target) in rooted})
