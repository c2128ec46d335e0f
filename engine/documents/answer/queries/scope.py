"""One query's view of a repository: the commits that its filter lets through, and how to speak of them."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property

from repotell.engine.code import worktree
from repotell.engine.code.snapshot import Snapshot
from repotell.engine.documents.answer.queries.query import Filter, Query
from repotell.engine.documents.answer.queries.result import bold, titled
from repotell.engine.documents.days import day_of
from repotell.engine.forges.citations import Links, Source
from repotell.engine.git.log import Entry, read_entries
from repotell.engine.git.refs import Tag
from repotell.engine.history.ancestry import Ancestry
from repotell.engine.history.people import Person
from repotell.engine.history.pull_requests import pull_request_of, title_of
from repotell.engine.history.releases import Releases, line_of
from repotell.engine.history.versions import parse_version
from repotell.engine.ownership.team import Team
from repotell.engine.prompts.names import Names
from repotell.engine.text.markdown import code, text
from repotell.engine.text.templates import day, listing
from repotell.indexes.history import Commit, Identity
from repotell.job import Job

_MOST_PATHS = 200


class Scope:
    def __init__(self, names: Names, job: Job, query: Query, home: str = "") -> None:
        self._home = home
        self.names, self.job, self.query = names, job, query
        self.repository, self.head = names.repository, names.head
        self.history, self.git = names.repository.history, names.repository.git

    @cached_property
    def links(self) -> Links:
        return Links.of(self.git)

    @cached_property
    def team(self) -> Team:
        return Team.of_repository(self.repository, self.head, self.job)

    @cached_property
    def snapshot(self) -> Snapshot:
        return worktree.snapshot(self.repository, self.job)

    @cached_property
    def releases(self) -> Releases:
        """In a monorepo, the line of the tag that was named, or else the subject's package's, or the project's own."""
        every, path = self.names.releases, self._home or self.query.subject.path
        if len(every.lines) < 2:
            return every
        own = {
            line
            for line, members in every.lines.items()
            if every.packages.is_the_project(line) or not every.packages.folder(members[0][1])
        }
        named = every.lookup(self.query.filter.start or self.query.filter.end or "")
        lines = {line_of(named) or ""} if named else set(every.of_package(path).lines if path else ())
        if not lines or lines <= own or lines == every.lines.keys():
            lines = own
        return (
            Releases(self.history, [tag for line in lines for _, tag in every.lines.get(line, ())]) if lines else every
        )

    def at_home(self, path: str) -> "Scope":
        """For a subject that turned out to lie in a file."""
        return Scope(self.names, self.job, self.query, path)

    def unfiltered(self) -> "Scope":
        return Scope(self.names, self.job, replace(self.query, filter=Filter()))

    def person(self, identity: Identity) -> Person:
        return self.names.people(self.job).of(identity)

    def load(self, shas: Iterable[str]) -> list[Commit]:
        return self.history.commits(list(dict.fromkeys(shas)), self.job)

    def entries(self, paths: Sequence[str] = ()) -> list[Entry]:
        """Those that pass the filter, newest first. One file is followed through renames."""
        wanted = self.query.filter
        follow = len(paths) == 1 and paths[0] not in self.names.folders and not self.history.partial
        entries = read_entries(self.git, self._revisions(), paths[:_MOST_PATHS], self.job, follow=follow)
        if paths:  # where a shallow clone is cut, a commit only seems to add everything
            cut = self.history.shallow
            entries = [entry for entry in entries if not entry.is_merge and entry.sha not in cut]
        if wanted.people:
            entries = [entry for entry in entries if self.person(entry.author) in wanted.people]
        return [entry for entry in entries if self.is_in_period(entry.time)]

    def is_in_period(self, time: int) -> bool:
        return (self.query.filter.since or 0) <= time <= (self.query.filter.until or time)

    def _revisions(self) -> list[str]:
        start, end = self.query.filter.start, self.query.filter.end
        if end and not start and (tag := self.names.releases.lookup(end)):
            previous = self.names.releases.previous(tag)
            start = previous.name if previous else None
        return [self.commit_of(end) if end else self.head, *([f"^{self.commit_of(start)}"] if start else [])]

    def commit_of(self, name: str) -> str:
        tag = self.names.releases.lookup(name)
        return tag.commit if tag else self.history.resolve(name) or self.head

    def shipped_in(self, shas: Iterable[str]) -> dict[str, Tag | None]:
        """The first stable release of many commits in HEAD's history, from one reading of the graph."""
        ancestry, own = Ancestry(self.history, self.job), {tag.name for tag in self.releases.tags}
        tags = [tag for tag in reversed(ancestry.tags) if tag.name in own]
        proper = {tag.commit: tag for tag in tags}

        def first(sha: str) -> Tag | None:
            if sha not in ancestry.holders:
                return self.releases.first_containing(sha)
            return next((proper[tag.commit] for tag in tags if ancestry.is_ancestor(sha, tag.commit)), None)

        return {sha: first(sha) for sha in shas}

    @property
    def span(self) -> str:
        """The filter's releases and days in words, with a space before them, as in " since v1.2"."""
        wanted, parts = self.query.filter, []
        if wanted.start and wanted.end:
            parts.append(f"between {text(wanted.start)} and {text(wanted.end)}")
        elif wanted.start or wanted.end:
            parts.append(f"since {text(wanted.start)}" if wanted.start else f"in {text(wanted.end)}")
        first, last = (str(day_of(moment)) if moment else "" for moment in (wanted.since, wanted.until))
        if first.endswith("-01-01") and last == f"{first[:4]}-12-31":
            parts.append(f"in {first[:4]}")
        elif first and last:
            parts.append(f"on {first}" if first == last else f"from {first} to {last}")
        elif first or last:
            parts.append(f"since {first}" if first else f"up to {last}")
        return "".join(f" {part}" for part in parts)

    @property
    def by(self) -> str:
        """The filter's people, as in " by Ada Quill"."""
        people = self.query.filter.people
        return f" by {listing([text(person.name) for person in people])}" if people else ""

    def place(self, path: str) -> str:
        if path in self.names.folders:
            return code(f"{path}/")
        return self.links.file(path) if self.names.paths_like(path) == [path] else code(path)

    def cited(self, commit: Commit) -> str:
        """As in: `abc1234` “Title” (#12)."""
        request = pull_request_of(commit)
        number = f" ({self.links.pull_request(request.number)})" if request and request.number else ""
        return f"{self.links.commit(commit.sha)} {titled(title_of(commit) or commit.subject)}{number}"

    def line(self, commit: Commit, *, author: bool = True) -> str:
        name = f"{text(self.person(commit.author).name)}, " if author else ""
        return f"{self.cited(commit)} · {name}{day(commit.authored)}"


def is_stable(tag: Tag) -> bool:
    version = parse_version(tag.name)
    return bool(version and version.stable)


def release_words(tag: Tag) -> str:
    return f"{bold(tag.name)} ({tag.day})"


def sources_of(commits: Iterable[Commit]) -> list[Source]:
    return [Source(commit=commit.sha) for commit in commits]
