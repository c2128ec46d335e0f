"""The middle of the window: the conversation, or what to start one with, above the composer."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedWidget, QWidget

from repotell.desktop.gui.chat.composer import Composer
from repotell.desktop.gui.chat.model_notice import ModelNotice
from repotell.desktop.gui.chat.transcript import READING_WIDTH
from repotell.desktop.gui.chat.welcome import Welcome
from repotell.desktop.gui.common.session import Session
from repotell.desktop.gui.common.widgets import centred, column
from repotell.errors import RepotellError
from repotell.job import Job

if TYPE_CHECKING:
    from repotell.desktop.gui.chat.conversation import Conversation
    from repotell.engine.routing.route import Route

_RECALLED = 20


class ChatPane(QWidget):
    """A conversation that is still being answered lives on behind the one that is shown."""

    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.current: Conversation | None = None
        self._open: list[Conversation] = []
        self._sent_before: list[str] = []
        self.welcome, self.composer = Welcome(session), Composer(session, self._sent)
        self.notice, foot = ModelNotice(session), QWidget()
        foot.setLayout(column(self.notice, self.composer))
        self._stack = QStackedWidget()
        self._stack.addWidget(self.welcome)
        below = centred(foot, READING_WIDTH - 32)
        below.setContentsMargins(16, 0, 16, 12)
        self.setLayout(column(self._stack, below))
        self.setMinimumWidth(360)
        self.composer.submitted.connect(self._submit)
        self.composer.stopped.connect(self.stop)
        self.composer.text.refused.connect(session.said)
        self.composer.prompts_changed.connect(lambda: self.welcome.suggest(self.composer.prompts))
        self.welcome.asked.connect(self.send)
        session.repository_changed.connect(self._repository_changed)

    @property
    def busy(self) -> bool:
        return bool(self.current and self.current.busy)

    @property
    def working(self) -> "list[Conversation]":
        """Those of the open repository that are being answered, the newest first."""
        return [each for each in reversed(self._open) if each.busy and each.workspace is self._session.workspace]

    def _sent(self) -> list[str]:
        return self.current.prompts if self.current else self._sent_before

    def read_last_messages(self) -> None:
        """For Up to recall in a conversation that has none yet."""
        session, workspace = self._session, self._session.workspace

        def read(_: Job) -> list[str]:
            store = session.app.conversations
            return [turn.prompt for last in store.list(workspace)[:1] for turn in store.turns(last.id, _RECALLED)]

        def take(prompts: list[str]) -> None:
            self._sent_before = prompts

        session.start(self, read, take, failed=lambda _: take([]), slot="sent")

    def _repository_changed(self) -> None:
        self._sent_before = []
        self.read_last_messages()
        self.composer.attachments.remove(*self.composer.attachments.others)
        self.composer.text.completions = None
        self.composer.reload()
        self._show(next(iter(self.working), None))

    def new(self) -> None:
        self._sent_before = self._sent()
        self._show(None)

    def _find(self, key: "int | Conversation") -> "Conversation | None":
        return next((each for each in self._open if key in (each, each.id)), None)

    def resume(self, key: "int | Conversation", *, quietly: bool = False) -> None:
        """One that is not stored yet is its own key."""

        def missing(error: RepotellError) -> None:
            if conversation is self.current:
                self._show(None)
            if not quietly:
                self._session.tasks.failed.emit(error)

        conversation = self._find(key)
        if conversation is None and isinstance(key, int):
            conversation = self._make(key)
            conversation.missing.connect(missing)
        self._show(conversation)

    def stop_one(self, key: "int | Conversation") -> None:
        if conversation := self._find(key):
            conversation.stop()

    def drop(self, *, conversation: int | None = None, workspace: object = None) -> None:
        """Stops what is about to be deleted or forgotten."""
        for each in list(self._open):
            if each.id == conversation if conversation is not None else each.workspace is workspace:
                each.stop()
                if each is self.current:
                    self.new()

    def send(self, prompt: str, route: "Route | None" = None) -> None:
        self._ready().send(prompt, route=route)

    def stop(self) -> None:
        if self.current:
            self.current.stop()

    def _submit(self) -> None:
        composer, attached = self.composer, self.composer.attachments
        if self.busy:
            self._session.said.emit("A reply is being written. Wait for it, or stop it.")
        elif prompt := composer.text.message:
            self._ready().send(prompt, attached.files, attached.others)
            composer.text.selectAll()
            composer.text.textCursor().removeSelectedText()  # unlike `clear`, Undo brings it back
            attached.remove(*(path for path, _ in attached.files))

    def _ready(self) -> "Conversation":
        conversation = self.current or self._make(None)
        conversation.mode = self.composer.mode.currentData() or "unified"
        self._show(conversation)
        return conversation

    def _make(self, stored: int | None) -> "Conversation":
        from repotell.desktop.gui.chat.conversation import Conversation

        conversation = Conversation(self._session, stored)
        conversation.changed.connect(self._update)
        conversation.loaded.connect(self._take_mode)
        self._open.append(conversation)
        self._stack.addWidget(conversation)
        return conversation

    def _take_mode(self) -> None:
        if self.current:
            self.composer.set_mode(self.current.mode)

    def _show(self, conversation: "Conversation | None") -> None:
        self.current = conversation
        self._stack.setCurrentWidget(conversation or self.welcome)
        self._take_mode()
        self._update()
        self.composer.setFocus()

    def _update(self) -> None:
        for finished in [each for each in self._open if each is not self.current and each.settled]:
            self._open.remove(finished)
            finished.deleteLater()
        self.composer.set_busy(self.busy)
        self.notice.want(bool(self.current or self._session.workspace))  # the very first page says it by itself
        self.changed.emit()
