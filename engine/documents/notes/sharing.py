"""Shares the releases of a long changelog out among the cores. Run as a module, this is one worker."""

import gc
import os
import queue
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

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
from repotell.job import Job

_MOST_WORKERS = 5
_COMMITS_A_WORKER = 2500
"""With fewer, the work is over before a new process has paid for its start."""
_SHARES_A_CORE = 2
_FEWEST_COMMITS, _MOST_COMMITS = 400, 8000
_SILENCE = 3600.0

Found = tuple[Listed, Authorship]
Batch = list[Unsorted]


@dataclass(frozen=True)
class _Setting:
    """What a worker is told once."""

    root: bytes
    head: str
    shas: list[str]


@dataclass(frozen=True)
class Sorters:
    """This process and its workers, each taking the next batch."""

    repository: Repository
    order: Order
    logs: TodaysChangelogs
    job: Job

    def sorted(self, releases: Sequence[Unsorted]) -> Iterator[list[tuple[Unsorted, Found]]]:
        """A batch at a time, in no order. One that a worker fails at is sorted here, where its error is told."""
        commits = sum(len(release.span.shas) for release in releases)
        workers = min((os.cpu_count() or 1) - 1, _MOST_WORKERS, commits // _COMMITS_A_WORKER)
        waiting = queue.SimpleQueue[Batch]()
        batches = list(_batches(releases, commits, workers + 1))
        for batch in batches:
            waiting.put(batch)
        done = queue.SimpleQueue[tuple[Batch, list[Found] | None]]()
        working = Job()
        with self.job.on_cancel(working.cancel), ThreadPoolExecutor(workers or 1) as pool:
            try:
                for _ in range(min(workers, len(batches) - 1)):
                    pool.submit(self._lend, waiting, done, working)
                for count in range(len(batches)):
                    self.job.progress("Sorting changes", count, len(batches))
                    own = _next(waiting) if done.empty() else None
                    batch, found = (own, None) if own else done.get()
                    found = found or list(sort_batch(self.repository, batch, self.order, self.logs, self.job))
                    yield list(zip(batch, found, strict=True))
            finally:
                working.cancel()

    def _lend(
        self, waiting: queue.SimpleQueue[Batch], done: queue.SimpleQueue[tuple[Batch, list[Found] | None]], job: Job
    ) -> None:
        """Takes no batch until its worker has started, and none after a failure."""
        child = Child(__name__)
        try:
            setting = _Setting(os.fsencode(self.repository.root), self.logs.head, self.order.shas)
            list(child.ask({"setting": _packed(setting)}, job, _SILENCE))
            while batch := _next(waiting):
                found = None
                try:
                    (reply,) = child.ask({"batch": _packed(batch)}, job, _SILENCE)
                    found = msgspec.json.decode(reply["found"], type=list[Found])
                finally:
                    done.put((batch, found))
        except (ChildFailed, OSError):
            pass
        finally:
            child.stop()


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
        if "setting" in request:
            setting = msgspec.json.decode(request["setting"], type=_Setting)
            self._repository = Repository(os.fsdecode(setting.root), Settings())
            self._order, self._logs = Order(setting.shas), TodaysChangelogs(self._repository.git, setting.head)
        else:
            batch = msgspec.json.decode(request["batch"], type=Batch)
            send({"found": _packed(list(sort_batch(self._repository, batch, self._order, self._logs, Job())))})


if __name__ == "__main__":
    gc.set_threshold(50_000, 20, 100)
    serve(_Worker().answer)
