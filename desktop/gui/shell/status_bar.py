"""The foot of the window: passing messages, the index's state and the model's."""

from PySide6.QtWidgets import QStatusBar

from repotell.desktop.gui.common.session import Session
from repotell.desktop.gui.common.theme import icon
from repotell.desktop.gui.common.widgets import Busy, button, literal, shortened, tip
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
        self.model = button("Models", lambda: session.command.emit("models"), "quiet")
        for part in (self.opening, self.indexing, self.tools, self.index, self.model):
            self.addPermanentWidget(part)
        for part in (self.opening, self.indexing, self.tools, self.index):
            part.hide()
        self.indexing.setFixedWidth(280)
        self.setContentsMargins(8, 0, 6, 0)
        session.said.connect(lambda text: self.showMessage(text, _MESSAGE_MILLISECONDS))
        session.link_hovered.connect(lambda target: self.showMessage(target.removeprefix("commit:")))
        session.link_followed.connect(self.clearMessage)
        session.opening.connect(lambda event: self.opening.report(event) if event else self.opening.hide())
        session.readiness_changed.connect(self._show_model)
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

    def _show_model(self) -> None:
        if ready := self._session.readiness:
            name = literal(shortened(ready.short_name, 36))
            if ready.writes:
                text, glyph = f" {name}", "ready"
            elif name:
                text, glyph = f" {name} is not ready", "warning"
            else:
                text, glyph = "No model", "settings"
            self.model.setText(text)
            self.model.setIcon(icon(glyph))
            self.model.setToolTip(tip(ready.problem or "Choose or download models"))
