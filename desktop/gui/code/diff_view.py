"""One file's diff, with old and new line numbers: of a commit, of the agent's work or of a changelog."""

from itertools import islice

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QTextBlock, QTextLayout

from repotell.desktop.gui.code.code_view import CodeView, Row
from repotell.desktop.gui.code.diff_rows import changed_part, folded
from repotell.desktop.gui.common.theme import Theme
from repotell.desktop.gui.common.threads import Tasks
from repotell.desktop.gui.common.widgets import quoted
from repotell.engine.changes.diff_lines import FileDiff, read_patch

_ROWS_AT_ONCE = 5000
_EMPHASIS = 0.25


class DiffView(CodeView):
    """It shows plain code too, with one column of numbers."""

    def __init__(self, tasks: Tasks, theme: Theme) -> None:
        super().__init__(tasks, theme)
        self._diff = FileDiff("")
        self._opened: set[int] = set()
        self._folds: dict[int, int] = {}
        self._most_rows = _ROWS_AT_ONCE
        self.setAccessibleName("Diff")

    def show_patch(self, patch: str, path: str) -> None:
        self.show_diff(FileDiff(path, list(read_patch(patch))))

    def show_diff(self, diff: FileDiff) -> None:
        self._diff, self._opened, self._most_rows = diff, set(), _ROWS_AT_ONCE
        self._lay_out()
        self.colour_as(diff.path, diff.lines)

    def _lay_out(self) -> None:
        """Qt takes the text in one call, so a very long diff comes in steps."""
        placed = list(islice(folded(self._diff.lines, self._opened), self._most_rows + 1))
        if len(placed) > self._most_rows:
            left = len(self._diff.lines) - placed[-1][1]
            placed[-1] = Row("fold", 0, 0, f"Show more of the {left:,} lines that follow"), -1
        if self._diff.note:
            placed.insert(0, (Row("remark", 0, 0, quoted(self._diff.note)), 0))
        self._folds = {at: place for at, (row, place) in enumerate(placed) if row.kind == "fold"}
        self.show_rows([row for row, _ in placed], wrap=True, numbers=("old", "new"))

    def _unfold(self, block: QTextBlock) -> bool:
        if not self._is_fold(block):
            return False
        if (place := self._folds[block.blockNumber()]) < 0:
            self._most_rows += _ROWS_AT_ONCE
        self._opened.add(place)
        top, row = self.firstVisibleBlock().blockNumber(), block.blockNumber()
        self._lay_out()
        self.go_to(row, above=row - top)
        return True

    def _is_fold(self, block: QTextBlock) -> bool:
        row = self.row_of(block)
        return bool(row and row.kind == "fold")

    def formats(self, at: int) -> list[QTextLayout.FormatRange]:
        ranges = super().formats(at)
        if part := changed_part(self.rows, at):
            ranges.append(piece := QTextLayout.FormatRange())
            piece.start, piece.length = part
            colour = self._colour("good" if self.rows[at].kind == "added" else "bad")
            colour.setAlphaF(_EMPHASIS)
            piece.format.setBackground(colour)
        return ranges

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        is_fold = self._is_fold(self.cursorForPosition(event.position().toPoint()).block())
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor if is_fold else Qt.CursorShape.IBeamCursor)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if event.button() == Qt.MouseButton.LeftButton and not self.textCursor().hasSelection():
            self._unfold(self.cursorForPosition(event.position().toPoint()).block())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not (event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self._unfold(self.textCursor().block())):
            super().keyPressEvent(event)
