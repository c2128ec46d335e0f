"""Commits whose change an earlier release already shipped, under another hash."""

import re
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Sequence

from repotell.engine.documents.notes.pull_requests import Graph, parse_request
from repotell.engine.documents.notes.reverts import cited_reverts
from repotell.engine.documents.notes.subjects import parse_subject
from repotell.engine.history.ranges import Span
from repotell.engine.repository import Repository
from repotell.indexes.history import Commit
from repotell.job import Job

_PICKED = re.compile(
    r"cherry[ -]picked from (?:commit )?([0-9a-f]{7,64})|backport of (?:commit )?([0-9a-f]{7,64})", re.I
)
_BACKPORTED = re.compile(
    r"backport(?: of)?(?: pr| pull request)?(?: #|-(?=\d+-to-))(\d+)|backports/\S+/pr-(\d+)|^ ?\[pr #(\d+)/", re.I
)
_BRANCH_MARK = re.compile(r"\[(?:backport[^\]]*|(?:release[/ -]|v)?\d+\.[\dx.]+)\] ", re.IGNORECASE)
_SHORT = 7


def beside_base(span: Span, graph: Graph) -> list[Commit]:
    """The commits that were not built on the base. Only these can repeat what it has."""
    if span.base is None:
        return []
    after = {span.base}
    for commit in graph.commits:
        if not after.isdisjoint(commit.parents):
            after.add(commit.sha)
    return [commit for commit in graph.commits if commit.sha not in after]


def forks(span: Span, beside: Sequence[Commit]) -> set[str]:
    """Where those commits left the base's history."""
    return {parent for commit in beside for parent in commit.parents}.difference(span.shas)


def shipped_meanwhile(repository: Repository, span: Span, beside: Sequence[Commit], job: Job) -> list[Commit]:
    """The base's commits since the first of the others left it."""
    if not (span.base and (left_at := forks(span, beside))):
        return []
    history = repository.history
    oldest = history.oldest(left_at)
    return history.commits(history.rev_list([span.base, f"^{oldest}"], job=job), job)


class Twins:
    """Finds the copies of a commit among `commits`. Built once, it serves every release of a changelog."""

    def __init__(self, commits: Iterable[Commit]) -> None:
        self._by_mark: dict[int, list[str]] = defaultdict(list)  # by hash, since whole marks take much memory
        self._reverts: dict[str, list[str]] = defaultdict(list)
        for commit in commits:
            for mark in (*_marks(commit), *_originals(commit)):
                self._by_mark[hash(mark)].append(commit.sha)
            for sha in cited_reverts(commit):
                self._reverts[sha[:_SHORT]].append(commit.sha)

    def already_released(
        self, graph: Graph, beside: Sequence[Commit], shipped: Callable[[str], bool], known: Container[str] = ()
    ) -> set[str]:
        """`known` holds commits already found to be copies. A copy shipped and then reverted does not count."""
        released: set[str] = set()
        for commit in beside:
            marks = (*_marks(commit), *_names(commit))
            twins = [sha for mark in marks for sha in self._by_mark.get(hash(mark), ()) if shipped(sha)]
            standing = (not any(map(shipped, self._reverts.get(sha[:_SHORT], ()))) for sha in twins)
            if any(standing) if twins else commit.sha in known:
                released.update(copy.sha for copy in (commit, *graph.brought_by(commit)))
        return released


def _marks(commit: Commit) -> Iterator[object]:
    """Things that a commit shares with its copies, and with nothing else."""
    yield commit.sha[:10]
    for match in _PICKED.finditer(commit.body):
        yield (match[1] or match[2])[:10]
    if commit.changes:
        yield frozenset((change.path, change.old_blob, change.new_blob) for change in commit.changes)
        subject = _bare(commit.subject)
        yield from ((commit.author.email, commit.authored, subject, change.path) for change in commit.changes[:5])


def _names(commit: Commit) -> Iterator[object]:
    """What a backport would call this commit: its pull request's number and title."""
    if commit.is_merge and (request := parse_request(commit)):
        yield from (request.number, ("title", _bare(request.title)))
    elif number := re.search(r"\((#\d+)\)$", commit.subject):
        yield from (number[1], ("title", _bare(commit.subject)))


def _originals(commit: Commit) -> Iterator[object]:
    """The names of the pull request that a commit says it backports. Bots squash, so nothing else is shared."""
    request = parse_request(commit) if commit.is_merge else None
    title = request.title if request else commit.subject
    if match := _BACKPORTED.search(f"{request.branch if request else ''} {title}"):
        yield f"#{match[match.lastindex or 0]}"
    if _BRANCH_MARK.match(title) and parse_subject(title).informative:
        yield "title", _bare(title)


def _bare(subject: str) -> str:
    return re.sub(r"^\[[^\]]*\] | \([#!]\d+\)", "", subject)
