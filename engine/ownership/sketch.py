"""A first picture of who works where, from the latest commits, to show while lines are traced."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

from repotell.engine.ownership.areas import areas_of
from repotell.engine.text.paths import Role
from repotell.engine.text.templates import render
from repotell.indexes.history import Commit
from repotell.job import Draft, Job

LATEST_COMMITS = 200
WORTH_A_SKETCH = 50
"""With fewer files to trace, the document itself comes as soon."""


@dataclass(frozen=True)
class BusyArea:
    """`files` are those that the `commits` changed most, and source comes first."""

    path: str
    commits: list[Commit]
    files: list[str]


def busy_areas(
    commits: Iterable[Commit], sizes: Mapping[str, int], role: Callable[[str], Role], folder: str | None
) -> list[BusyArea]:
    """The areas of today's files that the commits changed, the busiest first."""
    area_of = areas_of(sizes, folder)
    made, changed = defaultdict[str, list[Commit]](list), defaultdict[str, Counter[str]](Counter)
    # A folder that was moved, as into `src`, is not followed through the log, which would take too long.
    today = {path.partition("/")[2]: path for path in sizes if path.count("/") > 1} | {path: path for path in sizes}
    for commit in commits:
        paths = [today[change.path] for change in commit.changes if change.path in today]
        for area in {area_of[path] for path in paths}:
            made[area].append(commit)
        for path in paths:
            changed[area_of[path]][path] += 1
    found = []
    for area in sorted(made, key=lambda area: (-len(made[area]), area)):
        ranked = [path for path, _ in changed[area].most_common()]
        found.append(BusyArea(area, made[area], sorted(ranked, key=lambda path: role(path) is not Role.SOURCE)))
    return found


def show_sketch(job: Job, template: str, areas: list[BusyArea], **values: object) -> None:
    if commits := {commit.sha: commit for area in areas for commit in area.commits}:
        since = min(commit.authored for commit in commits.values())
        job.emit(Draft(render(template, areas=areas, commits=len(commits), since=since, **values), provisional=True))
