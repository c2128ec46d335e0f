"""Who should review a change: people who still work here and own its files, wrote its lines, or review."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from repotell.engine.changes.change_set import ChangeSet, FileChange
from repotell.engine.changes.line_history import EditedLines, line_history
from repotell.engine.changes.past import Past, recent_past
from repotell.engine.code.grouping import grouped
from repotell.engine.code.sources import folder_of
from repotell.engine.git.config import user_email, user_name
from repotell.engine.git.log import read_authors
from repotell.engine.history.bots import is_bot
from repotell.engine.history.change_kinds import is_cosmetic
from repotell.engine.history.people import Person
from repotell.engine.history.person_lookup import directory
from repotell.engine.history.trailers import co_authors, credited_reviewers
from repotell.engine.ownership.blame import blamer_at
from repotell.engine.ownership.codeowners import read_codeowners
from repotell.engine.ownership.team import DAY, Team
from repotell.engine.text.paths import NOT_AUTHORED, Role
from repotell.engine.text.templates import counted
from repotell.indexes.history import Commit, Identity

_SUGGESTED = 3
# What git's own advice, a container or a fresh machine leaves as a name. Nobody can be asked by it.
_PLACEHOLDERS = frozenset({"your name", "yourname", "unknown", "root", "user", "admin", "administrator", "ubuntu", ""})
_MOST_OWNERS = 8
_MOST_FILES = 200
_MOST_BLAMED = 3
_SWEEPING_FILES = 50
_BESIDE_SOURCE = 0.25
_LEAST_SHARE = 0.1
"""Of one kind of evidence, among the people who could be asked."""
_FEW_COMMITS = 3
"""Among more, a single commit or review shows little."""
_HALF_LIFE = 180 * DAY
# What each kind of evidence counts for, shared among the people who have it.
_LINES, _FILES, _REVIEWS, _PRESENCE = 1.0, 1.0, 2.0, 1.0


@dataclass(frozen=True)
class Reviewer:
    """A team, or an owner who never committed, is named as CODEOWNERS writes it, and has no `email`."""

    name: str
    email: str
    reason: str
    """Such as "owns `lib/tax.py` in CODEOWNERS", with paths between backticks."""


class _Claim(NamedTuple):
    score: float
    reason: str
    is_enough: bool
    """Whether it would be worth asking them for this alone. The rest only orders people."""


def find_reviewers(
    change: ChangeSet, commits: Iterable[Commit] = (), past: Past | None = None, lines: list[EditedLines] | None = None
) -> list[Reviewer]:
    """The best first, and none if nobody fits. Those who wrote its `commits` or its uncommitted work are left out."""
    if not change.start or not change.files:
        return []
    past = past or recent_past(change)
    search = _Search(change, change.start, past, list(commits))
    claims = search.claims(line_history(change, past) if lines is None else lines)
    owners = search.owners()
    reviewers = []
    for owner in sorted(owners, key=lambda owner: -sum(claim.score for claim in claims.get(owner, ()))):
        reason = f"owns {_some(owners[owner])} in CODEOWNERS"
        reviewers.append(Reviewer(owner, "", reason) if isinstance(owner, str) else _reviewer(owner, reason, claims))
    for person in sorted(claims, key=lambda person: -sum(claim.score for claim in claims[person])):
        if len(reviewers) >= _SUGGESTED:
            break
        is_founded = any(claim.is_enough for claim in claims[person])
        if isinstance(person, Person) and person not in owners and is_founded and search.is_working(person):
            reviewers.append(_reviewer(person, "", claims))
    return reviewers[:_MOST_OWNERS]


def _reviewer(person: Person, owning: str, claims: dict[Person | str, list[_Claim]]) -> Reviewer:
    own = claims.get(person, ())
    reasons = list(filter(None, [owning, *(claim.reason for claim in own if claim.is_enough)]))
    return Reviewer(person.name, person.email, ", and ".join(reasons[:2]))


def _importance(file: FileChange) -> float:
    return 1 if file.role is Role.SOURCE else _BESIDE_SOURCE


def _is_habit(share: float, commits: int, among: int) -> bool:
    return share >= _LEAST_SHARE and (commits > 1 or among <= _FEW_COMMITS)


def _some(paths: Sequence[str]) -> str:
    return f"`{paths[0]}`" + (f" and {counted(len(paths) - 1, 'other file')}" if paths[1:] else "")


class _Search:
    def __init__(self, change: ChangeSet, start: str, past: Past, commits: list[Commit]) -> None:
        self._change, self._start, self._past = change, start, past
        self._team = Team.of_repository(change.repository, start, change.job)
        spellings = ((text, person) for person in self._team.people.all for text in {*person.emails, *person.names})
        self._spelled = grouped(spellings)
        authors = [author for commit in commits for author in (commit.author, *co_authors(commit.body))]
        if not commits or any(file.uncommitted for file in change.files):
            authors.append(Identity(user_name(change.repository.git), user_email(change.repository.git)))
        self._authors = {person for author in authors if (person := self._named(author))}
        self._authors_addresses = {author.email.casefold() for author in authors}
        files = [file for file in change.files if file.role not in (*NOT_AUTHORED, Role.CHANGELOG)]
        self._files = sorted(files, key=lambda file: file.role is not Role.SOURCE)[:_MOST_FILES]

    def _named(self, identity: Identity) -> Person | None:
        """The directory of all that people may be called is slow to make, and seldom needed."""
        written = identity.email or (identity.name if " " in identity.name else "")
        if written and len(exact := self._spelled.get(written, [])) == 1:
            return exact[0]
        everyone = directory(self._team.people)
        people = set(everyone.matches(identity.email) or everyone.matches(identity.name))
        return people.pop() if len(people) == 1 else None

    def _author(self, identity: Identity) -> Person:
        return self._team.of(identity)

    def _may_review(self, person: Person) -> bool:
        is_unnamed = person.name.casefold() in _PLACEHOLDERS
        return not is_unnamed and person not in self._authors and self._team.is_active(person)

    def is_working(self, person: Person) -> bool:
        """Asked only of those who would be named, since it may take reading the year's commits."""
        return self._team.is_working(person, (c for c in self._past.commits if self._author(c.author) == person))

    def _weight(self, commit: Commit) -> float:
        return float(0.5 ** (max(self._past.commits[0].committed - commit.committed, 0) / _HALF_LIFE))

    def owners(self) -> dict[Person | str, list[str]]:
        """As on the forges, the base's CODEOWNERS counts, not the branch's."""
        found = read_codeowners(self._change.repository.git, self._start)
        owned = defaultdict[str, list[str]](list)
        for file in (self._files or self._change.files[:_MOST_FILES]) if found else ():
            for written in found.of(file.path) if found else ():
                owned[written].append(file.path)
        owners: dict[Person | str, list[str]] = {}
        for written, paths in owned.items():
            person = None if "/" in written else self._named(Identity("", written))
            if person and self._may_review(person) and self.is_working(person):
                owners[person] = paths
            elif not (person or is_bot(Identity(written[1:], "")) or written.casefold() in self._authors_addresses):
                owners[written] = paths
        return owners

    def claims(self, lines: list[EditedLines]) -> dict[Person | str, list[_Claim]]:
        """Each fit person's evidence, the most telling first."""
        claims = defaultdict[Person | str, list[_Claim]](list)
        for person, claim in (*self._by_lines(lines), *self._by_files()):
            claims[person].append(claim)
        is_settled = any(claim.is_enough for own in claims.values() for claim in own)
        for person, claim in (*([] if is_settled else self._by_older_work()), *self._by_reviews()):
            claims[person].append(claim)
        # Of those who know the code, the ones who are around most are the likeliest to answer.
        present = defaultdict[Person, float](float)
        for commit in self._past.commits:
            present[self._author(commit.author)] += self._weight(commit)
        for person, share in self._shares(present).items():
            if person in claims:
                claims[person].append(_Claim(_PRESENCE * share, "", is_enough=False))
        return claims

    def _shares(self, weights: dict[Person, float]) -> dict[Person, float]:
        fit = {person: weight for person, weight in weights.items() if self._may_review(person)}
        total = sum(fit.values()) or 1
        return {person: weight / total for person, weight in fit.items()}

    def _is_telling(self, commit: Commit) -> bool:
        is_sweep = len(commit.changes) > _SWEEPING_FILES and all(file.status != "A" for file in commit.changes)
        return not is_sweep and not is_cosmetic(commit)

    def _by_lines(self, lines: list[EditedLines]) -> Iterator[tuple[Person, _Claim]]:
        weights, paths = defaultdict[Person, float](float), defaultdict[Person, Counter[str]](Counter)
        for edited in lines:
            for commit in filter(self._is_telling, edited.commits):
                weights[person := self._author(commit.author)] += self._weight(commit) * _importance(edited.file)
                paths[person][edited.file.path] += 1
        for person, share in self._shares(weights).items():
            where = _some([path for path, _ in paths[person].most_common()])
            yield person, _Claim(_LINES * share, f"wrote lines that this changes in {where}", share >= _LEAST_SHARE)

    def _by_files(self) -> Iterator[tuple[Person, _Claim]]:
        weights, made = defaultdict[Person, float](float), defaultdict[Person, Counter[str]](Counter)
        for file in self._files:
            for commit in filter(self._is_telling, self._past.by_path.get(path := file.old_path or "", ())):
                weights[person := self._author(commit.author)] += self._weight(commit) * _importance(file)
                made[person][path] += 1
        for person, share in self._shares(weights).items():
            path, count = made[person].most_common(1)[0]
            total = len(self._past.by_path[path])
            commits = f"{count} of the last {total} commits" if total > 1 else "the last commit"
            yield person, _Claim(_FILES * share, f"made {commits} to `{path}`", _is_habit(share, count, total))

    def _by_reviews(self) -> Iterator[tuple[Person, _Claim]]:
        weights, counts, total = defaultdict[Person, float](float), Counter[Person](), len(self._past.commits)
        for commit in self._past.commits:
            for person in filter(None, map(self._named, credited_reviewers(commit.body))):
                weights[person] += self._weight(commit)
                counts[person] += 1
        for person, share in self._shares(weights).items():
            reason = f"reviewed {counts[person]} of the last {total:,} commits"
            yield person, _Claim(_REVIEWS * share, reason, _is_habit(share, counts[person], total))

    def _by_older_work(self) -> Iterator[tuple[Person, _Claim]]:
        """Where recent commits name nobody: who wrote the files long ago, or who works beside the new ones."""
        old_files = [file for file in self._files if file.old_blob]
        weights, reasons = defaultdict[Person, float](float), dict[Person, str]()
        for file in old_files[:_MOST_BLAMED] if self._past.is_cut_short else ():
            for person, count in self._blame(file).items():
                weights[person] += count
                reasons.setdefault(person, f"wrote {counted(count, 'line')} of `{file.old_path}`")
        folders = set[str]() if old_files else {folder_of(file.path) for file in self._files}
        for commit in self._past.commits if folders else ():
            shared = folders.intersection(folder_of(file.path) for file in commit.changes)
            if shared and self._is_telling(commit):
                weights[person := self._author(commit.author)] += self._weight(commit)
                reasons.setdefault(person, f"works in `{min(shared)}`" if min(shared) else "works in the top folder")
        for person, share in self._shares(weights).items():
            yield person, _Claim(_FILES * share, reasons[person], share >= _LEAST_SHARE)

    def _blame(self, file: FileChange) -> Counter[Person]:
        repository, job = self._change.repository, self._change.job
        hunks = blamer_at(repository, self._start).hunks(file.old_path or "", job)
        authors = read_authors(repository.git, {hunk.commit for hunk in hunks}, job)
        lines = Counter[Person]()
        for hunk in hunks:
            lines[self._author(authors[hunk.commit])] += hunk.lines
        return lines
