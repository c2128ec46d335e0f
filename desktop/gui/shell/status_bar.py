"""The foot of the window: passing messages, and the index's state."""

from PySide6.QtWidgets import QStatusBar

from repotell.desktop.gui.common.session import Session
from repotell.desktop.gui.common.widgets import Busy, button
from repotell.desktop.gui.setup.indexing import Indexer

_MESSAGE_MILLISECONDS = 8000


class StatusBar(QStatusBar):
    def __init__(self, session: Session, indexer: Indexer) -> None:
        super().__init__(sizeGripEnabled=False)
        self._session, self._indexer = session, indexer
        self.opening, self.indexing = Busy(), Busy()
        self.opening.add(button("Cancel", session.stop_opening, "quiet"))
        self.index = button("Index", lambda: session.command.emit("index"), "quiet")
        self.index.setToolTip("See what was indexed and what was skipped")
        self.tools = button("Project tools", lambda: session.command.emit("tools"), "quiet", "code")
        self.tools.setToolTip("This repository has tools for the agent. They load only if you allow them.")
        for part in (self.opening, self.indexing, self.tools, self.index):
            self.addPermanentWidget(part)
            part.hide()
        self.indexing.setFixedWidth(280)
        self.setContentsMargins(8, 0, 6, 0)
        session.said.connect(lambda text: self.showMessage(text, _MESSAGE_MILLISECONDS))
        session.link_hovered.connect(lambda target: self.showMessage(target.removeprefix("commit:")))
        session.link_followed.connect(self.clearMessage)
        session.opening.connect(lambda event: self.opening.report(event) if event else self.opening.hide())
        indexer.changed.connect(self._show_index)

    def _show_index(self) -> None:
        watched = self._indexer.current
        if watched and watched.progress:
            self.indexing.report(watched.progress)
        else:
            self.indexing.hide()
        self.tools.setVisible(bool(watched and watched.has_tools))
        self.index.setVisible(bool(watched and (watched.state or watched.error)))
        if watched and watched.error:
            self.index.setText("Indexing failed")
        elif watched and watched.state:
            skipped = len(watched.state.skipped)
            self.index.setText(f"Indexed · {skipped:,} skipped" if skipped else "Indexed")
