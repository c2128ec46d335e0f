"""Commits by hash. A hash names its content, so rewritten history cannot make a row wrong."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from repotell.indexes.database import IN_LIST, Database, json_list

SCHEMA = """
CREATE TABLE shape (value TEXT NOT NULL);
CREATE TABLE commits (
    id INTEGER PRIMARY KEY, sha TEXT NOT NULL UNIQUE, parents TEXT NOT NULL, name TEXT NOT NULL, email TEXT NOT NULL,
    authored INTEGER NOT NULL, committed INTEGER NOT NULL, subject TEXT NOT NULL, body TEXT NOT NULL
);
CREATE TABLE changes (
    commit_id INTEGER NOT NULL, position INTEGER NOT NULL, status TEXT NOT NULL, path TEXT NOT NULL,
    old_path TEXT, old_blob TEXT, new_blob TEXT, PRIMARY KEY (commit_id, position)
) WITHOUT ROWID
"""


class Identity(NamedTuple):
    """An author as a commit spells them, before the mailmap."""

    name: str
    email: str


class Change(NamedTuple):
    """One file in one commit. `status` is git's letter; `old_path` is set for a rename."""

    status: str
    path: str
    old_path: str | None
    old_blob: str | None
    new_blob: str | None


@dataclass(frozen=True, slots=True)
class Commit:
    """Times are Unix seconds, and the message is redacted. A merge has no changes of its own."""

    sha: str
    parents: tuple[str, ...]
    author: Identity
    authored: int
    committed: int
    subject: str
    body: str
    changes: tuple[Change, ...]

    @property
    def is_merge(self) -> bool:
        return len(self.parents) > 1

    @property
    def message(self) -> str:
        return f"{self.subject}\n\n{self.body}".strip()


class HistoryIndex:
    def __init__(self, database: Database) -> None:
        self._database = database

    def reshape(self, shape: str) -> None:
        """Start afresh if the clone now shows other parents or files for the same hashes, as after deepening."""
        if self._database.query("SELECT value FROM shape") != [(shape,)]:
            with self._database.transaction() as connection:
                if connection.execute("SELECT value FROM shape").fetchall() != [(shape,)]:
                    for table in ("changes", "commits", "shape"):
                        connection.execute(f"DELETE FROM {table}")
                    connection.execute("INSERT INTO shape VALUES (?)", (shape,))

    def hashes(self) -> set[str]:
        return {sha for (sha,) in self._database.query("SELECT sha FROM commits")}

    def add(self, commits: Sequence[Commit]) -> None:
        with self._database.transaction() as connection:
            # Another process may have stored some of them meanwhile.
            stored = connection.execute(
                f"SELECT sha FROM commits WHERE sha {IN_LIST}", (json_list(c.sha for c in commits),)
            )
            known = {sha for (sha,) in stored}
            (first_id,) = connection.execute("SELECT coalesce(max(id), 0) + 1 FROM commits").fetchone()
            fresh = list(enumerate((commit for commit in commits if commit.sha not in known), first_id))
            connection.executemany(
                "INSERT INTO commits VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                [
                    (n, c.sha, " ".join(c.parents), *c.author, c.authored, c.committed, c.subject, c.body)
                    for n, c in fresh
                ],
            )
            connection.executemany(
                "INSERT INTO changes VALUES (?, ?, ?, ?, ?, ?, ?)",
                [(n, position, *change) for n, commit in fresh for position, change in enumerate(commit.changes)],
            )

    def load(self, shas: Iterable[str]) -> dict[str, Commit]:
        sql = f"""
            SELECT sha, status, path, old_path, old_blob, new_blob FROM commits JOIN changes ON commit_id = id
            WHERE sha {IN_LIST}
        """
        # Commits first: one that another process adds between the two queries must not come without its changes.
        rows = self._database.query(f"SELECT * FROM commits WHERE sha {IN_LIST}", (json_list(shas),))
        changes = defaultdict(list)
        for row in self._database.query(sql, (json_list(row[1] for row in rows),)):
            changes[row[0]].append(Change._make(row[1:]))
        return {
            sha: Commit(sha, tuple(parents.split()), Identity(name, email), at, ct, subject, body, tuple(changes[sha]))
            for _, sha, parents, name, email, at, ct, subject, body in rows
        }

    def remove(self, shas: Iterable[str]) -> None:
        chosen = (json_list(shas),)
        with self._database.transaction() as connection:
            connection.execute(
                f"DELETE FROM changes WHERE commit_id IN (SELECT id FROM commits WHERE sha {IN_LIST})", chosen
            )
            connection.execute(f"DELETE FROM commits WHERE sha {IN_LIST}", chosen)
