"""Read-only code with its line numbers. Only the lines on screen are coloured, so length costs little."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple, Protocol

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QResizeEvent, QTextBlock, QTextCursor, QTextLayout
from PySide6.QtWidgets import QApplication, QPlainTextEdit, QWidget

from repotell.desktop.gui.common.theme import Theme, code_font
from repotell.desktop.gui.common.threads import Tasks
from repotell.job import Job

if TYPE_CHECKING:
    from repotell.desktop.gui.code.highlighting import Span

_LONGEST_LINE = 2000
_LINES_ABOVE = 3
# Qt would start a new line at each of these, and the numbers would no longer be git's.
_BREAKS = "\r\u2029\u2028\ufdd0\ufdd1"
_BACKGROUNDS = {"added": "added", "removed": "removed", "fold": "chosen", "finding": "chosen"}
_NOT_CODE = {"remark": "muted", "fold": "link", "finding": "text"}
_SIGNS = {"added": ("+", "good"), "removed": ("−", "bad"), "finding": ("↳", "link")}


class Line(Protocol):
    """`old` and `new` are its numbers, or 0."""

    @property
    def kind(self) -> str: ...
    @property
    def old(self) -> int: ...
    @property
    def new(self) -> int: ...
    @property
    def text(self) -> str: ...


class Row(NamedTuple):
    kind: str
    old: int
    new: int
    text: str


def as_shown(line: str) -> str:
    return line if len(line) <= _LONGEST_LINE else f"{line[:_LONGEST_LINE]}…"


def _text(rows: Sequence[Line]) -> str:
    text = "\n".join(as_shown(row.text) for row in rows)
    for character in _BREAKS:
        text = text.replace(character, " ")
    return text


def _digits(rows: Sequence[Line]) -> int:
    highest = max((max(row.old, row.new) for row in rows), default=0)
    return max(2, len(str(highest))) if highest else 0


def _spans(lines: Sequence[Line], path: str, job: Job) -> "dict[tuple[int, int], list[Span]]":
    """By a line's numbers. Each side of a diff is coloured as the file that it was."""
    from repotell.desktop.gui.code.highlighting import spans_by_line

    sides = [[line for line in lines if line.new]]
    if any(line.kind == "removed" for line in lines):
        sides.insert(0, [line for line in lines if line.old])
    found: dict[tuple[int, int], list[Span]] = {}
    for side in sides:
        spans = spans_by_line("\n".join(as_shown(line.text) for line in side), path, job)
        found.update(zip(((line.old, line.new) for line in side), spans, strict=False))
    return found


class _Gutter(QWidget):
    def paintEvent(self, event: QPaintEvent) -> None:
        view = self.parent()
        assert isinstance(view, CodeView)
        with QPainter(self) as painter:
            view.paint_gutter(painter, self.width())


