"""The full text of files, by content: a file that comes back after a branch switch is already here."""

import time
from array import array
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import msgspec

from repotell.indexes.database import IN_LIST, Database, json_list

SCHEMA = """
CREATE TABLE contents (
    id INTEGER PRIMARY KEY AUTOINCREMENT, key TEXT NOT NULL UNIQUE, stored INTEGER NOT NULL, lengths BLOB NOT NULL
);
CREATE TABLE layouts (id INTEGER PRIMARY KEY, chunks BLOB NOT NULL);
CREATE TABLE names (chunk INTEGER, folded TEXT, name TEXT, strength INTEGER, PRIMARY KEY (chunk, name)) WITHOUT ROWID;
CREATE INDEX names_by_spelling ON names (folded, strength);
CREATE VIRTUAL TABLE chunks USING fts5(terms, tokenize = "ascii tokenchars '@#'", columnsize = 0);
CREATE VIRTUAL TABLE occurrences USING fts5vocab(chunks, instance);
CREATE VIRTUAL TABLE vocabulary USING fts5vocab(chunks, row)
"""
POSITION_BITS = 16
"""A chunk's id is that of its content, shifted by this, plus its position."""

IN_NAME, IN_DOC = "@", "#"
"""Prefixes for the terms of a chunk's name and documentation. Unlike columns, each can be read without the rest."""

_SPARE_CONTENTS = 2000
_SPARE_SECONDS = 3600


class Chunk(msgspec.Struct, frozen=True, array_like=True, gc=False):
    start_line: int
    end_line: int
    title: str = ""
    summary: str = ""
    """What to embed, if anything."""
    inline_test: bool = False


class Name(NamedTuple):
    folded: str
    name: str
    strength: int


class Entry(NamedTuple):
    """A chunk with the terms of its name, its documentation and its text, and the names that it defines."""

    chunk: Chunk
    name: str
    doc: str
    body: str
    names: tuple[Name, ...]


class Content(NamedTuple):
    """`lengths` has a 32-bit count of terms for each chunk, negative for a test inside a source file."""

    id: int
    lengths: bytes


class CodeIndex:
    def __init__(self, database: Database) -> None:
        self._database = database

    def contents(self, keys: Iterable[str]) -> dict[str, Content]:
        sql = f"SELECT key, id, lengths FROM contents WHERE key {IN_LIST}"
        return {row[0]: Content(*row[1:]) for row in self._database.query(sql, (json_list(keys),))}

    def add(self, files: Mapping[str, Sequence[Entry]]) -> None:
        texts, names = [], []
        with self._database.transaction() as connection:
            for key, entries in files.items():
                entries = entries[: 1 << POSITION_BITS]
                lengths = array("i", [(e.body.count(" ") + 1) * (-1 if e.chunk.inline_test else 1) for e in entries])
                sql = "INSERT OR IGNORE INTO contents (key, stored, lengths) VALUES (?, ?, ?)"
                added = connection.execute(sql, (key, int(time.time()), lengths.tobytes()))
                if not (added.rowcount and added.lastrowid):  # another process was first
                    continue
                layout = msgspec.msgpack.encode([entry.chunk for entry in entries])
                connection.execute("INSERT INTO layouts VALUES (?, ?)", (added.lastrowid, layout))
                for chunk, entry in enumerate(entries, added.lastrowid << POSITION_BITS):
                    texts.append((chunk, f"{_marked(IN_NAME, entry.name)} {_marked(IN_DOC, entry.doc)} {entry.body}"))
                    names += [(chunk, *name) for name in sorted(entry.names, key=lambda name: -name.strength)]
            connection.executemany("INSERT INTO chunks (rowid, terms) VALUES (?, ?)", texts)
            connection.executemany("INSERT OR IGNORE INTO names VALUES (?, ?, ?, ?)", names)

    def prune(self, live: Sequence[int]) -> None:
        """Forget the oldest contents that are in no file, but keep enough to switch between branches."""
        sql = f"""
            SELECT id FROM contents WHERE stored < ? AND id NOT {IN_LIST}
            ORDER BY id DESC LIMIT -1 OFFSET ?
        """
        spare = max(len(live), _SPARE_CONTENTS)
        if self._database.query("SELECT count(*) FROM contents")[0][0] <= len(live) + spare:
            return
        stale = self._database.query(sql, (time.time() - _SPARE_SECONDS, json_list(live), spare))
        spans = [(content << POSITION_BITS, (content + 1 << POSITION_BITS) - 1) for (content,) in stale]
        with self._database.transaction() as connection:
            connection.executemany("DELETE FROM contents WHERE id = ?", stale)
            connection.executemany("DELETE FROM layouts WHERE id = ?", stale)
            connection.executemany("DELETE FROM names WHERE chunk BETWEEN ? AND ?", spans)
            connection.executemany("DELETE FROM chunks WHERE rowid BETWEEN ? AND ?", spans)

    def layouts(self, contents: Iterable[int]) -> dict[int, list[Chunk]]:
        sql = f"SELECT id, chunks FROM layouts WHERE id {IN_LIST}"
        rows = self._database.query(sql, (json_list(contents),))
        return {content: msgspec.msgpack.decode(chunks, type=list[Chunk]) for content, chunks in rows}

    def occurrences(self, term: str) -> str:
        """A chunk's id for each occurrence, in order, between commas: rows would cost ten times as much."""
        return self._database.query("SELECT group_concat(doc) FROM occurrences WHERE term = ?", (term,))[0][0] or ""

    def with_phrase(self, terms: str) -> list[int]:
        phrase = '"' + terms.replace('"', " ") + '"'
        return [chunk for (chunk,) in self._database.query("SELECT rowid FROM chunks WHERE chunks MATCH ?", (phrase,))]

    def completions(self, prefix: str, limit: int) -> list[str]:
        sql = "SELECT term FROM vocabulary WHERE term > ? AND term < ? LIMIT ?"
        return [term for (term,) in self._database.query(sql, (prefix, f"{prefix}\U0010ffff", limit))]

    def definitions(self, folded: str) -> list[tuple[int, str, int]]:
        """The chunk, spelling and strength of each."""
        return self._database.query("SELECT chunk, name, strength FROM names WHERE folded = ?", (folded,))


def _marked(mark: str, terms: str) -> str:
    return mark + f" {mark}".join(terms.split()) if terms else ""
