"""Results kept under a key that names everything they depend on, so that none can go stale."""

import hashlib
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any, Generic, TypeVar

import msgspec

from repotell.indexes.database import IN_LIST, Database, json_list

T = TypeVar("T")

SCHEMA = "CREATE TABLE entries (kind TEXT, key TEXT, value BLOB NOT NULL, UNIQUE (kind, key))"


def digest(*parts: Any) -> str:
    """A key for anything that msgspec can encode."""
    return hashlib.sha256(msgspec.msgpack.encode(parts)).hexdigest()


class Cache(Generic[T]):
    """Values of one type. `made_by` is the `fingerprint` of what computes them: those of any other are dropped."""

    def __init__(self, database: Database, kind: str, value_type: type[T], made_by: str = "") -> None:
        self._database = database
        self._prefix = f"{kind}@"
        self._kind = self._prefix + made_by
        self._decoder = msgspec.msgpack.Decoder(value_type)

    def get_many(self, keys: Iterable[str]) -> dict[str, T]:
        sql = f"SELECT key, value FROM entries WHERE kind = ? AND key {IN_LIST}"
        found = {}
        for key, value in self._database.query(sql, (self._kind, json_list(keys))):
            try:
                found[key] = self._decoder.decode(value)
            except (msgspec.DecodeError, UnicodeDecodeError):  # damaged or of an older shape: compute it again
                continue
        return found

    def put_many(self, values: Mapping[str, T]) -> None:
        rows = [(self._kind, key, msgspec.msgpack.encode(value)) for key, value in values.items()]
        if rows:
            with self._database.transaction() as connection:
                outdated = "DELETE FROM entries WHERE kind >= ? AND kind < ?"
                connection.executemany(outdated, [(self._prefix, self._kind), (f"{self._kind} ", f"{self._prefix}~")])
                connection.executemany("INSERT OR REPLACE INTO entries VALUES (?, ?, ?)", rows)

    def get(self, key: str) -> T | None:
        return self.get_many([key]).get(key)

    def is_empty(self) -> bool:
        return not self._database.query("SELECT 1 FROM entries WHERE kind = ? LIMIT 1", (self._kind,))

    def put(self, key: str, value: T) -> None:
        self.put_many({key: value})

    def fetch(self, key: str, compute: Callable[[], T]) -> T:
        if (value := self.get(key)) is None:
            self.put(key, value := compute())
        return value

    def remove(self, keys: Collection[str]) -> None:
        if keys:
            with self._database.transaction() as connection:
                sql = f"DELETE FROM entries WHERE kind = ? AND key {IN_LIST}"
                connection.execute(sql, (self._kind, json_list(keys)))

    def keep_only(self, keys: Iterable[str]) -> None:
        with self._database.transaction() as connection:
            sql = f"DELETE FROM entries WHERE kind = ? AND key NOT {IN_LIST}"
            connection.execute(sql, (self._kind, json_list(keys)))
