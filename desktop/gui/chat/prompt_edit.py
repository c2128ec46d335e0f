"""The text box of the composer, which grows with its text and completes tags, people and paths."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QMimeData, QPoint, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QTextCursor
from PySide6.QtWidgets import QListWidget, QPlainTextEdit

if TYPE_CHECKING:
    from repotell.engine.chat.completion import Completion, Completions

_MOST_LINES = 8
_LONGEST_PASTE = 200_000
_RECALL = {Qt.Key.Key_Up: (1, QTextCursor.MoveOperation.Up), Qt.Key.Key_Down: (-1, QTextCursor.MoveOperation.Down)}


def local_paths(data: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]


class PromptEdit(QPlainTextEdit):
    """Enter sends and Shift+Enter starts a line. Tab takes a completion; so does Enter, after an arrow key chose it.

    In an empty box, Up recalls the messages that `sent` gives, and Down comes back.
    """

    submitted = Signal()
    dropped = Signal(list)
    refused = Signal(str)

    def __init__(self, sent: Callable[[], Sequence[str]]) -> None:
        super().__init__()
        self._sent = sent
        self.completions: Completions | None = None
        self.offers: list[Completion] = []
        self._popup: QListWidget | None = None
        self.setAccessibleName("Message")
        self.setTabChangesFocus(True)
        self.document().documentLayout().documentSizeChanged.connect(self._fit)
        self._fit()

    @property
    def message(self) -> str:
        return self.toPlainText().strip()

    def write(self, text: str) -> None:
        self.setPlainText(text)
        self.moveCursor(QTextCursor.MoveOperation.End)
        self.setFocus()

    def _fit(self) -> None:
        lines = min(_MOST_LINES, max(1, int(self.document().size().height())))
        self.setFixedHeight(lines * self.fontMetrics().lineSpacing() + 14)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange:
            self._fit()

    def canInsertFromMimeData(self, source: QMimeData) -> bool:
        return bool(local_paths(source)) or super().canInsertFromMimeData(source)

    def insertFromMimeData(self, source: QMimeData) -> None:
        if paths := local_paths(source):
            self.dropped.emit(paths)
        elif len(source.text()) > _LONGEST_PASTE:
            self.refused.emit("That is too long for a message. Save it as a file and attach it.")
        else:
            super().insertFromMimeData(source)

    def focusNextPrevChild(self, next: bool) -> bool:
        return not self.offers and super().focusNextPrevChild(next)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._offer([])
        super().focusOutEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, popup = event.key(), self._popup if self.offers else None
        enter = key in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if popup is not None and key in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            start = popup.currentRow() if key == Qt.Key.Key_Down else max(0, popup.currentRow()) - 2
            popup.setCurrentRow((start + 1) % popup.count())
        elif popup is not None and (key == Qt.Key.Key_Tab or (enter and popup.currentRow() >= 0)):
            self._complete(max(0, popup.currentRow()))
        elif popup is not None and key == Qt.Key.Key_Escape:
            self._offer([])
        elif enter and not event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self._offer([])
            self.submitted.emit()
        elif key not in _RECALL or not self._recall(event, *_RECALL[Qt.Key(key)]):
            super().keyPressEvent(event)
            line = self._line_so_far()
            self._offer(self.completions.at(line, len(line), 8) if self.completions and event.text() else [])

    def _recall(self, event: QKeyEvent, step: int, movement: QTextCursor.MoveOperation) -> bool:
        """Text that was typed or edited is never replaced, and within a message the keys first move the cursor."""
        if event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier or self.textCursor().movePosition(movement):
            return False
        newest_first = ["", *dict.fromkeys(reversed(self._sent()))]
        if (text := self.toPlainText()) not in newest_first:
            return False
        if 0 <= (place := newest_first.index(text) + step) < len(newest_first):
            self.write(newest_first[place])
        return True

    def _line_so_far(self) -> str:
        cursor = self.textCursor()
        cursor.movePosition(QTextCursor.MoveOperation.StartOfBlock, QTextCursor.MoveMode.KeepAnchor)
        return cursor.selectedText()[-300:]

    def _complete(self, index: int) -> None:
        offer, cursor = self.offers[index], self.textCursor()
        typed = self._line_so_far()[offer.start :]
        cursor.setPosition(cursor.position() - len(typed.encode("utf-16-le")) // 2, QTextCursor.MoveMode.KeepAnchor)
        cursor.insertText(offer.text + ("" if offer.text.endswith("/") else " "))
        self._offer([])

    def _offer(self, offers: "list[Completion]") -> None:
        self.offers = offers
        if self._popup is None and offers:
            self._popup = QListWidget(self.window())
            self._popup.setObjectName("completions")
            self._popup.setAccessibleName("Completions")
            self._popup.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            self._popup.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
            self._popup.clicked.connect(lambda index: self._complete(index.row()))
        if (popup := self._popup) is None:
            return
        popup.clear()
        popup.addItems([f"{offer.text}   ·  {offer.detail or offer.kind}" for offer in offers])
        popup.resize(min(self.width(), 420), len(offers) * popup.sizeHintForRow(0) + 4)
        popup.move(self.mapTo(self.window(), QPoint(0, -popup.height() - 10)))
        popup.setVisible(bool(offers))
        popup.raise_()
