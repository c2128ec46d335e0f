"""The full text of commit messages, with the paths that each commit touched."""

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


class Message(NamedTuple):
    """The last three hold terms."""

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
                    rows.append((added.lastrowid, *message[3:]))
            connection.executemany("INSERT INTO messages (rowid, subject, body, paths) VALUES (?, ?, ?, ?)", rows)

    def finish(self, key: str, gone: Iterable[str]) -> None:
        chosen = (json_list(gone),)
        with self._database.transaction() as connection:
            connection.execute(
                f"DELETE FROM messages WHERE rowid IN (SELECT id FROM commits WHERE sha {IN_LIST})", chosen
            )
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


def _quoted(phrase: str) -> str:
    return '"' + phrase.replace('"', '""') + '"'
