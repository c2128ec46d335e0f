"""Shows Markdown of any length without holding up the window, and loads nothing that the text names."""

import math
import time
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, QRectF, Qt, QTimer, QUrl, Signal
from PySide6.QtGui import (
    QFontMetricsF,
    QImage,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QTextBlock,
    QTextCursor,
    QTextDocument,
)
from PySide6.QtWidgets import QApplication, QTextBrowser

from repotell.desktop.gui.common.theme import Colours, Theme, code_font, text_style
from repotell.desktop.gui.common.threads import Tasks
from repotell.desktop.gui.document.reading_place import ReadingPlace
from repotell.job import Job

if TYPE_CHECKING:
    from repotell.desktop.gui.document.rendering import Page
    from repotell.desktop.gui.pictures.drawing import Drawing

_SLICE_SECONDS = 0.015
_OPENING = 12_000
_ROUNDING = 3
_OBJECT = "\ufffc"  # an image, in a document's text


class SealedDocument(QTextDocument):
    """Its only images are blanks, which keep room for the page's diagrams. Those are painted over them, as shapes."""

    def __init__(self, colours: Colours, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._colours = colours
        self._images: dict[str, QImage] = {}
        self.drawings: list[tuple[Drawing, QTextBlock]] = []
        self.setUndoRedoEnabled(False)
        self.setDefaultFont(QApplication.font())
        self.setDefaultStyleSheet(text_style(colours))
        self.setIndentWidth(20)
        option = self.defaultTextOption()
        option.setTabStopDistance(QFontMetricsF(code_font()).horizontalAdvance("    "))
        self.setDefaultTextOption(option)

    def loadResource(self, type: int, name: QUrl | str) -> Any:
        if (image := self._images.get(QUrl(name).toString())) is None:
            image = QImage(1, 1, QImage.Format.Format_ARGB32)  # given nothing, Qt would look on the disk
            image.fill(Qt.GlobalColor.transparent)
        return image

    def fill(self, page: "Page", zoom: float = 1, tallest: float = math.inf) -> Iterator[None]:
        """Adds the page a piece at a time. `zoom` and `tallest` are for its diagrams."""
        drawings = {}
        for number, chart in enumerate(page.diagrams):
            from repotell.desktop.gui.pictures.diagrams import draw

            drawing = drawings[f"diagram:{number}"] = draw(chart)
            size = drawing.size * min(zoom, tallest / drawing.size.height())
            blank = self._images[f"diagram:{number}"] = QImage(size.toSize(), QImage.Format.Format_Mono)
            blank.setColorTable([0, 0])
            blank.fill(0)
            yield
        self.setHtml("".join(page.pieces[:1]))
        cursor = QTextCursor(self)
        for piece in page.pieces[1:]:
            yield
            cursor.movePosition(QTextCursor.MoveOperation.End)
            joint = cursor.position()
            # Qt merges the first block that it inserts into the one at the cursor, so give it one to spare.
            cursor.insertHtml(f"<p>.</p>{piece}")
            cursor.setPosition(joint)
            cursor.deleteChar()
        cursor = QTextCursor(self)
        while drawings and not (cursor := self.find(_OBJECT, cursor)).isNull():
            if found := drawings.pop(cursor.charFormat().toImageFormat().name(), None):
                self.drawings.append((found, cursor.block()))

    def clear(self) -> None:
        self.drawings.clear()
        super().clear()

    def place_of(self, block: QTextBlock) -> QRectF:
        """Of the diagram in a block."""
        corner = self.documentLayout().blockBoundingRect(block).topLeft()
        return block.layout().lineAt(0).naturalTextRect().translated(corner)


def link_target(url: QUrl) -> str:
    return bytes(url.toEncoded().data()).decode()


def _render(markdown: str, _: Job) -> "Page":
    from repotell.desktop.gui.document.rendering import render

    return render(markdown)


class PageView(QTextBrowser):
    """Paints the diagrams of its `SealedDocument`."""

    followed = Signal(str)
    shown = Signal(object)
    """The `Page`, once it is on screen."""

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._theme = theme

    def diagrams_in_view(self) -> "list[tuple[Drawing, QRectF]]":
        """Each with its place in the viewport. The others are not measured, which would lay out all before them."""
        document, room = self.document(), self.viewport().rect()
        if not (isinstance(document, SealedDocument) and document.drawings):
            return []
        first, last = (self.cursorForPosition(corner).blockNumber() for corner in (room.topLeft(), room.bottomRight()))
        scrolled = -self.horizontalScrollBar().value(), -self.verticalScrollBar().value()
        return [
            (drawing, document.place_of(block).translated(*scrolled))
            for drawing, block in document.drawings
            if first - 1 <= block.blockNumber() <= last + 1
        ]

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        for drawing, place in self.diagrams_in_view():
            with QPainter(self.viewport()) as painter:
                drawing.paint(painter, place, self._theme.colours)


class MarkdownView(PageView):
    def __init__(self, tasks: Tasks, theme: Theme) -> None:
        super().__init__(theme)
        self._tasks = tasks
        self._content = ""
        self._rendering = self._outdated = False
        self._filling: tuple[Page, SealedDocument, Iterator[None]] | None = None
        self.place = ReadingPlace(self)
        self._timer = QTimer(self, interval=0)
        self._timer.timeout.connect(self._fill)
        self.setOpenLinks(False)
        self.setAccessibleName("Document")
        self.anchorClicked.connect(self._follow)
        theme.changed.connect(self._refresh)
        self.horizontalScrollBar().rangeChanged.connect(self._offer_scrolling)

    def _offer_scrolling(self, _: int, overhang: int) -> None:
        """Qt's rounding can leave a table that fits a pixel or two too wide."""
        policy = Qt.ScrollBarPolicy
        self.setHorizontalScrollBarPolicy(
            policy.ScrollBarAsNeeded if overhang > _ROUNDING else policy.ScrollBarAlwaysOff
        )

    @property
    def settled(self) -> bool:
        return not self._rendering and self.place.is_reached

    def show_markdown(self, markdown: str, *, from_top: bool = False) -> None:
        if not markdown:
            self._tasks.abandon(self, "rendering")
            self._timer.stop()
            if self._filling:
                self._filling[1].deleteLater()
            self._filling, self._rendering, self._outdated, self._content = None, False, False, ""
            self.document().clear()
        if from_top:
            self.place.forget()
            self.verticalScrollBar().setValue(0)
        if markdown != self._content:
            if len(markdown) > 10 * _OPENING and (from_top or not self._content) and not self._rendering:
                self._content = markdown[:_OPENING].rpartition("\n")[0]  # something to read while the rest renders
                self._refresh()
            self._content = markdown
            self._refresh()

    def _refresh(self) -> None:
        """One rendering at a time, so that a fast stream still shows."""
        self._outdated = self._rendering
        if not self._rendering:
            self._rendering, content = True, self._content
            self._tasks.start(self, lambda job: _render(content, job), self._begin, slot="rendering")

    def _begin(self, page: "Page") -> None:
        document = SealedDocument(self._theme.colours, self)
        document.setLayoutEnabled(False)
        self._filling = page, document, document.fill(page, self._theme.zoom / 100)
        self._timer.start()

    def _fill(self) -> None:
        assert self._filling
        page, document, pieces = self._filling
        deadline = time.monotonic() + _SLICE_SECONDS
        for _ in pieces:
            if time.monotonic() > deadline:
                return
        self._timer.stop()
        self._filling, self._rendering = None, False
        self._swap(document)
        self.shown.emit(page)
        if self._outdated:
            self._refresh()

    def _swap(self, document: SealedDocument) -> None:
        old = self.document()
        ours = isinstance(old, SealedDocument)
        document.setDocumentMargin(20)
        document.setDefaultFont(self.font())
        document.setLayoutEnabled(True)
        self.place.keep(lambda: self.setDocument(document))
        if ours:
            old.deleteLater()

    def resizeEvent(self, event: QResizeEvent) -> None:
        resize = partial(super().resizeEvent, event)
        if event.size().width() == event.oldSize().width():
            resize()
        else:
            self.place.keep(resize)

    def _follow(self, url: QUrl) -> None:
        target = link_target(url)
        if target.startswith("#"):
            self.scrollToAnchor(url.fragment())
        else:
            self.followed.emit(target)
