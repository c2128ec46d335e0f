"""The scrolling list of turns. It stays at the end while a reply grows, unless the user has scrolled away."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QScrollArea, QWidget

from repotell.desktop.gui.common.widgets import centred, column

READING_WIDTH = 780
_NEAR_TOP, _NEAR_END = 500, 24


class Transcript(QScrollArea):
    earlier_wanted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._from_end: int | None = 0
        self.pinned: QWidget | None = None
        """A turn that is read from its start, which following the end must not scroll away."""
        self._turns = column(None, margins=(16, 14), spacing=22)
        turns, page = QWidget(), QWidget()
        turns.setLayout(self._turns)
        page.setLayout(centred(turns, READING_WIDTH))
        self.setWidget(page)
        self.setWidgetResizable(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setAccessibleName("Conversation")
        self.verticalScrollBar().rangeChanged.connect(self._hold_place)
        self.verticalScrollBar().valueChanged.connect(self._scrolled)

    @property
    def wants_earlier(self) -> bool:
        return self.verticalScrollBar().value() < _NEAR_TOP

    def follow_end(self) -> None:
        self._from_end, self.pinned = 0, None

    def stay(self) -> None:
        """What grows next was opened by the user, and is read where it is."""
        self._from_end, self.pinned = None, None

    def append(self, turn: QWidget) -> None:
        self.follow_end()
        self._turns.insertWidget(self._turns.count() - 1, turn)

    def prepend(self, turns: list[QWidget]) -> None:
        bar = self.verticalScrollBar()
        self._from_end = bar.maximum() - bar.value()
        for index, turn in enumerate(turns):
            self._turns.insertWidget(index, turn)

    def _hold_place(self) -> None:
        bar, from_end = self.verticalScrollBar(), self._from_end
        if from_end is not None:
            pinned, highest = self.pinned, bar.maximum()
            bar.setValue(min(highest - from_end, pinned.y() - _NEAR_END // 2 if pinned else highest))
            self._from_end, self.pinned = from_end, pinned

    def _scrolled(self, value: int) -> None:
        self.pinned = None
        self._from_end = 0 if self.verticalScrollBar().maximum() - value < _NEAR_END else None
        if self.wants_earlier:
            self.earlier_wanted.emit()
