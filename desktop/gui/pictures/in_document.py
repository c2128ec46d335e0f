"""What the pointer does on a diagram in a document or a reply: open a part, enlarge it, or export it."""

from PySide6.QtCore import QEvent, QObject, QPoint, QPointF, QRectF, Qt
from PySide6.QtGui import QContextMenuEvent, QMouseEvent
from PySide6.QtWidgets import QDialog, QMenu

from repotell.desktop.gui.common.session import Session
from repotell.desktop.gui.common.widgets import button, column, menu_item
from repotell.desktop.gui.document.markdown_view import PageView
from repotell.desktop.gui.pictures.diagram_view import DiagramView, offer_exports
from repotell.desktop.gui.pictures.drawing import Drawing

_WINDOW_SHARE = 0.85
_INSET = 8


class DiagramPointer(QObject):
    def __init__(self, view: PageView, session: Session) -> None:
        super().__init__(view)
        self._view, self._session = view, session
        self._pointed: Drawing | None = None
        self._enlarge = button("Enlarge", self._show_large)
        self._enlarge.setParent(view.viewport())
        self._enlarge.setCursor(Qt.CursorShape.ArrowCursor)
        view.viewport().installEventFilter(self)
        view.verticalScrollBar().valueChanged.connect(self._let_go)
        view.shown.connect(self._let_go)

    def _at(self, point: QPoint) -> tuple[Drawing, QRectF] | None:
        beside = (found for found in self._view.diagrams_in_view() if found[1].top() <= point.y() <= found[1].bottom())
        return next(beside, None)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QContextMenuEvent) and (found := self._at(event.pos())):
            self._show_menu(found[0], event.globalPos())
            return True
        if isinstance(event, QMouseEvent):
            return self._take(event)
        if event.type() == QEvent.Type.Leave:
            self._let_go()
        return False

    def _take(self, event: QMouseEvent) -> bool:
        found = self._at(event.position().toPoint())
        if not found or (event.type() == QEvent.Type.MouseMove and event.buttons()):
            self._let_go()
            return False
        drawing, place = found
        part = drawing.part_at((event.position() - place.topLeft()) * (drawing.size.width() / place.width()))
        target = part.target if part else ""
        self._point(drawing, place, target)
        if event.button() != Qt.MouseButton.LeftButton:
            return event.type() == QEvent.Type.MouseMove
        if event.type() == QEvent.Type.MouseButtonRelease and target and not self._view.textCursor().hasSelection():
            self._view.followed.emit(target)
        elif event.type() == QEvent.Type.MouseButtonDblClick and not target:
            self._show_large()
            return True
        return False

    def _point(self, drawing: Drawing, place: QRectF, target: str) -> None:
        self._pointed, viewport = drawing, self._view.viewport()
        viewport.setCursor(Qt.CursorShape.PointingHandCursor if target else Qt.CursorShape.ArrowCursor)
        self._session.link_hovered.emit(target)
        self._enlarge.adjustSize()
        corner = QPointF(viewport.width() - _INSET, min(place.bottom(), viewport.height() - _INSET))
        self._enlarge.move(corner.toPoint() - self._enlarge.rect().bottomRight())
        self._enlarge.show()

    def _let_go(self) -> None:
        if self._enlarge.isVisible():
            self._enlarge.hide()
            self._view.viewport().unsetCursor()
            self._session.link_hovered.emit("")

    def _show_menu(self, drawing: Drawing, where: QPoint) -> None:
        self._pointed, menu = drawing, QMenu(self._view)
        menu_item(menu, "Enlarge", self._show_large)
        offer_exports(menu, self._view, self._session, drawing)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.popup(where)

    def _show_large(self) -> None:
        if self._pointed is None:
            return
        dialog, large = QDialog(self._view), DiagramView(self._session)
        dialog.setWindowTitle(self._pointed.title)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setLayout(column(large, margins=(14, 10)))
        dialog.resize(self._view.window().size() * _WINDOW_SHARE)
        large.show_drawing(self._pointed)
        large.canvas.opened.connect(dialog.accept)
        large.canvas.opened.connect(self._view.followed)
        dialog.open()
        large.canvas.setFocus()
