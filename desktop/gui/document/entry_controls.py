"""What appears on an entry of a document: a grip to drag it by, and a box in which to reword it."""

from PySide6.QtCore import QEvent, QPoint, QRect, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent, QTextCursor
from PySide6.QtWidgets import QApplication, QLabel, QPlainTextEdit, QWidget

from repotell.desktop.gui.common.theme import icon

_BOX_STYLE = "QPlainTextEdit { border: 2px solid palette(accent); border-radius: 4px; background: palette(base); }"


class Grip(QLabel):
    pressed_alone = Signal()
    dragged = Signal(QPoint)
    """Where the pointer is, in the parent."""
    dropped = Signal()

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.dragging = False
        self._pressed_at = QPoint()
        self.setPixmap(icon("grip").pixmap(16))
        self.setFixedSize(17, self.fontMetrics().height() + 5)
        self.setCursor(Qt.CursorShape.OpenHandCursor)
        self.setAccessibleName("Entry")
        self.setToolTip("Drag to move, or click to reword or hide")
        self.hide()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed_at = event.position().toPoint()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        is_far = (point - self._pressed_at).manhattanLength() >= QApplication.startDragDistance()
        if event.buttons() and (self.dragging or is_far):
            self.dragging = True
            self.dragged.emit(self.mapToParent(point))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        was_dragged, self.dragging = self.dragging, False
        (self.dropped if was_dragged else self.pressed_alone).emit()


class WordingBox(QPlainTextEdit):
    """Enter keeps the words, as leaving the box does; Esc alone gives them up."""

    worded = Signal(str)

    def __init__(self, parent: QWidget, words: str, box: QRect) -> None:
        super().__init__(words, parent)
        self._words, self._ended = words, False
        self.setAccessibleName("New wording")
        self.setToolTip("Enter keeps it, and Esc gives it up")
        self.setStyleSheet(_BOX_STYLE)
        self.setTabChangesFocus(True)
        height = min(box.height() + self.fontMetrics().height() + 10, parent.height())
        self.setGeometry(box.left(), max(0, min(box.top() - 4, parent.height() - height)), box.width(), height)
        self.moveCursor(QTextCursor.MoveOperation.End)
        self.show()
        self.setFocus()

    def event(self, event: QEvent) -> bool:
        if (
            event.type() == QEvent.Type.ShortcutOverride
            and isinstance(event, QKeyEvent)
            and event.key() == Qt.Key.Key_Escape
        ):
            event.accept()  # or it would stop a reply
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Escape):
            self.end(keep=event.key() != Qt.Key.Key_Escape)
        else:
            super().keyPressEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() not in (Qt.FocusReason.PopupFocusReason, Qt.FocusReason.ActiveWindowFocusReason):
            self.end()

    def end(self, *, keep: bool = True) -> None:
        if self._ended:
            return
        self._ended = True
        if keep and self.toPlainText().strip() not in ("", self._words):
            self.worded.emit(self.toPlainText())
        if self.hasFocus() and (parent := self.parentWidget()):
            parent.setFocus()
        self.hide()
        self.deleteLater()
