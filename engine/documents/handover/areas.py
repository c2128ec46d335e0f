"""The areas in which someone holds lines, and the files among them that rest on them."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from repotell.engine.code.grouping import grouped
from repotell.engine.documents.handover.recent import RecentWork, recent_work
from repotell.engine.documents.handover.study import PAPERWORK, WORKING_CODE, SourceShare, Study
from repotell.engine.documents.handover.successors import Colleague, Successor, busiest_colleague, successors_for
from repotell.engine.ownership.knowledge import Holdings
from repotell.engine.ownership.risk import bus_factor
from repotell.engine.text.document import NOT_IN_JSON
from repotell.engine.text.paths import Role
from repotell.indexes.history import Commit

_ENTRY_FILES = 3
_FEWEST_LINES_AT_RISK, _NOTABLE_SHARE = 25, 0.02
_FEWEST_OTHER_LINES = 100
"""Of tests, documents and settings, which are quicker to learn than code."""
_MANY_LINES, _NEARLY_ALL = 200, 0.9
_LEAST_SHARE = 1 / 3
_STAND_IN = 1 / 3
"""Someone who wrote this much, beside what the leaver wrote, knows the file too."""
_FAR_MORE, _STILL_AT_IT = 2, 1 / 4
"""Lines and recent substantial commits, beside the leaver's."""


@dataclass(frozen=True)
class Area:
    """The figures are of the whole folder, but the bus factors, which are of its files in which they hold lines.

    `commit` is their latest there, or where the folder has been renamed, the latest to one of its files.
    """

    path: str
    lines: int
    total_lines: int
    share: float
    files: int
    entry_files: tuple[str, ...]
    commit: str
    last: int
    bus_factor: int
    bus_factor_after: int
    recent: RecentWork
    successors: tuple[Successor, ...]
    busiest: Colleague | None = field(metadata=NOT_IN_JSON)
    renamed: bool = field(metadata=NOT_IN_JSON)
    copied: int = field(metadata=NOT_IN_JSON)
    """Their lines in files that came from elsewhere."""
    weight: float = field(metadata=NOT_IN_JSON)
    source: SourceShare | None = field(metadata=NOT_IN_JSON)

    @property
    def candidates(self) -> list[Successor]:
        """The successors whose evidence is strong enough to name them for it."""
        return [successor for successor in self.successors if not successor.thin]


@dataclass(frozen=True)
class FileAtRisk:
    """It rests on them: they are its `sole_author` among those still at work, or they make most of its changes.

    `nearest` holds the most of it, of the other active people.
    """

    path: str
    source: bool
    lines: int
    share: float
    changes: int
    nearest: str | None
    nearest_share: float
    sole_author: bool
    recent: RecentWork
    at_once: Commit | None = field(metadata=NOT_IN_JSON)
    """The commit that gave them nearly all of many lines. Blame cannot tell whether it wrote them or copied them."""


def held_areas(study: Study) -> list[Area]:
    """The one that matters most to a successor first."""
    theirs = grouped((study.area_of[path], path) for path in study.main_files)
    areas = [_area(study, area, theirs[area]) for area in theirs]
    return sorted(areas, key=lambda area: (-area.weight, area.path))


