"""Who could take over some files, and the evidence for it."""

import math
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass

from repotell.engine.documents.handover.study import Study
from repotell.engine.history.change_kinds import is_cosmetic
from repotell.engine.history.people import Person
from repotell.engine.history.person_lookup import forge_login
from repotell.indexes.history import Commit

_MOST = 3
_ALSO_RAN = 0.1
"""Someone with less than this part of the first choice's evidence is not worth naming."""
_LINES_PER_COMMIT = 60
_WORTH_BY_AGE, _SLIGHT = ((1, 1.0), (3, 0.3)), 0.05
_THIN_COMMITS, _THIN_LINES = 3, 15


@dataclass(frozen=True)
class Successor:
    """`commits` are theirs in the area; `lines` are theirs in the files that the leaver holds lines in."""

    name: str
    email: str
    handle: str
    commits: int
    recent_commits: int
    lines: int
    commit: str
    last: int
    thin: bool


def successors_for(study: Study, paths: Collection[str]) -> tuple[Successor, ...]:
    """Active people who have worked on these files, the best placed first."""
    team = study.team
    commits: dict[Person, dict[str, Commit]] = defaultdict(dict)
    worth: dict[Person, dict[str, float]] = defaultdict(dict)
    lines, known = defaultdict[Person, int](int), defaultdict[Person, float](float)
    for path in paths:
        nearness = 1.0 if path in study.held else 0.3
        for commit in _work_on(study, path):
            if team.is_active(person := team.human(team.of(commit.author))):
                commits[person][commit.sha] = commit
                worth[person][commit.sha] = max(worth[person].get(commit.sha, 0), nearness * _worth(study, commit))
        if path in study.held:
            for person, held in study.knowledge.files[path].held.items():
                lines[team.human(person)] += held
            for person, weight in study.knowledge.files[path].known.items():
                known[person] += weight
    scores = {
        person: math.sqrt(sum(worth[person].values())) + math.sqrt(known[person] / _LINES_PER_COMMIT)
        for person in commits
        if study.can_take_over(person)
    }
    ranked = sorted(scores, key=lambda person: (-scores[person], person.name))[:_MOST]
    return tuple(
        _successor(study, person, list(commits[person].values()), lines[person], known[person])
        for person in ranked
        if scores[person] ** 2 >= scores[ranked[0]] ** 2 * _ALSO_RAN or len(scores) <= _MOST
    )


def _work_on(study: Study, path: str) -> list[Commit]:
    """Without formatting: ignored commits, and tidying to which blame gives no line."""
    work = [commit for commit in study.trails[path] if commit.sha not in study.ignored]
    if path not in study.held:
        return work
    surviving = {stake.commit for stake in study.knowledge.stakes[path]}
    return [commit for commit in work if commit.sha in surviving or not is_cosmetic(commit)]


def _worth(study: Study, commit: Commit) -> float:
    recency = next((worth for years, worth in _WORTH_BY_AGE if study.team.is_recent(commit.committed, years)), _SLIGHT)
    return recency * (1.0 if _is_own_work(study, commit) else _SLIGHT)


def _is_own_work(study: Study, commit: Commit) -> bool:
    return study.is_focused(commit) and commit.sha not in study.knowledge.imports


def _successor(study: Study, person: Person, commits: list[Commit], lines: int, known: float) -> Successor:
    own_work = [commit for commit in commits if _is_own_work(study, commit)]
    latest = max(own_work or commits, key=lambda commit: commit.committed)
    addresses = [email for one in (person, *study.team.aliases(person)) for email in one.emails]
    login = next(filter(None, map(forge_login, addresses)), None)
    # The address that they use now, which need not be the one that they used most.
    email = study.team.of(latest.author).email
    return Successor(
        name=person.name,
        email=email,
        handle=f"@{login}" if login else email,
        commits=len(commits),
        recent_commits=sum(study.team.is_recent(commit.committed) for commit in commits),
        lines=lines,
        commit=latest.sha,
        last=latest.committed,
        thin=len(own_work) < _THIN_COMMITS and known < _THIN_LINES,
    )
