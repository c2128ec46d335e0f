"""Each file's blame, with the commit at which it was last known to be right."""

from collections.abc import Iterable, Mapping

import msgspec

from repotell.indexes.database import IN_LIST, Database, json_list
from repotell.indexes.history import Identity

SCHEMA = "CREATE TABLE blames (path TEXT PRIMARY KEY, rules TEXT NOT NULL, head TEXT NOT NULL, stakes BLOB NOT NULL)"


class Stake(msgspec.Struct, frozen=True, array_like=True, gc=False):
    """What survives of one commit in one file. `hunks` holds each run's first line and its length."""

    commit: str
    author: Identity
    lines: int
    hunks: tuple[tuple[int, int], ...]

    def covers(self, line: int) -> bool:
        return any(start <= line < start + length for start, length in self.hunks)


Stakes = tuple[Stake, ...]


class OwnershipIndex:
    """`rules` names all else that blame depends on. Each row stands alone, so writers at different commits can mix."""

    def __init__(self, database: Database, rules: str) -> None:
        self._database = database
        self._rules = rules

    def heads(self) -> list[str]:
        rows = self._database.query("SELECT DISTINCT head FROM blames WHERE rules = ?", (self._rules,))
        return [head for (head,) in rows]

    def count(self, paths: Iterable[str]) -> int:
        """How many of these have a blame, be it at another commit."""
        sql = f"SELECT count(*) FROM blames WHERE rules = ? AND path {IN_LIST}"
        return int(self._database.query(sql, (self._rules, json_list(paths)))[0][0])

    def advance(self, old_head: str, new_head: str, changed: Iterable[str] | None) -> None:
        """Carry blames over to another commit, but for the `changed` paths; None means that any may have changed."""
        with self._database.transaction() as connection:
            if changed is None:
                connection.execute("DELETE FROM blames WHERE head = ?", (old_head,))
                return
            connection.execute(f"DELETE FROM blames WHERE head = ? AND path {IN_LIST}", (old_head, json_list(changed)))
            connection.execute(
                "UPDATE blames SET head = ? WHERE head = ? AND rules = ?", (new_head, old_head, self._rules)
            )

    def load(self, head: str, paths: Iterable[str]) -> dict[str, Stakes]:
        sql = f"SELECT path, stakes FROM blames WHERE rules = ? AND head = ? AND path {IN_LIST}"
        decoder, found = msgspec.msgpack.Decoder(Stakes), {}
        for path, stakes in self._database.query(sql, (self._rules, head, json_list(paths))):
            try:
                found[path] = decoder.decode(stakes)
            except (msgspec.DecodeError, UnicodeDecodeError):  # damaged: the file is blamed again
                continue
        return found

    def store(self, head: str, blames: Mapping[str, Stakes]) -> None:
        rows = [(path, self._rules, head, msgspec.msgpack.encode(stakes)) for path, stakes in blames.items()]
        with self._database.transaction() as connection:
            connection.executemany("INSERT OR REPLACE INTO blames VALUES (?, ?, ?, ?)", rows)
