"""The commits behind a pull request's number, or an issue's."""

import re
from collections.abc import Sequence

from repotell.engine.history.copies import Copies
from repotell.engine.history.pull_requests import pull_request_of, tickets_of
from repotell.engine.repository import Repository
from repotell.errors import UnknownName
from repotell.indexes.cache import digest
from repotell.indexes.history import Commit
from repotell.job import Job

_CANDIDATES = 5
_MOST_MENTIONS = 200


def commits_numbered(repository: Repository, job: Job, reference: str) -> tuple[str, ...]:
    """Its merge or its squash, or else what closes it, oldest first. `reference` reads `#12` or `!12`."""
    number = reference[1:]
    commits = _mentioning(repository, job, number)
    requests = [(commit, found.number) for commit in commits if (found := pull_request_of(commit))]
    # People write `#12` on GitLab too, where only an issue has such a number.
    named = (
        [commit for commit, own in requests if own == reference]
        or [commit for commit in commits if reference in tickets_of(commit)]
        or [commit for commit, own in requests if own[1:] == number]
    )
    if not named:
        raise _unknown(repository, reference, [c for c in commits if re.search(rf"[#!]{number}\b", c.message)])
    named = _originals([commit for commit in named if commit.is_merge] or named)
    shas = {commit.sha for commit in named}
    starts = [commit for commit in named if shas.isdisjoint(commit.parents)]
    if len(starts) > 1:
        cause = f"{reference} is named by separate commits: {_described(named)}."
        raise UnknownName("ambiguous-thing", cause, "Name one of them.", [c.sha[:12] for c in named[:_CANDIDATES]])
    return tuple(commit.sha for commit in named)


def _mentioning(repository: Repository, job: Job, number: str) -> list[Commit]:
    """Oldest first."""
    history = repository.history
    pattern = f"([#!/]|PR |request |[Gg][Hh]-){number}([^0-9]|$)"
    key = digest(pattern, history.tips(), history.shape())
    shas = repository.cache("mentions", list[str]).fetch(key, lambda: history.search(job).saying([pattern]))
    return history.commits(shas[::-1][:_MOST_MENTIONS], job)


def _originals(commits: Sequence[Commit]) -> list[Commit]:
    """A backport keeps the number of what it copies."""
    copies, kept = Copies(commits), dict[str, Commit]()
    for commit in commits:
        if copies.of(commit).isdisjoint(kept):
            kept[commit.sha] = commit
    return list(kept.values())


def _described(commits: Sequence[Commit]) -> str:
    rest = f" and {len(commits) - _CANDIDATES} more" if len(commits) > _CANDIDATES else ""
    return ", ".join(f'{commit.sha[:12]} "{commit.subject[:60]}"' for commit in commits[:_CANDIDATES]) + rest


def _unknown(repository: Repository, reference: str, mentions: Sequence[Commit]) -> UnknownName:
    remedy = "It may be open, or merged without its number. If it is new, run `git fetch`."
    if mentions:
        remedy = f"It is mentioned in {_described(mentions)}."
    elif repository.history.shallow:
        remedy = "This is a shallow clone: run `git fetch --unshallow` for the rest."
    candidates = [commit.sha[:12] for commit in mentions[:_CANDIDATES]]
    return UnknownName("unknown-thing", f"No commit in this clone merges or closes {reference}.", remedy, candidates)
