"""The areas in which someone holds lines, and the files among them that nobody else knows."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from repotell.engine.code.paths import Role
from repotell.engine.documents.handover.study import Study
from repotell.engine.documents.handover.successors import Successor, successors_for
from repotell.engine.ownership.knowledge import Holdings
from repotell.engine.ownership.risk import bus_factor, knowers

_ENTRY_FILES = 3
_FEWEST_LINES_AT_RISK = 25


@dataclass(frozen=True)
class Area:
    """`share` is of all lines in the area. The bus factors are those of its files in which they hold lines."""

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
    successors: tuple[Successor, ...]


@dataclass(frozen=True)
class FileAtRisk:
    """Nobody else who is active knows it; `nearest` wrote the most of those who might."""

    path: str
    lines: int
    share: float
    changes: int
    nearest: str | None
    nearest_share: float


def held_areas(study: Study) -> list[Area]:
    """The one that matters most to a successor first."""
    members = defaultdict(list)
    for path in study.files:
        members[study.area_of[path]].append(path)
    areas = [_area(study, area, paths) for area, paths in members.items() if any(p in study.held for p in paths)]
    return sorted(areas, key=lambda area: (-weight_of(study, members[area.path]), area.path))


def weight_of(study: Study, paths: Sequence[str]) -> float:
    return sum(study.held[path] * study.weight(path) for path in paths if path in study.held)


def _area(study: Study, area: str, paths: Sequence[str]) -> Area:
    theirs = [path for path in paths if path in study.held]
    holdings = Holdings.sum(study.knowledge.files[path] for path in theirs)
    lines, total = holdings.held[study.person], sum(study.files[path].lines for path in paths)
    others = [held for person, held in holdings.held.items() if person is not study.person]
    work = [commit for path in paths for commit in study.trails[path] if commit.author in study.identities]
    # Lines can also come from a merge, which is in no file's trail.
    work = work or study.repository.history.commits([study.stakes(theirs[0])[0].commit], study.job)
    latest = max(work, key=lambda commit: commit.authored)
    return Area(
        path=area,
        lines=lines,
        total_lines=total,
        share=lines / total,
        files=len(theirs),
        entry_files=tuple(sorted(theirs, key=lambda path: (-study.importance(path), path))[:_ENTRY_FILES]),
        commit=latest.sha,
        last=latest.authored,
        bus_factor=bus_factor(holdings.held.values()),
        bus_factor_after=bus_factor(others, gone=lines),
        successors=successors_for(study, paths),
    )


def files_at_risk(study: Study) -> list[FileAtRisk]:
    """Files that only they know, those that change often first."""
    human, scored = study.team.human(study.person), []
    for path, lines in study.held.items():
        file, holdings = study.files[path], study.knowledge.files[path]
        know_it = knowers(holdings)
        if file.role is Role.CHANGELOG or human not in know_it or any(map(study.can_take_over, know_it)):
            continue
        if lines < _FEWEST_LINES_AT_RISK and lines * 2 <= file.lines:
            continue
        others = {person: known for person, known in holdings.known.items() if study.can_take_over(person)}
        nearest = max(others, key=lambda person: (others[person], person.name), default=None)
        changes, share = len(study.changes(path)), lines / file.lines
        found = FileAtRisk(
            path,
            lines,
            share,
            changes,
            nearest.name if nearest else None,
            others[nearest] / file.lines if nearest else 0,
        )
        scored.append(((changes + 0.5) * math.log2(1 + lines) * math.sqrt(share) * study.weight(path), found))
    return [found for _, found in sorted(scored, key=lambda pair: (-pair[0], pair[1].path))]
