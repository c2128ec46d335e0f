"""Follows the open repository's branch and changes, and what is timely, from a worker."""

import time
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer, Signal

from repotell.desktop.gui.common.session import Session
from repotell.job import Job

if TYPE_CHECKING:
    from repotell.engine.changes.status import Status
    from repotell.engine.documents.offers import Offer

_REST_SECONDS, _REST_SECONDS_BEHIND, _LONGEST_REST = 1.5, 4, 10
_IDLE_SHARE = 20  # looking takes at most this part of the time


class Whereabouts(QObject):
    moved = Signal()
    offers_changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self.status: Status | None = None
        self.offers: tuple[Offer, ...] = ()
        self.is_watched = True
        """Whether the window is the one in front."""
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.look)
        session.repository_changed.connect(self._begin)

    def _begin(self) -> None:
        self._session.tasks.abandon(self, "look")
        self._take_status(None)
        self._take_offers(())
        self.look()

    def look(self) -> None:
        """The branch is shown as soon as it is known, since the offers may have history to read."""
        self._timer.stop()
        if (workspace := self._session.workspace) is None:
            return
        before, offered, started = self.status, self.offers, time.monotonic()

        def read(job: Job) -> "Status":
            status = workspace.status(job=job)
            return before if before and status == before else status

        def show(status: "Status") -> None:
            self._take_status(status)
            self._session.start(
                self, lambda job: workspace.offers(status, job=job), offer, failed=lambda _: offer(()), slot="look"
            )

        def offer(offers: "tuple[Offer, ...]") -> None:
            is_idle = self.status is before and offers == offered
            self._take_offers(offers)
            least = _REST_SECONDS if self.is_watched else _REST_SECONDS_BEHIND
            fair = min(_LONGEST_REST, (time.monotonic() - started) * _IDLE_SHARE) if is_idle else 0
            self._timer.start(round(1000 * max(least, fair)))

        def lost(_: object) -> None:  # the sidebar and the index say why
            self._take_status(None)
            offer(())

        self._session.start(self, read, show, failed=lost, slot="look")

    def mark_seen(self) -> None:
        if workspace := self._session.workspace:
            self._session.start(self, lambda _: workspace.mark_seen(), lambda _: self.look(), essential=True)

    def _take_status(self, status: "Status | None") -> None:
        if status is not self.status:
            self.status = status
            self.moved.emit()

    def _take_offers(self, offers: "tuple[Offer, ...]") -> None:
        if offers != self.offers:
            self.offers = offers
            self.offers_changed.emit()
