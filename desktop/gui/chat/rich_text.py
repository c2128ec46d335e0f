"""A reply's text in the chat: as tall as it needs to be, and sealed like a document."""

import math
from typing import TYPE_CHECKING

from PySide6.QtCore import QSizeF, Qt, QUrl
from PySide6.QtWidgets import QSizePolicy

from repotell.desktop.gui.common.session import Session
from repotell.desktop.gui.common.theme import text_style
from repotell.desktop.gui.document.markdown_view import PageView, SealedDocument, link_target

if TYPE_CHECKING:
    from repotell.desktop.gui.chat.citations import Diagrams


class RichText(PageView):
    """Shows only HTML that `rendering` made, or that was escaped."""

    def __init__(self, session: Session, name: str) -> None:
        super().__init__(session.theme)
        self._session, self._html, self._watches_diagrams = session, "", False
        self._diagrams: Diagrams = ()
        self._document = document = SealedDocument(session.theme.colours, self)
        self.setDocument(document)
        document.setDocumentMargin(0)
        self.setOpenLinks(False)
        self.setAccessibleName(name)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.anchorClicked.connect(self.follow)
        self.followed.connect(session.link_followed)
        self.highlighted.connect(self.hover)
        document.documentLayout().documentSizeChanged.connect(self._fit)
        session.theme.changed.connect(self._restyle)
        self.hide()

    def show_html(self, html: str, diagrams: "Diagrams" = ()) -> None:
        if (html, diagrams) != (self._html, self._diagrams):
            self._html, self._diagrams = html, diagrams
            self._fill()
        self.setVisible(bool(html))

    def _fill(self) -> None:
        self._document.drawings.clear()
        if not self._diagrams:
            self.setHtml(self._html)
            return
        from repotell.desktop.gui.document.rendering import Page
        from repotell.desktop.gui.pictures.in_document import DiagramPointer

        page = Page((self._html,), diagrams=self._diagrams)
        for _ in self._document.fill(page, self._theme.zoom / 100):
            pass
        if not self._watches_diagrams:
            self._watches_diagrams = True
            DiagramPointer(self, self._session)
        self.shown.emit(page)

    def follow(self, url: QUrl) -> None:
        self._session.link_followed.emit(link_target(url))

    def hover(self, url: QUrl) -> None:
        self._session.link_hovered.emit(url.toString())

    def _fit(self, size: QSizeF) -> None:
        self.setFixedHeight(math.ceil(size.height()))

    def _restyle(self) -> None:
        self.document().setDefaultStyleSheet(text_style(self._theme.colours))
        self._fill()
