"""A document as it reads, in which an entry or a section can be reworded, dragged, moved and hidden."""

from functools import partial
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QEvent, QPoint, QRect, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QContextMenuEvent, QMouseEvent, QPainter, QPaintEvent, QTextBlock
from PySide6.QtWidgets import QMenu

from repotell.desktop.gui.common.session import Session
from repotell.desktop.gui.common.widgets import literal, menu_item
from repotell.desktop.gui.document.entry_controls import Grip, WordingBox
from repotell.desktop.gui.document.markdown_view import MarkdownView
from repotell.job import Job

if TYPE_CHECKING:
    from repotell.desktop.gui.document.places import Places
    from repotell.desktop.gui.document.rendering import Page
    from repotell.engine.saved.revising.edits import Place
    from repotell.engine.saved.revising.outline import Part

_MARGIN = 20
_SCROLL_EDGE, _SCROLL_STEP = 28, 14


def _read(markdown: str, _: Job) -> "Places":
    from repotell.desktop.gui.document.places import Places

    return Places(markdown)


class DocumentView(MarkdownView):
    revised = Signal(object, str)
    """An `Edit`, and the text whose lines it names."""
    placed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session.tasks, session.theme)
        self._session = session
        self.editable = False
        self.headings: list[str] = []
        """Those that an entry can be moved under, though the document lacks them."""
        self.places: Places | None = None
        self._pointed: tuple[Part, QRect] | None = None
        self._drop: tuple[Part, Place, int] | None = None
        self._dragged_to = QPoint()
        self.grip = Grip(self.viewport())
        self._scrolling = QTimer(self, interval=30)
        self._scrolling.timeout.connect(self._scroll_with_drag)
        self.grip.pressed_alone.connect(self._grip_menu)
        self.grip.dragged.connect(self._drag)
        self.grip.dropped.connect(self._end_drag)
        self.shown.connect(self._find_places)
        self.shown.connect(self._watch_diagrams)
        self._watches_diagrams = False
        self.verticalScrollBar().valueChanged.connect(self._let_go)

    def _find_places(self) -> None:
        self.places = None
        self._point(None)
        if self.editable and not self._outdated:
            self._session.start(self, partial(_read, self._content), self._take_places, slot="places")

    def _watch_diagrams(self, page: "Page") -> None:
        if page.diagrams and not self._watches_diagrams:
            from repotell.desktop.gui.pictures.in_document import DiagramPointer

            self._watches_diagrams = True
            DiagramPointer(self, self._session)

    def allow_edits(self) -> None:
        if not self.editable:
            self.editable = True
            if not self._rendering:
                self._find_places()

    def _take_places(self, places: "Places") -> None:
        self.places = places
        self.placed.emit()

    def box_of(self, block: QTextBlock) -> QRect:
        """Across the page, in the viewport."""
        from repotell.desktop.gui.document.places import own_blocks

        boxes = [self.document().documentLayout().blockBoundingRect(each) for each in own_blocks(block)]
        top, bottom = int(min(box.top() for box in boxes)), int(max(box.bottom() for box in boxes))
        width = self.viewport().width() - 2 * _MARGIN + 8
        return QRect(_MARGIN - 2, top - self.verticalScrollBar().value() - 2, width, bottom - top + 4)

    def _at(self, point: QPoint) -> "tuple[Part, QRect] | None":
        block = self.cursorForPosition(QPoint(max(point.x(), 2 * _MARGIN), point.y())).block()
        part = self.places.part_of(block) if self.places else None
        return (part, self.box_of(block)) if part else None

    def line_at_top(self) -> int | None:
        """Of the Markdown, if it can be told."""
        if not self.verticalScrollBar().value():
            return 0
        block = self.cursorForPosition(QPoint(2 * _MARGIN, 0)).block()
        while self.places and block.isValid():
            if part := self.places.part_of(block):
                return part.start
            block = block.previous()
        return None

    def _point(self, pointed: "tuple[Part, QRect] | None") -> None:
        if pointed != self._pointed:
            self._pointed = pointed
            self.grip.setVisible(pointed is not None)
            if pointed:
                self.grip.move(1, pointed[1].top())
            self.viewport().update()

    def _let_go(self) -> None:
        if not self.grip.dragging:
            self._point(None)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        point = event.position().toPoint()
        found = None if event.buttons() else self._at(point)
        self._point(found if found and found[1].top() - 4 <= point.y() <= found[1].bottom() + 4 else None)

    def leaveEvent(self, event: QEvent) -> None:
        if not self.findChild(QMenu):
            self._let_go()

    def paintEvent(self, event: QPaintEvent) -> None:
        colours = self._session.theme.colours
        if self._pointed and not self.grip.dragging:
            with QPainter(self.viewport()) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(QColor(colours.panel))
                painter.drawRoundedRect(self._pointed[1], 4, 4)
        super().paintEvent(event)
        if self._drop:
            with QPainter(self.viewport()) as painter:
                width = self.viewport().width() - 2 * _MARGIN
                painter.fillRect(_MARGIN, self._drop[2] - 1, width, 2, QColor(colours.accent))

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        by_key = event.reason() == QContextMenuEvent.Reason.Keyboard
        menu = self.createStandardContextMenu(event.pos())
        self._point(self._at(self.cursorRect().center() if by_key else event.pos()))
        self._show_menu(menu, event.globalPos())

    def _grip_menu(self) -> None:
        self._show_menu(QMenu(self), self.grip.mapToGlobal(self.grip.rect().bottomLeft()))

    def _show_menu(self, menu: QMenu, where: QPoint) -> None:
        usual = menu.actions()
        if self._pointed and self.places:
            self._offer(menu, self.places, *self._pointed)
            menu.addSeparator()
            for action in usual:  # after our own
                menu.removeAction(action)
                menu.addAction(action)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.popup(where)

    def _offer(self, menu: QMenu, places: "Places", part: "Part", box: QRect) -> None:
        outline, revise = places.outline, partial(self._revise, places, part)
        menu_item(menu, "Rename" if part.kind == "section" else "Reword", partial(self._reword, places, part, box))
        if part is outline.title:
            return
        peers = [each for each in outline.directly_in(part.section) if each.kind == part.kind]
        peers = [each for each in peers if (each.group, each.level) == (part.group, part.level)]
        at = peers.index(part)
        if at > 0:
            menu_item(menu, "Move up", partial(revise, "move", target=peers[at - 1].start, place="before"))
        if at + 1 < len(peers):
            menu_item(menu, "Move down", partial(revise, "move", target=peers[at + 1].start, place="after"))
        if part.kind == "item":
            sections = menu.addMenu("Move to")
            others = [each for each in outline.directly_in(None) if each.kind == "section"]
            for section in others:
                if section is not part.section:
                    menu_item(sections, literal(section.text), partial(revise, "move", target=section.start))
            sections.addSeparator()
            for heading in self.headings:
                if all(heading != section.words for section in others):
                    menu_item(sections, heading, partial(revise, "move", text=heading))
        menu_item(menu, "Hide the section" if part.kind == "section" else "Hide", partial(revise, "drop"))

    def _revise(self, places: "Places", part: "Part", action: Any, **details: Any) -> None:
        from repotell.engine.saved.revising.edits import Edit

        edit = Edit("retitle", **details) if part is places.outline.title else Edit(action, (part.start,), **details)
        self.revised.emit(edit, places.outline.markdown)

    def _reword(self, places: "Places", part: "Part", box: QRect) -> None:
        from repotell.engine.saved.revising.pairing import without_citation

        self._point(None)
        words = without_citation(part.words)[0] if part.kind == "item" else part.words
        wording = WordingBox(self.viewport(), words, box)
        wording.worded.connect(lambda text: self._revise(places, part, "reword", text=text))

    def _drag(self, point: QPoint) -> None:
        self._dragged_to = point
        self._scrolling.start()
        if self._pointed and self.places and (over := self._at(point)):
            self._drop = self._place_for(self._pointed[0], *over, point.y())
            self.viewport().update()

    def _place_for(self, part: "Part", over: "Part", box: QRect, y: int) -> "tuple[Part, Place, int] | None":
        assert self.places
        outline = self.places.outline
        if outline.title in (part, over) or over is part or part.holds(over):
            return None
        if part.kind == "section":
            target = next(
                (each for each in (over, *over.headings) if each.kind == "section" and each.level <= part.level), None
            )
            if target is None:
                return None
            is_above = target.start < part.start
            if not (edge := self.places.block_at(target.start if is_above else target.end - 1, self.document())):
                return None
            return (
                (target, "before", self.box_of(edge).top())
                if is_above
                else (target, "after", self.box_of(edge).bottom())
            )
        if over.kind == "section":
            first = next(iter(outline.directly_in(over)), None)
            return (
                (first, "before", box.bottom()) if first and first.kind == part.kind else (over, "into", box.bottom())
            )
        if over.kind != part.kind:
            return None
        return (over, "before", box.top()) if y < box.center().y() else (over, "after", box.bottom())

    def _scroll_with_drag(self) -> None:
        bar, y = self.verticalScrollBar(), self._dragged_to.y()
        if y < _SCROLL_EDGE or y > self.viewport().height() - _SCROLL_EDGE:
            bar.setValue(bar.value() + (_SCROLL_STEP if y > _SCROLL_EDGE else -_SCROLL_STEP))
            self._drag(self._dragged_to)

    def _end_drag(self) -> None:
        self._scrolling.stop()
        pointed, drop, self._drop = self._pointed, self._drop, None
        self._point(None)
        if pointed and drop and self.places:
            self._revise(self.places, pointed[0], "move", target=drop[0].start, place=drop[1])
