"""Explains a file, a folder, a definition or some lines."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Self

from repotell.engine.code.graph import code_graph
from repotell.engine.documents.explain.contents import Contents, contents_of
from repotell.engine.documents.explain.past import Past, past_of
from repotell.engine.documents.explain.things import Code, Folder
from repotell.engine.documents.explain.told import Explanation, Knower, Teller, Told
from repotell.engine.forges.citations import Links, Source
from repotell.engine.git.objects import has_path
from repotell.engine.git.refs import Tag
from repotell.engine.history.people import Person
from repotell.engine.repository import Repository
from repotell.engine.text.markdown import Markdown
from repotell.engine.text.templates import render
from repotell.job import Job

if TYPE_CHECKING:
    from repotell.engine.prose.writer import Writer

_QUOTE_CHARACTERS = 600


@dataclass(frozen=True)
class Story:
    """A `Past`, ready to be told. `lines` is how many the `knowers` are measured against."""

    past: Past
    first: Told | None = None
    recent: tuple[Told, ...] = ()
    reasons: tuple[Told, ...] = ()
    knowers: tuple[Knower, ...] = ()
    lines: int = 0

    @property
    def events(self) -> list[tuple[str, Told]]:
        """The latest first."""
        later = [told for told in self.recent if not self.first or told.sha != self.first.sha]
        events = [("Changed" if at else "Last changed", told) for at, told in enumerate(later)]
        return [*events, ("Added", self.first)] if self.first else events

    def release_of(self, sha: str) -> Tag | None:
        return dict(self.past.releases).get(sha)

    def lines_of(self, sha: str) -> int:
        return dict(self.past.held).get(sha, 0)


@dataclass(frozen=True)
class CodeManuscript:
    contents: Contents
    story: Story
    links: Links
    is_shallow: bool
    purpose: str = ""

    def worded(self, writer: "Writer", show: Callable[[Self], None]) -> Self:
        """Only what its authors have not described."""
        from repotell.engine.prose.purpose import purpose, purpose_facts

        described = self.contents.description
        facts = purpose_facts(self.contents.outline, described) if self.contents.outline else []
        return replace(self, purpose=purpose(writer, self.contents.title, facts, described)) if facts else self

    def document(self) -> Explanation:
        contents, story = self.contents, self.story
        cited = dict.fromkeys(told.sha for told in (*story.reasons, story.first, *story.recent) if told)
        dated = story.first or (story.recent[0] if story.recent and contents.form == "lines" else None)
        release = story.release_of(dated.sha) if dated else None
        view = {"story": story, "links": self.links, "is_shallow": self.is_shallow, "purpose": Markdown(self.purpose)}
        return Explanation(
            title=contents.title,
            markdown=render("explain-code", it=contents, **view),
            form=contents.form,
            sources=(*contents.sources, *(Source(commit=sha) for sha in cited)),
            release=release.name if release else None,
            people=tuple(knower.name for knower in story.knowers),
        )


def explain_code(repository: Repository, job: Job, thing: Code | Folder) -> CodeManuscript:
    graph = code_graph(repository, job)
    contents = contents_of(graph, thing, repository.name)
    story = _story(repository, job, thing, past_of(repository, job, graph.snapshot, thing), contents.lines)
    return CodeManuscript(contents, story, Links.of(repository.git), bool(repository.history.shallow))


def _story(repository: Repository, job: Job, thing: Code | Folder, past: Past, lines: int) -> Story:
    if not (past.recent or past.held):
        return Story(past)
    teller = Teller(repository, job)
    if isinstance(thing, Folder):
        held, lines = _holders_of_folder(repository, job, teller, thing.path)
    else:
        commits = teller.load(sha for sha, _ in past.held)
        held = [(teller.team.of(c.author), count) for c, (_, count) in zip(commits, past.held, strict=True)]
    return Story(
        past,
        teller.told(teller.load([past.first])[0]) if past.first else None,
        tuple(map(teller.told, teller.load(past.recent))),
        tuple(teller.told(commit, _QUOTE_CHARACTERS) for commit in teller.load(past.reasons)),
        tuple(teller.knowers(held)),
        lines,
    )


def _holders_of_folder(
    repository: Repository, job: Job, teller: Teller, folder: str
) -> tuple[list[tuple[Person, int]], int]:
    """And how many lines it has at HEAD."""
    from repotell.engine.ownership.blame import blamer_at
    from repotell.engine.ownership.inventory import inventory
    from repotell.engine.ownership.ledger import blame_files

    head = repository.history.head()
    if folder and not has_path(repository.git, head, folder):
        return [], 0
    files = list(inventory(repository, head, folder or None, job).values())
    blames = blame_files(repository, blamer_at(repository, head), files, job)
    held = [(teller.team.of(stake.author), stake.lines) for stakes in blames.values() for stake in stakes]
    return held, sum(file.lines for file in files)