def _area(study: Study, area: str, theirs: Sequence[str]) -> Area:
    """`theirs` leaves out the files of any subfolder that is an area itself."""
    paths, log = study.area_files[area], study.area_logs[area]
    held = [path for path in paths if path in study.held]
    holdings = Holdings.sum(study.knowledge.files[path] for path in held)
    lines, total = holdings.held[study.person], sum(study.files[path].lines for path in paths)
    others = [held for person, held in holdings.held.items() if person is not study.person]
    latest = next((commit for commit in log if commit.author in study.identities), None)
    renamed = not latest
    if not latest:
        blamed = study.repository.history.commits(
            [one.commit for path in held for one in study.stakes(path)], study.job
        )
        latest = max(blamed, key=lambda commit: commit.authored)
    return Area(
        path=area,
        lines=lines,
        total_lines=total,
        share=lines / total,
        files=len(held),
        entry_files=tuple(theirs[:_ENTRY_FILES]),
        commit=latest.sha,
        last=latest.authored,
        bus_factor=bus_factor(holdings.held.values()),
        bus_factor_after=bus_factor(others, gone=lines),
        recent=recent_work(study, log),
        successors=successors_for(study, paths, log),
        busiest=busiest_colleague(study, paths, log),
        renamed=renamed,
        copied=sum(study.held[path] for path in held if path in study.copied),
        weight=sum(study.held[path] * study.weight(path) for path in theirs),
        source=study.source_share(paths),
    )


def files_at_risk(study: Study) -> list[FileAtRisk]:
    """Working code first, and of that what they change often."""

    def urgency(risk: FileAtRisk) -> tuple[bool, float]:
        weight = study.weight(risk.path)
        return weight >= WORKING_CODE, (risk.recent.commits + 0.5) * math.sqrt(risk.lines * risk.share) * weight

    return sorted(filter(None, (_risk(study, path) for path in study.held)), key=urgency, reverse=True)


def _risk(study: Study, path: str) -> FileAtRisk | None:
    file, holdings, lines = study.files[path], study.knowledge.files[path], study.held[path]
    if not _is_worth_learning(study, path):
        return None
    moved = sum(stake.lines for stake in study.stakes(path) if (stake.commit, path) in study.moved)
    theirs, recent = holdings.known[study.person] - moved, recent_work(study, study.file_logs[path])
    if theirs < holdings.to_know * _LEAST_SHARE and not recent.rests_on_them:
        return None
    others = [person for person, _ in holdings.ranked() if person is not study.person and study.team.is_active(person)]
    known = max((holdings.known[person] for person in others), default=0)
    sole_author = theirs >= holdings.to_know * _LEAST_SHARE and known < theirs * _STAND_IN
    if not sole_author and (not recent.rests_on_them or _main_author_is_at_hand(study, path)):
        return None
    return FileAtRisk(
        path=path,
        source=file.role is Role.SOURCE,
        lines=lines,
        share=lines / file.lines,
        changes=recent.all_commits,
        nearest=study.name_of(others[0]) if others else None,
        nearest_share=holdings.held[others[0]] / file.lines if others else 0,
        sole_author=sole_author,
        recent=recent,
        at_once=_given_at_once(study, path),
    )


def _given_at_once(study: Study, path: str) -> Commit | None:
    largest = max(study.stakes(path), key=lambda stake: stake.lines)
    if largest.lines < max(_MANY_LINES, study.held[path] * _NEARLY_ALL):
        return None
    return next((commit for commit in study.commits if commit.sha == largest.commit), None)


def _main_author_is_at_hand(study: Study, path: str) -> bool:
    """Whether someone who wrote far more of the file still works on it. They need no teaching."""
    known = study.knowledge.files[path].known
    recent = [commit for commit in study.work_on(path) if study.team.is_recent(commit.committed)]
    others = Counter(study.team.of(commit.author) for commit in recent)
    theirs = others.pop(study.person, 0)
    return any(
        known.get(other, 0) >= known[study.person] * _FAR_MORE and commits >= theirs * _STILL_AT_IT
        for other, commits in others.items()
    )


def _is_worth_learning(study: Study, path: str) -> bool:
    file, lines = study.files[path], study.held[path]
    if study.weight(path) < WORKING_CODE:
        return study.weight(path) > PAPERWORK and lines >= _FEWEST_OTHER_LINES
    if lines >= _FEWEST_LINES_AT_RISK:
        return True
    # In a very small project, a few lines can be a main part.
    return file.role is Role.SOURCE and lines * 2 > file.lines and lines >= study.total_lines * _NOTABLE_SHARE
