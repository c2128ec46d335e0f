"""Who could take over some files, and the evidence for it."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from repotell.engine.code.grouping import grouped
from repotell.engine.documents.handover.study import WORKING_CODE, Study
from repotell.engine.history.copies import bare_title
from repotell.engine.history.people import Person
from repotell.engine.history.spellings import forge_account
from repotell.engine.ownership.risk import KEEPER_LINES, KEEPER_SHARE
from repotell.engine.ownership.team import DAY
from repotell.indexes.history import Commit

_MOST = 3
_ALSO_RAN = 0.1
"""Someone with less than this part of the first choice's evidence is not worth naming."""
_LINES_PER_COMMIT = 60
_LINES_PER_EDIT = 2
_LEAST_WEIGHT = 0.1
_FRESH_YEARS = 2
_OLDER_WORTH = 0.3
_REAL_SHARE, _FEWEST_LINES, _AMPLE_LINES = 0.02, 8, 100
"""Real work has left this share of an area, within these bounds."""
_REGULAR_DAYS, _STEADY_DAYS = 5, 10
_THIN_SHARE, _PASSING_SHARE, _ONE_OFF_SHARE, _MAIN_AUTHOR_SHARE = 0.05, 0.15, 1 / 3, 0.2


@dataclass(frozen=True)
class Colleague:
    """`commits` are all of theirs in the area, and `lines` all of theirs in the leaver's files there.

    `last` is when `commit` was committed, which is also what makes a commit recent.
    """

    name: str
    commits: int
    recent_commits: int
    lines: int
    commit: str
    last: int


@dataclass(frozen=True)
class Successor(Colleague):
    """They are chosen by their real work alone, which is `thin` if it is old, or shows little of the area."""

    email: str
    handle: str
    thin: bool


@dataclass
class _Work:
    """`commits` are by title, since one that keeps coming back is a script's."""

    commits: dict[str, Commit] = field(default_factory=dict)
    lines: int = 0
    elsewhere: float = 0
    """An estimate of their lines in files that were not blamed, since the leaver holds none there."""


def successors_for(study: Study, paths: Collection[str], log: Sequence[Commit] = ()) -> tuple[Successor, ...]:
    """People still at work who have done real work on these files, the best placed first. Often there are none."""
    main = _what_matters(study, paths)
    size = sum(study.files[path].lines for path in main)
    works = {person: work for person, work in _work_by_person(study, main).items() if _is_enough(study, work, size)}
    evidence = {person: _evidence(study, work) for person, work in works.items()}
    least = max(evidence.values(), default=0) * math.sqrt(_ALSO_RAN)
    chosen = [person for person in works if evidence[person] >= least]
    thin = {person: _is_thin(study, works[person], size) for person in chosen}
    chosen.sort(key=lambda person: (thin[person], -evidence[person], person.name))
    found = []
    for person in chosen[:_MOST]:
        # A folder that was renamed has none of the commits to its files.
        own = [commit for commit in log if study.team.of(commit.author) is person]
        own = own or sorted(works[person].commits.values(), key=lambda commit: -commit.committed)
        found.append(_successor(_colleague(study, person, paths, own), person, own[0], thin[person]))
    return tuple(found)


def busiest_colleague(study: Study, paths: Collection[str], log: Sequence[Commit]) -> Colleague | None:
    """The other active person with the most commits, whatever they were."""
    made = grouped((study.team.of(commit.author), commit) for commit in log)
    active = (person for person in made if person is not study.person and study.team.is_active(person))
    person = max(active, key=lambda person: len(made[person]), default=None)
    return _colleague(study, person, paths, made[person]) if person else None


def _colleague(study: Study, person: Person, paths: Collection[str], own: Sequence[Commit]) -> Colleague:
    recent = sum(study.team.is_recent(commit.committed) for commit in own)
    lines = sum(study.knowledge.files[path].held[person] for path in paths if path in study.held)
    latest = max(own, key=lambda commit: commit.committed)
    return Colleague(study.name_of(person), len(own), recent, lines, latest.sha, latest.committed)


def _what_matters(study: Study, paths: Collection[str]) -> list[str]:
    """Work on a folder's README or tests does not qualify anyone for its source. Elsewhere, any real file counts."""
    theirs = Counter[float]()
    for path in paths:
        theirs[study.weight(path)] += study.held.get(path, 0)
    main = max(theirs, key=lambda weight: weight * theirs[weight], default=0) if theirs.total() else 0
    least = main if main > WORKING_CODE else min(main, _LEAST_WEIGHT)
    return [path for path in paths if study.weight(path) >= least]


def _work_by_person(study: Study, paths: list[str]) -> dict[Person, _Work]:
    found = defaultdict[Person, _Work](_Work)
    for path in paths:
        left = {stake.commit: stake.lines for stake in study.knowledge.stakes.get(path, ())}
        for commit in study.work_on(path):
            if study.can_take_over(person := study.team.of(commit.author)) and (commit.sha, path) not in study.moved:
                work = found[person]
                work.commits.setdefault(bare_title(commit), commit)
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


def _fresh_days(study: Study, work: _Work) -> int:
    """Days are counted, since one small change can come as many commits."""
    fresh = (commit for commit in work.commits.values() if study.team.is_recent(commit.committed, _FRESH_YEARS))
    return len({commit.authored // DAY for commit in fresh})


def _is_enough(study: Study, work: _Work, size: int) -> bool:
    lines, fresh = work.lines + work.elsewhere, _fresh_days(study, work)
    if not fresh:  # old work counts only if it is a good part of today's code
        return lines >= max(size * KEEPER_SHARE, _FEWEST_LINES)
    if fresh >= _REGULAR_DAYS:
        return lines >= _FEWEST_LINES
    return lines >= min(max(size * _REAL_SHARE, _FEWEST_LINES), _AMPLE_LINES, size / 3)


def _evidence(study: Study, work: _Work) -> float:
    recent = sum(study.team.is_recent(commit.committed) for commit in work.commits.values())
    commits = recent + (len(work.commits) - recent) * _OLDER_WORTH
    evidence = math.sqrt(commits) + math.sqrt(work.lines / _LINES_PER_COMMIT)
    return evidence if recent else evidence / 2


def _successor(colleague: Colleague, person: Person, latest: Commit, thin: bool) -> Successor:
    # The address that they use now, which need not be the one that they used most.
    email = latest.author.email if latest.author in person.unmapped else person.email
    account = next(filter(None, map(forge_account, (email, *person.emails))), None)
    return Successor(**vars(colleague), email=email, handle=f"@{account.login}" if account else email, thin=thin)


def _is_thin(study: Study, work: _Work, size: int) -> bool:
    """A little old work, or a contribution or two, however they went, show little of an area as it is."""
    days = len({commit.authored // DAY for commit in work.commits.values()})
    if not _fresh_days(study, work):
        return work.lines + work.elsewhere < size * _MAIN_AUTHOR_SHARE
    if days < _REGULAR_DAYS:  # one file that they brought in shows nothing of those beside it
        return work.lines + min(work.elsewhere, _AMPLE_LINES) < size * (_PASSING_SHARE if days > 1 else _ONE_OFF_SHARE)
    enough = min(size * _THIN_SHARE, KEEPER_LINES)
    return work.lines + work.elsewhere < (enough if days < _STEADY_DAYS else enough / 3)
