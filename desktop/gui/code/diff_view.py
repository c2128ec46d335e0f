"""One file's diff, with old and new line numbers: of a commit, of the agent's work or of a changelog."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QTextBlock, QTextLayout

from repotell.desktop.gui.code.code_view import CodeView, Row
from repotell.desktop.gui.code.diff_rows import Fold, changed_part, first_step, folded
from repotell.desktop.gui.common.theme import Theme
from repotell.desktop.gui.common.threads import Tasks
from repotell.desktop.gui.common.widgets import quoted
from repotell.engine.changes.diff_lines import FileDiff, mode_note, read_patch

_EMPHASIS = 0.25


class DiffView(CodeView):
    """It shows plain code too, with one column of numbers."""

    def __init__(self, tasks: Tasks, theme: Theme) -> None:
        super().__init__(tasks, theme)
        self.setAccessibleName("Diff")

    def show_patch(self, patch: str, path: str) -> None:
        self.show_diff(FileDiff(path, list(read_patch(patch)), mode_note(patch)))

    def show_diff(self, diff: FileDiff) -> None:
        note = [Row("remark", 0, 0, quoted(diff.note))] if diff.note else []
        self.show_rows([*note, *first_step(folded(diff.lines))], wrap=True, numbers=("old", "new"))
        self.colour_as(diff.path, diff.lines)

    def _unfold(self, block: QTextBlock) -> bool:
        if isinstance(row := self.row_of(block), Fold):
            self.replace_row(block, first_step(row.hidden))
        return isinstance(row, Fold)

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
        is_fold = isinstance(self.row_of(self.cursorForPosition(event.position().toPoint()).block()), Fold)
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor if is_fold else Qt.CursorShape.IBeamCursor)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if event.button() == Qt.MouseButton.LeftButton and not self.textCursor().hasSelection():
            self._unfold(self.cursorForPosition(event.position().toPoint()).block())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not (event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self._unfold(self.textCursor().block())):
            super().keyPressEvent(event)
