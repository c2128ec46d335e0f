"""The Chroma index of one repository's vectors, served to the process that started this one.

Two processes would corrupt the folder, so this one holds a lock while it lives. A kill can corrupt it too, so the
folder is trusted only while it has a seal, which is taken off before each write.
"""

import json
import shutil
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from filelock import BaseFileLock, FileLock, Timeout

from repotell.child import Record, serve
from repotell.indexes import vectors_store
from repotell.indexes.database import Database
from repotell.indexes.vectors_store import Shelf, VectorStore

_BATCH = 2000
_SEARCH_BREADTH = 200


class _Chroma:
    def __init__(self, folder: Path, store: VectorStore) -> None:
        self._store = store
        self._seal = folder / "seal.json"
        self._model = store.state()[0]
        try:
            model, self._removed = json.loads(self._seal.read_bytes())
        except (OSError, ValueError, TypeError):
            model = None
        # Chroma never frees the space of what it deletes.
        if model != self._model or self._removed > max(store.progress()[1], _BATCH):
            self._removed = 0
            if folder.is_dir():
                shutil.rmtree(folder)
            folder.unlink(missing_ok=True)
        self.unseal()
        self._collections = _open(folder)
        self._held = {shelf: _all_ids(collection) for shelf, collection in self._collections.items()}

    def unseal(self) -> None:
        self._seal.unlink(missing_ok=True)

    def sync(self) -> int:
        """Mirror the store, and return the version that is now mirrored."""
        model, version = self._store.state()
        if model != self._model:
            raise ValueError("the embedding model has changed")
        self.unseal()
        for shelf, collection in self._collections.items():
            wanted = set(self._store.ids(shelf))
            gone, missing = sorted(self._held[shelf] - wanted), sorted(wanted - self._held[shelf])
            for start in range(0, len(gone), _BATCH):
                collection.delete(gone[start : start + _BATCH])
            for start in range(0, len(missing), _BATCH):
                collection.add(*self._store.vectors(missing[start : start + _BATCH]))
            self._held[shelf] = wanted
            self._removed += len(gone)
            self._probe(shelf)
        self._seal.write_text(json.dumps([model, self._removed]))
        return version

    def _probe(self, shelf: Shelf) -> None:
        """Some damage raises nothing, and shows only in that stored vectors are no longer found."""
        held = sorted(self._held[shelf])
        sample = self._store.vectors(held[:: len(held) // 8 + 1])[1]
        found = [max(self.nearest(shelf, vector.tolist(), 1).values(), default=0) > 0.99 for vector in sample]
        if sum(found) < 0.75 * len(found):
            raise ValueError("stored vectors are not found")

    def nearest(self, shelf: Shelf, vector: list[float], count: int) -> dict[str, float]:
        if not self._held[shelf]:
            return {}
        found = self._collections[shelf].query([vector], n_results=count, include=["distances"])
        return {card: 1 - distance for card, distance in zip(found["ids"][0], found["distances"][0], strict=True)}


def _open(folder: Path) -> dict[Shelf, Any]:
    import chromadb

    # Left alone, Chroma reads `.env` from the current folder, which can turn it into a client of some server.
    options: dict[str, Any] = {"_env_file": None, "chroma_api_impl": "chromadb.api.rust.RustBindingsAPI"}
    client = chromadb.PersistentClient(folder, chromadb.config.Settings(anonymized_telemetry=False, **options))
    layout: Any = {"hnsw": {"space": "ip", "ef_search": _SEARCH_BREADTH}}
    # Its own embedder would download a model.
    return {s: client.get_or_create_collection(s.value, configuration=layout, embedding_function=None) for s in Shelf}


def _all_ids(collection: Any) -> set[str]:
    starts = range(0, collection.count(), 5 * _BATCH)
    return {card for start in starts for card in collection.get(limit=5 * _BATCH, offset=start, include=[])["ids"]}


@cache
def _held(indexes: Path) -> tuple[BaseFileLock, _Chroma]:
    """The lock lasts as long as the process."""
    (lock := FileLock(indexes / "chroma.lock")).acquire(timeout=0)
    return lock, _Chroma(indexes / "chroma", VectorStore(Database(indexes, vectors_store.NAME, vectors_store.SCHEMA)))


def _answer(request: Record, send: Callable[[Record], None]) -> None:
    try:
        _, chroma = _held(Path(request["indexes"]))
    except Timeout:
        send({"in_use": True})
        return
    try:
        if "vector" in request:
            send({"shelves": [chroma.nearest(Shelf(shelf), request["vector"], n) for shelf, n in request["counts"]]})
        else:
            send({"version": chroma.sync()})
    except BaseException:
        chroma.unseal()
        raise


if __name__ == "__main__":
    serve(_answer)
