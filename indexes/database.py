"""A disposable SQLite file that threads and processes share."""

import sqlite3
import threading
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import msgspec

IN_LIST = "IN (SELECT value FROM json_each(?))"
"""Its parameter is a `json_list`."""

_BUSY_SECONDS = 120
_CACHE_KILOBYTES = 16_000
"""Enough for the index of 200,000 hashes, all of whose pages a large insert touches."""
_MOST_TRANSACTIONS = 12
_DAMAGE_CODES = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def is_damage(error: sqlite3.Error) -> bool:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF in _DAMAGE_CODES


def rows_a_transaction(rows: int, fewest: int) -> int:
    """Hashes land all over their index, so each transaction writes most of it anew. Their number must not grow."""
    return max(fewest, rows // _MOST_TRANSACTIONS)


def json_list(values: Iterable[object]) -> str:
    """Any number of values as one parameter, for `IN_LIST`."""
    return msgspec.json.encode(list(values)).decode()


class Database:
    """The file is named after its schema, so a changed schema starts afresh and needs no migration."""

    def __init__(self, folder: Path, name: str, schema: str) -> None:
        self.path = folder / f"{name}.{zlib.crc32(schema.encode()):08x}.db"
        if not self.path.exists() or not self.path.stat().st_size:
            _create(self.path, name, schema)
        self._lock = threading.RLock()
        self._connection = sqlite3.connect(
            self.path, timeout=_BUSY_SECONDS, isolation_level=None, check_same_thread=False
        )
        try:
            # With a write-ahead log, this survives a kill and a power cut, at worst without the last commits.
            self._connection.execute("PRAGMA synchronous = NORMAL")
            self._connection.execute(f"PRAGMA cache_size = -{_CACHE_KILOBYTES}")
        except sqlite3.Error:
            self._connection.close()  # Windows could not delete a damaged file that is still open
            raise

    def query(self, sql: str, parameters: Sequence[object] = ()) -> list[Any]:
        with self._lock:
            return self._connection.execute(sql, parameters).fetchall()

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """All or nothing. Other writers wait, so compute first and keep the block short."""
        with self._lock, self._connection:
            self._connection.execute("BEGIN IMMEDIATE")
            yield self._connection

    def close(self) -> None:
        with self._lock:
            self._connection.close()


def _create(path: Path, name: str, schema: str) -> None:
    """Build the file aside and move it in, so that nobody opens half a schema."""
    # An exclusive transaction is a lock that every system releases when its holder dies.
    lock_file = path.with_name(f"{name}-create.lock")
    with closing(sqlite3.connect(lock_file, timeout=_BUSY_SECONDS, isolation_level=None)) as lock:
        lock.execute("BEGIN EXCLUSIVE")
        if path.exists() and path.stat().st_size:
            return
        for outdated in path.parent.glob(f"{name}.*"):
            outdated.unlink(missing_ok=True)
        draft = path.with_suffix(".new")
        with closing(sqlite3.connect(draft)) as database:
            database.executescript(f"PRAGMA synchronous = OFF; BEGIN; {schema}; COMMIT; PRAGMA journal_mode = WAL;")
        draft.replace(path)
