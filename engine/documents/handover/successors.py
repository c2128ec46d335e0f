"""Who could take over some files, and the evidence for it."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field

from repotell.engine.documents.handover.study import Study
from repotell.engine.history.people import Person
from repotell.engine.history.spellings import forge_account
from repotell.engine.ownership.risk import KEEPER_SHARE
from repotell.engine.ownership.team import DAY
from repotell.indexes.history import Commit

_MOST = 3
_ALSO_RAN = 0.1
"""Someone with less than this part of the first choice's evidence is not worth naming."""
_LINES_PER_COMMIT = 60
_LINES_PER_EDIT = 2
_FRESH_YEARS = 2
_OLDER_WORTH = 0.3
_REAL_SHARE, _FEWEST_LINES, _AMPLE_LINES = 0.02, 8, 100
"""Real work has left this share of an area, within these bounds."""
_REGULAR_DAYS = 5
_THIN_SHARE, _THIN_COMMITS = 0.05, 10
_ONE_OFF_SHARE = 0.2


@dataclass(frozen=True)
class Successor:
    """`commits` are their real work in the area, and `lines` are what is left of it in the leaver's files."""

    name: str
    email: str
    handle: str
    commits: int
    recent_commits: int
    lines: int
    commit: str
    last: int
    thin: bool


@dataclass
class _Work:
    commits: dict[str, Commit] = field(default_factory=dict)
    lines: int = 0
    elsewhere: float = 0
    """An estimate of their lines in files that were not blamed, since the leaver holds none there."""


def successors_for(study: Study, paths: Collection[str]) -> tuple[Successor, ...]:
    """People still at work who have done real work on these files, the best placed first. Often there are none."""
    paths = _what_matters(study, paths)
    size = sum(study.files[path].lines for path in paths)
    found = [
        _successor(study, person, work, size)
        for person, work in _work_by_person(study, paths).items()
        if _is_enough(study, work, size)
    ]
    found.sort(key=lambda successor: (-_evidence(successor), successor.name))
    least = _evidence(found[0]) * math.sqrt(_ALSO_RAN) if found else 0
    return tuple(successor for successor in found[:_MOST] if _evidence(successor) >= least)


def _what_matters(study: Study, paths: Collection[str]) -> list[str]:
    """Work on a folder's README or tests does not qualify anyone for its code."""
    theirs = Counter[float]()
    for path in paths:
        theirs[study.weight(path)] += study.held.get(path, 0)
    main = max(theirs, key=lambda weight: weight * theirs[weight], default=0) if theirs.total() else 0
    return [path for path in paths if study.weight(path) >= main]


def _work_by_person(study: Study, paths: list[str]) -> dict[Person, _Work]:
    found = defaultdict[Person, _Work](_Work)
    for path in paths:
        left = {stake.commit: stake.lines for stake in study.knowledge.stakes.get(path, ())}
        for commit in study.work_on(path):
            if study.can_take_over(person := study.team.of(commit.author)):
                work = found[person]
                work.commits[commit.sha] = commit
                if path in study.held:
                    work.lines += left.get(commit.sha, 0)
                else:
                    work.elsewhere += left.get(commit.sha, 0) if left else _likely_lines(study, path, commit)
    return found


def _likely_lines(study: Study, path: str, commit: Commit) -> float:
    trail = study.trails[path]
    if commit is not trail[-1]:
        return _LINES_PER_EDIT
    return study.files[path].lines * sum(other.author == commit.author for other in trail) / len(trail)


def _is_enough(study: Study, work: _Work, size: int) -> bool:
    lines = work.lines + work.elsewhere
    # Days are counted, since one small change can come as many commits.
    fresh = {one.authored // DAY for one in work.commits.values() if study.team.is_recent(one.committed, _FRESH_YEARS)}
    if not fresh:  # old work counts only if it is a good part of today's code
        return lines >= max(size * KEEPER_SHARE, _FEWEST_LINES)
    if len(fresh) >= _REGULAR_DAYS:
        return lines >= _FEWEST_LINES
    return lines >= min(max(size * _REAL_SHARE, _FEWEST_LINES), _AMPLE_LINES, size / 3)


def _evidence(successor: Successor) -> float:
    commits = successor.recent_commits + (successor.commits - successor.recent_commits) * _OLDER_WORTH
    evidence = math.sqrt(commits) + math.sqrt(successor.lines / _LINES_PER_COMMIT)
    return evidence if successor.recent_commits else evidence / 2


def _successor(study: Study, person: Person, work: _Work, size: int) -> Successor:
    commits = work.commits.values()
    latest = max(commits, key=lambda commit: commit.committed)
    # The address that they use now, which need not be the one that they used most.
    email = latest.author.email if latest.author in person.unmapped else person.email
    account = next(filter(None, map(forge_account, (email, *person.emails))), None)
    recent = sum(study.team.is_recent(commit.committed) for commit in commits)
    return Successor(
        name=person.name,
        email=email,
        handle=f"@{account.login}" if account else email,
        commits=len(commits),
        recent_commits=recent,
        lines=work.lines,
        commit=latest.sha,
        last=latest.committed,
        thin=_is_thin(work, size),
    )


def _is_thin(work: _Work, size: int) -> bool:
    """One contribution, however it went, shows little of the rest of an area."""
    is_one_off = len({commit.authored // DAY for commit in work.commits.values()}) == 1
    enough = size * (_ONE_OFF_SHARE if is_one_off else _THIN_SHARE)
    return work.lines + work.elsewhere < enough and len(work.commits) < _THIN_COMMITS
