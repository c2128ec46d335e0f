"""What is timely, on a repository's first page: a click each."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtWidgets import QPushButton, QSizePolicy, QWidget

from repotell.desktop.gui.common.widgets import Line, button, clear, column, label, picture, row, tip
from repotell.engine.documents.registry import kind_named

if TYPE_CHECKING:
    from repotell.engine.documents.offers import Offer


class _OfferButton(QPushButton):
    def __init__(self, offer: "Offer", *others: QWidget) -> None:
        super().__init__()
        self.setAccessibleName(offer.title)
        self.setAccessibleDescription(offer.detail)
        self.setToolTip(tip(offer.detail))
        self.setProperty("look", "offer")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        words = column(Line(offer.title, "strong"), Line(offer.detail, "muted"), spacing=0)
        self._row = row(picture(kind_named(offer.kind).icon), words, *others, margins=(14, 7), spacing=10)
        self.setLayout(self._row)

    def sizeHint(self) -> QSize:
        return self._row.sizeHint()


class OfferList(QWidget):
    taken = Signal(object)
    seen = Signal()
    """The user does not care for what is new."""

    def __init__(self) -> None:
        super().__init__()
        self._layout = column()
        self.setLayout(self._layout)
        self.hide()

    def show_offers(self, offers: "Sequence[Offer]") -> None:
        from repotell.engine.documents.offers import NEWS

        clear(self._layout)
        self._layout.addWidget(label("Suggested now", "section"))
        for offer in offers:
            others = [button("Mark as seen", self.seen.emit, "glyph", "close")] if offer.kind == NEWS else []
            made = _OfferButton(offer, *others)
            made.clicked.connect(partial(self._take, offer))
            self._layout.addWidget(made)
        self.setVisible(bool(offers))

    def _take(self, offer: "Offer", *_: object) -> None:
        self.taken.emit(offer)
