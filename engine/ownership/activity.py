"""How much work each release held."""

from dataclasses import dataclass

from repotell.engine.history.ancestry import Ancestry, released_ranges
from repotell.engine.repository import Repository
from repotell.job import Job


@dataclass(frozen=True)
class ReleaseActivity:
    tag: str
    day: str
    commits: int
    people: int


def release_activity(repository: Repository, job: Job) -> list[ReleaseActivity]:
    """Each stable release up to the latest, oldest first. Merges and bots are not counted."""
    history = repository.history
    people = history.people(job)
    activity = []
    for span in reversed(released_ranges(history, Ancestry(history, job))):
        if span.tagged:
            authors = [people.of(commit.author) for commit in history.commits(span.shas, job) if not commit.is_merge]
            activity.append(ReleaseActivity(span.to, span.day, len(authors), len({a for a in authors if not a.bot})))
    return activity
