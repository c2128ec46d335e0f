"""Conversations and their turns, as rows."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from types import EllipsisType
from typing import NamedTuple

from repotell.errors import Action, RequestError
from repotell.indexes.user_data import UserData
from repotell.indexes.user_data_repositories import root_path


@dataclass(frozen=True)
class Conversation:
    """`messages` counts the user's. `excerpt` is set by a search."""

    id: int
    title: str
    mode: str
    root: Path | None
    created: float
    updated: float
    messages: int
    excerpt: str = ""


class TurnRow(NamedTuple):
    id: int
    time: float
    prompt: str
    options: bytes
    reply: bytes | None


class ConversationRows:
    def __init__(self, data: UserData) -> None:
        self._data = data

    def select(self, repository: int | EllipsisType | None) -> list[Conversation]:
        """Of one repository, of none, or with `...` of all; the most recent first."""
        return self._select("1") if repository is ... else self._select("repository IS ?", repository)

    def get(self, key: int) -> Conversation:
        if not (0 < key < 2**63 and (found := self._select("c.id = ?", key))):
            raise RequestError(
                f"There is no conversation {key}.",
                action=Action("terminal_only", "`repotell conversations --all` lists them."),
            )
        return found[0]

    def repository_of(self, key: int) -> int | None:
        rows = self._data.query("SELECT repository FROM conversations WHERE id = ?", key)
        return rows[0][0] if rows else None

    def _select(self, condition: str, *parameters: object) -> list[Conversation]:
        sql = f"""
            SELECT c.id, title, mode, root, created, updated, (SELECT count(*) FROM turns WHERE conversation = c.id)
            FROM conversations c LEFT JOIN repositories r ON r.id = repository WHERE {condition}
            ORDER BY updated DESC, c.id DESC
        """
        rows = self._data.query(sql, *parameters)
        return [Conversation(key, title, mode, root_path(root), *rest) for key, title, mode, root, *rest in rows]

    def containing(self, words: Sequence[str]) -> list[dict[int, int]]:
        """For each folded word, the conversations that hold it, each with the first turn that does."""
        sql = "SELECT conversation, min(id) FROM turns WHERE instr(searchable, ?) GROUP BY conversation"
        return [dict(self._data.query(sql, word)) for word in words]

    def turns(self, conversation: int, last: int = -1) -> list[TurnRow]:
        ids = "SELECT id FROM turns WHERE conversation = ? ORDER BY id"
        sql = f"""
            SELECT id, time, prompt, options, reply FROM turns
            WHERE id IN ({ids} DESC LIMIT ?) OR id = ({ids} LIMIT 1) ORDER BY id
        """
        return [TurnRow(*row) for row in self._data.query(sql, conversation, last, conversation)]

    def turn(self, conversation: int | None, key: int) -> TurnRow:
        sql = "SELECT id, time, prompt, options, reply FROM turns WHERE conversation = ? AND id = ?"
        if not (rows := self._data.query(sql, conversation, key)):
            raise RequestError("That message is no longer in this conversation.", "Send it again.")
        return TurnRow(*rows[0])

    def begin_turn(
        self, key: int | None, repository: int | None, title: str, mode: str, prompt: str, options: bytes, folded: str
    ) -> tuple[int, int]:
        """The ids of the conversation, which is created if it is new or was deleted meanwhile, and of the turn."""
        now = time.time()
        with self._data.transaction() as connection:
            update = "UPDATE conversations SET updated = ?, mode = ? WHERE id = ?"
            if not connection.execute(update, (now, mode, key)).rowcount:
                row = (repository, repository, title, mode, now, now)
                key = connection.execute("INSERT INTO conversations VALUES (NULL, ?, ?, ?, ?, ?, ?)", row).lastrowid
            insert = "INSERT INTO turns VALUES (NULL, ?, ?, ?, ?, ?, NULL)"
            turn = connection.execute(insert, (key, now, prompt, options, folded)).lastrowid
        assert key and turn
        return key, turn

    def end_turn(self, turn: int, reply: bytes, folded: str) -> None:
        with self._data.transaction() as connection:
            sql = "UPDATE turns SET reply = ?, searchable = searchable || ' ' || ? WHERE id = ?"
            connection.execute(sql, (reply, folded, turn))

    def rename(self, key: int, title: str) -> None:
        self.get(key)
        with self._data.transaction() as connection:
            connection.execute("UPDATE conversations SET title = ? WHERE id = ?", (title, key))

    def delete(self, key: int) -> None:
        self.get(key)
        with self._data.transaction() as connection:
            connection.execute("DELETE FROM conversations WHERE id = ?", (key,))
