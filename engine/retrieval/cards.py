"""The short texts that are embedded. A card of 64 tokens finds as much as its whole chunk, eight times as fast."""

import math
from collections.abc import Sequence

from repotell.engine.retrieval.corpus import own_name
from repotell.engine.retrieval.terms import spoken
from repotell.engine.text.paths import Role
from repotell.indexes.code import Chunk
from repotell.indexes.history import Commit
from repotell.indexes.vectors_store import WHOLE, Card, Shelf

RECENT_COMMITS = 1000
MOST_CARDS = 60_000
"""Past this, the least important files are found by their words alone."""

_LENGTH = 320
_IMPORTANCE = {Role.SOURCE: 4, Role.DOCS: 3, Role.EXAMPLE: 1, Role.TEST: 1, Role.VENDORED: 0}
_PIECES = {Role.SOURCE: 400, Role.DOCS: 60}
_SHORTEST_SECTION = 8


def importance(role: Role, size: float) -> float:
    """Source before docs before the rest, and within each the larger files first."""
    return _IMPORTANCE.get(role, 2) + min(math.log1p(size) / 15, 0.9)


def file_cards(path: str, role: Role, size: float, chunks: Sequence[Chunk]) -> list[Card]:
    shelf, worth = Shelf.SOURCE if role is Role.SOURCE else Shelf.SUPPORT, importance(role, size)
    name = spoken(own_name(path))
    pieces = [(position, chunk) for position, chunk in enumerate(chunks) if chunk.summary and not chunk.inline_test]
    if not pieces:
        return []
    lead = chunks[0].summary if role is Role.DOCS or not chunks[0].title else ""
    titles = dict.fromkeys(spoken(chunk.title.rpartition(".")[2]) for _, chunk in pieces if chunk.title)
    place = spoken(" ".join(path.rpartition(".")[0].split("/")[-2:])) or name
    cards = [Card(WHOLE, shelf, worth + 0.5, f"{place}: {lead[: _LENGTH // 2]} {', '.join(titles)}"[:_LENGTH])]
    if role is Role.DOCS:
        pieces = [(at, chunk) for at, chunk in pieces if at and chunk.end_line - chunk.start_line >= _SHORTEST_SECTION]
    titled = [(position, chunk) for position, chunk in pieces if chunk.title][: _PIECES.get(role, 0)]
    return cards + [Card(position, shelf, worth, f"{name}, {chunk.summary}"[:_LENGTH]) for position, chunk in titled]


def commit_cards(commit: Commit) -> list[Card]:
    text = " ".join(f"{commit.subject}. {commit.body.partition(chr(10) * 2)[0]}".split())
    return [Card(WHOLE, Shelf.COMMITS, 2.5, text[: _LENGTH // 2])] if commit.subject else []
