"""Tells the project's own history from branches that only publish it, such as `gh-pages`."""

import re

from repotell.engine.git.refs import read_refs
from repotell.engine.git.revisions import Revisions
from repotell.job import Job

REFS = ("refs/heads", "refs/remotes", "refs/tags")

_DEPLOYMENT = re.compile(
    r"refs/(?:heads|remotes/[^/]+)/(?:(?:g[hl]-|cf-)?pages|asf-site|dist|deploy(?:ed|ments?)?(?:/.+)?|"
    r"prod(?:uction)?|staging)"
)
_MOST_ROOTS = 20


def deployment_refs(revisions: Revisions, head: str, shallow: frozenset[str], job: Job) -> list[str]:
    """Those that are named for deploying, or that share no commit with `head`."""
    refs = read_refs(revisions.git, *REFS)
    found = set(filter(_DEPLOYMENT.fullmatch, refs))
    roots = [root for root in revisions.roots([*refs.values(), f"^{head}"], job) if root not in shallow]
    if roots:
        foreign = read_refs(revisions.git, *(f"--contains={root}" for root in roots[:_MOST_ROOTS]), *REFS)
        related = read_refs(revisions.git, *(f"--contains={root}" for root in revisions.roots([head], job)), *REFS)
        found.update(foreign.keys() - related.keys())
    return sorted(found)
