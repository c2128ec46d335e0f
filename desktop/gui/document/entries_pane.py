"""Every entry of the notes and everything left out of them, to move, hide or bring back."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QMenu, QTreeWidget, QTreeWidgetItem, QWidget

from repotell.desktop.gui.common.session import Session
from repotell.desktop.gui.common.widgets import button, column, menu_item, row, tip
from repotell.desktop.gui.document.open_document import OpenDocument
from repotell.job import Job

if TYPE_CHECKING:
    from repotell.engine.saved.notes_entries import Placed

_HIDDEN = "hidden"
_INDEX = Qt.ItemDataRole.UserRole
_REASONS = {
    "merge": "A merge",
    "reverted": "Reverted",
    "already-released": "Already released",
    "release": "A release chore",
    "outside-path": "Outside the folder",
    "hidden": "Hidden by you",
}


class EntriesPane(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._document: OpenDocument | None = None
        self._extra = b""
        self._placed: list[Placed] = []
        self.tree = QTreeWidget(columnCount=2)
        self.tree.setHeaderHidden(True)
        self.tree.setUniformRowHeights(True)
        self.tree.setIndentation(14)
        self.tree.setAccessibleName("Entries")
        self.tree.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.tree.header().setStretchLastSection(False)
        self.tree.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.tree.setColumnWidth(1, 140)
        self.move_to = button("Move to", look="menu")
        self.move_to.setMenu(QMenu(self))
        self.leave_out = button("Hide", lambda: self._choose(_HIDDEN))
        self.bring_back = button("Bring back", lambda: self._choose(None))
        self._commit = button("Show the commit", self._show_commit)
        buttons = row(self.move_to, self.leave_out, self.bring_back, None, self._commit)
        self.setLayout(column(buttons, self.tree, margins=(10, 8)))
        QShortcut(QKeySequence("Delete"), self.tree, self.leave_out.click, context=Qt.ShortcutContext.WidgetShortcut)
        self.tree.itemSelectionChanged.connect(self._enable)
        self.tree.itemActivated.connect(self._show_commit)
        self._enable()

    def show_document(self, document: OpenDocument) -> None:
        extra = document.saved.extra if document.saved else b""

        def read(_: Job) -> "tuple[dict[str, str], list[Placed]]":
            from repotell.engine.documents.notes.facts import SECTIONS
            from repotell.engine.saved.notes_entries import placed_entries

            return SECTIONS, placed_entries(extra)

        if document is not self._document:
            self.tree.clear()
        if (document, extra) != (self._document, self._extra):
            self._document, self._extra = document, extra
            self._session.start(self, read, lambda found: self._fill(*found), slot="entries")

    def _fill(self, sections: dict[str, str], placed: "list[Placed]") -> None:
        scrolled, bold = self.tree.verticalScrollBar().value(), self.font()
        bold.setBold(True)
        self.tree.clear()
        self._placed = placed
        for section, heading in (sections | {_HIDDEN: "Left out"}).items():
            members = [self._item(index) for index, entry in enumerate(placed) if entry.section == section]
            if members:
                group = QTreeWidgetItem([f"{heading} ({len(members):,})"])
                group.setFont(0, bold)
                group.setFlags(Qt.ItemFlag.ItemIsEnabled)
                group.addChildren(members)
                self.tree.addTopLevelItem(group)
                for member in members:
                    member.setFirstColumnSpanned(not member.text(1))
        self.tree.expandAll()
        self.tree.doItemsLayout()
        self.tree.verticalScrollBar().setValue(scrolled)
        self.move_to.menu().clear()
        for section, heading in sections.items():
            menu_item(self.move_to.menu(), heading, partial(self._choose, section))

    def _item(self, index: int) -> QTreeWidgetItem:
        entry = self._placed[index]
        item = QTreeWidgetItem([entry.text.replace("`", ""), _REASONS.get(entry.note, entry.note.capitalize())])
        item.setData(0, _INDEX, index)
        item.setToolTip(0, tip(entry.text))
        item.setForeground(1, self.palette().placeholderText())
        return item

    def _selected(self) -> "list[Placed]":
        return [self._placed[item.data(0, _INDEX)] for item in self.tree.selectedItems()]

    def _enable(self) -> None:
        hidden = {entry.section == _HIDDEN for entry in self._selected()}
        self.move_to.setEnabled(bool(hidden))
        self._commit.setEnabled(bool(hidden))
        self.leave_out.setEnabled(False in hidden)
        self.bring_back.setEnabled(True in hidden)

    def _choose(self, section: str | None) -> None:
        """With no section, what is left out goes back to its own."""
        from repotell.engine.saved.notes_entries import move_entries

        session, document, workspace = self._session, self._document, self._session.workspace
        choices = {e.key: section or e.home for e in self._selected() if section or e.section == _HIDDEN}
        if document and workspace and choices:
            document.change(lambda: move_entries(session.app.documents, workspace, document.id, choices))

    def _show_commit(self) -> None:
        for entry in self._selected()[:1]:
            self._session.link_followed.emit(f"commit:{entry.commit}")
