"""The command palette: a few letters find any command, conversation, document or repository."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QLineEdit, QListWidget, QListWidgetItem, QWidget

from repotell.desktop.gui.common.rows import ASIDE, RowDelegate
from repotell.desktop.gui.common.theme import icon
from repotell.desktop.gui.common.widgets import column, label
from repotell.engine.history.spellings import fold

_WIDTH, _FROM_TOP, _ROWS, _MOST_SHOWN = 600, 64, 11, 100
_STEPS = {Qt.Key.Key_Up: -1, Qt.Key.Key_Down: 1, Qt.Key.Key_PageUp: -_ROWS, Qt.Key.Key_PageDown: _ROWS}


class Choice(NamedTuple):
    """`aside` is shown beside the title. `also` are other words that find it."""

    title: str
    glyph: str
    aside: str
    run: Callable[[], object]
    also: str = ""


def _rank(typed: str, title: str, others: str) -> int | None:
    """Lower is better, and None is no match. All three are folded."""
    words = typed.split()
    tests = (
        title.startswith(typed),
        all(f" {word}" in f" {title}" for word in words),
        "".join(word[0] for word in title.split()).startswith(typed),
        all(word in f"{title} {others}" for word in words),
    )
    return tests.index(True) if any(tests) else None


class Palette(QFrame):
    def __init__(self, window: QWidget, choices: Sequence[Choice]) -> None:
        super().__init__(window, Qt.WindowType.Popup)
        self._choices = [(choice, fold(choice.title), fold(f"{choice.aside} {choice.also}")) for choice in choices]
        self._shown: list[Choice] = []
        self.typed = QLineEdit(placeholderText="Find a command, conversation, document or repository")
        self.typed.setAccessibleName("Find a command")
        self.list, self._nothing = QListWidget(), label("Nothing has those words.", "muted")
        self.list.setUniformItemSizes(True)
        self.list.setAccessibleName("Commands")
        self.list.setItemDelegate(RowDelegate(self.list))
        self.list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._nothing.setMargin(7)
        self.setObjectName("palette")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._layout = column(self.typed, self.list, self._nothing, margins=(8, 8))
        self.setLayout(self._layout)
        self.setFixedWidth(min(_WIDTH * window.font().pointSize() // 10, window.width() - 40))
        self.move(window.mapToGlobal(QPoint((window.width() - self.width()) // 2, _FROM_TOP)))
        self._room = window.height() - 3 * _FROM_TOP
        self.typed.textChanged.connect(self._narrow)
        self.list.clicked.connect(self._take)

    def open(self) -> None:
        self._narrow()
        self.show()
        self.typed.setFocus()

    def _narrow(self) -> None:
        typed = fold(self.typed.text())
        ranks = ((_rank(typed, title, others), choice) for choice, title, others in self._choices)
        found = sorted(((rank, choice) for rank, choice in ranks if rank is not None), key=lambda pair: pair[0])
        self._shown = [choice for _, choice in found[:_MOST_SHOWN]]
        self.list.clear()
        for choice in self._shown:
            item = QListWidgetItem(icon(choice.glyph), choice.title, self.list)
            item.setData(ASIDE, choice.aside)
        self.list.setCurrentRow(0)
        self.list.setFixedHeight(min(self._room, min(len(found), _ROWS) * self.list.sizeHintForRow(0)))
        self.list.setVisible(bool(found))
        self._nothing.setVisible(not found)
        self._layout.activate()
        self.setFixedHeight(self._layout.sizeHint().height())

    def _take(self) -> None:
        if self._shown:
            self.close()
            self._shown[self.list.currentRow()].run()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._take()
        elif key in _STEPS:
            self.list.setCurrentRow(max(0, min(self.list.count() - 1, self.list.currentRow() + _STEPS[key])))
        else:
            super().keyPressEvent(event)
