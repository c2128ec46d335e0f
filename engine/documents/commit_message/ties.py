"""Which of a change's symbols serve which, by the names in their changed lines."""

import re
from collections import Counter
from collections.abc import Container, Sequence

from repotell.engine.changes.change_set import ChangeSet, FileChange
from repotell.engine.changes.hunks import lines_of
from repotell.engine.changes.symbols import SymbolChange
from repotell.engine.code.grouping import grouped
from repotell.engine.code.outline import CALLABLE, TYPES, Definition
from repotell.engine.documents.commit_message.edits import code_lines
from repotell.engine.documents.commit_message.symbol_names import lines_in

_ONE_WORD = re.compile(r"""(["'])\w+\1""")
"""A string that happens to spell a name does not use it."""
_Lines = dict[SymbolChange, list[str]]


class Ties:
    """`added` and `removed` have the changed lines of code of each of the `main` symbols.

    A type that comes or goes has those of its methods, even where they are written apart from it.
    """

    def __init__(
        self,
        change: ChangeSet,
        files: Sequence[FileChange],
        main: Sequence[SymbolChange],
        symbols: Sequence[SymbolChange],
    ) -> None:
        paths = {path for symbol in main for path in (symbol.old_path, symbol.new_path)}
        own = [file for file in files if file.path in paths or file.old_path in paths]
        after = {file.path: dict(enumerate(lines_of(change.new_text(file) or ""), 1)) for file in own}
        before = {file.old_path or "": dict(enumerate(lines_of(change.old_text(file) or ""), 1)) for file in own}
        self.added: _Lines = {}
        self.removed: _Lines = {}
        for symbol in sorted(main, key=lines_in):  # the innermost takes its lines first
            old, new = _take(before, symbol.old_path, symbol.old), _take(after, symbol.new_path, symbol.new)
            self.added[symbol] = list((Counter(new) - Counter(old)).elements())
            self.removed[symbol] = list((Counter(old) - Counter(new)).elements())
        wholes = {(s.path, s.definition.qualified): s for s in main if s.change != "changed"}
        for member in symbols:
            if member not in self.added and (owner := wholes.get((member.path, member.definition.owner))):
                self.added[owner] += _take(after, member.new_path, member.new)
                self.removed[owner] += _take(before, member.old_path, member.old)
        self.carried = Counter[SymbolChange]()
        self._now, self._before = _by_word(self.added), _by_word(self.removed)

    def users(self, symbol: SymbolChange) -> list[SymbolChange]:
        """Those that begin to name a symbol that comes, or cease to name one that goes."""
        index = self._before if symbol.change == "removed" else self._now
        name = symbol.definition.name
        return [user for user in index.get(name, ()) if user.definition.name != name]  # a namesake calls its base's

    def is_helper(self, symbol: SymbolChange, tested: Container[str]) -> bool:
        """Whether it comes or goes only for the sake of another symbol."""
        definition, users = symbol.definition, self.users(symbol)
        if not users or (definition.public and symbol.change == "added" and definition.name in tested):
            return False
        if definition.kind not in CALLABLE | TYPES:
            return not (definition.public and definition.kind == "field")
        if symbol.change == "removed":
            return not definition.public
        # A type is not there for its own constructor or methods, and of two that name each other, neither serves.
        constructor = f"new{definition.name.lower()}"
        others = (
            u for u in users if u.definition.owner != definition.name and u.definition.name.lower() != constructor
        )
        return any(user.change == "added" and symbol not in self.users(user) for user in others)

    def carry(self, helpers: Sequence[SymbolChange]) -> None:
        """Put the lines of each helper to the account of the symbol that it serves in the end."""
        serving = set(helpers)
        for helper in helpers:
            user, seen = helper, {helper}
            while user in serving and (others := [other for other in self.users(user) if other not in seen]):
                user = max(others, key=lambda other: (other not in serving, self._size(other)))
                seen.add(user)
            self.carried[user] += self._size(helper)

    def weight(self, *symbols: SymbolChange) -> int:
        """Their changed lines, with those that they carry."""
        return sum(self._size(symbol) + self.carried[symbol] for symbol in symbols)

    def _size(self, symbol: SymbolChange) -> int:
        return max(len(self.added[symbol]), len(self.removed[symbol]), 1)


def _take(texts: dict[str, dict[int, str]], path: str | None, definition: Definition | None) -> list[str]:
    lines = texts.get(path or "", {})
    span = range(definition.start_line, definition.end_line + 1) if definition else range(0)
    return code_lines([lines.pop(number) for number in span if number in lines])


def _by_word(lines: _Lines) -> dict[str, list[SymbolChange]]:
    words = ((set(re.findall(r"[#\w]\w*", _ONE_WORD.sub("", " ".join(own)))), symbol) for symbol, own in lines.items())
    return grouped((word, symbol) for own, symbol in words for word in own)
