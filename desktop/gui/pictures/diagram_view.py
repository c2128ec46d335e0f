"""One diagram, to zoom, drag, click and export."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QApplication, QMenu, QScrollArea, QWidget

from repotell.desktop.gui.common.session import Session
from repotell.desktop.gui.common.theme import Theme
from repotell.desktop.gui.common.widgets import button, column, label, menu_item, row
from repotell.desktop.gui.document.exporting import save_as
from repotell.desktop.gui.pictures.chart import Chart, Mark
from repotell.desktop.gui.pictures.diagrams import as_png, as_svg
from repotell.desktop.gui.pictures.drawing import Drawing, Part
from repotell.engine.forges.citations import cited_source

_STEP, _SMALLEST, _LARGEST = 1.25, 0.1, 6.0
_LARGEST_FIT = 1.5
_WHEEL_NOTCH = 120
_KEYS = {Qt.Key.Key_Plus: _STEP, Qt.Key.Key_Equal: _STEP, Qt.Key.Key_Minus: 1 / _STEP}


def offer_exports(menu: QMenu, parent: QWidget, session: Session, drawing: Drawing) -> None:
    def write(suffix: str, file: Path, replace: bool) -> None:
        from repotell.engine.home.storage import export

        export(file, as_svg(drawing) if suffix == "svg" else as_png(drawing), force=replace)

    title = f"{session.root.name} {drawing.title}" if session.root else drawing.title
    for suffix in ("svg", "png"):
        save = partial(save_as, parent, session, title, suffix, partial(write, suffix))
        menu_item(menu, f"Export as {suffix.upper()}…", save)


def _described(part: Part) -> str:
    source = cited_source(part.target)
    return f"{part.name}\n{source.label if source else ''}"


class _Canvas(Chart):
    dragged = Signal(QPointF)

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "Diagram")
        self.drawing: Drawing | None = None
        self._held: QPointF | None = None
        self._is_dragging = False

    def show_at(self, drawing: Drawing, scale: float) -> None:
        self.drawing = drawing
        self.resize((drawing.size * scale).toSize())
        self.marks = [
            Mark(QRectF(part.box.topLeft() * scale, part.box.size() * scale), _described(part), part.target)
            for part in drawing.parts
            if part.target
        ]
        self.redraw()

    def paint_picture(self, painter: QPainter) -> None:
        if self.drawing:
            self.drawing.paint(painter, QRectF(self.rect()), self.colours)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._held, self._is_dragging = event.globalPosition(), False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._held is None or not event.buttons():
            super().mouseMoveEvent(event)
            return
        moved = event.globalPosition() - self._held
        if self._is_dragging or moved.manhattanLength() >= QApplication.startDragDistance():
            self._held, self._is_dragging = event.globalPosition(), True
            self.dragged.emit(moved)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._held = None
        if not self._is_dragging:
            super().mouseReleaseEvent(event)


class _Scroller(QScrollArea):
    zoomed = Signal(float, QPointF)
    resized = Signal()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.zoomed.emit(_STEP ** (event.angleDelta().y() / _WHEEL_NOTCH), event.position())
        else:
            super().wheelEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.resized.emit()


class DiagramView(QWidget):
    """It fits the diagram to its room until the user zooms. `controls` go at the left of its bar."""

    def __init__(self, session: Session, *controls: QWidget) -> None:
        super().__init__()
        self._session = session
        self.scale, self._fits = 1.0, True
        self.canvas, self._scroller = _Canvas(session.theme), _Scroller(alignment=Qt.AlignmentFlag.AlignCenter)
        self._scroller.setWidget(self.canvas)
        self._scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # the canvas takes the keys
        self._share = label(look="muted")
        export = button("Export", look="menu")
        export.setMenu(menu := QMenu(self))
        menu.aboutToShow.connect(lambda: self._fill_exports(menu))
        smaller = button("Zoom out", lambda: self.zoom(1 / _STEP), "glyph", "minus")
        larger = button("Zoom in", lambda: self.zoom(_STEP), "glyph", "add")
        bar = row(*controls, None, smaller, self._share, larger, button("Fit", self.fit, "flat"), export, spacing=4)
        self.setLayout(column(bar, self._scroller))
        self._scroller.zoomed.connect(self.zoom)
        self._scroller.resized.connect(self._refit)
        self.canvas.dragged.connect(self._scroll_back)
        self.canvas.pointed.connect(self._follow_keys)
        session.theme.changed.connect(self._refit)

    def show_drawing(self, drawing: Drawing) -> None:
        self.canvas.drawing = drawing
        self.fit()

    def fit(self) -> None:
        self._fits = True
        self._refit()

    def _refit(self) -> None:
        if self._fits and (drawing := self.canvas.drawing):
            room, size = self._scroller.maximumViewportSize(), drawing.size
            largest = _LARGEST_FIT * self._session.theme.zoom / 100
            self._scale_to(min(largest, (room.width() - 1) / size.width(), (room.height() - 1) / size.height()))

    def zoom(self, times: float, about: QPointF | None = None) -> None:
        """What is at that point, or else in the middle, stays there."""
        about = QPointF(self._scroller.viewport().rect().center()) if about is None else about
        held = (about - self.canvas.pos()) / self.scale
        self._fits = False
        self._scale_to(self.scale * times)
        self._scroll_back(about - self.canvas.pos() - held * self.scale)

    def _scale_to(self, scale: float) -> None:
        if self.canvas.drawing:
            self.scale = max(_SMALLEST, min(_LARGEST, scale))
            self._share.setText(f"{self.scale:.0%}")
            self.canvas.show_at(self.canvas.drawing, self.scale)

    def _scroll_back(self, by: QPointF) -> None:
        for bar, step in ((self._scroller.horizontalScrollBar(), by.x()), (self._scroller.verticalScrollBar(), by.y())):
            bar.setValue(bar.value() - round(step))

    def _follow_keys(self) -> None:
        if (mark := self.canvas.current) and not self.canvas.visibleRegion().intersects(mark.box.toRect()):
            self._scroller.ensureVisible(*mark.box.center().toPoint().toTuple())

    def _fill_exports(self, menu: QMenu) -> None:
        menu.clear()
        if self.canvas.drawing:
            offer_exports(menu, self, self._session, self.canvas.drawing)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if times := _KEYS.get(Qt.Key(event.key())):
            self.zoom(times)
        else:
            super().keyPressEvent(event)
