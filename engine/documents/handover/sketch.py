"""The provisional draft: where someone's latest commits went."""

from collections.abc import Mapping

from repotell.engine.history.people import Person
from repotell.engine.ownership.inventory import AuthoredFile
from repotell.engine.ownership.sketch import LATEST_COMMITS, busy_areas, show_sketch
from repotell.engine.repository import Repository
from repotell.job import Job


def sketch(
    repository: Repository, files: Mapping[str, AuthoredFile], person: Person, folder: str | None, job: Job
) -> None:
    history = repository.history
    latest = history.commits(history.search(job).written_by(person.emails, LATEST_COMMITS), job)
    theirs = (commit for commit in latest if commit.author in person.identities and commit.sha not in history.shallow)
    show_sketch(job, "handover/sketch", busy_areas(theirs, files, folder), person=person)
