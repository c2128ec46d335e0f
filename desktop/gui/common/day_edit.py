"""A field for a day, which can be typed, picked from a calendar or left empty."""

from datetime import date

from PySide6.QtCore import QDate, Qt
from PySide6.QtWidgets import QCalendarWidget, QLineEdit, QMenu, QWidgetAction

from repotell.desktop.gui.common.theme import icon
from repotell.engine.prompts.dates import day_named


class DayEdit(QLineEdit):
    """It takes what a prompt does, such as "monday". Of "last week", it gives the first day or the `last`."""

    def __init__(self, blank: str, *, last: bool) -> None:
        super().__init__(placeholderText=blank)
        self._last = last
        self.setToolTip("A day such as 2026-03-01, yesterday or last monday")
        self.calendar = QCalendarWidget()
        self.calendar.setVerticalHeaderFormat(QCalendarWidget.VerticalHeaderFormat.NoVerticalHeader)
        self.calendar.clicked.connect(self._take)
        self.calendar.activated.connect(self._take)
        self._menu = QMenu(self)
        holder = QWidgetAction(self._menu)
        holder.setDefaultWidget(self.calendar)
        self._menu.addAction(holder)
        self.pick = self.addAction(icon("calendar"), QLineEdit.ActionPosition.TrailingPosition)
        self.pick.setText("Pick a day")
        self.pick.triggered.connect(self._show_calendar)

    @property
    def day(self) -> date | None:
        return day_named(self.text(), date.today(), last=self._last)

    @property
    def is_valid(self) -> bool:
        return not self.text().strip() or self.day is not None

    def _show_calendar(self) -> None:
        day = self.day or date.today()
        self.calendar.setSelectedDate(QDate(day.year, day.month, day.day))
        self._menu.popup(self.mapToGlobal(self.rect().bottomLeft()))
        self.calendar.setFocus()

    def _take(self, day: QDate) -> None:
        self.setText(day.toString(Qt.DateFormat.ISODate))
        self._menu.close()
