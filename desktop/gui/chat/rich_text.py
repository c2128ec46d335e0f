"""A reply's text in the chat: as tall as it needs to be, and sealed like a document."""

import math

from PySide6.QtCore import QSizeF, Qt, QUrl
from PySide6.QtWidgets import QSizePolicy, QTextBrowser

from repotell.desktop.gui.common.session import Session
from repotell.desktop.gui.common.theme import text_style
from repotell.desktop.gui.document.markdown_view import SealedDocument, link_target


class RichText(QTextBrowser):
    """Shows only HTML that `rendering` made, or that was escaped."""

    def __init__(self, session: Session, name: str) -> None:
        super().__init__()
        self._session, self._theme, self._html = session, session.theme, ""
        self.setDocument(document := SealedDocument(session.theme.colours, self))
        document.setDocumentMargin(0)
        self.setOpenLinks(False)
        self.setAccessibleName(name)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.anchorClicked.connect(self.follow)
        self.highlighted.connect(self.hover)
        document.documentLayout().documentSizeChanged.connect(self._fit)
        session.theme.changed.connect(self._restyle)
        self.hide()

    def show_html(self, html: str) -> None:
        if html != self._html:
            self._html = html
            self.setHtml(html)
        self.setVisible(bool(html))

    def follow(self, url: QUrl) -> None:
        self._session.link_followed.emit(link_target(url))

    def hover(self, url: QUrl) -> None:
        self._session.link_hovered.emit(url.toString())

    def _fit(self, size: QSizeF) -> None:
        self.setFixedHeight(math.ceil(size.height()))

    def _restyle(self) -> None:
        self.document().setDefaultStyleSheet(text_style(self._theme.colours))
        self.setHtml(self._html)
