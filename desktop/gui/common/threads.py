"""The only threads of the window. Work runs in one of them; what it reports is delivered on the GUI thread."""

import queue
import threading
import time
from collections.abc import Callable
from functools import partial
from typing import TypeVar

import shiboken6
from PySide6.QtCore import QObject, Qt, QTimer, Signal

from repotell.errors import RepotellError
from repotell.job import Approval, Draft, Event, Job, Progress

T = TypeVar("T")
Answer = Callable[[bool], None]

_DELIVERY_SECONDS = 0.02
_HEAD_START_SECONDS = 0.05
"""A handler that starts several workers would fight them for the interpreter's lock, so they wait this long for it."""


class Task:
    """One piece of work. An `essential` one writes the user's data, so closing the window waits for it."""

    def __init__(self, job: Job, owner: QObject, scope: object, *, essential: bool) -> None:
        self.scope = scope
        self.job = job
        self.owner = owner
        self.essential = essential
        self.abandoned = False
        self.ended = threading.Event()

    def abandon(self) -> None:
        """Stop, and report nothing more."""
        self.abandoned = True
        if not self.essential:
            self.job.cancel()


class Tasks(QObject):
    failed = Signal(object)
    """An error that its task had no handler for."""
    _posted = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._running: set[Task] = set()
        self._inbox: queue.SimpleQueue[tuple[Task, Callable[[], object]]] = queue.SimpleQueue()
        self._newest: dict[tuple[Task, type], Event] = {}
        self._slots: dict[tuple[int, str], Task] = {}
        self._closed = False
        # Once closed, this may be deleted, so no worker may be half way through a post.
        self._posting = threading.Lock()
        self._posted.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    @property
    def idle(self) -> bool:
        return not self._running and self._inbox.empty()

    def start(
        self,
        owner: QObject,
        work: Callable[[Job], T],
        done: Callable[[T], object] | None = None,
        *,
        failed: Callable[[RepotellError], object] | None = None,
        events: Callable[[Event], object] | None = None,
        approvals: Callable[[Approval, Answer], object] | None = None,
        slot: str = "",
        after: Task | None = None,
        scope: object = None,
        essential: bool = False,
    ) -> Task:
        """Nothing is reported once `owner` is deleted. A task replaces the owner's last one in the same `slot`."""
        job = Job(
            (lambda event: self._report(task, event, events)) if events else None,
            (lambda approval: self._ask(task, approval, approvals)) if approvals else None,
        )
        task = Task(job, owner, scope, essential=essential)
        if self._closed:
            return task
        if slot:
            self.abandon(owner, slot)
            self._slots[id(owner), slot] = task
        self._running.add(task)
        unhandled, handler_ended = self.failed.emit, threading.Event()
        QTimer.singleShot(0, self, handler_ended.set)

        def run() -> None:
            handler_ended.wait(_HEAD_START_SECONDS)
            if after:
                after.ended.wait()
            try:
                outcome = partial(done or (lambda _: None), work(job))
            except Exception as error:
                outcome = partial(failed or unhandled, _explained(error))
            self._post(task, outcome)
            task.ended.set()
            self._running.discard(task)

        threading.Thread(target=run, name="repotell-task", daemon=True).start()
        return task

    def abandon(self, owner: QObject, slot: str) -> None:
        if task := self._slots.pop((id(owner), slot), None):
            task.abandon()

    def end_within(self, scope: object) -> list[Task]:
        """Cancels the tasks that work on `scope`, and gives them to wait for."""
        tasks = [task for task in list(self._running) if task.scope is scope]
        for task in tasks:
            if not task.essential:
                task.job.cancel()
        return tasks

    def close(self, patience: float = 0.3) -> bool:
        """Stop everything, and say whether it has ended."""
        with self._posting:
            self._closed = True
        running, deadline = list(self._running), time.monotonic() + patience
        for task in running:
            task.abandon()
        for task in running:
            task.ended.wait(None if task.essential else deadline - time.monotonic())
        return all(task.ended.is_set() for task in running)

    def _report(self, task: Task, event: Event, receive: Callable[[Event], object]) -> None:
        if not isinstance(event, Progress | Draft):
            self._post(task, partial(receive, event))
            return
        # Only the newest of these matters, so a busy window skips the rest.
        key = task, type(event)
        self._newest[key] = event
        self._post(task, lambda: (newest := self._newest.pop(key, None)) and receive(newest))

    def _ask(self, task: Task, approval: Approval, ask: Callable[[Approval, Answer], object]) -> bool:
        answers: queue.SimpleQueue[bool] = queue.SimpleQueue()
        with task.job.on_cancel(lambda: answers.put(False)):
            self._post(task, partial(ask, approval, answers.put))
            return answers.get()

    def _post(self, task: Task, call: Callable[[], object]) -> None:
        with self._posting:
            if not self._closed:
                self._inbox.put((task, call))
                self._posted.emit()

    def _deliver(self) -> None:
        deadline = time.monotonic() + _DELIVERY_SECONDS
        while not self._inbox.empty():
            if time.monotonic() > deadline:
                QTimer.singleShot(0, self, self._deliver)
                return
            task, call = self._inbox.get()
            if not (task.abandoned or self._closed) and shiboken6.isValid(task.owner):
                call()


def _explained(error: Exception) -> RepotellError:
    if isinstance(error, RepotellError):
        return error
    import logging

    logging.getLogger("repotell").error("A task failed", exc_info=error)
    return RepotellError(f"repotell failed: {error!r}.", "This is a bug; the terminal shows where.")
