"""The functions, types and constants that a change adds, removes, renames or edits."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

from repotell.engine.changes.change_set import ChangeSet, FileChange
from repotell.engine.changes.hunks import lines_of
from repotell.engine.code.grouping import grouped
from repotell.engine.code.languages import language_of
from repotell.engine.code.outline import Definition, Outline
from repotell.engine.text.paths import NOT_AUTHORED

_TOKEN = re.compile(r"\w+|[^\w\s]")
_NAME_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_RENAME_LIKENESS = 0.8
_REWORKED_LIKENESS = 0.6
_TELLING_WORDS = 5
_NEAR_LINES = 3
_MOST_RENAME_PAIRS = 40_000

What = Literal["added", "removed", "renamed", "moved", "changed"]


@dataclass(frozen=True)
class SymbolChange:
    """`moved` keeps its name in another file. A class has `changed` only if more than its members did."""

    change: What
    old_path: str | None
    old: Definition | None
    new_path: str | None
    new: Definition | None

    @property
    def definition(self) -> Definition:
        """As it is now, or as it last was."""
        found = self.new or self.old
        assert found
        return found

    @property
    def path(self) -> str:
        return self.new_path or self.old_path or ""


class _Symbol(NamedTuple):
    """`text` is that of its own lines, less its members'."""

    path: str
    definition: Definition
    text: str

    @property
    def tokens(self) -> tuple[str, ...]:
        return tuple(_TOKEN.findall(self.text))


def symbol_changes(change: ChangeSet, files: Iterable[FileChange] | None = None) -> list[SymbolChange]:
    """By path and line. Each of `files`, by default all, is parsed twice, so choose among those of a huge change."""
    chosen = change.files if files is None else files
    parsed = [file for file in chosen if language_of(file.path) and file.old_blob != file.new_blob]
    change.load(file for file in parsed if file.role not in NOT_AUTHORED)
    parsed = [file for file in parsed if file.role not in NOT_AUTHORED and change.role(file) not in NOT_AUTHORED]
    change.old.load(file.old_path for file in parsed if file.old_path)
    change.new.load(file.path for file in parsed)
    found, removed, added = list[SymbolChange](), list[_Symbol](), list[_Symbol]()
    for file in parsed:
        change.job.check()
        old_text, new_text = change.old_text(file), change.new_text(file)
        if old_text is None or new_text is None:
            continue
        old_path = file.old_path or file.path
        before = _symbols(old_path, change.old.outline(old_path), old_text)
        after = _symbols(file.path, change.new.outline(file.path), new_text)
        for name in dict.fromkeys([*before, *after]):
            olds, news = _differing(before.get(name, []), after.get(name, []))
            found += [_pair("changed", old, new) for old, new in zip(olds, news, strict=False)]
            removed += olds[len(news) :]
            added += news[len(olds) :]
    found += _paired(removed, added)
    return sorted(found, key=lambda symbol: (symbol.path, symbol.definition.line))


def _symbols(path: str, outline: Outline, text: str) -> dict[str, list[_Symbol]]:
    """By qualified name, which overloads share."""
    lines = lines_of(text)
    members = grouped((definition.parent, definition) for definition in outline.definitions)
    symbols = []
    for index, definition in enumerate(outline.definitions if lines else ()):
        own = set(range(definition.start_line, min(definition.end_line, len(lines)) + 1))
        for member in members.get(index, ()):
            own.difference_update(range(max(member.start_line, definition.line + 1), member.end_line + 1))
        own_text = "\n".join([lines[number - 1] for number in sorted(own)])
        symbols.append((definition.qualified, _Symbol(path, definition, own_text)))
    return grouped(symbols)


def _differing(olds: list[_Symbol], news: list[_Symbol]) -> tuple[list[_Symbol], list[_Symbol]]:
    if [old.text for old in olds] == [new.text for new in news]:
        return [], []
    same = {old.tokens for old in olds} & {new.tokens for new in news}
    return [old for old in olds if old.tokens not in same], [new for new in news if new.tokens not in same]


def _pair(what: What, old: _Symbol, new: _Symbol) -> SymbolChange:
    return SymbolChange(what, old.path, old.definition, new.path, new.definition)


def _paired(removed: list[_Symbol], added: list[_Symbol]) -> Iterator[SymbolChange]:
    """What left one file for another has moved, and what kept its body under another name is renamed."""
    old_left, new_left = dict(enumerate(removed)), dict(enumerate(added))
    arrivals = grouped((new.definition.qualified, at) for at, new in new_left.items())
    for at, old in enumerate(removed):
        places = arrivals.get(old.definition.qualified, [])
        place = next((n for n in places if n in new_left and added[n].definition.kind == old.definition.kind), None)
        if place is not None:
            yield _pair("moved", old_left.pop(at), new_left.pop(place))
    for _, old_at, new_at in sorted(_alike(old_left, new_left)):
        if old_at in old_left and new_at in new_left:
            yield _pair("renamed", old_left.pop(old_at), new_left.pop(new_at))
    yield from (SymbolChange("removed", old.path, old.definition, None, None) for old in old_left.values())
    yield from (SymbolChange("added", None, None, new.path, new.definition) for new in new_left.values())


def _alike(removed: dict[int, _Symbol], added: dict[int, _Symbol]) -> Iterator[tuple[float, int, int]]:
    """Each likely rename within a folder, after how unlike its two sides are."""

    def place(symbol: _Symbol) -> tuple[str, str]:
        return symbol.path.rpartition("/")[0], symbol.definition.kind

    news = grouped((place(symbol), at) for at, symbol in added.items())
    if sum(len(news.get(place(old), ())) for old in removed.values()) > _MOST_RENAME_PAIRS:
        return
    bodies = {at: _body(symbol) for at, symbol in added.items()}
    for old_at, old in removed.items():
        body = _body(old)
        for new_at in news.get(place(old), ()):
            if body.total() < _TELLING_WORDS and not _is_akin(old, added[new_at]):
                continue
            likeness = (body & bodies[new_at]).total() / max(body.total(), bodies[new_at].total(), 1)
            if likeness >= _RENAME_LIKENESS or (likeness >= _REWORKED_LIKENESS and _same_head(old, added[new_at])):
                yield 1 - likeness, old_at, new_at


def _is_akin(old: _Symbol, new: _Symbol) -> bool:
    """Any two fields of one type read alike, so they must also stand in one place, or share a word of their names."""
    was, now = old.definition, new.definition
    old_words, new_words = ({word.lower() for word in _NAME_WORD.findall(name)} for name in (was.name, now.name))
    is_near = old.path == new.path and abs(was.line - now.line) <= _NEAR_LINES
    return is_near or not old_words.isdisjoint(new_words)


def _same_head(old: _Symbol, new: _Symbol) -> bool:
    """Whether two functions of one file and owner take the same parameters, and more than one."""
    was, now = old.definition, new.definition
    is_same = (old.path, was.owner, was.parameters) == (new.path, now.owner, now.parameters)
    return is_same and len(was.parameters or ()) > 1


def _body(symbol: _Symbol) -> Counter[str]:
    """Its words, with its own name blanked."""
    name = symbol.definition.name
    return Counter("" if token == name else token for token in symbol.tokens if token[0].isalnum() or token[0] == "_")
