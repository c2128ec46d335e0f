"""Keeps the reader's place when a document is drawn again or changes its width."""

import time
from collections.abc import Callable, Iterator

from PySide6.QtCore import QObject, QPoint, QRectF, QTimer
from PySide6.QtWidgets import QTextBrowser

_SLICE_SECONDS = 0.015
_BLOCKS_A_STEP, _BLOCKS_BELOW = 100, 200
_LONG = 2000  # blocks


class ReadingPlace(QObject):
    """To paint, Qt lays out all that lies above in one go. So painting waits until that has been done in steps."""

    def __init__(self, view: QTextBrowser) -> None:
        super().__init__(view)
        self._view = view
        self._steps: Iterator[None] | None = None
        self._block, self._offset = 0, 0
        self._timer = QTimer(self, interval=0)
        self._timer.timeout.connect(self._advance)

    @property
    def is_reached(self) -> bool:
        return self._steps is None

    def keep(self, change: Callable[[], object]) -> None:
        """The same block stands at the top after the change."""
        view = self._view
        if self.is_reached:
            scrolled = view.verticalScrollBar().value()
            self._block = view.cursorForPosition(QPoint(0, 0)).blockNumber() if scrolled else 0
            self._offset = scrolled and scrolled - self._top_of(self._block)
        self._steps = self._lay_out()
        is_slow = self._block and view.document().blockCount() > _LONG
        if is_slow:
            view.viewport().setUpdatesEnabled(False)
            view.verticalScrollBar().setValue(0)  # or a resize would lay out down to there at once
        change()
        if is_slow:
            self._timer.start()
        else:
            self.reach()

    def forget(self) -> None:
        self._block = self._offset = 0
        self.reach()

    def reach(self) -> None:
        if self.is_reached:
            return
        self._timer.stop()
        self._steps, bar = None, self._view.verticalScrollBar()
        position = self._top_of(self._block) + self._offset if self._block or self._offset else 0
        if position > bar.maximum():  # the range lags behind the layout
            document = self._view.document()
            end = self._box_of(self._block + _BLOCKS_BELOW).bottom() + document.documentMargin()
            bar.setMaximum(max(bar.maximum(), int(end) - self._view.viewport().height()))
        bar.setValue(position)
        self._view.viewport().setUpdatesEnabled(True)

    def _top_of(self, number: int) -> int:
        return int(self._box_of(number).top())

    def _box_of(self, number: int) -> QRectF:
        document = self._view.document()
        block = document.findBlockByNumber(min(number, document.blockCount() - 1))
        return document.documentLayout().blockBoundingRect(block)

    def _lay_out(self) -> Iterator[None]:
        for number in range(0, self._block + _BLOCKS_BELOW + _BLOCKS_A_STEP, _BLOCKS_A_STEP):
            self._top_of(number)
            yield

    def _advance(self) -> None:
        deadline = time.monotonic() + _SLICE_SECONDS
        for _ in self._steps or ():
            if time.monotonic() > deadline:
                return
        self.reach()
