"""Keeps each repository's conversation, tabs and unsent draft, across switching and restarts."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, QTimer

from repotell.desktop.gui.chat.chat_pane import ChatPane
from repotell.desktop.gui.common.session import Session
from repotell.desktop.gui.shell.side_pane import SidePane

if TYPE_CHECKING:
    from repotell.desktop.gui.common.threads import Task
    from repotell.engine.home.visits import Desk

_SAVE_MILLISECONDS, _TAB_MILLISECONDS = 1000, 5


class Desks(QObject):
    """Make it after the panes, so that they have let go of one repository before the next one's desk is laid."""

    def __init__(self, session: Session, chat: ChatPane, side: SidePane) -> None:
        super().__init__(session)
        self._session, self._chat, self._side = session, chat, side
        self._known: dict[Path | None, Desk] = {}
        self._is_laid = False
        self._saving: Task | None = None
        self._timer = QTimer(self, singleShot=True, interval=_SAVE_MILLISECONDS)
        self._timer.timeout.connect(self.save)
        self._waiting_tabs: list[dict[str, Any]] = []
        self._next_tab = QTimer(self, singleShot=True, interval=_TAB_MILLISECONDS)
        self._next_tab.timeout.connect(self._restore_tab)
        session.repository_leaving.connect(self._leave)
        session.repository_changed.connect(self._lay)
        composer = chat.composer
        for change in (chat.changed, side.tabs_changed, composer.text.textChanged, composer.attachments.changed):
            change.connect(self._save_soon)

    def begin(self) -> None:
        """For the window with no repository, once the engine is there."""

        def load(_: object) -> None:
            import repotell.engine.home.visits  # noqa: F401

        self._session.start(self, load, lambda _: None if self._is_laid else self._lay())

    def _save_soon(self) -> None:
        if not self._timer.isActive():  # typing must not put it off for ever
            self._timer.start()

    def _now(self) -> "Desk":
        from repotell.engine.home.visits import Desk

        composer, current = self._chat.composer, self._chat.current
        return Desk(
            conversation=current.id if current else None,
            tabs=[*self._side.open_tabs(), *self._waiting_tabs],
            draft=composer.text.toPlainText(),
            mode=composer.mode.currentData() or "unified",
            files=tuple((str(path), description) for path, description in composer.attachments.files),
            others=tuple(map(str, composer.attachments.others)),
        )

    def save(self) -> None:
        if self._is_laid:
            self._store(self._now())

    def _store(self, desk: "Desk") -> None:
        session, root = self._session, self._session.root

        def write(_: object) -> None:
            from repotell.engine.home.visits import keep
            from repotell.engine.saved.store import storable
            from repotell.engine.text.redaction import redact

            files = tuple((storable(path), redact(storable(description))) for path, description in desk.files)
            draft, others = redact(storable(desk.draft)), tuple(map(storable, desk.others))
            keep(replace(desk, draft=draft, files=files, others=others), root)

        def failed(error: object) -> None:
            if desk.draft:
                session.said.emit(f"Your draft will not outlast this window. {error}")

        if desk != self._known.get(root):
            self._known[root] = desk
            self._saving = session.start(self, write, failed=failed, after=self._saving, essential=True)

    def _leave(self) -> None:
        """What was typed with no repository open was meant for the one that is being opened."""
        from repotell.engine.home.visits import Desk

        if self._session.workspace:
            self.save()
            self._chat.composer.empty()
        elif self._is_laid:
            self._store(Desk())
        self._is_laid, self._waiting_tabs = False, []

    def _lay(self) -> None:
        from repotell.engine.home.visits import Desk, recall

        root, composer = self._session.root, self._chat.composer
        desk = self._known[root] = self._known.get(root) or recall(Desk, root) or Desk()
        if desk.draft:
            composer.text.write("\n".join(filter(None, (desk.draft, composer.text.toPlainText()))))
        composer.attachments.restore([(Path(path), words) for path, words in desk.files], list(map(Path, desk.others)))
        current = self._chat.current
        if desk.conversation is not None and (current is None or current.id):  # or else one was begun a moment ago
            self._chat.resume(desk.conversation, quietly=True)
        elif current is None:
            composer.set_mode(desk.mode)
        self._is_laid, self._waiting_tabs = True, list(desk.tabs)
        self._next_tab.start()
        self._save_soon()

    def _restore_tab(self) -> None:
        """One at a time, since building a pane takes a few frames. What is in front stays, until its own tab comes."""
        if self._waiting_tabs:
            tab, front = self._waiting_tabs.pop(0), self._side.currentWidget()
            self._side.restore_tabs([tab])
            if front and not tab.get("front"):
                self._side.setCurrentWidget(front)
            self._next_tab.start()
