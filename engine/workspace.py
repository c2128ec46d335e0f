"""One repository, with a method for each thing that repotell can do with it."""

from __future__ import annotations

import datetime
import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from types import EllipsisType
from typing import TYPE_CHECKING, Any, Literal, Self, cast

from repotell.engine.home.backends import open_model
from repotell.engine.home.settings import Settings
from repotell.engine.host import Host
from repotell.engine.repository import Repository
from repotell.job import Job

if TYPE_CHECKING:
    from repotell.engine.agent.runs import Input, Run
    from repotell.engine.agent.tools.evaluation import Evaluation
    from repotell.engine.agent.tools.registry import ToolInfo, ToolRegistry
    from repotell.engine.changes.status import Status
    from repotell.engine.chat.reply import Reply
    from repotell.engine.chat.session import Chat
    from repotell.engine.documents.answer.document import Answer
    from repotell.engine.documents.commit_message.document import CommitMessage
    from repotell.engine.documents.digest.document import Digest
    from repotell.engine.documents.explain.told import Explanation
    from repotell.engine.documents.handover.document import Handover
    from repotell.engine.documents.notes.changelog import Changelog
    from repotell.engine.documents.notes.document import Notes
    from repotell.engine.documents.offers import Offer
    from repotell.engine.documents.overview.check.report import DocumentCheck
    from repotell.engine.documents.overview.document import Overview
    from repotell.engine.documents.owners.document import Owners
    from repotell.engine.documents.pr.document import PullRequest
    from repotell.engine.documents.review.document import Review
    from repotell.engine.ownership.roster import Roster
    from repotell.engine.prose.writer import Writer
    from repotell.engine.retrieval.search import Hit
    from repotell.engine.routing.route import Route
    from repotell.engine.text.document import Document
    from repotell.models.chat import ChatModel

StrPath = str | os.PathLike[str]
Day = datetime.date | str | int
"""A date, its ISO spelling, or a Unix time."""


@dataclass(frozen=True)
class Indexed:
    commits: int
    files: int


