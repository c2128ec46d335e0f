"""Markdown as it is typed. Only the lines on screen are coloured, so length costs little."""

import re

from PySide6.QtGui import QColor, QPaintEvent, QTextBlock, QTextCursor, QTextLayout
from PySide6.QtWidgets import QPlainTextEdit

from repotell.desktop.gui.common.theme import Theme, code_font

# Each group is named after its colour.
_MARKUP = re.compile(
    r"(?P<name>^#{1,6} .*)|(?P<keyword>^\s*(?:[-*+]|\d+[.)]|>)(?= )|\*\*[^*]+\*\*)|(?P<string>^```.*|`[^`]+`)"
    r"|(?P<link>\[[^\[\]]*\])(?P<muted>\([^)\s]*\))|(?P<caution>(?<![\w*\\])\*[^*\s][^*]*\*)"
)
_LONGEST_COLOURED = 4000


class Editor(QPlainTextEdit):
    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._theme = theme
        self._coloured: dict[int, str] = {}
        self.setTabChangesFocus(True)
        self.setAccessibleName("Markdown editor")
        self.document().setDocumentMargin(14)
        self.blockCountChanged.connect(lambda _: self._coloured.clear())
        theme.changed.connect(self._restyle)
        self._restyle()

    @property
    def markdown(self) -> str:
        """`toPlainText` would turn each no-break space into a plain one."""
        return self.document().toRawText().replace("\u2029", "\n").replace("\u2028", "\n")

    def load(self, markdown: str) -> None:
        """It is not announced as typing, and the cursor and the page stay where they are."""
        if self.markdown == markdown:
            return
        position, scrolled = self.textCursor().position(), self.verticalScrollBar().value()
        self.blockSignals(True)
        self.setPlainText(markdown)
        cursor = QTextCursor(self.document())
        cursor.setPosition(min(position, self.document().characterCount() - 1))
        self.setTextCursor(cursor)
        self.blockSignals(False)
        self.verticalScrollBar().setValue(scrolled)
        self._coloured.clear()

    def line_in_view(self) -> tuple[int, int]:
        """The cursor's line if it is on screen, or else the first that is, and how far down it starts."""
        shown = self.viewport().rect().intersects(self.cursorRect())
        block = self.textCursor().block() if shown else self.firstVisibleBlock()
        return block.blockNumber(), int(self.blockBoundingGeometry(block).translated(self.contentOffset()).top())

    def go_to(self, line: int) -> None:
        block = self.document().findBlockByNumber(min(line, self.blockCount() - 1))
        self.setTextCursor(QTextCursor(block))
        self.verticalScrollBar().setValue(block.firstLineNumber())

    def _restyle(self) -> None:
        self.setFont(code_font())
        self._coloured.clear()
        self.viewport().update()

    def _colour(self, block: QTextBlock) -> None:
        text, ranges = block.text()[:_LONGEST_COLOURED], []
        for found in _MARKUP.finditer(text):
            for colour in (name for name, piece in found.groupdict().items() if piece):
                ranges.append(piece := QTextLayout.FormatRange())
                piece.start, piece.length = _units(text[: found.start(colour)]), _units(found[colour])
                piece.format.setForeground(QColor(getattr(self._theme.colours, colour)))
        block.layout().setFormats(ranges)
        block.clearLayout()

    def paintEvent(self, event: QPaintEvent) -> None:
        block, top = self.firstVisibleBlock(), self.contentOffset().y()
        while block.isValid() and top < self.viewport().height():
            if self._coloured.get(block.blockNumber()) != block.text():
                self._coloured[block.blockNumber()] = block.text()
                self._colour(block)
            block, top = block.next(), top + self.blockBoundingRect(block).height()
        super().paintEvent(event)


def _units(text: str) -> int:
    """Qt counts UTF-16."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2
