"""The documents that are timely: for this branch, for what is staged, for what is new, and for what is unreleased."""

import time
from dataclasses import dataclass, field
from datetime import date
from typing import Any

from repotell.engine.changes.status import Latest, Status
from repotell.engine.documents.days import day_of
from repotell.engine.documents.digest.whose import Author, is_noise
from repotell.engine.git.config import user_email
from repotell.engine.git.refs import read_refs, resolve_each
from repotell.engine.history.landed import trunk_tips
from repotell.engine.history.releases import Releases
from repotell.engine.home.visits import Look, keep, recall
from repotell.engine.repository import Repository
from repotell.engine.text.templates import counted
from repotell.job import Job

NEWS = "digest"
"""The kind of the offer that `mark_seen` takes away."""

_WEEK = 7


@dataclass(frozen=True)
class Offer:
    """`Workspace.write(kind, **parameters)` takes it."""

    kind: str
    title: str
    detail: str
    parameters: dict[str, Any] = field(default_factory=dict, hash=False)


def timely_offers(repository: Repository, job: Job, status: Status) -> tuple[Offer, ...]:
    """The most pressing first."""
    offers = []
    if status.staged and not status.conflicts:
        offers.append(Offer("commit_message", "Write a message for what is staged", counted(status.staged, "file")))
    ahead = f"{counted(status.ahead, 'commit')} ahead of {status.base}"
    edits = counted(len(status.files), "uncommitted file")
    if status.ahead:
        offers.append(Offer("review", "Review this branch", f"{ahead}, and {edits}" if status.files else ahead))
        offers.append(Offer("pull_request", "Describe this branch", f"As a pull request: {ahead}"))
    elif status.files:
        offers.append(Offer("review", "Review my changes", edits))
    if status.commit:
        offers += repository.part(_FromHistory).offers(status.commit, job)
    return tuple(offers)


def mark_seen(repository: Repository) -> None:
    """From now on, only later work is new."""
    tips = trunk_tips(repository.history, read_refs(repository.git, "refs/heads", "refs/remotes"))
    keep(Look(int(time.time()), tuple(tips)), repository.root)


class _FromHistory:
    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self._latest = Latest[list[Offer]]()

    def offers(self, head: str, job: Job) -> list[Offer]:
        repository = self._repository
        if recall(Look, repository.root) is None:  # this is the first look
            mark_seen(repository)
        refs = read_refs(repository.git, "refs/heads", "refs/remotes", "refs/tags")
        look = recall(Look, repository.root)

        def work() -> list[Offer]:
            news = self._news(look, refs, job) if look else None
            return [offer for offer in (news, self._unreleased(head, job)) if offer]

        return self._latest.fetch((head, refs, look, date.today()), work)

    def _news(self, look: Look, refs: dict[str, str], job: Job) -> Offer | None:
        """By reachability, since what a fetch brings today may have been merged before the last look."""
        repository, history = self._repository, self._repository.history
        if not (seen := resolve_each(repository.git, look.tips)):  # rewritten, or another clone has taken this place
            mark_seen(repository)
            return None
        since_then = [*trunk_tips(history, refs), *(f"^{tip}" for tip in seen)]
        commits = history.commits(history.rev_list(since_then, merges=False, job=job), job)
        if commits and (email := user_email(repository.git)):
            user = Author("", frozenset([email.casefold()]), is_user=True).known_in(repository, job)
            commits = [commit for commit in commits if not user.wrote(commit)]
        if not (count := sum(not is_noise(commit) for commit in commits)):
            return None
        landings = history.commits(history.rev_list(since_then, first_parent=True, job=job), job)
        asked = {"since": min(commit.committed for commit in landings), "catch_up": bool(user_email(repository.git))}
        detail = f"{counted(count, 'commit')} since you last looked, {_day(look.time)}"
        return Offer(NEWS, "Catch up on what is new", detail, asked)

    def _unreleased(self, head: str, job: Job) -> Offer | None:
        history = self._repository.history
        releases = Releases(history)
        latest = releases.latest(head)
        shas = history.rev_list([head, f"^{latest.commit}"], job=job) if latest else []  # as the notes count
        if not (latest and shas) or releases.later_holder(head, latest.name):
            return None
        if not history.rev_list([head, f"^{latest.commit}"], merges=False, job=job):
            return None
        detail = f"{counted(len(shas), 'commit')} since {latest.name}"
        return Offer("release_notes", "Write notes for what is unreleased", detail, {"range": "unreleased"})


def _day(seconds: int) -> str:
    day = day_of(seconds)
    ago = (date.today() - day).days
    if ago <= 1:
        return "yesterday" if ago == 1 else "earlier today"
    return f"on {day:%A}" if ago < _WEEK else f"on {day}"
