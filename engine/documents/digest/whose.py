"""Whose work a digest covers, and what git's user has been working on."""

from collections import Counter
from dataclasses import dataclass

from repotell.engine.documents.digest.kind import ME
from repotell.engine.git.config import user_email
from repotell.engine.history.bots import is_bot
from repotell.engine.history.person_lookup import directory, find_person
from repotell.engine.history.trailers import co_authors
from repotell.engine.repository import Repository
from repotell.engine.text.paths import NOT_AUTHORED, Role, classify
from repotell.errors import RequestError
from repotell.indexes.history import Commit
from repotell.job import Job

_SWEEPING_FILES = 30
_MOST_COMMITS = 500


@dataclass(frozen=True)
class Author:
    """One person across repositories. `emails` are case-folded."""

    name: str
    emails: frozenset[str]
    is_user: bool = False

    def wrote(self, commit: Commit) -> bool:
        return any(identity.email.casefold() in self.emails for identity in (commit.author, *co_authors(commit.body)))

    def known_in(self, repository: Repository, job: Job) -> "Author":
        """With the other addresses that they have there."""
        emails = {*self.emails, user_email(repository.git).casefold()} if self.is_user else set(self.emails)
        if not repository.history.resolve("HEAD"):
            return self
        known = directory(repository.history.people(job))
        people = [person for email in sorted(emails) if email for person in known.matches(email)]
        emails.update(email.casefold() for person in people for email in person.emails)
        return Author(self.name or next((p.name for p in people), ""), frozenset(emails - {""}), self.is_user)


def user_of(repository: Repository, job: Job) -> Author:
    """They need not have committed yet."""
    if not (email := user_email(repository.git)):
        remedy = "Set it with `git config user.email ADDRESS`, or name the author."
        raise RequestError("git has no user.email here, so it is not known who you are.", remedy)
    user = Author("", frozenset([email.casefold()]), is_user=True).known_in(repository, job)
    if not user.name:
        job.warn(f"No commit in {repository.name} has your address, {email}.")
    return Author(user.name or email, user.emails, is_user=True)


def author_named(repository: Repository, job: Job, written: str) -> Author:
    if written.strip().lower() == ME:
        return user_of(repository, job)
    person = find_person(repository.history.people(job), written)
    emails = frozenset(email.casefold() for email in person.emails)
    return Author(person.name, emails, user_email(repository.git).casefold() in emails - {""})


def is_noise(commit: Commit) -> bool:
    """A bot's, unless it was written with a person."""
    return is_bot(commit.author) and all(map(is_bot, co_authors(commit.body)))


def recent_work(repository: Repository, job: Job, author: Author, since: int) -> list[Commit]:
    """On any branch."""
    history = repository.history
    if not history.resolve("HEAD"):
        return []
    shas = history.search(job).written_by(author.emails, _MOST_COMMITS, since=since, anywhere=True)
    return [commit for commit in history.commits(shas, job) if commit.authored >= since]


def files_of(commits: list[Commit]) -> Counter[str]:
    """How often each was changed, but for sweeping commits and the files that every change touches."""
    paths = (change.path for commit in commits if len(commit.changes) <= _SWEEPING_FILES for change in commit.changes)
    return Counter(path for path in paths if classify(path) not in (*NOT_AUTHORED, Role.CHANGELOG))
