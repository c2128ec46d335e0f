"""A picture whose parts can be pointed at, or reached with the arrow keys, and opened."""

from collections.abc import Iterator
from typing import NamedTuple

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen, QPixmap, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from repotell.desktop.gui.common.theme import Colours, Theme

_STEPS = {Qt.Key.Key_Right: 1, Qt.Key.Key_Down: 1, Qt.Key.Key_Left: -1, Qt.Key.Key_Up: -1}


class Mark(NamedTuple):
    box: QRectF
    description: str
    target: str


class Chart(QWidget):
    pointed = Signal(str)
    opened = Signal(str)

    def __init__(self, theme: Theme, name: str) -> None:
        super().__init__()
        self._theme = theme
        self._picture: QPixmap | None = None
        self.marks: list[Mark] = []
        self._current = -1
        self.setAccessibleName(name)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        theme.changed.connect(self.redraw)

    @property
    def colours(self) -> Colours:
        return self._theme.colours

    def draw(self, painter: QPainter, room: QRectF) -> Iterator[Mark]:
        raise NotImplementedError

    def redraw(self) -> None:
        self._picture, self._current = None, -1
        self.update()

    def write(self, painter: QPainter, box: QRectF, text: str, alignment: Qt.AlignmentFlag) -> None:
        painter.drawText(
            box, alignment, painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(box.width()))
        )

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.redraw()

    @property
    def current(self) -> Mark | None:
        return self.marks[self._current] if self._current >= 0 else None

    def paint_picture(self, painter: QPainter) -> None:
        """It is drawn once, as if the text were of its usual size, and kept until the screen's density changes."""
        density, zoom = self.devicePixelRatioF(), self._theme.zoom / 100
        if self._picture is None or self._picture.devicePixelRatio() != density:
            self._picture = QPixmap(self.size() * density)
            self._picture.setDevicePixelRatio(density)
            self._picture.fill(QColor(self.colours.page))
            with QPainter(self._picture) as drawer:
                font = self.font()
                font.setPixelSize(11)
                drawer.setFont(font)
                drawer.scale(zoom, zoom)
                marks = self.draw(drawer, QRectF(0, 0, self.width() / zoom, self.height() / zoom))
                self.marks = [m._replace(box=QRectF(m.box.topLeft() * zoom, m.box.size() * zoom)) for m in marks]
        painter.drawPixmap(0, 0, self._picture)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self.paint_picture(painter)
            if mark := self.current:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setPen(QPen(QColor(self.colours.text), 1.5))
                painter.drawRoundedRect(mark.box, 3, 3)

    def _point(self, index: int) -> None:
        if index != self._current:
            self._current = index
            self.setAccessibleDescription(description := self.marks[index].description if index >= 0 else "")
            self.setCursor(Qt.CursorShape.PointingHandCursor if index >= 0 else Qt.CursorShape.ArrowCursor)
            self.pointed.emit(description)
            self.update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._point(next((at for at, mark in enumerate(self.marks) if mark.box.contains(event.position())), -1))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)
        if self._current >= 0 and event.button() == Qt.MouseButton.LeftButton:
            self.opened.emit(self.marks[self._current].target)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if (step := _STEPS.get(Qt.Key(event.key()))) and self.marks:
            self._point((self._current + step) % len(self.marks))
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self._current >= 0:
            self.opened.emit(self.marks[self._current].target)
        else:
            super().keyPressEvent(event)
