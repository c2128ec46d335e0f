"""Repositories, and the open one's conversations and documents."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from PySide6.QtCore import QPoint, QSize, Qt, Signal
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QFrame, QLineEdit, QListWidget, QListWidgetItem, QMenu

from repotell.desktop.gui.common.session import Session
from repotell.desktop.gui.common.theme import icon
from repotell.desktop.gui.common.widgets import ask_for_text, button, column, confirm, label, row, tip
from repotell.desktop.gui.setup.indexing import Indexer
from repotell.job import Job


class Row(NamedTuple):
    key: Any
    text: str
    hint: str = ""


class Shelf(QListWidget):
    chosen = Signal(object)

    def __init__(self, name: str, glyph: str, empty: str) -> None:
        super().__init__()
        self._glyph, self._rows = glyph, list[Row]()
        self._selected: Any = None
        self.empty = label(empty, "muted", wrap=True)
        self.empty.setContentsMargins(6, 2, 6, 2)
        self.empty.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.setAccessibleName(name)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setUniformItemSizes(True)
        self.setIconSize(QSize(16, 16))
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.customContextMenuRequested.connect(self._menu)
        self.itemClicked.connect(self._choose)
        self.offer("Open", lambda chosen: self.chosen.emit(chosen.key), "Return")
        self.hide()

    def offer(self, text: str, act: Callable[[Row], object], keys: str = "") -> None:
        action = QAction(text, self, shortcut=QKeySequence(keys), shortcutContext=Qt.ShortcutContext.WidgetShortcut)
        action.triggered.connect(lambda: self.currentRow() >= 0 and act(self._rows[self.currentRow()]))
        self.addAction(action)

    def show_rows(self, rows: Sequence[Row]) -> None:
        if [shown.key for shown in self._rows] != [new.key for new in rows]:
            self.clear()
            for _ in rows:
                self.addItem(QListWidgetItem(icon(self._glyph), ""))
            self._rows = list(rows)
            self.select(self._selected)
        self._rows = list(rows)
        for index, shown in enumerate(rows):
            self.item(index).setText(shown.text)
            self.item(index).setToolTip(tip(shown.hint or shown.text))
        self.setVisible(bool(rows))
        self.empty.setVisible(not rows)

    def select(self, key: Any) -> None:
        self._selected = key
        self.setCurrentRow(next((index for index, shown in enumerate(self._rows) if shown.key == key), -1))

    def _choose(self, item: QListWidgetItem) -> None:
        self.chosen.emit(self._rows[self.row(item)].key)

    def _menu(self, point: QPoint) -> None:
        if self.itemAt(point):
            menu = QMenu(self)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            menu.addActions(self.actions())
            menu.popup(self.viewport().mapToGlobal(point))


class Sidebar(QFrame):
    reloaded = Signal()
    forgetting = Signal(object)
    conversation_deleted = Signal(int)
    document_deleted = Signal(int)

    def __init__(self, session: Session, indexer: Indexer) -> None:
        super().__init__()
        self._session, self._indexer = session, indexer
        self._known: dict[Path, bool] = {}
        self.repositories = Shelf("Repositories", "folder", "None yet.")
        self.conversations = Shelf("Conversations", "chat", "What you ask is kept here.")
        self.documents = Shelf("Documents", "document", "Documents are saved here as they are written.")
        self.search = QLineEdit(placeholderText="Search conversations", clearButtonEnabled=True)
        self.search.setAccessibleName("Search conversations")
        self.setObjectName("sidebar")
        self.setMinimumWidth(190)
        layout = column(margins=(8, 8), spacing=4)
        for shelf, adding, command, stretch in (
            (self.repositories, "Open a repository", "open", 0),
            (self.conversations, "New conversation", "new", 3),
            (self.documents, "New release notes", "release_notes", 2),
        ):
            add = button(adding, partial(session.command.emit, command), "glyph", "add")
            layout.addLayout(row(label(shelf.accessibleName(), "section"), None, add, margins=(6, 2)))
            if shelf is self.conversations:
                layout.addWidget(self.search)
            layout.addWidget(shelf, stretch)
            layout.addWidget(shelf.empty, stretch)
        self.setLayout(layout)
        self._connect()

    def _connect(self) -> None:
        session = self._session
        self.repositories.chosen.connect(lambda root: session.open(str(root)))
        self.repositories.offer("Forget…", lambda chosen: self.ask_to_forget(chosen.key), "Delete")
        self.documents.chosen.connect(session.document_wanted)
        self.conversations.offer("Export…", self._export)
        for shelf, store, deleted in (
            (self.conversations, "conversations", self.conversation_deleted),
            (self.documents, "documents", self.document_deleted),
        ):
            shelf.offer("Rename…", partial(self._rename, store), "F2")
            shelf.offer("Delete…", partial(self._delete, store, deleted.emit), "Delete")
        self.search.textChanged.connect(lambda _: self.reload())
        session.repository_changed.connect(self.reload)
        session.stored_changed.connect(self.reload)
        self._indexer.changed.connect(self._show_repositories)

    def reload(self) -> None:
        session, workspace, words = self._session, self._session.workspace, self.search.text().strip()

        def work(_: Job) -> tuple[dict[Path, bool], list[Row], list[Row]]:
            app = session.app
            found = app.conversations.search(words, workspace) if words else app.conversations.list(workspace)
            return (
                {root: root.is_dir() for root in app.repositories()},
                [Row(each.id, each.title, each.excerpt) for each in found],
                [Row(each.id, each.title) for each in app.documents.list(workspace)],
            )

        def done(found: tuple[dict[Path, bool], list[Row], list[Row]]) -> None:
            self._known = found[0]
            self._show_repositories()
            self.conversations.empty.setText(
                "No conversation has those words." if words else "What you ask is kept here."
            )
            self.conversations.show_rows(found[1])
            self.documents.show_rows(found[2])
            self.reloaded.emit()

        session.start(self, work, done, slot="reload")

    @property
    def known(self) -> list[Path]:
        """The repositories that still exist, the most recent first."""
        return [root for root, exists in self._known.items() if exists]

    def _show_repositories(self) -> None:
        rows = []
        for root in sorted({*self._known, *self._indexer.watched}, key=lambda root: (root.name.lower(), root)):
            if watched := self._indexer.watched.get(root):
                state = watched.summary
            else:
                state = "Refreshes when opened" if self._known[root] else "Folder not found"
            rows.append(Row(root, f"{root.name.removesuffix('.git')}\n{state}", f"{root}\n{state}"))
        self.repositories.show_rows(rows)
        if not self.repositories.hasFocus():
            self.repositories.select(self._session.root)
        self.repositories.setFixedHeight(min(len(rows), 4) * self.repositories.sizeHintForRow(0) + 2 if rows else 0)

    def ask_to_forget(self, root: Path) -> None:
        detail = "Its indexes are deleted. The folder, its conversations and its documents are kept."
        confirm(self, f"Forget {root.name}?", detail, "Forget", lambda: self.forgetting.emit(root))

    def _rename(self, store: str, chosen: Row) -> None:
        def rename(title: str) -> None:
            self._session.change(lambda app: getattr(app, store).rename(chosen.key, title))

        ask_for_text(self, "Rename", "New name:", chosen.text, rename)

    def _delete(self, store: str, announce: Callable[[int], object], chosen: Row) -> None:
        def delete() -> None:
            announce(chosen.key)
            self._session.change(lambda app: getattr(app, store).delete(chosen.key))

        confirm(self, f"Delete “{chosen.text}”?", "This cannot be undone.", "Delete", delete)

    def _export(self, chosen: Row) -> None:
        from repotell.desktop.gui.document.exporting import export_markdown

        export_markdown(self, self._session, chosen.text, lambda: self._session.app.conversations.markdown(chosen.key))
