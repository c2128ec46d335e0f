"""Keeps each open repository's index up to date in the background, and says how far it is."""

import time
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer, Signal

from repotell.desktop.gui.common.remedies import explained
from repotell.desktop.gui.common.session import Session
from repotell.desktop.gui.common.threads import Task
from repotell.errors import Cancelled, RepotellError
from repotell.job import Job, Progress

if TYPE_CHECKING:
    from repotell.engine.retrieval.indexing import IndexState
    from repotell.engine.workspace import Workspace

    Summary = tuple[int, IndexState, bool]

_LOOK_SECONDS, _LOOK_SECONDS_BEHIND = 2, 15
_IDLE_SHARE = 20  # looking for changes takes at most this part of the time


@dataclass
class Watched:
    workspace: "Workspace"
    seen: object = None
    commits: int = 0
    state: "IndexState | None" = None
    has_tools: bool = False
    lacks_vectors: bool = False
    progress: Progress | None = None
    error: RepotellError | None = None
    task: Task | None = None
    filling: Task | None = None
    next_look: float = 0

    @property
    def summary(self) -> str:
        if self.error:
            return "Not indexed: " + self.error.cause
        if self.progress:
            done, total = self.progress.done, self.progress.total
            return self.progress.label + (f" · {done / total:.0%}" if total else "…")
        return f"{self.commits:,} commits · {self.state.files:,} files" if self.state else "Waiting to index"


def _fingerprint(workspace: "Workspace", job: Job) -> object:
    from repotell.engine.code.worktree import snapshot

    return workspace.call(lambda r, job: (r.history.tips(), snapshot(r, job).key), job)


def _update(workspace: "Workspace", job: Job) -> "Summary":
    from repotell.engine.retrieval.indexing import index_state

    commits = workspace.index(vectors=False, job=job).commits
    has_tools = any(workspace.repository.root.glob(".repotell/tools/*.py"))
    return commits, workspace.call(index_state, job), has_tools


def _fill(workspace: "Workspace", job: Job) -> None:
    from repotell.engine.retrieval.indexing import fill_vectors

    workspace.call(fill_vectors, job)


class Indexer(QObject):
    changed = Signal()
    refreshed = Signal()
    """The open repository has been indexed anew."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self.watched: dict[Path, Watched] = {}
        self._embeddings: object = None
        self._giving_way = False
        session.repository_changed.connect(self._watch)
        session.readiness_changed.connect(self._embeddings_changed)
        self._timer = QTimer(self, interval=500)
        self._timer.timeout.connect(self._look)

    @property
    def current(self) -> Watched | None:
        return self.watched.get(self._session.root) if self._session.root else None

    def drop(self, watched: Watched) -> list[Task]:
        """Stops all work on a repository, and gives the tasks that may still be ending."""
        del self.watched[watched.workspace.repository.root]
        for task in filter(None, (watched.task, watched.filling)):
            task.abandon()
        self.changed.emit()
        return self._session.tasks.end_within(watched.workspace)

    def give_way(self, busy: bool) -> None:
        """Indexing waits while a reply is written: a request reads what it needs, and a model wants every core."""
        if busy != self._giving_way:
            self._giving_way = busy
            for watched in self.watched.values():
                if busy and watched.task:
                    watched.task.job.cancel()
                if watched.lacks_vectors:
                    self._fill_vectors(watched)

    def refresh(self) -> None:
        if watched := self.current:
            watched.seen, watched.next_look = None, 0
            self._look()

    def _watch(self) -> None:
        if (workspace := self._session.workspace) is not None:
            self.watched.setdefault(workspace.repository.root, Watched(workspace)).next_look = 0
            self._timer.start()
            self._look()
        self.changed.emit()

    def _look(self) -> None:
        for watched in self.watched.values():
            if not (watched.task or self._giving_way) and time.monotonic() >= watched.next_look:
                self._check(watched)

    def _check(self, watched: Watched) -> None:
        workspace, seen = watched.workspace, watched.seen

        def work(job: Job) -> "tuple[object, float, Summary | None]":
            started = time.monotonic()
            now = _fingerprint(workspace, job)
            return now, time.monotonic() - started, None if now == seen else _update(workspace, job)

        def done(result: "tuple[object, float, Summary | None]") -> None:
            watched.seen, cost, updated = result
            self._rest(watched, 0 if updated else cost * _IDLE_SHARE)
            if watched.progress and not watched.filling:
                self._report(watched, None)
            if updated:
                watched.commits, watched.state, watched.has_tools = updated
                self._report(watched, None)
                self._fill_vectors(watched)
                if watched is self.current:
                    self.refreshed.emit()

        def failed(error: RepotellError) -> None:
            if isinstance(error, Cancelled):
                watched.task = None
                self._report(watched, None)
                return
            self._rest(watched, _LOOK_SECONDS_BEHIND)
            watched.seen = None
            self._report(watched, None, error)

        watched.task = self._session.start(
            self, work, done, failed=failed, events=lambda e: self._hear(watched, e), scope=workspace
        )

    def _rest(self, watched: Watched, seconds: float) -> None:
        least = _LOOK_SECONDS if watched is self.current else _LOOK_SECONDS_BEHIND
        watched.task, watched.next_look = None, time.monotonic() + max(least, seconds)

    def _fill_vectors(self, watched: Watched) -> None:
        def ended(error: RepotellError | None) -> None:
            watched.filling, watched.lacks_vectors = None, False
            self._report(watched, None)
            if error:
                self._session.said.emit(f"Search by meaning is off. {explained(error)}")

        watched.lacks_vectors = True
        if earlier := watched.filling:
            earlier.abandon()
        if self._giving_way:
            self._report(watched, None)
            return
        watched.filling = self._session.start(
            self,
            lambda job: _fill(watched.workspace, job),
            ended,
            failed=ended,
            events=lambda event: self._hear(watched, event),
            after=earlier,
            scope=watched.workspace,
        )

    def _embeddings_changed(self) -> None:
        assert self._session.readiness
        before, self._embeddings = self._embeddings, self._session.readiness.embeddings
        if before is not None and before != self._embeddings:
            for watched in self.watched.values():
                watched.seen, watched.next_look = None, 0

    def _hear(self, watched: Watched, event: object) -> None:
        if isinstance(event, Progress):
            self._report(watched, event)

    def _report(self, watched: Watched, progress: Progress | None, error: RepotellError | None = None) -> None:
        watched.progress, watched.error = progress, error
        self.changed.emit()
