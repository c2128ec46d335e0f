"""The digest of a period, over one repository or several. Its lines are titles already, so no model words them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import partial
from pathlib import Path

from repotell.engine.documents.days import day_of, first_second
from repotell.engine.documents.digest.activity import Scope, activity_in
from repotell.engine.documents.digest.facts import Activity, Branch
from repotell.engine.documents.digest.kind import ME, DigestParameters
from repotell.engine.documents.digest.layout import layout
from repotell.engine.documents.digest.period import (
    CATCH_UP_DAYS,
    DEFAULT_DAYS,
    STANDUP_DAYS,
    Period,
    days_before,
    last_day_worked,
    last_working_day,
)
from repotell.engine.documents.digest.whose import Author, author_named, recent_work, user_of
from repotell.engine.documents.elsewhere import distinct_roots, in_repository
from repotell.engine.git.config import user_email
from repotell.engine.git.objects import has_path
from repotell.engine.home.catalog import known_repositories
from repotell.engine.repository import Repository
from repotell.engine.text.document import Document
from repotell.errors import RequestError, UnknownName
from repotell.job import Job


@dataclass(frozen=True, kw_only=True)
class Digest(Document):
    """`since` and `until` are local days. `commits` and `branches` are those of all the `repositories`."""

    since: str
    until: str | None
    author: str | None
    commits: tuple[str, ...]
    branches: tuple[Branch, ...]
    repositories: tuple[Activity, ...]


def gather(repository: Repository, job: Job, asked: DigestParameters) -> Digest:
    others = _other_roots(repository, asked)
    written = asked.author or (ME if asked.standup else None)
    author = _author(repository, job, others, written) if written else None
    reader = _reader(repository, job) if asked.catch_up else None
    period = _period(repository, job, others, asked, reader or author)
    scope = Scope(period, author, reader, asked.path)
    activities = [activity_in(repository, job, scope)]
    is_touched = activities[0].commits or activities[0].uncommitted
    if asked.path and not is_touched and not has_path(repository.git, repository.history.head(), asked.path):
        raise RequestError(f"There is no {asked.path} in this repository.", "Give a path from the repository's root.")
    for root in others:
        told = {sha for activity in activities for sha in activity.commits}
        if found := in_repository(
            root, repository.settings, job, partial(_activity_elsewhere, replace(scope, told=told))
        ):
            activities.append(found)
    title = _title(asked, scope, activities)
    return Digest(
        title=title,
        markdown=layout(title, scope, activities),
        since=str(day_of(period.since)),
        until=None if period.until is None else str(day_of(period.until)),
        author=author.name if author else None,
        commits=tuple(sha for activity in activities for sha in activity.commits),
        branches=tuple(branch for activity in activities for branch in activity.branches),
        repositories=tuple(activities),
    )


def _title(asked: DigestParameters, scope: Scope, activities: Sequence[Activity]) -> str:
    subject = activities[0].repository if len(activities) == 1 else f"{len(activities)} repositories"
    if scope.author:
        subject = scope.author.name
    if asked.catch_up:
        return f"Catching up: {subject}, {scope.period}"
    return f"{'Standup' if asked.standup else 'Digest'}: {subject}, {scope.period}"


def _other_roots(repository: Repository, asked: DigestParameters) -> list[Path]:
    roots = [Path(other) for other in asked.others]
    if asked.everywhere:
        roots += [root for root in known_repositories() if root.is_dir()]
    return [root for root in distinct_roots(roots) if root != repository.root]


def _activity_elsewhere(scope: Scope, repository: Repository, job: Job) -> Activity:
    author, reader = (person and person.known_in(repository, job) for person in (scope.author, scope.reader))
    return activity_in(repository, job, replace(scope, author=author, reader=reader))


def _author(repository: Repository, job: Job, others: Sequence[Path], written: str) -> Author:
    """Someone who is unknown here may have worked in one of the `others`."""
    try:
        return author_named(repository, job, written)
    except UnknownName as error:
        for root in others if error.problem == "unknown-person" else ():
            if found := in_repository(root, repository.settings, Job(), partial(author_named, written=written)):
                return found
        raise


def _reader(repository: Repository, job: Job) -> Author | None:
    if user_email(repository.git):
        return user_of(repository, job)
    job.warn("git has no user.email here, so it is not known which files are yours.")
    return None


def _period(
    repository: Repository, job: Job, others: Sequence[Path], asked: DigestParameters, person: Author | None
) -> Period:
    if asked.since is not None:
        return Period(asked.since, asked.until)
    today = date.today() if asked.until is None else day_of(asked.until)
    if not (person and (asked.standup or asked.catch_up)):
        return Period(days_before(today, DEFAULT_DAYS), asked.until)
    horizon = days_before(today, CATCH_UP_DAYS if asked.catch_up else STANDUP_DAYS)

    def moments(place: Repository, job: Job) -> list[int]:
        return [commit.authored for commit in recent_work(place, job, person.known_in(place, job), horizon)]

    elsewhere = (in_repository(root, repository.settings, job, moments) or [] for root in others)
    worked = last_day_worked([*moments(repository, job), *(at for found in elsewhere for at in found)], today)
    if asked.catch_up and not worked:
        return Period(days_before(today, DEFAULT_DAYS), asked.until)
    return Period(first_second(last_working_day(worked, today)), asked.until)
