"""Read-only code or a diff. Only the lines on screen are coloured, so length costs little."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QResizeEvent, QTextBlock, QTextCursor, QTextLayout
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from repotell.desktop.gui.common.theme import Theme, code_font
from repotell.desktop.gui.common.threads import Tasks
from repotell.job import Job

if TYPE_CHECKING:
    from repotell.desktop.gui.code.highlighting import Span

_LONGEST_LINE = 2000
# Qt would start a new line at each of these, and the numbers would no longer be git's.
_BREAKS = "\r\u2029\u2028\ufdd0\ufdd1"
_DIFF_HEADERS = ("diff --git", "--- a/", "+++ b/", "--- /dev/null", "+++ /dev/null")


def _spans(code: str, path: str, job: Job) -> "list[list[Span]]":
    from repotell.desktop.gui.code.highlighting import spans_by_line

    return spans_by_line(code, path, job)


class _Gutter(QWidget):
    def paintEvent(self, event: QPaintEvent) -> None:
        view = self.parent()
        assert isinstance(view, CodeView)
        with QPainter(self) as painter:
            painter.setPen(self.palette().placeholderText().color())
            painter.setFont(view.font())
            for block, box in view.visible_lines():
                place = QRectF(0, box.top(), self.width() - 8, box.height())
                painter.drawText(place, Qt.AlignmentFlag.AlignRight, str(block.blockNumber() + 1))


class CodeView(QPlainTextEdit):
    def __init__(self, tasks: Tasks, theme: Theme) -> None:
        super().__init__()
        self._tasks, self._theme = tasks, theme
        self._spans: list[list[Span]] = []
        self._coloured: set[int] = set()
        self._diff_from: int | None = None
        self.marked = range(0)
        self._gutter = _Gutter(self)
        self.setReadOnly(True)
        self.setUndoRedoEnabled(False)
        self.setTextInteractionFlags(self.textInteractionFlags() | Qt.TextInteractionFlag.TextSelectableByKeyboard)
        self.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.setFont(code_font())
        self.setTabStopDistance(4 * self.fontMetrics().horizontalAdvance(" "))
        self.setAccessibleName("Code")
        self.document().setDocumentMargin(8)
        self.updateRequest.connect(lambda *_: self._gutter.update())
        theme.changed.connect(self._recolour)
        theme.changed.connect(self._fit_gutter)

    def show_code(self, code: str, path: str, first: int | None = None, last: int | None = None) -> None:
        """Marks the lines from `first` to `last`, counted from 1, and scrolls to them."""
        shown = self._show(code, None)
        self.marked = range(first - 1, last or first) if first else range(0)
        self._tasks.start(self, lambda job: _spans(shown, path, job), self._take_spans, slot="colours")
        if first:
            self.setTextCursor(QTextCursor(self.document().findBlockByNumber(min(first, self.blockCount()) - 1)))
            self.verticalScrollBar().setValue(max(0, first - 4))

    def show_diff(self, diff: str, message: str = "") -> None:
        opening = f"{message}\n\n" if message else ""
        self._show(opening + diff, opening.count("\n"))

    def _show(self, text: str, diff_from: int | None) -> str:
        self._tasks.abandon(self, "colours")
        lines = text.removesuffix("\n").split("\n")
        text = "\n".join(line if len(line) <= _LONGEST_LINE else f"{line[:_LONGEST_LINE]}…" for line in lines)
        for character in _BREAKS:
            text = text.replace(character, " ")
        self._diff_from, self.marked = diff_from, range(0)
        self._take_spans([])
        self.setPlainText(text)
        self._fit_gutter()
        return text

    def _fit_gutter(self) -> None:
        numbers = self.fontMetrics().horizontalAdvance(f"{self.blockCount()}0")
        self.setViewportMargins(0 if self._diff_from is not None else numbers + 14, 0, 0, 0)
        self._place_gutter()

    def _take_spans(self, spans: "list[list[Span]]") -> None:
        self._spans = spans
        self._recolour()

    def _recolour(self) -> None:
        self._coloured.clear()
        self.viewport().update()

    def visible_lines(self) -> Iterator[tuple[QTextBlock, QRectF]]:
        block, bottom = self.firstVisibleBlock(), self.viewport().height()
        box = self.blockBoundingGeometry(block).translated(self.contentOffset())
        top = box.top()
        while block.isValid() and top < bottom:
            margin = 0 if block.next().isValid() else self.document().documentMargin()  # Qt adds it to the last line
            height = self.blockBoundingRect(block).height() - margin
            yield block, QRectF(0, top, self.viewport().width(), height)
            block, top = block.next(), top + height

    def _background(self, number: int, text: str) -> str:
        colours = self._theme.colours
        if self._diff_from is None or number < self._diff_from:
            return colours.marked if number in self.marked else ""
        if text.startswith(_DIFF_HEADERS):
            return colours.hover
        return {"+": colours.added, "-": colours.removed, "@": colours.chosen}.get(text[:1], "")

    def _colour(self, block: QTextBlock, number: int) -> None:
        self._coloured.add(number)
        ranges = []
        for start, length, colour in self._spans[number]:
            ranges.append(piece := QTextLayout.FormatRange())
            piece.start, piece.length = start, length
            piece.format.setForeground(QColor(getattr(self._theme.colours, colour)))
        block.layout().setFormats(ranges)
        block.clearLayout()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            for block, box in self.visible_lines():
                number = block.blockNumber()
                if number < len(self._spans) and number not in self._coloured:
                    self._colour(block, number)
                if background := self._background(number, block.text()):
                    painter.fillRect(box, QColor(background))
        super().paintEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._place_gutter()

    def _place_gutter(self) -> None:
        self._gutter.setGeometry(QRect(0, 0, self.viewportMargins().left(), self.viewport().height()))
