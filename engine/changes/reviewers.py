"""Who should review a change: active people who own its files, or know them."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from repotell.engine.changes.change_set import ChangeSet
from repotell.engine.changes.past import Past, recent_past
from repotell.engine.git.config import user_email
from repotell.engine.history.change_kinds import is_cosmetic
from repotell.engine.history.people import Person
from repotell.engine.history.person_lookup import directory
from repotell.engine.ownership.codeowners import read_codeowners
from repotell.engine.ownership.team import Team
from repotell.engine.text.paths import NOT_AUTHORED, Role
from repotell.indexes.history import Commit

_SUGGESTED = 3


@dataclass(frozen=True)
class Reviewer:
    """A team, or an owner who never committed, is named as CODEOWNERS writes it, and has no `email`."""

    name: str
    email: str
    reason: str
    """Such as "owns `lib/tax.py` in CODEOWNERS", with paths between backticks."""


@dataclass
class _Standing:
    score: float = 0
    changed: Counter[str] = field(default_factory=Counter)


def find_reviewers(change: ChangeSet, commits: Iterable[Commit] = (), past: Past | None = None) -> list[Reviewer]:
    """The best first, and none if nobody fits. The authors of `commits`, git's user and bots are never among them."""
    if not change.start:
        return []
    repository = change.repository
    team = Team.of_repository(repository, change.start, change.job)
    known = directory(team.people)
    authors = [*known.matches(user_email(repository.git))]
    authors += [person for commit in commits for person in known.matches(commit.author.email)]
    barred = {team.human(person) for person in authors}
    paths = [f.old_path for f in change.files if f.old_path and f.role not in (*NOT_AUTHORED, Role.CHANGELOG)]
    standings: dict[Person, _Standing] = defaultdict(_Standing)
    by_path = (past or recent_past(change)).by_path
    for path in paths:
        for commit in by_path.get(path, ()):
            if not is_cosmetic(commit):
                standing = standings[team.human(team.of(commit.author))]
                standing.score += 1 / len(by_path[path])
                standing.changed[path] += 1
    reviewers: dict[str, Reviewer] = {}
    owners = read_codeowners(repository.git, change.start)
    for file in change.files:
        for owner in owners.of(file.path) if owners else ():
            reason = f"owns `{file.path}` in CODEOWNERS"
            named = [] if "/" in owner else [team.human(person) for person in known.matches(owner)]
            if not named:
                reviewers.setdefault(owner, Reviewer(owner, "", reason))
            elif named[0] not in barred and team.is_active(named[0]):
                reviewers.setdefault(named[0].name, Reviewer(named[0].name, named[0].email, reason))
    for person, standing in sorted(standings.items(), key=lambda pair: -pair[1].score):
        if len(reviewers) < _SUGGESTED and person not in barred and team.is_active(person):
            reason = f"worked on `{standing.changed.most_common(1)[0][0]}`"
            reviewers.setdefault(person.name, Reviewer(person.name, person.email, reason))
    return list(reviewers.values())
