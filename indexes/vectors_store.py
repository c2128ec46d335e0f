"""Cards and their vectors, in SQLite. This is the truth from which Chroma is filled, and rebuilt."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from repotell.indexes.database import IN_LIST, Database, json_list

NAME = "vectors"
SCHEMA = """
CREATE TABLE state (model TEXT NOT NULL, version INTEGER NOT NULL);
INSERT INTO state VALUES ('', abs(random() / 2));
CREATE TABLE owners (owner TEXT PRIMARY KEY, key TEXT NOT NULL) WITHOUT ROWID;
CREATE TABLE cards (
    owner TEXT, position INTEGER, id TEXT NOT NULL, importance REAL NOT NULL, text TEXT NOT NULL,
    PRIMARY KEY (owner, position)
) WITHOUT ROWID;
CREATE INDEX cards_by_id ON cards (id);
CREATE TABLE embeddings (id TEXT NOT NULL UNIQUE, vector BLOB NOT NULL)
"""
WHOLE = -1
"""The position of the card that stands for a whole file or commit."""

Vectors = NDArray[np.float32]


class Shelf(StrEnum):
    """Cards are searched by shelf, so that one kind cannot crowd out another."""

    SOURCE = "source"
    SUPPORT = "support"
    COMMITS = "commits"


class Card(NamedTuple):
    position: int
    shelf: Shelf
    importance: float
    text: str

    @property
    def id(self) -> str:
        """By content, so that a card that moves or comes back is not embedded again."""
        return f"{self.shelf}:{hashlib.sha256(self.text.encode()).hexdigest()[:20]}"


class VectorStore:
    """An owner is a path or a commit, and its key names the content from which its cards were made."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def state(self) -> tuple[str, int]:
        """The model that made the vectors, and a number that changes with every write."""
        model, version = self._database.query("SELECT model, version FROM state")[0]
        return model, version

    def use_model(self, model: str) -> None:
        if self.state()[0] != model:
            with self._database.transaction() as connection:
                sql = "UPDATE state SET model = ?1, version = version + 1 WHERE model != ?1"
                if connection.execute(sql, (model,)).rowcount:
                    connection.execute("DELETE FROM embeddings")

    def owners(self) -> dict[str, str]:
        return dict(self._database.query("SELECT owner, key FROM owners"))

    def replace(self, cards: Mapping[str, tuple[str, Sequence[Card]]], gone: Iterable[str] = ()) -> None:
        """Give each owner its key and cards."""
        rows = [(owner, c.position, c.id, c.importance, c.text) for owner, (_, own) in cards.items() for c in own]
        with self._database.transaction() as connection:
            for table in ("cards", "owners"):
                connection.execute(f"DELETE FROM {table} WHERE owner {IN_LIST}", (json_list([*cards, *gone]),))
            connection.executemany("INSERT INTO owners VALUES (?, ?)", [(o, key) for o, (key, _) in cards.items()])
            connection.executemany("INSERT INTO cards VALUES (?, ?, ?, ?, ?)", rows)
            connection.execute("UPDATE state SET version = version + 1")

    def pending(self, limit: int = -1) -> list[tuple[str, str]]:
        """The id and text of each card without a vector, most important first."""
        sql = """
            SELECT id, text FROM cards WHERE id NOT IN (SELECT id FROM embeddings)
            GROUP BY id ORDER BY max(importance) DESC, id LIMIT ?
        """
        return self._database.query(sql, (limit,))

    def progress(self) -> tuple[int, int]:
        """How many distinct cards have a vector, and how many there are."""
        sql = (
            "SELECT count(embeddings.id), count(*) FROM (SELECT DISTINCT id FROM cards) LEFT JOIN embeddings USING (id)"
        )
        done, total = self._database.query(sql)[0]
        return done, total

    def count(self, without: Iterable[str]) -> int:
        """How many cards the other owners have."""
        sql = f"SELECT count(*) FROM cards WHERE owner NOT {IN_LIST}"
        return int(self._database.query(sql, (json_list(without),))[0][0])

    def holds_any(self) -> bool:
        return bool(self._database.query("SELECT 1 FROM embeddings LIMIT 1"))

    def add(self, model: str, ids: Sequence[str], vectors: Vectors) -> None:
        rows = list(zip(ids, (row.tobytes() for row in vectors.astype(np.float16)), strict=True))
        with self._database.transaction() as connection:
            # Another process may have changed the model meanwhile.
            if connection.execute("UPDATE state SET version = version + 1 WHERE model = ?", (model,)).rowcount:
                connection.executemany("INSERT OR IGNORE INTO embeddings VALUES (?, ?)", rows)

    def prune(self) -> None:
        """Keep as many unused vectors as there are cards, for the next branch switch."""
        with self._database.transaction() as connection:
            connection.execute("""
                DELETE FROM embeddings WHERE rowid IN (
                    SELECT rowid FROM embeddings WHERE id NOT IN (SELECT id FROM cards)
                    ORDER BY rowid DESC LIMIT -1 OFFSET (SELECT max(count(*), 5000) FROM cards)
                )
            """)

    def ids(self, shelf: Shelf) -> list[str]:
        """Those of the cards that have a vector."""
        sql = "SELECT id FROM embeddings e WHERE id GLOB ? AND EXISTS (SELECT 1 FROM cards WHERE id = e.id)"
        return [card for (card,) in self._database.query(sql, (f"{shelf}:*",))]

    def vectors(self, ids: Iterable[str]) -> tuple[list[str], Vectors]:
        rows = self._database.query(f"SELECT id, vector FROM embeddings WHERE id {IN_LIST}", (json_list(ids),))
        flat = np.frombuffer(b"".join(vector for _, vector in rows), np.float16)
        return [card for card, _ in rows], flat.astype(np.float32).reshape(len(rows), -1 if rows else 0)

    def places(self, ids: Iterable[str]) -> list[tuple[str, str, int]]:
        """The id, owner and position of each card with one of these ids."""
        return self._database.query(f"SELECT id, owner, position FROM cards WHERE id {IN_LIST}", (json_list(ids),))
