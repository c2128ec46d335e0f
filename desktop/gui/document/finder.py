"""Finds text in the document."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QTextCursor, QTextDocument
from PySide6.QtWidgets import QFrame, QLineEdit, QPlainTextEdit, QTextEdit

from repotell.desktop.gui.common.widgets import button, label, row


class Finder(QFrame):
    def __init__(self, searched: Callable[[], QTextEdit | QPlainTextEdit]) -> None:
        super().__init__()
        self._searched = searched
        self.words, self.outcome = QLineEdit(placeholderText="Find"), label(look="muted")
        self.words.setAccessibleName("Find in the document")
        self.words.textEdited.connect(lambda _: self._seek(again=True))
        self.words.returnPressed.connect(self._seek)
        before = button("Previous match", lambda: self._seek(backwards=True), "glyph", "up")
        after, close = button("Next match", self._seek, "glyph", "down"), button("Close", self.hide, "glyph", "close")
        self.setProperty("look", "bar")
        self.setLayout(row(self.words, self.outcome, before, after, close, margins=(10, 5), spacing=4))
        self.hide()

    def begin(self) -> None:
        self.show()
        self.words.selectAll()
        self.words.setFocus()

    def _seek(self, *, again: bool = False, backwards: bool = False) -> None:
        view, words = self._searched(), self.words.text()
        flags = QTextDocument.FindFlag.FindBackward if backwards else QTextDocument.FindFlag(0)
        start, wrapped = view.textCursor(), QTextCursor(view.document())
        if again:
            start.setPosition(start.selectionStart())
        if backwards:
            wrapped.movePosition(QTextCursor.MoveOperation.End)
        tries = (view.document().find(words, cursor, flags) for cursor in (start, wrapped))
        found = next((match for match in tries if not match.isNull()), None)
        view.setTextCursor(found or start)
        self.outcome.setText("No match" if words and not found else "")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.hide()
        else:
            super().keyPressEvent(event)
