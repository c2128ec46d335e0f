"""Finds the nearest cards. Chroma runs in a child, where neither its slow import nor a crash reaches the caller."""

import os
import threading
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from repotell.child import Child, ChildFailed, Record
from repotell.errors import Cancelled
from repotell.indexes.vectors_store import Shelf, Vectors, VectorStore
from repotell.job import Job

_QUERY_SECONDS = 5
_SYNC_SECONDS = 1800


class Neighbours:
    """While Chroma is not open, or is behind, the stored vectors are scanned instead: a search never waits for it."""

    def __init__(self, indexes: Path, store: VectorStore) -> None:
        self._indexes = indexes
        self._store = store
        self._line = threading.Lock()  # held for a whole request and its reply
        self._starting = threading.Lock()
        # Chroma takes any of its settings from the environment.
        env = {name: value for name, value in os.environ.items() if not name.upper().startswith(("CHROMA", "OTEL_"))}
        self._child = Child("repotell.indexes.vectors", env, indexes.parent)
        self._life = Job()
        self._syncing: threading.Thread | None = None
        self._mirrored: int | None = None
        self._wanted = self._failed = False
        self._scanned: dict[Shelf, tuple[int, list[str], Vectors]] = {}

    @property
    def from_chroma(self) -> bool:
        """Whether Chroma would answer now."""
        return self._mirrored == self._store.state()[1]

    def nearest(self, vector: Vectors, counts: Mapping[Shelf, int]) -> list[dict[str, float]]:
        """For each shelf, the ids of that many cards with their similarity."""
        if self.from_chroma and self._line.acquire(timeout=0.05):
            try:
                found = self._ask({"vector": vector.tolist(), "counts": list(counts.items())}, _QUERY_SECONDS)
            finally:
                self._line.release()
            if found:
                self._scanned = {}
                return list(found["shelves"])
        if self._wanted:
            self.catch_up()
        return [self._scan(shelf, vector, count) for shelf, count in counts.items()]

    def _scan(self, shelf: Shelf, vector: Vectors, count: int) -> dict[str, float]:
        version, scanned = self._store.state()[1], self._scanned
        if shelf not in scanned or scanned[shelf][0] != version:
            scanned[shelf] = (version, *self._store.vectors(self._store.ids(shelf)))
        _, ids, matrix = scanned[shelf]
        if matrix.shape[1] != len(vector):
            return {}
        similarities = np.einsum("ij,j->i", matrix, vector)  # BLAS would wake a thread for each core
        return {ids[at]: float(similarities[at]) for at in np.argsort(-similarities)[:count].tolist()}

    def catch_up(self) -> threading.Thread:
        """Bring Chroma up to date in the background, and keep it open."""
        with self._starting:
            if not (self._syncing and self._syncing.is_alive()):
                self._syncing = threading.Thread(target=self._sync, name="chroma", daemon=True)
                self._syncing.start()
            return self._syncing

    def wait(self, job: Job) -> bool:
        """Whether Chroma is now up to date, or in the care of another process."""
        for _ in range(2):  # a pass that was under way may have missed the last vectors
            syncing = self.catch_up()
            while syncing.is_alive():
                job.progress("Storing vectors")
                syncing.join(0.1)
            if not self._wanted or self.from_chroma:
                break
        return not self._failed

    def _sync(self) -> None:
        with self._line:
            # A child that fails leaves the folder unsealed, so the next one rebuilds it.
            reply = self._ask({}, _SYNC_SECONDS) or self._ask({}, _SYNC_SECONDS)
            self._failed, self._mirrored = not reply, reply.get("version")
            self._wanted = self._mirrored is not None
            if not self._wanted:
                self._child.stop()

    def _ask(self, request: Record, seconds: float) -> Record:
        """Empty if the child is gone or at fault."""
        try:
            (reply,) = self._child.ask({"indexes": str(self._indexes)} | request, self._life, seconds)
        except (ChildFailed, Cancelled, OSError):
            self._mirrored = None
            return {}
        return reply

    def close(self) -> None:
        self._life.cancel()  # when idle the child has nothing unwritten, and otherwise the folder is unsealed
        with self._line:
            self._child.stop()
            self._mirrored = None
