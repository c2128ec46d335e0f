"""The provisional draft: who made the latest commits in each area."""

from collections import Counter
from collections.abc import Iterable, Mapping

from repotell.engine.git.log import Signature
from repotell.engine.history.people import People
from repotell.engine.ownership.inventory import AuthoredFile
from repotell.engine.ownership.sketch import LATEST_COMMITS, busy_areas, show_sketch
from repotell.engine.repository import Repository
from repotell.indexes.history import Commit
from repotell.job import Job

_NAMED = 3


def sketch(repository: Repository, files: Mapping[str, AuthoredFile], path: str | None, title: str, job: Job) -> None:
    history = repository.history
    latest = history.rev_list([history.head()], path=path, limit=LATEST_COMMITS, merges=False, job=job)
    commits = history.commits([sha for sha in latest if sha not in history.shallow], job)
    # Joining everyone would take a walk over the whole history.
    signatures = (Signature(commit.author, 1, commit.authored, commit.authored) for commit in commits)
    people = People.of_signatures(repository.checkout, signatures)

    def leaders(made: Iterable[Commit]) -> list[tuple[str, int]]:
        counts = Counter(people.of(commit.author) for commit in made)
        return [(person.name, count) for person, count in counts.most_common(_NAMED)]

    by_people = (commit for commit in commits if not people.of(commit.author).bot)
    areas = busy_areas(
        by_people, {name: file.lines for name, file in files.items()}, lambda name: files[name].role, path
    )
    show_sketch(job, "owners_sketch", areas, title=title, leaders=leaders)
