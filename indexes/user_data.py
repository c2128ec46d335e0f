"""The user's own words, in one SQLite file apart from the indexes. Nothing here is ever rebuilt or discarded."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from repotell.errors import RepotellError
from repotell.indexes.database import is_damage

FORMAT = 3
_BUSY_SECONDS = 60


class UserData:
    """Each use has a connection of its own, so threads and processes share nothing but SQLite's locks."""

    def __init__(self, file: Path) -> None:
        self.file = file

    def query(self, sql: str, *parameters: object) -> list[Any]:
        with self._connected() as connection:
            return connection.execute(sql, parameters).fetchall()

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """All or nothing, and on the disk when the block ends."""
        with self._connected() as connection, connection:
            connection.execute("BEGIN IMMEDIATE")
            yield connection

    @contextmanager
    def _connected(self) -> Iterator[sqlite3.Connection]:
        try:
            if not self.file.exists():
                self._create()
            with closing(sqlite3.connect(self.file, timeout=_BUSY_SECONDS, isolation_level=None)) as connection:
                self._check_format(connection)
                connection.executescript(
                    "PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON; PRAGMA synchronous = EXTRA"
                )
                yield connection
        except (sqlite3.Error, OSError) as error:
            if isinstance(error, sqlite3.Error) and is_damage(error):
                raise self.damaged(error) from error
            remedy = "Free some space or mend the permissions, or set REPOTELL_HOME to a folder that you can write to."
            raise RepotellError(f"{self.file} could not be used: {error}.", remedy) from error

    def damaged(self, reason: object) -> RepotellError:
        return RepotellError(
            f"{self.file}, which holds your conversations and documents, is damaged ({reason}) and was left as it is.",
            "Restore it from a backup, or move it aside to start afresh.",
        )

    def _create(self) -> None:
        # Closing any descriptor of a file drops the whole process's locks on it, so an existing one is never opened.
        with self._migrating():
            if not self.file.exists():
                draft = self.file.with_suffix(".new")
                draft.touch(0o600)
                draft.rename(self.file)

    def _check_format(self, connection: sqlite3.Connection) -> None:
        (version,) = connection.execute("PRAGMA user_version").fetchone()
        if version > FORMAT:
            raise RepotellError(f"{self.file} has format {version}, from a newer repotell.", "Upgrade repotell.")
        if version < FORMAT:
            from repotell.indexes.user_data_migrations import migrate

            with self._migrating():
                migrate(connection)

    @contextmanager
    def _migrating(self) -> Iterator[None]:
        from filelock import FileLock

        with FileLock(self.file.with_suffix(".lock"), mode=0o600):
            yield
