"""Shares the releases of a long changelog out among the cores. Run as a module, this is one worker."""

import gc
import os
import queue
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, Future
from typing import Self

import msgspec

from repotell.child import Child, ChildFailed, Record, serve
from repotell.engine.documents.notes.batches import sort_batch
from repotell.engine.documents.notes.contributors import Authorship
from repotell.engine.documents.notes.listed import Listed
from repotell.engine.documents.notes.todays_changelog import TodaysChangelogs
from repotell.engine.documents.notes.unsorted import Unsorted
from repotell.engine.history.ancestry import Order
from repotell.engine.home.settings import Settings
from repotell.engine.repository import Repository
from repotell.errors import Cancelled
from repotell.job import Job

_MOST_WORKERS = 5
_COMMITS_A_WORKER = 2500
"""With fewer, the work is over before a new process has paid for its start."""
_SHARES_A_CORE = 2
_FEWEST_COMMITS, _MOST_COMMITS = 400, 8000
_SILENCE = 3600.0

Found = tuple[Listed, Authorship]
Batch = list[Unsorted]


class Sorters:
    """This process and its workers, each taking the next batch. Leaving the block ends the workers."""

    def __init__(self, repository: Repository, logs: TodaysChangelogs, job: Job) -> None:
        self._repository, self._logs, self._job = repository, logs, job
        self._most_workers = min((os.cpu_count() or 1) - 1, _MOST_WORKERS)
        self._workers: list[threading.Thread] = []
        self._working = Job()
        self._order: Future[Order] = Future()
        self._waiting = queue.SimpleQueue[Batch]()
        self._done = queue.SimpleQueue[tuple[Batch, list[Found] | None]]()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._working.cancel()
        self._order.cancel()
        for worker in self._workers:
            worker.join()

    def expect_whole_history(self) -> None:
        """Lets the workers start while the releases are still being found."""
        enough = self._most_workers * _COMMITS_A_WORKER
        self._hire(len(self._repository.history.rev_list([self._logs.head], limit=enough, job=self._job)))

    def sorted(self, releases: Sequence[Unsorted], order: Order) -> Iterator[list[tuple[Unsorted, Found]]]:
        """A batch at a time, in no order. One that a worker fails at is sorted here, where its error is told."""
        commits = _commits_in(releases)
        if len(releases) > 1:
            self._hire(commits)
        # A long release makes a long batch, which must not come last.
        batches = sorted(_batches(releases, commits, len(self._workers) + 1), key=_commits_in, reverse=True)
        for batch in batches:
            self._waiting.put(batch)
        own = _next(self._waiting)
        self._order.set_result(order)
        with self._job.on_cancel(self._working.cancel):
            for count in range(len(batches)):
                self._job.progress("Sorting changes", count, len(batches))
                batch, found = (own, None) if own else self._done.get()
                found = found or list(sort_batch(self._repository, batch, order, self._logs, self._job))
                yield list(zip(batch, found, strict=True))
                own = _next(self._waiting) if self._done.empty() else None

    def _hire(self, commits: int) -> None:
        while len(self._workers) < min(self._most_workers, commits // _COMMITS_A_WORKER):
            self._workers.append(worker := threading.Thread(target=self._lend))
            worker.start()

    def _lend(self) -> None:
        """Takes no batch until its worker has started, and none after a failure."""
        child = Child(__name__)

        def ask(**request: object) -> list[Record]:
            return list(child.ask({key: _packed(value) for key, value in request.items()}, self._working, _SILENCE))

        try:
            ask(root=os.fsencode(self._repository.root), head=self._logs.head)
            ask(shas=self._order.result().shas)
            while batch := _next(self._waiting):
                found = None
                try:
                    found = msgspec.json.decode(ask(batch=batch)[0]["found"], type=list[Found])
                finally:
                    self._done.put((batch, found))
        except (ChildFailed, OSError, Cancelled, CancelledError):
            pass
        finally:
            child.stop()


def _commits_in(releases: Sequence[Unsorted]) -> int:
    return sum(len(release.span.shas) for release in releases)


def _next(waiting: queue.SimpleQueue[Batch]) -> Batch | None:
    try:
        return waiting.get_nowait()
    except queue.Empty:
        return None


def _batches(releases: Sequence[Unsorted], commits: int, cores: int) -> Iterator[Batch]:
    """They shrink towards the end, so that the cores finish together."""
    batch: Batch = []
    size = 0
    for release in releases:
        batch.append(release)
        size += len(release.span.shas)
        share = commits // (_SHARES_A_CORE * cores) if cores > 1 else _MOST_COMMITS
        if size >= min(max(share, _FEWEST_COMMITS), _MOST_COMMITS):
            yield batch
            batch, commits, size = [], commits - size, 0
    if batch:
        yield batch


def _packed(value: object) -> str:
    return msgspec.json.encode(value).decode()


class _Worker:
    def answer(self, request: Record, send: Callable[[Record], None]) -> None:
        if "root" in request:
            root, head = (
                msgspec.json.decode(request["root"], type=bytes),
                msgspec.json.decode(request["head"], type=str),
            )
            self._repository = Repository(os.fsdecode(root), Settings())
            self._logs = TodaysChangelogs(self._repository.git, head)
        elif "shas" in request:
            self._order = Order(msgspec.json.decode(request["shas"], type=list[str]))
        else:
            batch = msgspec.json.decode(request["batch"], type=Batch)
            send({"found": _packed(list(sort_batch(self._repository, batch, self._order, self._logs, Job())))})


if __name__ == "__main__":
    gc.set_threshold(50_000, 20, 100)
    serve(_Worker().answer)
