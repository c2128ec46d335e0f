"""Which commits are one change under several hashes: cherry-picked, rebased or backported."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from repotell.engine.forges.messages import backported_number
from repotell.engine.history.pull_requests import pull_request_of, title_of
from repotell.engine.history.reverts import cited_reverts
from repotell.engine.history.subjects import parse_subject
from repotell.indexes.history import Commit

_PICKED = re.compile(r"(?:cherry[ -]picked from|backport of) (?:commit )?([0-9a-f]{7,64})")
_BRANCH_MARK = re.compile(r"\[(?:backport[^\]]*|(?:release[/ -]|v)?\d+\.[\dx.]+)\] ", re.IGNORECASE)
_ANY_MARK = re.compile(r"^\[[^\]]*\] ")
_SHORT = 7
_FILES_MARKED = 5


class Copies:
    """Finds the copies of a commit among `commits`. Built once, it serves every release of a changelog."""

    def __init__(self, commits: Iterable[Commit]) -> None:
        self._by_mark: dict[int, list[str]] = defaultdict(list)  # by hash, since whole marks take much memory
        self._reverts: dict[str, list[str]] = defaultdict(list)
        for commit in commits:
            for mark in (*_marks(commit), *_originals(commit)):
                self._by_mark[hash(mark)].append(commit.sha)
            for sha in cited_reverts(commit):
                self._reverts[sha[:_SHORT]].append(commit.sha)

    def of(self, commit: Commit) -> set[str]:
        """The commit itself is one, if it is among them."""
        marks = (*_marks(commit), *_names(commit))
        return {sha for mark in marks for sha in self._by_mark.get(hash(mark), ())}

    def reverts_of(self, sha: str) -> list[str]:
        return self._reverts.get(sha[:_SHORT], [])


def picked_from(commit: Commit) -> list[str]:
    """The hashes, perhaps short, that a commit says it copies."""
    body = commit.body.lower()
    return _PICKED.findall(body) if "picked from" in body or "backport of" in body else []


def bare_title(commit: Commit) -> str:
    """All that a backport made by hand may keep. Alone, it shows a copy only on a maintenance branch."""
    title = title_of(commit)
    return _ANY_MARK.sub("", title) if title.startswith("[") else title


def _marks(commit: Commit) -> Iterator[object]:
    """Things that a commit shares with its copies, and with nothing else."""
    yield commit.sha[:10]
    for sha in picked_from(commit):
        yield sha[:10]
    if commit.changes:
        yield frozenset([(change.path, change.old_blob, change.new_blob) for change in commit.changes])
        title = bare_title(commit)
        for change in commit.changes[:_FILES_MARKED]:
            yield commit.authored, title, change.path.rpartition("/")[2]  # the name survives a move


def _names(commit: Commit) -> Iterator[object]:
    """What a backport would call this commit: its pull request's number and title."""
    if merged := pull_request_of(commit):
        yield from (merged.number, ("title", bare_title(commit)))


def _originals(commit: Commit) -> Iterator[object]:
    """The names of the pull request that a commit says it backports. Bots squash, so nothing else is shared."""
    merged = pull_request_of(commit)
    branch, title = (merged.branch, merged.title) if merged else ("", commit.subject)
    if number := backported_number(branch, title):
        yield number
    if _BRANCH_MARK.match(title) and parse_subject(title).informative:
        yield "title", bare_title(commit)