class CodeView(QPlainTextEdit):
    """`rows` has an item for each line on screen, and `marked` the numbers of the lines that were cited."""

    def __init__(self, tasks: Tasks, theme: Theme) -> None:
        super().__init__()
        self._tasks, self._theme = tasks, theme
        self._spans: dict[tuple[int, int], list[Span]] = {}
        self._coloured: set[int] = set()
        self._digits = 0
        self._numbers: tuple[str, ...] = ()
        self.rows: list[Line] = []
        self.marked = range(0)
        self._gutter = _Gutter(self)
        self.setReadOnly(True)
        self.setUndoRedoEnabled(False)
        self.setTextInteractionFlags(self.textInteractionFlags() | Qt.TextInteractionFlag.TextSelectableByKeyboard)
        self.setAccessibleName("Code")
        self.document().setDocumentMargin(6)
        self.updateRequest.connect(lambda *_: self._gutter.update())
        theme.changed.connect(self._restyle)
        self._restyle()

    def show_code(
        self,
        code: str,
        path: str,
        first: int | None = None,
        last: int | None = None,
        findings: Sequence[tuple[int, str]] = (),
    ) -> None:
        """Marks the lines from `first` to `last`, and scrolls to them. A finding stands below its line."""
        texts = code.removesuffix("\n").split("\n")
        below = defaultdict(list)
        for number, text in findings:
            below[min(number, len(texts))].append(Row("finding", 0, 0, text))
        rows = below[0]
        for number, text in enumerate(texts, 1):
            rows.append(Row("kept", 0, number, text))
            rows += below.get(number, ())
        self.show_rows(rows, wrap=bool(findings))
        self.colour_as(path, rows)
        if first:
            self.marked = range(first, (last or first) + 1)
            self._go_to(next((at for at, row in enumerate(rows) if row.new == first), len(rows) - 1))

    def show_text(self, text: str) -> None:
        """Words that are no file's, and so have no numbers."""
        self.show_rows([Row("kept", 0, 0, line) for line in text.split("\n")], wrap=True)
        self.colour_as("", ())

    def show_rows(self, rows: Sequence[Line], *, wrap: bool, numbers: tuple[str, ...] = ("new",)) -> None:
        self.rows, self.marked, self._numbers, self._digits = list(rows), range(0), numbers, _digits(rows)
        self.clear()
        self.setLineWrapMode(self.LineWrapMode.WidgetWidth if wrap else self.LineWrapMode.NoWrap)
        self._restyle()
        self.setPlainText(_text(rows))

    def replace_row(self, block: QTextBlock, rows: Sequence[Line]) -> None:
        at, cursor, scrolled = block.blockNumber(), QTextCursor(block), self.verticalScrollBar().value()
        self.rows[at : at + 1] = rows
        self._digits = max(self._digits, _digits(rows))
        cursor.movePosition(QTextCursor.MoveOperation.EndOfBlock, QTextCursor.MoveMode.KeepAnchor)
        cursor.insertText(_text(rows))
        self.setTextCursor(QTextCursor(self.document().findBlockByNumber(at)))
        self.verticalScrollBar().setValue(scrolled)
        self._restyle()

    def colour_as(self, path: str, lines: Sequence[Line]) -> None:
        self._take_spans({})
        self._tasks.abandon(self, "colours")
        if path and lines:
            self._tasks.start(self, lambda job: _spans(lines, path, job), self._take_spans, slot="colours")

    def _go_to(self, row: int) -> None:
        self.setTextCursor(QTextCursor(self.document().findBlockByNumber(row)))
        self.verticalScrollBar().setValue(
            self.document().findBlockByNumber(max(0, row - _LINES_ABOVE)).firstLineNumber()
        )

    def row_of(self, block: QTextBlock) -> Line | None:
        return self.rows[block.blockNumber()] if 0 <= block.blockNumber() < len(self.rows) else None

    def selected_lines(self) -> tuple[int, int] | None:
        """The numbers of the first and the last."""
        cursor, text = self.textCursor(), self.document()
        if not cursor.hasSelection():
            return None
        first, last = text.findBlock(cursor.selectionStart()), text.findBlock(cursor.selectionEnd() - 1)
        numbers = [row.new for row in self.rows[first.blockNumber() : last.blockNumber() + 1] if row.new]
        return (numbers[0], numbers[-1]) if numbers else None

    def colour_at(self, cursor: QTextCursor) -> str:
        row, column = self.row_of(cursor.block()), cursor.positionInBlock()
        spans = self._spans.get((row.old, row.new), ()) if row else ()
        return next((colour for start, length, colour in spans if start <= column < start + length), "")

    def _restyle(self) -> None:
        self.setFont(code_font())
        self.setTabStopDistance(4 * self.fontMetrics().horizontalAdvance(" "))
        columns = len(self._numbers) * (self._digits + 1) + 2 if self._digits else 0
        self.setViewportMargins(columns * self.fontMetrics().horizontalAdvance("0"), 0, 0, 0)
        self._place_gutter()
        self._take_spans(self._spans)

    def _take_spans(self, spans: "dict[tuple[int, int], list[Span]]") -> None:
        self._spans = spans
        self._coloured.clear()
        self.viewport().update()

    def _visible_rows(self) -> Iterator[tuple[Line, QRectF]]:
        block, bottom = self.firstVisibleBlock(), self.viewport().height()
        top = self.blockBoundingGeometry(block).translated(self.contentOffset()).top()
        while top < bottom and (row := self.row_of(block)):
            if block.blockNumber() not in self._coloured:
                self._coloured.add(block.blockNumber())
                block.layout().setFormats(self.formats(block.blockNumber()))
                block.clearLayout()
            margin = 0 if block.next().isValid() else self.document().documentMargin()  # Qt adds it to the last line
            height = self.blockBoundingRect(block).height() - margin
            yield row, QRectF(0, top, self.viewport().width(), height)
            block, top = block.next(), top + height

    def _colour(self, name: str) -> QColor:
        return QColor(getattr(self._theme.colours, name))

    def _background(self, row: Line) -> str:
        return "marked" if row.new in self.marked else _BACKGROUNDS.get(row.kind, "")

    def formats(self, at: int) -> list[QTextLayout.FormatRange]:
        row, ranges = self.rows[at], []
        is_code = row.kind not in _NOT_CODE
        spans = self._spans.get((row.old, row.new), []) if is_code else [(0, 2 * len(row.text), _NOT_CODE[row.kind])]
        for start, length, colour in spans:
            ranges.append(piece := QTextLayout.FormatRange())
            piece.start, piece.length = start, length
            piece.format.setForeground(self._colour(colour))
            if not is_code:
                piece.format.setFont(QApplication.font())
        return ranges

    def paint_gutter(self, painter: QPainter, width: int) -> None:
        painter.setFont(self.font())
        digit = self.fontMetrics().horizontalAdvance("0")
        column = (self._digits + 1) * digit
        for row, box in self._visible_rows():
            if background := self._background(row):
                painter.fillRect(QRectF(0, box.top(), width, box.height()), self._colour(background))
            painter.setPen(self._colour("muted"))
            for at, side in enumerate(self._numbers):
                place = QRectF(at * column, box.top(), column, box.height())
                painter.drawText(place, Qt.AlignmentFlag.AlignRight, str(getattr(row, side) or ""))
            if row.kind in _SIGNS:
                sign, colour = _SIGNS[row.kind]
                painter.setPen(self._colour(colour))
                painter.drawText(QRectF(0, box.top(), width, box.height()), Qt.AlignmentFlag.AlignRight, sign)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            for row, box in self._visible_rows():
                if background := self._background(row):
                    painter.fillRect(box, self._colour(background))
        super().paintEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._place_gutter()

    def _place_gutter(self) -> None:
        self._gutter.setGeometry(QRect(0, 0, self.viewportMargins().left(), self.viewport().height()))
