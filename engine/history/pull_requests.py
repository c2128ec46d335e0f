"""Which pull request a commit belongs to, and each one's commits folded into one piece of work."""

import re
from collections.abc import Container, Iterable
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from repotell.engine.forges.messages import (
    PullRequest,
    before_squashed,
    is_advisory_merge,
    merged_pull_request,
    split_numbers,
    squashed_pull_request,
)
from repotell.engine.forges.tickets import tickets_in, tickets_in_branch
from repotell.engine.history.declarations import declaration, own_words
from repotell.engine.history.graph import Graph
from repotell.engine.history.subjects import Subject, declared_subject, parse_subject
from repotell.engine.history.trailers import closed_issues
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


class Work(Struct, frozen=True):
    """One commit, or a pull request's commits (oldest first) and its `merge`. `body` is without what it quotes."""

    title: str
    body: str
    commits: tuple[Commit, ...]
    merge: Commit | None = None
    pull_request: str = ""

    @property
    def subject(self) -> Subject:
        """Its title, with the kind and the wording that its trailers declare."""
        return (
            declared_subject(self.title, before_squashed(self.body)) if ":" in self.body else parse_subject(self.title)
        )

    @property
    def skipped(self) -> bool:
        """Whether its author marked the whole of it as not to be published."""
        return declaration(self.title, before_squashed(self.body)).skipped


def pull_request_of(commit: Commit) -> PullRequest | None:
    """The one that the commit merges, or is the squash of."""
    return _read(commit.subject, commit.body, len(commit.parents) > 1).request


def title_of(commit: Commit) -> str:
    """Its pull request's title or else its subject, without a forge's numbers."""
    return _read(commit.subject, commit.body, len(commit.parents) > 1).title


class _Reading(Struct, frozen=True):
    """`written` keeps the numbers after the title, which may be those of issues."""

    request: PullRequest | None
    title: str
    written: PullRequest | None


@lru_cache(maxsize=1 << 15)
def _read(subject: str, body: str, is_merge: bool) -> _Reading:
    written = (merged_pull_request if is_merge else squashed_pull_request)(subject, body)
    if written is None:
        return _Reading(None, split_numbers(subject)[0] if is_merge else subject, None)
    title = split_numbers(written.title)[0]
    return _Reading(
        written if is_merge else PullRequest(written.reference, written.branch, title, written.body), title, written
    )


def subject_of(commit: Commit) -> Subject:
    """Its title taken apart, whichever forge wrote the message, with what its trailers declare."""
    if ":" not in commit.body and pull_request_of(commit) is None:
        return parse_subject(commit.subject)
    return work_of(commit).subject


def tickets_of(commit: Commit) -> list[str]:
    """Those that its title, its branch and its closing lines name. Its pull request's own number is not one."""
    merged, work = pull_request_of(commit), work_of(commit)
    subject = parse_subject(work.title)
    named = [*subject.issues, *tickets_in(f"{subject.component} {subject.text}"), *closed_issues(work.body)]
    named += tickets_in_branch(merged.branch) if merged else []
    return [ticket for ticket in dict.fromkeys(named) if ticket != work.pull_request]


def work_of(commit: Commit) -> Work:
    """One commit by itself."""
    if merged := _read(commit.subject, commit.body, commit.is_merge).written:
        return Work(merged.title, own_words(merged.title, merged.body), (commit,), None, merged.reference)
    return Work(commit.subject, own_words(commit.subject, commit.body), (commit,))


def pieces_of_work(graph: Graph, left_out: Container[str] = (), tagged: Container[str] = ()) -> list[Work]:
    """Oldest first. Merges that head no piece of work are in none."""
    works = []
    taken: set[str] = set()
    for commit in reversed(graph.commits):
        if commit.sha in taken or commit.sha in left_out:
            continue
        if not commit.is_merge:
            works.append(work_of(commit))
        elif (merged := _headed_by(commit)) and _is_one_change(merged, graph.brought_by(commit), tagged):
            brought = graph.brought_by(commit)
            taken.update(member.sha for member in brought)
            if members := tuple(c for c in brought if not c.is_merge and c.sha not in left_out):
                works.append(
                    Work(merged.title, own_words(merged.title, merged.body), members, commit, merged.reference)
                )
    return _joined(reversed(works))


def _headed_by(merge: Commit) -> PullRequest | None:
    """The pull request in an advisory's private fork has no number."""
    if is_advisory_merge(merge.subject):
        title, _, body = merge.body.partition("\n")
        return PullRequest("", "", title, body.strip())
    return pull_request_of(merge)


def _is_one_change(merged: PullRequest, brought: list[Commit], tagged: Container[str]) -> bool:
    """False for a merge between long-lived branches, whose commits are separate changes."""
    if _LONG_LIVED.fullmatch(merged.branch) or _SYNC_TITLE.match(merged.title):
        return False
    inner = 0
    for commit in brought:
        if found := pull_request_of(commit):
            inner += found.reference != merged.reference or not found.reference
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
