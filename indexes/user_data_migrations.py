"""Each format of the user's data. Never edit a migration: append one, raise `FORMAT`, and add a test fixture."""

import json
import sqlite3
from typing import Any

from sqlite_utils import Database, Migrations

_FORMAT_1 = """
CREATE TABLE repositories (
    id INTEGER PRIMARY KEY AUTOINCREMENT, root BLOB NOT NULL, git_dir BLOB NOT NULL, birthmark TEXT NOT NULL,
    remote TEXT NOT NULL, head TEXT NOT NULL, seen REAL NOT NULL
);
CREATE TABLE conversations (
    id INTEGER PRIMARY KEY AUTOINCREMENT, repository INTEGER REFERENCES repositories,
    origin INTEGER REFERENCES repositories, title TEXT NOT NULL, mode TEXT NOT NULL,
    created REAL NOT NULL, updated REAL NOT NULL
);
CREATE TABLE turns (
    id INTEGER PRIMARY KEY AUTOINCREMENT, conversation INTEGER NOT NULL REFERENCES conversations ON DELETE CASCADE,
    time REAL NOT NULL, prompt TEXT NOT NULL, options BLOB NOT NULL, searchable TEXT NOT NULL, reply BLOB
);
CREATE INDEX turns_by_conversation ON turns (conversation);
CREATE TABLE documents (
    id INTEGER PRIMARY KEY AUTOINCREMENT, repository INTEGER REFERENCES repositories,
    origin INTEGER REFERENCES repositories, title TEXT NOT NULL, kind TEXT NOT NULL, created REAL NOT NULL,
    updated REAL NOT NULL, edited INTEGER NOT NULL, recipe BLOB NOT NULL, extra BLOB NOT NULL
);
CREATE TABLE versions (
    id INTEGER PRIMARY KEY AUTOINCREMENT, document INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    time REAL NOT NULL, origin TEXT NOT NULL, markdown TEXT NOT NULL
);
CREATE INDEX versions_by_document ON versions (document);
CREATE TABLE prompts (id INTEGER PRIMARY KEY AUTOINCREMENT, title TEXT NOT NULL UNIQUE, text TEXT NOT NULL);
PRAGMA user_version = 1
"""


def migrate(connection: sqlite3.Connection) -> None:
    migrations = Migrations("user-data")

    @migrations()
    def format_1(database: Database) -> None:
        for statement in _FORMAT_1.split(";"):
            database.execute(statement)

    @migrations()
    def format_2(database: Database) -> None:
        for table, column in (("turns", "reply"), ("documents", "recipe")):
            for key, stored in database.execute(f"SELECT id, {column} FROM {table}").fetchall():
                database.execute(f"UPDATE {table} SET {column} = ? WHERE id = ?", (_with_parameters(stored), key))
        database.execute("PRAGMA user_version = 2")

    @migrations()
    def format_3(database: Database) -> None:
        database.execute("ALTER TABLE versions ADD COLUMN note TEXT NOT NULL DEFAULT ''")
        database.execute("PRAGMA user_version = 3")

    migrations.apply(Database(connection, execute_plugins=False))


def _with_parameters(stored: bytes | None) -> bytes | None:
    """A route had an intent and a field for every name. It now has a kind, and that kind's parameters."""
    try:
        holder = json.loads(stored or b"")
        route: dict[str, Any] = holder["route"]
        kind = "owners" if route["owners"] else route["intent"]
    except (ValueError, KeyError, TypeError):  # no reply, no route, or damage that is reported when the row is read
        return stored
    values = {name: route.get(name) for name in ("since", "until", "commits", "audience", "feature")}
    values["all"] = route["whole_changelog"]
    values["range"] = f"{route['from_']}..{route['to'] or ''}" if route["from_"] else route["to"]
    if route["unreleased"] and not values["range"]:
        values["range"] = "unreleased"
    values["person"] = f"{route['person'] or ''} <{route['email']}>" if route["email"] else route["person"]
    if kind in ("release_notes", "handover", "overview", "owners"):
        values["path"] = route["path"]
    kept = ("confidence", "rationale", "problem", "written", "candidates", "alternatives", "decided_by")
    holder["route"] = {name: route[name] for name in kept} | {
        "kind": kind,
        "parameters": {name: value for name, value in values.items() if value},
        "about_last": holder.pop("about_last", None),
    }
    return json.dumps(holder).encode()
