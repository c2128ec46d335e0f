"""Which stored repository a folder is, so that what the user wrote follows it when it moves."""

import os
import sqlite3
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from repotell.indexes.user_data import UserData

_OWNED = ("conversations", "documents")


class Clone(NamedTuple):
    """`remote` is its web address, or empty. `head` is a commit that it has."""

    root: Path
    git_dir: Path
    birthmark: str
    remote: str
    head: str


def birthmark(git_dir: Path) -> str:
    """When the clone or work tree was made. git writes these files once, and moving a folder keeps their times."""
    try:
        made = next((file for file in (git_dir / "commondir", git_dir / "description") if file.exists()), None)
        return str(made.stat().st_mtime_ns) if made else f"inode {git_dir.stat().st_ino}"
    except OSError:
        return ""


def identify(data: UserData, clone: Clone, has_commit: Callable[[str], bool]) -> int:
    """The id of a clone. A fresh clone in an old one's place inherits its words, until the old one turns up."""

    def same_project(old: Clone) -> bool:
        return old.remote == clone.remote if old.remote and clone.remote else not old.head or has_commit(old.head)

    with data.transaction() as connection:
        known = _known(connection)
        twins = {key: old for key, old in known.items() if old.birthmark == clone.birthmark}
        key = next((key for key, old in twins.items() if old.root == clone.root), None)
        if key is None:
            key = next((key for key, old in twins.items() if _has_left(old) and same_project(old)), None)
        row = (os.fsencode(clone.root), os.fsencode(clone.git_dir), *clone[2:], time.time())
        if key is None:
            key = connection.execute("INSERT INTO repositories VALUES (NULL, ?, ?, ?, ?, ?, ?)", row).lastrowid
            for former, old in known.items():
                if old.root == clone.root and same_project(old):
                    _hand_over(connection, "repository", former, key)
        else:
            columns = "(root, git_dir, birthmark, remote, head, seen)"
            connection.execute(f"UPDATE repositories SET {columns} = (?, ?, ?, ?, ?, ?) WHERE id = ?", (*row, key))
            _hand_over(connection, "origin", key, key)
    assert key is not None
    return key


def last_at(data: UserData, root: Path) -> int | None:
    """The id of the repository that was last seen at a path, which may no longer exist."""
    rows = data.query("SELECT id FROM repositories WHERE root = ? ORDER BY seen DESC LIMIT 1", os.fsencode(root))
    return int(rows[0][0]) if rows else None


def adopt(data: UserData, former: int, heir: int) -> None:
    """Give one repository's conversations and documents to another, for good."""
    with data.transaction() as connection:
        for table in _OWNED:
            connection.execute(
                f"UPDATE {table} SET repository = ?, origin = ? WHERE repository = ?", (heir, heir, former)
            )


def root_path(stored: bytes | None) -> Path | None:
    return None if stored is None else Path(os.fsdecode(stored))


def _known(connection: sqlite3.Connection) -> dict[int, Clone]:
    rows = connection.execute("SELECT id, root, git_dir, birthmark, remote, head FROM repositories ORDER BY seen DESC")
    return {key: Clone(Path(os.fsdecode(root)), Path(os.fsdecode(git)), *rest) for key, root, git, *rest in rows}


def _has_left(old: Clone) -> bool:
    """Whether it is gone from its place. If it is still there, its twin is a copy."""
    return not os.path.lexists(old.root) or birthmark(old.git_dir) != old.birthmark


def _hand_over(connection: sqlite3.Connection, column: str, former: int, heir: int | None) -> None:
    for table in _OWNED:
        connection.execute(f"UPDATE {table} SET repository = ? WHERE {column} = ?", (heir, former))
