"""Finds the nearest cards. Chroma runs in a child, where neither its slow import nor a crash reaches the caller."""

import json
import os
import subprocess
import sys
import threading
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from repotell.indexes.vectors_store import Shelf, Vectors, VectorStore
from repotell.job import Job

FOLDER = "chroma"
IN_USE = 75
"""The child's exit status when another process has the folder."""

_QUERY_SECONDS = 5
_SYNC_SECONDS = 1800


class Neighbours:
    """While Chroma is not open, or is behind, the stored vectors are scanned instead: a search never waits for it."""

    def __init__(self, indexes: Path, store: VectorStore) -> None:
        self._indexes = indexes
        self._store = store
        self._line = threading.Lock()  # held for a whole request and its reply
        self._starting = threading.Lock()
        self._child: subprocess.Popen[bytes] | None = None
        self._syncing: threading.Thread | None = None
        self._mirrored: int | None = None
        self._wanted = self._closed = self._failed = False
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
            if found is not None:
                self._scanned = {}
                return list(found)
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
            for _ in range(2):  # a child that fails leaves the folder unsealed, so the next one rebuilds it
                child = self._child or self._start()
                self._mirrored = self._ask({}, _SYNC_SECONDS)
                self._wanted = self._mirrored is not None
                if self._wanted or (child and child.returncode == IN_USE):
                    self._failed = False
                    return
            self._failed = True

    def _start(self) -> subprocess.Popen[bytes] | None:
        # Chroma takes any of its settings from the environment.
        env = {name: value for name, value in os.environ.items() if not name.upper().startswith(("CHROMA", "OTEL_"))}
        with self._starting, suppress(OSError):
            if not self._closed:
                self._child = subprocess.Popen(
                    [sys.executable, "-P", "-m", "repotell.indexes.vectors", str(self._indexes)],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.DEVNULL,
                    cwd=self._indexes.parent,
                    env=env,
                    creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
                )
        return self._child

    def _ask(self, request: Mapping[str, object], seconds: float) -> Any:
        """None if the child is gone or at fault."""
        if not ((child := self._child) and child.stdin and child.stdout):
            return None
        watchdog = threading.Timer(seconds, child.kill)
        watchdog.daemon = True
        watchdog.start()
        try:
            child.stdin.write(json.dumps(request).encode() + b"\n")
            child.stdin.flush()
            return json.loads(child.stdout.readline())
        except (OSError, ValueError):
            self._end(child, patience=2)
            return None
        finally:
            watchdog.cancel()

    def _end(self, child: subprocess.Popen[bytes], patience: float) -> None:
        self._child = self._mirrored = None
        with suppress(subprocess.TimeoutExpired):
            child.wait(patience)
        child.kill()
        with suppress(OSError), child:  # closes its pipes
            pass

    def close(self) -> None:
        with self._starting:
            self._closed = True
            child = self._child
        if child:
            child.kill()  # when idle it has nothing unwritten, and otherwise the folder is unsealed
        with self._line:
            if child:
                self._end(child, patience=0)
