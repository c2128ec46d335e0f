"""Commits and people, as an explanation tells of them."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from repotell.engine.documents.explain.quotes import quoted
from repotell.engine.documents.notes.news import added_notes
from repotell.engine.forges.citations import Source
from repotell.engine.history.people import Person
from repotell.engine.history.person_lookup import directory
from repotell.engine.history.pull_requests import title_of, work_of
from repotell.engine.ownership.team import Team
from repotell.engine.repository import Repository
from repotell.engine.text.document import Document
from repotell.engine.text.markdown import Markdown
from repotell.indexes.history import Commit, Identity
from repotell.job import Job

_MOST_PEOPLE = 3
_LEAST_SHARE = 0.05
_REAL_LINES = 30


@dataclass(frozen=True)
class Knower:
    """`lines` are theirs by blame. `last` is the time of their latest commit."""

    name: str
    lines: int
    active: bool
    last: int


@dataclass(frozen=True, kw_only=True)
class Explanation(Document):
    """`form` is `commit`, `pull-request`, `file`, `folder`, `symbol` or `lines`. `release` is the first to have it."""

    form: str
    sources: tuple[Source, ...]
    release: str | None
    people: tuple[str, ...]
    found: bool = True


@dataclass(frozen=True)
class Told:
    """`words` are the prose of its message, as a quotation."""

    sha: str
    title: str
    author: str
    time: int
    pull_request: str
    words: Markdown
    logged: tuple[str, ...]
    """What it added to the changelog."""


class Teller:
    def __init__(self, repository: Repository, job: Job) -> None:
        self._repository, self._history, self._job = repository, repository.history, job
        self.team = Team.of_repository(repository, self._history.head(), job)

    def person(self, identity: Identity) -> Person | None:
        """None for the author of a commit that no branch or tag holds."""
        try:
            return self.team.of(identity)
        except KeyError:
            return next(iter(directory(self.team.people).matches(identity.email)), None)

    def name(self, identity: Identity) -> str:
        person = self.person(identity)
        return person.name if person else identity.name

    def load(self, shas: Iterable[str]) -> list[Commit]:
        return self._history.commits(list(shas), self._job)

    def told(self, commit: Commit, characters: int = 0) -> Told:
        """With up to so many `characters` of its words."""
        work = work_of(commit)
        words = quoted(work.body if characters else "", characters)
        title = title_of(commit) or commit.subject or "No subject"
        notes = added_notes(self._repository, [commit], self._job).get(commit.sha, []) if characters else []
        logged = tuple(note.text for note in notes if note.text)
        return Told(commit.sha, title, self.name(commit.author), commit.authored, work.pull_request, words, logged)

    def knowers(self, held: Iterable[tuple[Person, int]]) -> list[Knower]:
        """Those with most lines, and if none of them is active, the first who still works here and wrote enough."""
        lines = Counter[Person]()
        for person, count in held:
            if not person.bot:
                lines[person] += count
        ranked = [Knower(p.name, count, self.team.is_active(p), p.last) for p, count in lines.most_common()]
        chosen = [one for one in ranked[:_MOST_PEOPLE] if one.lines >= _LEAST_SHARE * lines.total()] or ranked[:1]
        if not any(one.active for one in chosen):
            enough = min(_REAL_LINES, _LEAST_SHARE * lines.total())
            for one, (person, count) in zip(ranked, lines.most_common(), strict=True):
                if count >= enough and self.team.is_working(person):
                    return [*chosen, one]
        return chosen