class Workspace(Host):
    """`model` is an Ollama model, a .gguf file, or None for no text generation; by default the settings choose.

    Methods may be called from several threads. Each takes a `job`, for progress and cancelling; `fresh` asks the
    model again instead of reusing its stored reply.
    """

    repository: Repository

    def __init__(
        self,
        path: StrPath = ".",
        model: str | ChatModel | EllipsisType | None = ...,
        *,
        settings: Settings | None = None,
        project_tools: bool = False,
    ) -> None:
        settings = settings or Settings.load()
        super().__init__(Repository(path, settings), None, settings, project_tools=project_tools)
        chosen = settings.model if isinstance(model, EllipsisType) else model
        self._owns_model = isinstance(chosen, str)
        self.model = open_model(chosen, settings) if isinstance(chosen, str) else chosen

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.repository.close()
        if self.model and self._owns_model:
            self.model.close()

    def write(self, kind: str, *, job: Job | None = None, fresh: bool = False, **parameters: object) -> Document:
        """A document of any kind in the registry. Each kind also has a typed method of its own."""
        from repotell.engine.documents.writing import write

        return write(self, kind, parameters, job, fresh=fresh)

    def index(self, *, vectors: bool = True, job: Job | None = None) -> Indexed:
        """Bring everything up to date. Other methods update only what they need, by themselves."""
        from repotell.engine.retrieval.indexing import update_index

        def work(repository: Repository, job: Job) -> Indexed:
            commits = repository.history.sync(job)
            return Indexed(commits, update_index(repository, job, vectors=vectors))

        return self.call(work, job)

    def status(self, *, job: Job | None = None) -> Status:
        """The branch, how far it is from its base, and what is staged or uncommitted. It is cheap to ask again."""
        from repotell.engine.changes.status import read_status

        return self.call(read_status, job)

    def offers(self, status: Status | None = None, *, job: Job | None = None) -> tuple[Offer, ...]:
        """The documents that are timely. What is new counts from the first call, or from `mark_seen`."""
        from repotell.engine.documents.offers import timely_offers

        known = status or self.status(job=job)
        return self.call(lambda repository, job: timely_offers(repository, job, known), job)

    def mark_seen(self) -> None:
        from repotell.engine.documents.offers import mark_seen

        self.call(lambda repository, _: mark_seen(repository))

    def notes(
        self,
        range: str | None = None,
        *,
        next: str | None = None,
        date: str | None = None,
        path: StrPath | None = None,
        since: int | None = None,
        until: int | None = None,
        audience: Literal["users", "developers"] | None = None,
        format: Literal["full", "release-page", "announcement"] | None = None,
        template: StrPath | None = None,
        job: Job | None = None,
        fresh: bool = False,
    ) -> Notes:
        """Release notes for a tag or `A..B`, or for what landed between the Unix times `since` and `until`.

        `next` names a release that has no tag yet, or is "auto", and `date` is its day, as 2026-03-01.
        """
        asked: dict[str, Any] = {"range": range, "path": path, "since": since, "until": until, "audience": audience}
        asked |= {"next": next, "date": date, "format": format}
        return cast("Notes", self.write("release_notes", template=template, job=job, fresh=fresh, **asked))

    def changelog(
        self,
        *,
        path: StrPath | None = None,
        audience: Literal["users", "developers"] | None = None,
        template: StrPath | None = None,
        job: Job | None = None,
    ) -> Changelog:
        """Unreleased work and every stable release in HEAD's history, newest first."""
        written = self.write("release_notes", all=True, path=path, audience=audience, template=template, job=job)
        return cast("Changelog", written)

    def handover(
        self,
        person: str,
        *,
        path: StrPath | None = None,
        feature: str | None = None,
        job: Job | None = None,
        fresh: bool = False,
    ) -> Handover:
        return cast("Handover", self.write("handover", person=person, path=path, feature=feature, job=job, fresh=fresh))

    def owners(self, path: StrPath | None = None, *, job: Job | None = None) -> Owners:
        return cast("Owners", self.write("owners", path=path, job=job))

    def people(self, *, job: Job | None = None) -> Roster:
        """The authors, with who was joined and why, and the `.mailmap` lines that would tell git."""
        from repotell.engine.ownership.roster import read_roster

        return self.call(read_roster, job)

    def join_people(self, *people: str, job: Job | None = None) -> Roster:
        """From now on they are one person, under the name of the first."""
        from repotell.engine.ownership.roster import join_people

        return self.call(lambda repository, job: join_people(repository, job, people), job)

    def part_people(self, spelling: str, *, job: Job | None = None) -> Roster:
        """From now on this address, or `Name <address>`, is a person of its own."""
        from repotell.engine.ownership.roster import part_people

        return self.call(lambda repository, job: part_people(repository, job, spelling), job)

    def reset_people(self, *, job: Job | None = None) -> Roster:
        """Drops what `join_people` and `part_people` were told."""
        from repotell.engine.ownership.roster import reset_people

        return self.call(reset_people, job)

    def pr(self, base: str | None = None, *, template: str | None = None, job: Job | None = None) -> PullRequest:
        """The current branch as a pull request. `template` names one of the project's own, or is "none"."""
        return cast("PullRequest", self.write("pull_request", base=base, template=template, job=job))

    def commit_message(self, *, job: Job | None = None) -> CommitMessage:
        """A message for what is staged. Nothing is committed."""
        return cast("CommitMessage", self.write("commit_message", job=job))

    def review(self, base: str | None = None, *, job: Job | None = None) -> Review:
        """What is wrong with the current branch and its uncommitted work, and who could review it."""
        return cast("Review", self.write("review", base=base, job=job))

    def overview(self, *, path: StrPath | None = None, job: Job | None = None, fresh: bool = False) -> Overview:
        return cast("Overview", self.write("overview", path=path, job=job, fresh=fresh))

    def digest(
        self,
        *,
        since: Day | None = None,
        until: Day | None = None,
        author: str | None = None,
        path: StrPath | None = None,
        standup: bool = False,
        catch_up: bool = False,
        others: Sequence[StrPath] = (),
        everywhere: bool = False,
        job: Job | None = None,
    ) -> Digest:
        """What was done between two local days, by default in the last week. The `author` can be "me"."""
        asked: dict[str, Any] = {"since": since, "until": until, "author": author, "path": path, "others": others}
        asked |= {"standup": standup, "catch_up": catch_up, "everywhere": everywhere}
        return cast("Digest", self.write("digest", job=job, **asked))

    def explain(self, thing: StrPath, *, job: Job | None = None, fresh: bool = False) -> Explanation:
        """A commit, `#number`, file, folder, symbol or `path:line`."""
        return cast("Explanation", self.write("explain", thing=os.fspath(thing), job=job, fresh=fresh))

    def overview_pages(
        self, folder: StrPath, *, path: StrPath | None = None, force: bool = False, job: Job | None = None
    ) -> list[Path]:
        """Write the overview into `folder` as linked pages, one for each component."""
        from repotell.engine.documents.overview.pages import write_overview_pages

        within = self.repository.relative(path)
        return self.perform(
            lambda r, w, job: write_overview_pages(r, w, job, Path(folder), path=within, force=force), job
        )

    def overview_check(self, file: StrPath, *, job: Job | None = None) -> DocumentCheck:
        """The paths, links, line anchors and symbols of any Markdown file that no longer exist."""
        from repotell.engine.documents.overview.check.report import check_document

        return self.call(lambda r, job: check_document(r, job, Path(file)), job)

    def search(
        self, query: str, limit: int = 10, *, within: Literal["code", "commits"] = "code", job: Job | None = None
    ) -> list[Hit]:
        from repotell.engine.retrieval.search import search

        return self.call(lambda r, job: search(r, job, query, limit=limit, within=within), job)

    def answer(self, question: str, *, job: Job | None = None, fresh: bool = False) -> Answer:
        """A cited answer about this repository."""
        return cast("Answer", self.write("question", question=question, job=job, fresh=fresh))

    def research(
        self, question: str, *, others: Sequence[StrPath] = (), job: Job | None = None, fresh: bool = False
    ) -> Answer:
        """A cited report from several rounds of search, here and in the `others`."""
        return cast("Answer", self.write("research", question=question, others=others, job=job, fresh=fresh))

    def classify(self, prompt: str, *, job: Job | None = None) -> Route:
        from repotell.engine.routing.router import route_prompt

        return route_prompt(self, prompt, job or Job()).route

    def ask(self, prompt: str, mode: str = "unified", *, job: Job | None = None) -> Reply:
        """Classify the prompt, then do it."""
        from repotell.engine.chat.dispatch import ask

        return ask(self, prompt, mode, job or Job())

    def chat(self, conversation: int | None = None, *, mode: str | None = None) -> Chat:
        """A conversation that is kept. Give an id to resume one."""
        from repotell.engine.chat.session import Chat

        return Chat(self, conversation, mode=mode)

    def run(
        self,
        task: str,
        *,
        inputs: Sequence[Input | StrPath] = (),
        work_dir: StrPath | None = None,
        others: Sequence[StrPath] = (),
        context: str = "",
        job: Job | None = None,
    ) -> Run:
        """Do a task on a scratch copy. The repository changes only when the run is applied."""
        from repotell.engine.agent.service import run_task

        def work(repository: Repository, writer: Writer, job: Job) -> Run:
            return run_task(
                repository,
                writer,
                job,
                task,
                inputs=inputs,
                work_dir=work_dir,
                others=others,
                context=context,
                project_tools=self.project_tools,
            )

        return self.perform(work, job, fresh=True)

    def apply(self, run_id: str, paths: Sequence[str] | None = None, *, job: Job | None = None) -> list[str]:
        """Apply a run's diff, or its changes to `paths`, and return the paths changed."""
        from repotell.engine.agent.service import apply_run

        return self.call(lambda r, job: apply_run(r, job, run_id, paths), job)

    def undo(self, run_id: str, paths: Sequence[str] | None = None, *, job: Job | None = None) -> list[str]:
        from repotell.engine.agent.service import undo_run

        return self.call(lambda r, job: undo_run(r, job, run_id, paths), job)

    @property
    def registry(self) -> ToolRegistry:
        """The agent's tools: register your own here."""
        from repotell.engine.agent.service import tool_registry

        return tool_registry(self.repository)

    def tools(self, *, job: Job | None = None) -> list[ToolInfo]:
        from repotell.engine.agent.service import list_tools

        return self.call(lambda r, job: list_tools(r, job, project_tools=self.project_tools), job)

    def eval(self, code: str, *, full_python: bool = False, job: Job | None = None) -> Evaluation:
        """Evaluate Python in which the tools are plain functions."""
        from repotell.engine.agent.service import evaluate

        return self.call(
            lambda r, job: evaluate(r, job, code, full_python=full_python, project_tools=self.project_tools), job
        )
