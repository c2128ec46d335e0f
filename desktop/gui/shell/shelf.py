"""One list of the sidebar."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QMenu, QWidget

from repotell.desktop.gui.common.rows import RESERVED, RowDelegate
from repotell.desktop.gui.common.theme import icon
from repotell.desktop.gui.common.widgets import button, label, row, tip

_BUTTON_WIDTH = 22


class Row(NamedTuple):
    """A `working` row has a button that stops its work."""

    key: Any
    text: str
    hint: str = ""
    detail: str = ""
    working: bool = False


class Shelf(QListWidget):
    chosen = Signal(object)
    stopped = Signal(object)

    def __init__(self, name: str, glyph: str, empty: str) -> None:
        super().__init__()
        self.glyph, self.rows = glyph, list[Row]()
        self._selected: Any = None
        self.empty = label(empty, "muted", wrap=True)
        self.empty.setContentsMargins(6, 2, 6, 2)
        self.empty.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.setAccessibleName(name)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setUniformItemSizes(True)
        self.setItemDelegate(RowDelegate(self))
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.customContextMenuRequested.connect(self._menu)
        self.itemClicked.connect(self._choose)
        self.offer("Open", lambda chosen: self.chosen.emit(chosen.key), "Return")
        self.hide()

    def offer(self, text: str, act: Callable[[Row], object], keys: str = "") -> None:
        action = QAction(text, self, shortcut=QKeySequence(keys), shortcutContext=Qt.ShortcutContext.WidgetShortcut)
        action.triggered.connect(lambda: self.currentRow() >= 0 and act(self.rows[self.currentRow()]))
        self.addAction(action)

    def show_rows(self, rows: Sequence[Row]) -> None:
        before, self.rows = self.rows, list(rows)
        if [shown.key for shown in before] != [new.key for new in rows]:
            before = []
            self.clear()
            self.addItems([""] * len(rows))
            self.select(self._selected)
        for index, shown in enumerate(rows):
            if not before or shown != before[index]:
                self._fill(self.item(index), shown)
        self.setVisible(bool(rows))
        self.empty.setVisible(not rows)

    def _fill(self, item: QListWidgetItem, shown: Row) -> None:
        item.setText(f"{shown.text}\n{shown.detail}" if shown.detail else shown.text)
        item.setIcon(icon("working" if shown.working else self.glyph))
        item.setToolTip(tip(shown.hint or shown.text))
        item.setData(RESERVED, _BUTTON_WIDTH if shown.working else 0)
        if not shown.working:
            self.removeItemWidget(item)
        elif self.itemWidget(item) is None:
            holder = QWidget()
            stop = button("Stop this reply", partial(self.stopped.emit, shown.key), "glyph", "halt")
            stop.setFixedSize(_BUTTON_WIDTH, _BUTTON_WIDTH - 4)
            holder.setLayout(row(None, stop))
            self.setItemWidget(item, holder)

    def select(self, key: Any) -> None:
        self._selected = key
        self.setCurrentRow(next((index for index, shown in enumerate(self.rows) if shown.key == key), -1))

    def _choose(self, item: QListWidgetItem) -> None:
        self.chosen.emit(self.rows[self.row(item)].key)

    def _menu(self, point: QPoint) -> None:
        if item := self.itemAt(point):
            menu, shown = QMenu(self), self.rows[self.row(item)]
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            if shown.working:
                menu.addAction("Stop", lambda: self.stopped.emit(shown.key))
            menu.addActions(self.actions())
            menu.popup(self.viewport().mapToGlobal(point))
