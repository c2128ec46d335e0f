"""Saved documents and their versions, as rows. A document's text is that of its newest version."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Literal

from repotell.errors import RequestError
from repotell.indexes.user_data import UserData

Origin = Literal["generated", "edited", "merged", "restored", "revised", "undone", "redone"]
Column = Literal["title", "recipe", "extra", "edited", "updated"]

_ORIGINS = "SELECT id, origin FROM versions WHERE document = ? ORDER BY id"
_SITTING_SECONDS = 300
_SUMMARY = "d.id, title, kind, root, created, updated, edited, recipe"
_TABLES = "documents d LEFT JOIN repositories r ON r.id = repository"
_GONE = ("That document has been deleted.", "Copy any text that you want to keep.")


@dataclass(frozen=True)
class SavedText:
    id: int
    time: float
    origin: Origin
    markdown: str
    note: str = ""
    """What a revision did."""


class OpenDocument:
    """One document, inside a transaction."""

    def __init__(self, connection: sqlite3.Connection, key: int) -> None:
        self._connection = connection
        self.key = key

    def _newest(self, condition: str, *parameters: object) -> SavedText:
        sql = (
            f"SELECT id, time, origin, markdown, note FROM versions WHERE document = ? AND {condition} ORDER BY id DESC"
        )
        if not (row := self._connection.execute(sql, (self.key, *parameters)).fetchone()):
            raise RequestError(*_GONE)
        return SavedText(*row)

    def current(self) -> SavedText:
        return self._newest("1")

    def generated(self) -> SavedText:
        return self._newest("origin = 'generated'")

    def version(self, key: int) -> SavedText:
        return self._newest("id = ?", key)

    def before(self, key: int) -> SavedText:
        return self._newest("id < ?", key)

    def origins(self) -> list[tuple[int, Origin]]:
        return self._connection.execute(_ORIGINS, (self.key,)).fetchall()

    def append(self, origin: Origin, markdown: str, note: str = "") -> None:
        row = (self.key, time.time(), origin, markdown, note)
        self._connection.execute("INSERT INTO versions VALUES (NULL, ?, ?, ?, ?, ?)", row)
        self._touch(markdown)

    def autosave(self, markdown: str) -> None:
        """Saves in one sitting make one version, unless one of them drops much of the text."""
        current = self.current()
        recent = current.origin == "edited" and time.time() - current.time < _SITTING_SECONDS
        if recent and len(current.markdown) - len(markdown) < min(200, len(current.markdown) / 2):
            self._connection.execute("UPDATE versions SET markdown = ? WHERE id = ?", (markdown, current.id))
            self._touch(markdown)
        else:
            self.append("edited", markdown)

    def get(self, column: Column) -> Any:
        return self._connection.execute(f"SELECT {column} FROM documents WHERE id = ?", (self.key,)).fetchone()[0]

    def set(self, column: Column, value: object) -> None:
        self._connection.execute(f"UPDATE documents SET {column} = ? WHERE id = ?", (value, self.key))

    def _touch(self, markdown: str) -> None:
        self.set("updated", time.time())
        self.set("edited", markdown != self.generated().markdown)


class DocumentRows:
    def __init__(self, data: UserData) -> None:
        self._data = data

    def add(self, repository: int | None, title: str, kind: str, markdown: str, recipe: bytes, extra: bytes) -> int:
        now = time.time()
        with self._data.transaction() as connection:
            row = (repository, repository, title, kind, now, now, recipe, extra)
            key = connection.execute("INSERT INTO documents VALUES (NULL, ?, ?, ?, ?, ?, ?, 0, ?, ?)", row).lastrowid
            assert key
            OpenDocument(connection, key).append("generated", markdown)
        return key

    @contextmanager
    def open(self, key: int) -> Iterator[OpenDocument]:
        with self._data.transaction() as connection:
            if not connection.execute("SELECT 1 FROM documents WHERE id = ?", (key,)).fetchone():
                raise RequestError(*_GONE)
            yield OpenDocument(connection, key)

    def summaries(self, repository: int | None) -> list[Any]:
        sql = f"SELECT {_SUMMARY} FROM {_TABLES} WHERE repository IS ? ORDER BY updated DESC, d.id DESC"
        return self._data.query(sql, repository)

    def whole(self, key: int) -> Any:
        newest = "FROM versions WHERE document = d.id ORDER BY id DESC LIMIT 1"
        columns = f"{_SUMMARY}, (SELECT markdown {newest}), extra, (SELECT note {newest})"
        if not (rows := self._data.query(f"SELECT {columns} FROM {_TABLES} WHERE d.id = ?", key)):
            raise RequestError(*_GONE)
        return rows[0]

    def origins(self, key: int) -> list[tuple[int, Origin]]:
        return self._data.query(_ORIGINS, key)

    def exists(self, key: int) -> bool:
        return bool(self._data.query("SELECT 1 FROM documents WHERE id = ?", key))

    def versions(self, key: int) -> list[SavedText]:
        sql = "SELECT id, time, origin, markdown, note FROM versions WHERE document = ? ORDER BY id DESC"
        return [SavedText(*row) for row in self._data.query(sql, key)]

    def delete(self, key: int) -> None:
        with self._data.transaction() as connection:
            connection.execute("DELETE FROM documents WHERE id = ?", (key,))
