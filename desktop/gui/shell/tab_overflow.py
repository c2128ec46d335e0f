"""Shows as many tabs as fit whole, the latest used first, and lists them all in a menu."""

from functools import partial

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QMenu, QTabWidget, QWidget

from repotell.desktop.gui.common.widgets import button, menu_item


class TabOverflow(QObject):
    def __init__(self, tabs: QTabWidget) -> None:
        super().__init__(tabs)
        self._tabs = tabs
        self._used: list[QWidget | None] = []
        self._opener = button("All tabs", look="glyph", glyph="down")
        self._menu = QMenu(self._opener)
        self._opener.setMenu(self._menu)
        self._menu.aboutToShow.connect(self._fill)
        tabs.setCornerWidget(self._opener, Qt.Corner.TopRightCorner)

    def show_all(self) -> None:
        for index in range(self._tabs.count()):
            self._tabs.setTabVisible(index, True)

    def fit(self) -> None:
        tabs = self._tabs
        panes = [tabs.widget(index) for index in range(tabs.count())]
        self._used = [pane for pane in dict.fromkeys([tabs.currentWidget(), *self._used, *panes]) if pane in panes]
        self.show_all()
        widths = [tabs.tabBar().tabRect(index).width() for index in range(tabs.count())]
        is_crowded = sum(widths) > tabs.width()
        self._opener.setVisible(is_crowded)
        room = tabs.width() - self._opener.sizeHint().width()
        for index in map(panes.index, self._used if is_crowded else ()):
            room -= widths[index]
            if room < 0 and index != tabs.currentIndex():
                tabs.setTabVisible(index, False)

    def _fill(self) -> None:
        self._menu.clear()
        for index in range(self._tabs.count()):
            item = menu_item(self._menu, self._tabs.tabText(index), partial(self._tabs.setCurrentIndex, index))
            item.setCheckable(True)
            item.setChecked(index == self._tabs.currentIndex())
