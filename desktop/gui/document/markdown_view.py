"""Shows Markdown of any length without holding up the window, and loads nothing that the text names."""

import time
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, Qt, QTimer, QUrl, Signal
from PySide6.QtGui import QFontMetricsF, QImage, QTextCursor, QTextDocument
from PySide6.QtWidgets import QApplication, QTextBrowser

from repotell.desktop.gui.common.theme import Colours, Theme, code_font, text_style
from repotell.desktop.gui.common.threads import Tasks
from repotell.job import Job

if TYPE_CHECKING:
    from repotell.desktop.gui.document.rendering import Page
    from repotell.engine.text.diagram import Diagram

_SLICE_SECONDS = 0.015
_OPENING = 12_000


class SealedDocument(QTextDocument):
    """Its only images are the page's own diagrams."""

    def __init__(self, colours: Colours, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._colours = colours
        self._images: dict[str, QImage] = {}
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

    def fill(self, page: "Page") -> Iterator[None]:
        """Adds the page a piece at a time."""
        for number, chart in enumerate(page.diagrams):
            from repotell.desktop.gui.pictures.diagram import draw_diagram

            self._images[f"diagram:{number}"] = draw_diagram(chart, self._colours)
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


def link_target(url: QUrl) -> str:
    return bytes(url.toEncoded().data()).decode()


def _render(content: "str | Diagram", _: Job) -> "Page":
    from repotell.desktop.gui.document.rendering import diagram_page, render

    return render(content) if isinstance(content, str) else diagram_page(content)


class MarkdownView(QTextBrowser):
    followed = Signal(str)
    shown = Signal(object)
    """The `Page`, once it is on screen."""

    def __init__(self, tasks: Tasks, theme: Theme) -> None:
        super().__init__()
        self._tasks, self._theme = tasks, theme
        self._content: str | Diagram = ""
        self._rendering = self._outdated = False
        self._filling: tuple[Page, SealedDocument, Iterator[None]] | None = None
        self._scroll_to = 0
        self._timer = QTimer(self, interval=0)
        self._timer.timeout.connect(self._fill)
        self.setOpenLinks(False)
        self.setAccessibleName("Document")
        self.anchorClicked.connect(self._follow)
        self.verticalScrollBar().rangeChanged.connect(self._restore_scroll)
        theme.changed.connect(self._refresh)

    @property
    def settled(self) -> bool:
        return not self._rendering

    def show_markdown(self, markdown: str, *, from_top: bool = False) -> None:
        if not markdown:
            self._tasks.abandon(self, "rendering")
            self._timer.stop()
            if self._filling:
                self._filling[1].deleteLater()
            self._filling, self._rendering, self._outdated, self._content = None, False, False, ""
            self.document().clear()
        if from_top:
            self._scroll_to = 0
            self.verticalScrollBar().setValue(0)
        if markdown != self._content:
            if len(markdown) > 10 * _OPENING and (from_top or not self._content) and not self._rendering:
                self._content = markdown[:_OPENING].rpartition("\n")[0]  # something to read while the rest renders
                self._refresh()
            self._content = markdown
            self._refresh()

    def show_diagram(self, diagram: "Diagram") -> None:
        self._content = diagram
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
        self._filling = page, document, document.fill(page)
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
        old, position = self.document(), self._scroll_to or self.verticalScrollBar().value()
        ours = isinstance(old, SealedDocument)
        document.setDocumentMargin(20)
        document.setDefaultFont(self.font())
        document.setLayoutEnabled(True)
        self.setDocument(document)
        if ours:
            old.deleteLater()
        self._scroll_to = position
        self._restore_scroll()
        QTimer.singleShot(1000, document, self._give_up_scroll)

    def _restore_scroll(self) -> None:
        """Qt lays a long document out bit by bit, so the old position may not exist yet."""
        if self._scroll_to:
            bar = self.verticalScrollBar()
            bar.setValue(self._scroll_to)
            if bar.maximum() >= self._scroll_to:
                self._scroll_to = 0

    def _give_up_scroll(self) -> None:
        self._scroll_to = 0

    def _follow(self, url: QUrl) -> None:
        target = link_target(url)
        if target.startswith("#"):
            self.scrollToAnchor(url.fragment())
        else:
            self.followed.emit(target)
