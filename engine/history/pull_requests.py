"""Which pull request a commit belongs to, and each one's commits folded into one piece of work."""

import re
from collections.abc import Container, Iterable
from dataclasses import dataclass, replace

from repotell.engine.forges.messages import PullRequest, merged_pull_request, split_numbers
from repotell.engine.history.graph import Graph
from repotell.indexes.history import Commit

_LONG_LIVED = re.compile(
    r"develop(?:ment)?|devel|dev|next|stable|staging|maint(?:enance)?|production|prod|features|beta|canary"
    r"|(?:releases?|stable|support|maint(?:enance)?)(?:[/_-]v?\d[\w.-]*)?|v?\d+(?:\.[\dx]+)*(?:[.-](?:x|stable|maintenance))?",
    re.IGNORECASE,
)
_TRUNKS = ("main", "master", "trunk")
_SYNC_TITLE = re.compile(
    r"(?:back.?)?merge\b.*\b(?:into|to|branch|back)\b|merge (?:main|master|stable)|sync\b.*\b(?:with|from)\b", re.I
)
_MOST_FROM_A_FORKS_TRUNK = 8


@dataclass(frozen=True, slots=True)
class Work:
    """One commit, or a pull request's commits (oldest first) and its `merge`."""

    title: str
    body: str
    commits: tuple[Commit, ...]
    merge: Commit | None = None
    pull_request: str = ""


def pull_request_of(commit: Commit) -> PullRequest | None:
    """The one that the commit merges, or is the squash of."""
    if commit.is_merge:
        return merged_pull_request(commit.subject, commit.body)
    title, numbers = split_numbers(commit.subject)
    return PullRequest(numbers[0], "", title, commit.body) if numbers else None


def title_of(commit: Commit) -> str:
    """Its pull request's title or else its subject, without a forge's numbers."""
    merged = pull_request_of(commit) if commit.is_merge else None
    return split_numbers(merged.title if merged else commit.subject)[0]


def pieces_of_work(graph: Graph, left_out: Container[str] = (), tagged: Container[str] = ()) -> list[Work]:
    """Oldest first. Merges that head no piece of work are in none."""
    works = []
    taken: set[str] = set()
    for commit in reversed(graph.commits):
        if commit.sha in taken or commit.sha in left_out:
            continue
        merged, brought = pull_request_of(commit), graph.brought_by(commit)
        if not commit.is_merge:
            works.append(Work(commit.subject, commit.body, (commit,), None, merged.number if merged else ""))
        elif merged and _is_one_change(merged, brought, tagged):
            taken.update(member.sha for member in brought)
            if members := tuple(c for c in brought if not c.is_merge and c.sha not in left_out):
                works.append(Work(merged.title, merged.body, members, commit, merged.number))
    return _joined(reversed(works))


def _is_one_change(merged: PullRequest, brought: list[Commit], tagged: Container[str]) -> bool:
    """False for a merge between long-lived branches, whose commits are separate changes."""
    if _LONG_LIVED.fullmatch(merged.branch) or _SYNC_TITLE.match(merged.title):
        return False
    inner = 0
    for commit in brought:
        inner += pull_request_of(commit) is not None
        if commit.sha in tagged or inner > 1:
            return False
    if merged.branch in _TRUNKS:  # a newcomer's fork, or the project's own trunk
        authors = {commit.author.email for commit in brought if not commit.is_merge}
        return len(authors) == 1 and len(brought) <= _MOST_FROM_A_FORKS_TRUNK and not inner
    return True


def _joined(works: Iterable[Work]) -> list[Work]:
    """Commits in a row that name one pull request are one piece of work."""
    joined: list[Work] = []
    for work in works:
        if joined and work.pull_request and not work.merge and joined[-1].pull_request == work.pull_request:
            last = joined.pop()
            work = replace(last, body=f"{last.body}\n\n{work.body}", commits=last.commits + work.commits)
        joined.append(work)
    return joined
