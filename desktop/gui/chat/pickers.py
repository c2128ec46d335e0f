"""The choices below the message: its mode, and the model that writes."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QComboBox, QSizePolicy

from repotell.desktop.gui.common.rows import DETAIL, RowDelegate
from repotell.desktop.gui.common.session import Session
from repotell.desktop.gui.common.theme import icon
from repotell.desktop.gui.common.widgets import tip

_FRAME, _ICON, _LEAST_TEXT, _WIDEST_LIST = 32, 20, 24, 520


class Picker(QComboBox):
    """As wide as its choice, and cut to the room that it has. Its list explains each choice in a second line."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setProperty("look", "flat")
        self.setAccessibleName(name)
        self.setItemDelegate(RowDelegate(self))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        self.currentIndexChanged.connect(self._show_choice)
        self.hide()

    def add(self, title: str, value: str | None, detail: str) -> None:
        self.addItem(title, value)
        self.setItemData(self.count() - 1, detail, DETAIL)
        self._show_choice()
        self.show()

    def _show_choice(self) -> None:
        self.setToolTip(tip(f"{self.accessibleName()}: {self.currentText()}\n{self.currentData(DETAIL) or ''}"))
        self.updateGeometry()

    def _trim(self) -> int:
        return _FRAME if self.itemIcon(self.currentIndex()).isNull() else _FRAME + _ICON

    def sizeHint(self) -> QSize:
        metrics = self.fontMetrics()
        return QSize(metrics.horizontalAdvance(self.currentText()) + self._trim(), metrics.height() + 12)

    def minimumSizeHint(self) -> QSize:
        return QSize(self._trim() + _LEAST_TEXT, self.sizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        from PySide6.QtWidgets import QStyle, QStyleOptionComboBox, QStylePainter  # too slow for the first frame

        self.initStyleOption(option := QStyleOptionComboBox())
        room = self.width() - self._trim() + 2
        option.currentText = self.fontMetrics().elidedText(self.currentText(), Qt.TextElideMode.ElideRight, room)
        painter = QStylePainter(self)
        with painter:
            painter.drawComplexControl(QStyle.ComplexControl.CC_ComboBox, option)
            painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)

    def showPopup(self) -> None:
        self.view().setMinimumWidth(min(_WIDEST_LIST, self.view().sizeHintForColumn(0) + 8))
        super().showPopup()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling past it must not change it


class ModePicker(Picker):
    def __init__(self) -> None:
        super().__init__("Mode")

    def offer(self, *, has_repository: bool) -> None:
        from repotell.engine.routing.route import MODES

        modes = MODES if has_repository else {"assistant": MODES["assistant"]}
        if list(modes) != [self.itemData(index) for index in range(self.count())]:
            self.clear()
            for mode, description in modes.items():
                self.add(mode.capitalize(), mode, description)


class ModelPicker(Picker):
    def __init__(self, session: Session) -> None:
        super().__init__("Model")
        self._session = session
        self.activated.connect(self._choose)
        session.readiness_changed.connect(self._show)

    def showPopup(self) -> None:
        self._session.check_readiness()
        super().showPopup()

    def _show(self) -> None:
        if not (ready := self._session.readiness):
            return
        self.clear()
        for name, title in ready.choices.items():
            if not name:
                self.add(title, name, "Every fact, with no prose")
            elif name == ready.model and ready.problem:
                self.add(title, name, "Not ready")
            else:
                self.add(
                    title, name, "Writes with Ollama" if title in (ready.models or ()) else "Writes on this device"
                )
        self.add("Set up models…", None, "Start Ollama, download a model, or choose a file")
        self.setItemIcon(0, icon("warning") if ready.problem else QIcon())
        self._show_choice()

    def _choose(self, index: int) -> None:
        if (name := self.itemData(index)) is None:
            self.setCurrentIndex(0)
            self._session.command.emit("models")
        else:
            self._session.configure(model=name)
