"""Each format of the user's data. Never edit a migration: append one, raise `FORMAT`, and add a test fixture."""

import sqlite3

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

    migrations.apply(Database(connection, execute_plugins=False))
