"""A saved document while it is open: its text, autosave, and changes that must reach the store in order."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer, Signal

from repotell.desktop.gui.common.session import Session
from repotell.desktop.gui.common.threads import Task
from repotell.errors import RepotellError, RequestError
from repotell.job import Job

if TYPE_CHECKING:
    from repotell.engine.saved.documents import SavedDocument
    from repotell.engine.saved.revising.edits import Edit

_AUTOSAVE_MILLISECONDS = 700


def _as_listed(saved: "SavedDocument") -> tuple[str, bool, float]:
    """What lists show of it: they give the time to the minute."""
    return saved.title, saved.edited, saved.updated // 60


class OpenDocument(QObject):
    changed = Signal()

    def __init__(self, parent: QObject, session: Session, key: int) -> None:
        super().__init__(parent)
        self._session, self.id = session, key
        self.saved: SavedDocument | None = None
        self.text = ""
        self.headings: list[str] = []
        """Those that its kind can have."""
        self.error: RepotellError | None = None
        self._base = self._stored = ""
        self.last_change: Task | None = None
        self._timer = QTimer(self, singleShot=True, interval=_AUTOSAVE_MILLISECONDS)
        self._timer.timeout.connect(self.save)

    @property
    def unsaved(self) -> bool:
        return self.text != self._stored

    def edit(self, text: str) -> None:
        self.text = text
        if not self._timer.isActive():
            self._timer.start()

    def revise(self, *edits: "Edit", base: str) -> None:
        """`base` is the text whose lines the edits name."""
        self.change(lambda: self._session.app.documents.revise(self.id, *edits, base=base))

    def undo(self) -> None:
        self.change(lambda: self._session.app.documents.undo(self.id))

    def redo(self) -> None:
        self.change(lambda: self._session.app.documents.redo(self.id))

    def save(self) -> None:
        if self.text != self._base:
            self.change()

    def save_and_wait(self) -> bool:
        """For closing: whether every edit is stored."""
        self.save()
        if self.last_change:
            self.last_change.ended.wait()
        return not self.unsaved

    def change(self, work: Callable[[], object] | None = None) -> None:
        """Stores any edits, does any work, and shows what the store then holds."""
        self._timer.stop()
        text, self._base = self.text, self.text
        refusals: list[str] = []

        def run(_: Job) -> "SavedDocument":
            documents = self._session.app.documents
            if text != self._stored:
                documents.edit(self.id, text, base=self._stored)
                self._stored = text
            try:
                if work:
                    work()
            except RequestError as error:  # an edit that cannot be made is no failure to save
                refusals.append(str(error))
            saved = documents.get(self.id)
            if saved.extra:
                from repotell.engine.saved.notes_entries import HEADINGS

                self.headings = list(HEADINGS.values())
            return saved

        def done(saved: "SavedDocument") -> None:
            for refusal in refusals:
                self._session.said.emit(refusal)
            if self.saved is None and task is not self.last_change:
                return  # it would show as loaded and empty, until the later change brought its text
            before, self.saved, self.error = self.saved, saved, None
            # Text that was typed meanwhile stays; its own save merges it with what is stored now.
            if task is self.last_change and self.text == text:
                self.text = self._base = self._stored = saved.markdown
            self.changed.emit()
            if before and _as_listed(before) != _as_listed(saved):
                self._session.stored_changed.emit()

        def failed(error: RepotellError) -> None:
            self._base, self.error = self._stored, error
            self.changed.emit()

        task = self.last_change = self._session.start(
            self, run, done, failed=failed, after=self.last_change, essential=True
        )
