"""What has been indexed, and which files were skipped and why."""

from PySide6.QtCore import QStringListModel, Qt
from PySide6.QtWidgets import QAbstractItemView, QLineEdit, QListView, QWidget

from repotell.desktop.gui.common.session import Session
from repotell.desktop.gui.common.widgets import button, column, frame, label, row
from repotell.desktop.gui.setup.indexing import Indexer


class IndexPane(QWidget):
    def __init__(self, session: Session, indexer: Indexer) -> None:
        super().__init__()
        self._session, self._indexer = session, indexer
        self._shown: object = None
        self.summary, self.vectors = label(look="strong", wrap=True), label(look="muted", wrap=True)
        self._fetch = button("Download the embedding model", lambda: session.command.emit("embeddings"))
        self.count, self.filter = label(look="strong"), QLineEdit(placeholderText="Filter by path or reason")
        self.filter.setAccessibleName("Filter skipped files")
        self.skipped, files = QStringListModel(self), QListView(uniformItemSizes=True)
        files.setModel(self.skipped)
        files.setAccessibleName("Skipped files")
        files.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        files.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        files.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        buttons = row(button("Index again", indexer.refresh), self._fetch, None)
        top = frame(column(self.summary, self.vectors, buttons, margins=(14, 10)), "bar")
        self.setLayout(
            column(top, column(row(self.count, self.filter, spacing=24), files, margins=(14, 10)), spacing=0)
        )
        self.filter.textChanged.connect(self._show)
        indexer.changed.connect(self._show)
        session.readiness_changed.connect(self._show)
        self._show()

    def _show(self) -> None:
        watched, ready = self._indexer.current, self._session.readiness
        state, lacking = watched and watched.state, bool(ready and not ready.embeddings)
        self.summary.setText(str(watched.error or watched.summary) if watched else "No repository is open.")
        meaning = "Search goes by keywords only." if lacking else "Search goes by keywords and by meaning."
        self.vectors.setText(f"{meaning} The index follows changes on disk by itself.")
        self._fetch.setVisible(lacking)
        skipped, words = state.skipped if state else {}, self.filter.text().casefold()
        if self._shown != (skipped, words):
            self._shown = skipped, words
            lines = (f"{path}   ·  {reason}" for path, reason in skipped.items())
            self.skipped.setStringList([line for line in lines if words in line.casefold()])
            self.count.setText(f"Skipped files: {len(skipped):,}" if skipped else "No file was skipped")
