"""A document's versions: see what each one changed, read it, and bring it back."""

from datetime import datetime
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QDialog, QListWidget, QStackedWidget, QTextEdit, QWidget

from repotell.desktop.gui.common.session import Session
from repotell.desktop.gui.common.widgets import button, column, frame, label, row, tip
from repotell.desktop.gui.document.differences import differences
from repotell.desktop.gui.document.markdown_view import MarkdownView
from repotell.desktop.gui.document.open_document import OpenDocument

if TYPE_CHECKING:
    from repotell.engine.saved.documents import SavedText

_ORIGINS = {"generated": "Written", "edited": "Edited by you", "merged": "With your edits", "restored": "Restored"}
_CHANGES, _AGAINST_NOW, _TEXT = "What it changed", "What has changed since", "Text"


class VersionsDialog(QDialog):
    def __init__(self, parent: QWidget, session: Session, document: OpenDocument) -> None:
        super().__init__(parent)
        self._session, self._document = session, document
        self._versions: list[SavedText] = []
        self.setWindowTitle("Versions")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(900, 580)
        self.choices, self.view = QListWidget(), MarkdownView(session.tasks, session.theme)
        self.choices.setAccessibleName("Versions")
        self.choices.setFixedWidth(self.fontMetrics().averageCharWidth() * 34)
        self.choices.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.choices.currentRowChanged.connect(self._look)
        self.changes, self.shown, self._stack = QTextEdit(readOnly=True), QComboBox(), QStackedWidget()
        self.changes.setAccessibleName("Differences")
        self.changes.setFrameShape(QTextEdit.Shape.NoFrame)
        self.changes.document().setDocumentMargin(16)
        self.shown.setAccessibleName("Show")
        self.shown.addItems([_CHANGES, _AGAINST_NOW, _TEXT])
        self.shown.currentIndexChanged.connect(self._look)
        self._stack.addWidget(self.changes)
        self._stack.addWidget(self.view)
        self._restore = button("Restore", self.accept, "primary")
        self._restore.setEnabled(False)
        kept = label("Restoring keeps the current text as a version.", "muted")
        beside = column(row(self.shown, None), frame(row(self._stack, margins=(3, 3)), "card"))
        buttons = row(kept, None, button("Close", self.reject), self._restore)
        self.setLayout(column(row(self.choices, beside, spacing=12), buttons, margins=(14, 14), spacing=10))
        document.save()
        session.start(
            self, lambda _: session.app.documents.versions(document.id), self._list, after=document.last_change
        )

    def _list(self, versions: "list[SavedText]") -> None:
        self._versions = versions
        for index, version in enumerate(versions):
            what = _ORIGINS.get(version.origin) or version.note.removesuffix(".")
            when = f"{datetime.fromtimestamp(version.time):%d %b %Y, %H:%M}".lstrip("0")
            self.choices.addItem(f"{what}\n{when}" + (" · current" if index == 0 else ""))
            self.choices.item(index).setToolTip(tip(what))
        self.choices.setCurrentRow(0)

    def _look(self) -> None:
        index, wanted, colours = self.choices.currentRow(), self.shown.currentText(), self._session.theme.colours
        if index < 0:
            return
        self._restore.setEnabled(index > 0)
        newer, older = (index, index + 1) if wanted == _CHANGES else (0, index)
        if wanted == _TEXT or older in (newer, len(self._versions)):  # the first has nothing to differ from
            self._stack.setCurrentWidget(self.view)
            self.view.show_markdown(self._versions[index].markdown)
            return
        old, new = self._versions[older].markdown, self._versions[newer].markdown
        self._stack.setCurrentWidget(self.changes)
        self._session.start(self, lambda _: differences(old, new, colours), self.changes.setHtml, slot="differences")

    def accept(self) -> None:
        session, document, version = self._session, self._document, self._versions[self.choices.currentRow()]
        document.change(lambda: session.app.documents.restore(document.id, version.id))
        super().accept()
