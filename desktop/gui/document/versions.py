"""A document's earlier versions: look at one, and bring it back."""

from datetime import datetime
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QListWidget, QWidget

from repotell.desktop.gui.common.session import Session
from repotell.desktop.gui.common.widgets import button, column, frame, label, row
from repotell.desktop.gui.document.markdown_view import MarkdownView
from repotell.desktop.gui.document.open_document import OpenDocument

if TYPE_CHECKING:
    from repotell.engine.saved.documents import SavedText

_ORIGINS = {"generated": "Written", "edited": "Edited by you", "merged": "With your edits", "restored": "Restored"}


class VersionsDialog(QDialog):
    def __init__(self, parent: QWidget, session: Session, document: OpenDocument) -> None:
        super().__init__(parent)
        self._session, self._document = session, document
        self._versions: list[SavedText] = []
        self.setWindowTitle("Earlier versions")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(860, 560)
        self.choices, self.view = QListWidget(), MarkdownView(session.tasks, session.theme)
        self.choices.setAccessibleName("Versions")
        self.choices.setFixedWidth(190)
        self.choices.currentRowChanged.connect(self._look)
        self._restore = button("Restore", self.accept, "primary")
        self._restore.setEnabled(False)
        kept = label("Restoring keeps the current text as a version.", "muted")
        shown = row(self.choices, frame(row(self.view, margins=(3, 3)), "card"), spacing=12)
        self.setLayout(
            column(shown, row(kept, None, button("Close", self.reject), self._restore), margins=(14, 14), spacing=10)
        )
        document.save()
        session.start(
            self, lambda _: session.app.documents.versions(document.id), self._list, after=document.last_change
        )

    def _list(self, versions: "list[SavedText]") -> None:
        self._versions = versions
        for index, version in enumerate(versions):
            origin = _ORIGINS.get(version.origin, version.origin) + (" (current)" if index == 0 else "")
            self.choices.addItem(f"{origin}\n{datetime.fromtimestamp(version.time):%d %b %Y, %H:%M}")
        self.choices.setCurrentRow(0)

    def _look(self, index: int) -> None:
        self.view.show_markdown(self._versions[index].markdown)
        self._restore.setEnabled(index > 0)

    def accept(self) -> None:
        session, document, version = self._session, self._document, self._versions[self.choices.currentRow()]
        document.change(lambda: session.app.documents.restore(document.id, version.id))
        super().accept()
