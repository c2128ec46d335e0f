"""What an empty conversation shows: how to begin, and what is ready."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QGridLayout, QPushButton, QScrollArea, QSizePolicy, QWidget

from repotell.desktop.gui.chat.offer_list import OfferList
from repotell.desktop.gui.common.session import Session
from repotell.desktop.gui.common.widgets import (
    button,
    centred,
    clear,
    column,
    frame,
    label,
    picture,
    row,
    shortened,
    tip,
)
from repotell.engine.documents.registry import kinds

if TYPE_CHECKING:
    from repotell.engine.chat.library import Prompt

_WIDTH, _MARGIN, _MOST_COLUMNS = 700, 20, 3


class Welcome(QScrollArea):
    asked = Signal(str)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._recent: dict[Path, str] = {}
        self._start, self._ideas, self._ready = column(spacing=10), column(spacing=0), column()
        self.offers, self._documents, self._grid = OfferList(), column(), QGridLayout()
        self._tiles: list[QPushButton] = []
        self._grid.setSpacing(6)
        parts = None, self._start, self.offers, column(self._documents, self._grid), self._ideas, self._ready
        inner, page = QWidget(), QWidget()
        inner.setLayout(column(*parts, None, margins=(_MARGIN, _MARGIN), spacing=14))

        page.setLayout(centred(inner, _WIDTH))
        self.setWidget(page)
        self.setWidgetResizable(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        session.repository_changed.connect(self._show_start)
        session.theme.changed.connect(self._arrange_tiles)
        session.readiness_changed.connect(self._show_readiness)
        self._show_start()

    def _command(self, text: str, name: str, look: str = "", glyph: str = "") -> QPushButton:
        return button(text, lambda: self._session.command.emit(name), look, glyph)

    def _show_start(self) -> None:
        clear(self._start)
        clear(self._documents)
        clear(self._grid)
        self._tiles = []
        self._show_readiness()
        clear(self._ideas)
        if workspace := self._session.workspace:
            self._start.addWidget(label(f"What would you like from {workspace.repository.name}?", "title", wrap=True))
            self._documents.addWidget(label("Write", "section"))
            self._tiles = [
                self._command(kind.label, name, "tile", kind.icon) for name, kind in kinds().items() if kind.icon
            ]
            self._arrange_tiles()
            return
        about = (
            "Release notes, handovers, pull requests, reviews, digests and cited answers from a git repository. "
            "Nothing leaves this device."
        )
        self._start.addLayout(row(picture("repotell", 44), label("repotell", "title"), None, spacing=12))
        self._start.addWidget(label(about, "muted", wrap=True))
        opening = self._command("Open a repository…", "open", "primary"), self._command("Clone from a URL…", "clone")
        self._start.addLayout(row(*opening, None))
        self._start.addWidget(label("You can also drop a folder on this window.", "muted", wrap=True))
        self._show_recent()

    def _arrange_tiles(self) -> None:
        """As many abreast as can be read whole."""
        for tile in self._tiles:
            tile.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            tile.ensurePolished()
            self._grid.removeWidget(tile)
        widest = max((tile.sizeHint().width() for tile in self._tiles), default=1) + self._grid.spacing()
        room = min(_WIDTH, self.width() - self.verticalScrollBar().sizeHint().width()) - 2 * _MARGIN
        columns = max(1, min(_MOST_COLUMNS, room // widest))
        for index, tile in enumerate(self._tiles):
            self._grid.addWidget(tile, *divmod(index, columns))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._arrange_tiles()

    def show_recent(self, roots: dict[Path, str]) -> None:
        if list(roots.items()) != list(self._recent.items()):
            self._recent = roots
            self._show_recent()

    def _show_recent(self) -> None:
        if not self._session.workspace:
            clear(self._ideas)
            if self._recent:
                self._ideas.addWidget(label("Recent", "section"))
            for root, name in list(self._recent.items())[:4]:
                recent = button(name, partial(self._session.open, str(root)), "quiet", "folder")
                recent.setToolTip(tip(str(root)))
                self._ideas.addWidget(recent)

    def suggest(self, prompts: "list[Prompt]") -> None:
        if self._session.workspace:
            clear(self._ideas)
            lasts = {
                prompt.group: prompt.text
                for prompt in prompts
                if prompt.id is None and prompt.group != "Programming help"
            }
            if lasts:
                self._ideas.addWidget(label("Or say it in your own words", "section"))
                self._ideas.addSpacing(4)
            for text in list(lasts.values())[:3]:
                idea = button(shortened(text, 80), partial(self.asked.emit, text), "idea", "chat")
                idea.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
                self._ideas.addWidget(idea)

    def _show_readiness(self) -> None:
        clear(self._ready)
        if not (ready := self._session.readiness):
            return
        lines = [("ready", "Documents, search and history work with no download.", "", "")]
        if ready.writes:
            lines.append(("ready", f"{ready.short_name} words the summaries and answers.", "", ""))
        else:
            lines.append(
                ("warning", "No model is ready, so documents will have facts but no prose.", "Set up…", "models")
            )
        if self._session.workspace:  # from here on, the message box shows the model
            lines = []
        if not ready.embeddings:
            size = ready.downloads["embeddings"].megabytes
            lines.append(
                ("warning", "Search goes by keywords. A small model adds meaning.", f"Download {size} MB", "embeddings")
            )
        card = column(margins=(14, 10))
        for glyph, text, action, name in lines:
            line = row(
                picture(glyph), label(text, wrap=True), *([self._command(action, name)] if action else []), spacing=8
            )
            line.setStretch(1, 1)
            card.addLayout(line)
        if lines:
            self._ready.addWidget(frame(card, "card"))
