"""Repositories, and the open one's conversations and documents."""

from collections.abc import Callable
from datetime import date, datetime
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QLineEdit

from repotell.desktop.gui.common.session import Session
from repotell.desktop.gui.common.widgets import ask_for_text, button, column, confirm, label, row
from repotell.desktop.gui.setup.indexing import Indexer
from repotell.desktop.gui.shell.shelf import Row, Shelf
from repotell.job import Job

_MOST_REPOSITORIES = 4


def _when(seconds: float) -> str:
    moment, today = datetime.fromtimestamp(seconds), date.today()
    if moment.date() == today:
        return f"Today, {moment:%H:%M}"
    return f"{moment.day} {moment:%b}" if moment.year == today.year else f"{moment.day} {moment:%b %Y}"


class Sidebar(QFrame):
    reloaded = Signal()
    forgetting = Signal(object)
    conversation_deleted = Signal(int)
    document_deleted = Signal(int)

    def __init__(self, session: Session, indexer: Indexer) -> None:
        super().__init__()
        self._session, self._indexer = session, indexer
        self._known: dict[Path, bool] = {}
        self._stored: list[Row] = []
        self._working: list[Row] = []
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
        session.theme.changed.connect(self._show_repositories)

    def reload(self) -> None:
        session, workspace, words = self._session, self._session.workspace, self.search.text().strip()

        def work(_: Job) -> tuple[dict[Path, bool], list[Row], list[Row]]:
            app = session.app
            found = app.conversations.search(words, workspace) if words else app.conversations.list(workspace)
            return (
                {root: root.is_dir() for root in app.repositories()},
                [Row(each.id, each.title, f"{each.excerpt or each.title}\n{_when(each.updated)}") for each in found],
                [
                    Row(each.id, each.title, detail=_when(each.updated) + (" · edited" if each.edited else ""))
                    for each in app.documents.list(workspace)
                ],
            )

        def done(found: tuple[dict[Path, bool], list[Row], list[Row]]) -> None:
            self._known = found[0]
            self._show_repositories()
            self.conversations.empty.setText(
                "No conversation has those words." if words else "What you ask is kept here."
            )
            self._stored = found[1]
            self._show_conversations()
            self.documents.show_rows(found[2])
            self.reloaded.emit()

        session.start(self, work, done, slot="reload")

    def show_working(self, rows: list[Row]) -> None:
        """The conversations that are being answered, which come first, whether they are stored yet or not."""
        if rows != self._working:
            # One that has just ended keeps its place until the stored ones are read again.
            listed = {shown.key for shown in (*self._stored, *rows)}
            ended = [old for old in self._working if isinstance(old.key, int) and old.key not in listed]
            self._stored[:0] = [old._replace(working=False) for old in ended]
            self._working = rows
            self._show_conversations()

    def _show_conversations(self) -> None:
        titles = {stored.key: stored.text for stored in self._stored}
        first = [shown._replace(text=titles.get(shown.key, shown.text)) for shown in self._working]
        keys = {shown.key for shown in first}
        self.conversations.show_rows([*first, *(stored for stored in self._stored if stored.key not in keys)])

    @property
    def known(self) -> dict[Path, str]:
        """The names of the repositories that still exist, the most recent first."""
        names = {shown.key: shown.text for shown in self.repositories.rows}
        return {root: names[root] for root, exists in self._known.items() if exists}

    def _show_repositories(self) -> None:
        from repotell.engine.home.catalog import distinct_names

        rows, names = [], distinct_names({*self._known, *self._indexer.watched})
        for root, name in sorted(names.items(), key=lambda named: (named[0].name.lower(), named[0])):
            if watched := self._indexer.watched.get(root):
                state = watched.summary
            else:
                state = "Refreshes when opened" if self._known[root] else "Folder not found"
            rows.append(Row(root, name, f"{root}\n{state}", state))
        self.repositories.show_rows(rows)
        if not self.repositories.hasFocus():
            self.repositories.select(self._session.root)
        self.repositories.setFixedHeight(min(len(rows), _MOST_REPOSITORIES) * self.repositories.sizeHintForRow(0))

    def ask_to_forget(self, root: Path) -> None:
        detail = "Its indexes are deleted. The folder, its conversations and its documents are kept."
        confirm(self, f"Forget {root.name}?", detail, "Forget", lambda: self.forgetting.emit(root))

    def _rename(self, store: str, chosen: Row) -> None:
        def rename(title: str) -> None:
            self._session.change(lambda app: getattr(app, store).rename(chosen.key, title))

        if isinstance(chosen.key, int):  # or else its first message is still being stored
            ask_for_text(self, "Rename", "New name:", chosen.text, rename)

    def _delete(self, store: str, announce: Callable[[int], object], chosen: Row) -> None:
        def delete() -> None:
            announce(chosen.key)
            self._session.change(lambda app: getattr(app, store).delete(chosen.key))

        if isinstance(chosen.key, int):
            confirm(self, f"Delete “{chosen.text}”?", "This cannot be undone.", "Delete", delete)

    def _export(self, chosen: Row) -> None:
        from repotell.desktop.gui.document.exporting import export_markdown

        if isinstance(key := chosen.key, int):
            export_markdown(self, self._session, chosen.text, lambda: self._session.app.conversations.markdown(key))
