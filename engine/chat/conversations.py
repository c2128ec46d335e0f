"""Stored conversations: list, search, rename, delete and export them."""

from __future__ import annotations

import builtins
import os
from dataclasses import dataclass, replace
from pathlib import Path
from types import EllipsisType
from typing import TYPE_CHECKING

from repotell.engine.chat.reply import Attachment, Reply, Turn
from repotell.engine.history.spellings import fold
from repotell.engine.saved.store import Where, checked_title, decoded, encoded, repository_key, user_data
from repotell.engine.text import markdown
from repotell.engine.text.templates import render
from repotell.errors import RequestError
from repotell.indexes.conversations import Conversation, ConversationRows, TurnRow
from repotell.indexes.user_data_repositories import adopt, last_at

if TYPE_CHECKING:
    from repotell.engine.host import Host

__all__ = ["Conversation", "Conversations", "TurnOptions"]

_TITLE_LENGTH = 60
_EXCERPT_LENGTH = 120
_MOST_SEARCH_WORDS = 20


@dataclass(frozen=True)
class TurnOptions:
    mode: str = "unified"
    inputs: tuple[Attachment, ...] = ()
    others: tuple[str, ...] = ()


class Conversations:
    @property
    def _rows(self) -> ConversationRows:
        return ConversationRows(user_data())

    def list(self, where: Where) -> builtins.list[Conversation]:
        """The most recent first."""
        return self._rows.select(repository_key(where))

    def all(self) -> builtins.list[Conversation]:
        return self._rows.select(...)

    def get(self, conversation: int) -> Conversation:
        return self._rows.get(conversation)

    def belongs(self, conversation: int, where: Where) -> bool:
        return repository_key(where) == self._rows.repository_of(conversation)

    def search(self, text: str, where: Where | EllipsisType = ...) -> builtins.list[Conversation]:
        """Those whose title or messages hold every word, in any case and with or without accents."""
        words = [word for word in map(fold, text.split()[:_MOST_SEARCH_WORDS]) if word]
        if text.strip() and not words:
            return []
        holders = dict(zip(words, self._rows.containing(words), strict=True))
        found = []
        for conversation in self.all() if where is ... else self.list(where):
            key, title = conversation.id, fold(conversation.title)
            if all(key in holders[word] or word in title for word in words):
                word = next((word for word in words if key in holders[word]), None)
                excerpt = _excerpt(self.turn(key, holders[word][key]), word) if word else ""
                found.append(replace(conversation, excerpt=excerpt))
        return found

    def turns(self, conversation: int, last: int = -1) -> builtins.list[Turn]:
        """Oldest first; with `last`, only the opening one and that many of the newest."""
        return [_turn(row) for row in self._rows.turns(conversation, last)]

    def turn(self, conversation: int | None, turn: int) -> Turn:
        return _turn(self._rows.turn(conversation, turn))

    def rename(self, conversation: int, title: str) -> None:
        self._rows.rename(conversation, checked_title(title))

    def delete(self, conversation: int) -> None:
        """Its saved documents stay."""
        self._rows.delete(conversation)

    def markdown(self, conversation: int) -> str:
        turns = [(turn, _quoted(turn.prompt), _as_markdown(turn.reply)) for turn in self.turns(conversation)]
        return render("conversation", conversation=self.get(conversation), turns=turns)

    def adopt(self, former_root: Path, host: Host) -> None:
        """Take over the conversations and documents of a repository that was copied or cloned anew."""
        heir = repository_key(host)
        former = last_at(user_data(), Path(os.path.realpath(former_root.expanduser())))
        if former is None or heir is None:
            raise RequestError(f"Nothing is kept for {former_root}.", "`repotell conversations --all` shows the paths.")
        adopt(user_data(), former, heir)

    def begin_turn(self, conversation: int | None, where: Where, prompt: str, options: TurnOptions) -> tuple[int, int]:
        """Store a prompt, and return the ids of its conversation and its turn."""
        line = " ".join(markdown.printable(prompt).split()) or "Untitled"
        title = line if len(line) <= _TITLE_LENGTH else f"{line[: _TITLE_LENGTH - 1].rstrip()}…"
        return self._rows.begin_turn(
            conversation, repository_key(where), title, options.mode, prompt, encoded(options), fold(prompt)
        )

    def end_turn(self, turn: int, reply: Reply) -> None:
        self._rows.end_turn(turn, encoded(replace(reply, result=None)), fold(reply.markdown))


def _turn(row: TurnRow) -> Turn:
    options = decoded(row.options, TurnOptions)
    reply = decoded(row.reply, Reply) if row.reply else None
    return Turn(id=row.id, prompt=row.prompt, time=row.time, reply=reply, **vars(options))


def _as_markdown(reply: Reply | None) -> markdown.Markdown:
    if reply and reply.is_plain:
        return markdown.code_block(reply.markdown)
    return markdown.Markdown(reply.markdown if reply else "")


def _quoted(prompt: str) -> markdown.Markdown:
    """Pasted code keeps its lines."""
    return markdown.code_block(prompt) if "\n" in prompt.strip() else markdown.quotation(prompt)


def _excerpt(turn: Turn, word: str) -> str:
    lines = f"{turn.prompt}\n{turn.reply.markdown if turn.reply else ''}".split("\n")
    line = " ".join(next((line for line in lines if word in fold(line)), "").split())
    start = max(0, line.casefold().find(word.split()[0]) - _EXCERPT_LENGTH // 3)
    end = start + _EXCERPT_LENGTH
    return ("…" if start else "") + line[start:end] + ("…" if end < len(line) else "")
