"""The provisional draft: where someone's latest commits went. It waits for neither all authors nor any file's text."""

from collections.abc import Collection

from repotell.engine.git.log import Signature
from repotell.engine.history.people import People, Person
from repotell.engine.history.person_lookup import Directory, find_person
from repotell.engine.ownership.sketch import busy_areas, show_sketch
from repotell.engine.repository import Repository
from repotell.engine.text.paths import classify
from repotell.indexes.history import Commit
from repotell.job import Job

_LATEST_COMMITS = 100


def sketch(repository: Repository, paths: Collection[str], written: str, folder: str | None, job: Job) -> None:
    history = repository.history
    if plain := _plainly_named(repository, " ".join(written.split()), job):
        person, latest = plain
    else:
        person = find_person(history.people(job), written)
        latest = history.commits(history.search(job).written_by(person.emails, _LATEST_COMMITS), job)
    theirs = (commit for commit in latest if commit.author in person.identities)
    areas = busy_areas(theirs, dict.fromkeys(paths, 1), classify, folder)
    show_sketch(job, "handover/sketch", areas, person=person)


def _plainly_named(repository: Repository, written: str, job: Job) -> tuple[Person, list[Commit]] | None:
    """git finds an address or a full name by itself. Anything less could be someone else too."""
    if not (" " in written or "@" in written[1:]) or not written.isprintable():
        return None
    history, search = repository.history, repository.history.search(job)
    shas = search.signed(written, _LATEST_COMMITS) if " " in written else search.written_by([written], _LATEST_COMMITS)
    latest = history.commits(shas, job)
    signatures = (Signature(commit.author, 1, commit.authored, commit.authored) for commit in latest)
    found = Directory(People.of_signatures(repository.checkout, signatures).all).matches(written)
    return (found[0], latest) if len(found) == 1 else None
