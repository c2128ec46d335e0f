"""The full text of commit messages, and the subjects of the latest, with the paths that each commit touched."""

import json
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from repotell.indexes.database import IN_LIST, Database, json_list

SCHEMA = """
CREATE TABLE state (key TEXT NOT NULL);
CREATE TABLE commits (
    id INTEGER PRIMARY KEY, sha TEXT NOT NULL UNIQUE, committed INTEGER NOT NULL, weight REAL NOT NULL
);
CREATE VIRTUAL TABLE messages USING fts5(subject, body, paths, tokenize = ascii)
"""
SUBJECTS_SCHEMA = """
CREATE TABLE state (key TEXT NOT NULL);
CREATE VIRTUAL TABLE subjects USING fts5(subject, files UNINDEXED, tokenize = ascii)
"""


class Message(NamedTuple):
    """`subject`, `body` and `paths` hold terms."""

    sha: str
    committed: int
    weight: float
    subject: str
    body: str
    paths: str


class CommitText:
    def __init__(self, database: Database) -> None:
        self._database = database

    def key(self) -> str:
        """What `finish` was last given, if nothing was written since."""
        return "".join(key for (key,) in self._database.query("SELECT key FROM state"))

    def hashes(self) -> set[str]:
        return {sha for (sha,) in self._database.query("SELECT sha FROM commits")}

    def add(self, messages: Iterable[Message]) -> None:
        with self._database.transaction() as connection:
            connection.execute("DELETE FROM state")
            rows = []
            for message in messages:
                added = connection.execute("INSERT OR IGNORE INTO commits VALUES (NULL, ?, ?, ?)", message[:3])
                if added.rowcount:
                    rows.append((added.lastrowid, message.subject, message.body, message.paths))
            connection.executemany("INSERT INTO messages (rowid, subject, body, paths) VALUES (?, ?, ?, ?)", rows)

    def finish(self, key: str, gone: Iterable[str]) -> None:
        chosen = (json_list(gone),)
        with self._database.transaction() as connection:
            sql = f"DELETE FROM messages WHERE rowid IN (SELECT id FROM commits WHERE sha {IN_LIST})"
            connection.execute(sql, chosen)
            connection.execute(f"DELETE FROM commits WHERE sha {IN_LIST}", chosen)
            connection.execute("DELETE FROM state")
            connection.execute("INSERT INTO state VALUES (?)", (key,))

    def matches(self, phrases: Sequence[str], limit: int) -> list[tuple[str, float]]:
        """The commits that hold any of the phrases, with their scores, best first and then newest first."""
        sql = """
            SELECT sha, -bm25(messages, 4, 1, 0.5) * weight AS score FROM messages JOIN commits ON id = messages.rowid
            WHERE messages MATCH ? ORDER BY score DESC, committed DESC, sha LIMIT ?
        """
        return self._database.query(sql, (" OR ".join(map(_quoted, phrases)), limit)) if phrases else []

    def starting_with(self, prefix: str) -> list[str]:
        sql = "SELECT sha FROM commits WHERE sha BETWEEN ?1 AND ?1 || 'g' ORDER BY sha LIMIT 10"
        return [sha for (sha,) in self._database.query(sql, (prefix,))]

    def among(self, shas: Iterable[str]) -> set[str]:
        rows = self._database.query(f"SELECT sha FROM commits WHERE sha {IN_LIST}", (json_list(shas),))
        return {sha for (sha,) in rows}


class Subjects:
    def __init__(self, database: Database) -> None:
        self._database = database

    def key(self) -> str:
        return "".join(key for (key,) in self._database.query("SELECT key FROM state"))

    def replace(self, key: str, subjects: Iterable[tuple[str, Sequence[str]]]) -> None:
        """Each is a subject's terms, and the paths that its commit touched."""
        rows = [(at, subject, json_list(paths)) for at, (subject, paths) in enumerate(subjects)]
        with self._database.transaction() as connection:
            connection.execute("DELETE FROM subjects")
            connection.executemany("INSERT INTO subjects (rowid, subject, files) VALUES (?, ?, ?)", rows)
            connection.execute("DELETE FROM state")
            connection.execute("INSERT INTO state VALUES (?)", (key,))

    def touched(self, terms: Sequence[str], limit: int) -> list[tuple[list[str], float]]:
        """The files of the commits whose subjects best fit the terms, with each commit's score, best first."""
        sql = """
            SELECT subjects.files, score FROM (
                SELECT rowid AS id, -bm25(subjects) AS score FROM subjects WHERE subjects MATCH ?
                ORDER BY score DESC, id LIMIT ?
            ) JOIN subjects ON subjects.rowid = id ORDER BY score DESC
        """
        rows = self._database.query(sql, (" OR ".join(map(_quoted, terms)), limit)) if terms else []
        return [(json.loads(files), score) for files, score in rows]


def _quoted(phrase: str) -> str:
    return '"' + phrase.replace('"', '""') + '"'
