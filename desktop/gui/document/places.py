"""Which section or entry of the Markdown a block on screen is, and the other way round."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator

from PySide6.QtGui import QTextBlock, QTextCursor, QTextDocument

from repotell.engine.saved.revising.outline import Outline, Part, plain

_SOUGHT = 60
_TASK_BOX = re.compile(r"\[[ xX]\] ")


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", text)


class Places:
    """They are matched by their words, so the rendered text needs no marks. Slow enough to be made in a worker."""

    def __init__(self, markdown: str) -> None:
        self.outline = outline = Outline(markdown)
        self._parts = [part for part in (outline.title, *outline.parts) if part and part.kind not in ("code", "rule")]
        self._parts.sort(key=lambda part: part.start)
        self._by_letters: dict[str, list[Part]] = defaultdict(list)
        for part in self._parts:
            self._by_letters[_letters(_TASK_BOX.sub("", part.text, 1))].append(part)

    def part_of(self, block: QTextBlock) -> Part | None:
        blocks = own_blocks(block)
        alike = self._by_letters.get(_letters("".join(each.text() for each in blocks)), [])
        if len(alike) > 1 and len(blocks) == 1:
            twins = (found for found in _having(block.document(), block.text()) if found.text() == block.text())
            earlier = next((number for number, twin in enumerate(twins) if twin == block), len(alike))
            return alike[earlier] if earlier < len(alike) else None
        return alike[0] if len(alike) == 1 and block.text().strip() else None

    def block_at(self, line: int, document: QTextDocument) -> QTextBlock | None:
        """Of the last part that starts at or before a line."""
        if not (at := bisect_right(self._parts, line, key=lambda part: part.start)):
            return None
        part = self._parts[at - 1]
        words = part.words.strip("|> ").partition(" | ")[0]
        sought = _TASK_BOX.sub("", plain(words), 1)[:_SOUGHT]
        return next((block for block in _having(document, sought) if self.part_of(block) is part), None)


def own_blocks(block: QTextBlock) -> list[QTextBlock]:
    """The block alone or, in a table, the cells of its row."""
    cursor = QTextCursor(block)
    if not (table := cursor.currentTable()):
        return [block]
    row = table.cellAt(cursor).row()
    return [table.cellAt(row, column).firstCursorPosition().block() for column in range(table.columns())]


def _having(document: QTextDocument, text: str) -> Iterator[QTextBlock]:
    position = 0
    while not (found := document.find(text, position, QTextDocument.FindFlag.FindCaseSensitively)).isNull():
        yield found.block()
        position = found.block().position() + found.block().length()
