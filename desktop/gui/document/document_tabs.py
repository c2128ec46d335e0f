"""A tab for each open document, and for each one that is being written."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject

from repotell.desktop.gui.common.session import Session
from repotell.desktop.gui.document.open_document import OpenDocument

if TYPE_CHECKING:
    from repotell.desktop.gui.document.document_pane import DocumentPane
    from repotell.desktop.gui.shell.side_pane import SidePane


class DocumentTabs(QObject):
    """A document outlives its tab, so that closing one loses no edit that is still on its way to the store."""

    def __init__(self, side: "SidePane", session: Session) -> None:
        super().__init__(side)
        self._side, self._session = side, session
        self._opened: dict[int, OpenDocument] = {}
        self._drafts: dict[object, DocumentPane] = {}
        self.panes: list[DocumentPane] = []
        """The one that was last in front comes last."""
        session.document_wanted.connect(self.open)
        session.drafted.connect(self._show_draft)
        session.draft_ended.connect(self._end_draft)
        side.currentChanged.connect(self._note_front)

    def open(self, key: int) -> "DocumentPane":
        if pane := self._pane_of(key):
            self._opened[key].change()
            return self._side.present(pane, pane.title)
        pane = self._new_pane("Document")
        pane.attach(self._document(key))
        return pane

    def reopen(self, key: int) -> None:
        """A document that has been deleted meanwhile is passed over."""
        pane = self.open(key)
        pane.missing.connect(lambda: self.forget(key))

    def forget(self, key: int) -> None:
        self._side.dismiss(self._pane_of(key))
        if document := self._opened.pop(key, None):
            document.deleteLater()

    def closed(self, pane: "DocumentPane") -> None:
        self.panes.remove(pane)
        pane.save()
        pane.hide()
        pane.deleteLater()

    def save_all(self) -> bool:
        for pane in self.panes:
            pane.save()
        saved = [document.save_and_wait() for document in self._opened.values()]
        return all(saved)

    def _document(self, key: int) -> OpenDocument:
        if key not in self._opened:
            self._opened[key] = document = OpenDocument(self, self._session, key)
            document.changed.connect(lambda: self._report_unseen(document))
        return self._opened[key]

    def _report_unseen(self, document: OpenDocument) -> None:
        if document.error and not self._pane_of(document.id):
            self._session.tasks.failed.emit(document.error)

    def _pane_of(self, key: int) -> "DocumentPane | None":
        return next((pane for pane in self.panes if pane.document and pane.document.id == key), None)

    def _new_pane(self, title: str) -> "DocumentPane":
        from repotell.desktop.gui.document.document_pane import DocumentPane

        self.panes.append(pane := DocumentPane(self._session, title))
        pane.titled.connect(lambda title: self._side.retitle(pane, title))
        return self._side.present(pane, title)

    def _note_front(self) -> None:
        self.panes.sort(key=lambda pane: pane is self._side.currentWidget())

    def _show_draft(self, task: object, title: str, markdown: str) -> None:
        """Only its first draft takes the front; if the user then closes it or opens something else, that stays."""
        if task not in self._drafts:
            self._drafts[task] = self._new_pane(title)
        if (pane := self._drafts[task]) in self.panes:
            pane.show_draft(markdown)

    def _end_draft(self, task: object, key: int | None, watched: bool) -> None:
        """A draft that was stopped stays on screen, and ends again once it is saved."""
        if key is None:
            return
        draft = self._drafts.pop(task, None)
        if draft is None:
            if watched:
                self.open(key)
        elif draft in self.panes and not self._pane_of(key):
            draft.attach(self._document(key))
        elif draft in self.panes:  # a new version of a document that has its tab
            if draft is self._side.currentWidget():
                self.open(key)
            self._side.dismiss(draft)
