"""Where a message is written: completion, the mode, the prompt library and attachments."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QMenu, QSizePolicy

from repotell.desktop.gui.chat.attachments import Attachments
from repotell.desktop.gui.chat.pickers import ModelPicker, ModePicker
from repotell.desktop.gui.chat.prompt_edit import PromptEdit
from repotell.desktop.gui.common.session import Session
from repotell.desktop.gui.common.theme import icon
from repotell.desktop.gui.common.widgets import ask_for_text, button, column, literal, menu_item, row, shortened, tip
from repotell.job import Job

if TYPE_CHECKING:
    from repotell.engine.chat.completion import Completions
    from repotell.engine.chat.library import Prompt, PromptLibrary

_INVITATIONS = {
    "unified": "Ask about {}, or say what to write",
    "repository": "Ask about {}'s code or history",
    "research": "Ask for a deep, cited report on {}",
    "assistant": "Ask about programming",
}


class Composer(QFrame):
    submitted = Signal()
    stopped = Signal()
    prompts_changed = Signal()

    def __init__(self, session: Session, sent: Callable[[], Sequence[str]]) -> None:
        super().__init__()
        self._session = session
        self._busy = False
        self.prompts: list[Prompt] = []
        self.text = PromptEdit(sent)
        self.attachments = Attachments(session)
        self.mode, self.model = ModePicker(), ModelPicker(session)
        self.library = button("Prompt library", look="glyph", glyph="library")
        self.library.setMenu(library := QMenu(self))
        attach = button("Attach files or repositories", look="glyph", glyph="attach")
        attach.setMenu(attachable := QMenu(self))
        self.send = button("", lambda: (self.stopped if self._busy else self.submitted).emit(), "primary")
        self.send.setFixedSize(32, 30)
        self.setObjectName("composer")
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        tools = row(attach, self.library, self.mode, None, self.model, self.send, spacing=2)
        self.setLayout(column(self.attachments, self.text, tools, margins=(8, 6), spacing=2))
        self.setFocusProxy(self.text)
        library.aboutToShow.connect(self._fill_library)
        attachable.aboutToShow.connect(lambda: self.attachments.fill_menu(attachable))
        self.mode.currentIndexChanged.connect(self._invite)
        self.text.submitted.connect(self.submitted)
        self.text.dropped.connect(self.attach)
        self.text.textChanged.connect(self._show_state)
        self._show_state()

    def attach(self, paths: list[Path]) -> None:
        self.attachments.add(paths)
        self.text.setFocus()

    def empty(self) -> None:
        """Undo brings none of it back."""
        self.text.setPlainText("")
        self.attachments.remove(*(path for path, _ in self.attachments.files), *self.attachments.others)

    def set_busy(self, busy: bool) -> None:
        self._busy = busy
        self.model.setEnabled(not busy)
        self._show_state()

    def set_mode(self, mode: str) -> None:
        self.mode.setCurrentIndex(max(0, self.mode.findData(mode)))

    def _show_state(self) -> None:
        name = "Stop" if self._busy else "Send"
        self.send.setIcon(icon(name.lower()))
        self.send.setText("")
        self.send.setAccessibleName(name)
        self.send.setToolTip("Stop (Esc)" if self._busy else "Send (Enter)")
        self.send.setEnabled(self._busy or not self.text.document().isEmpty())

    def reload(self) -> None:
        """Modes, prompts and completions, for the open repository as it is now."""
        session, workspace = self._session, self._session.workspace

        def words(job: Job) -> "tuple[list[Prompt], Completions | None]":
            from repotell.engine.chat.completion import Completions

            return session.app.prompts.list(workspace, job), Completions.load(workspace, job) if workspace else None

        def take(found: "tuple[list[Prompt], Completions | None]") -> None:
            self.prompts, self.text.completions = found
            self.prompts_changed.emit()

        self.mode.offer(has_repository=workspace is not None)
        self._invite()
        session.start(self, words, take, failed=lambda _: take(([], None)), slot="words")

    def _invite(self) -> None:
        workspace, mode = self._session.workspace, self.mode.currentData()
        name = workspace.repository.name if workspace else ""
        self.text.setPlaceholderText(_INVITATIONS.get(mode, "").format(name))

    def _fill_library(self) -> None:
        menu = self.library.menu()
        menu.clear()
        menu.setToolTipsVisible(True)
        group = self.prompts[0].group if self.prompts else ""
        for prompt in self.prompts:
            if prompt.group != group:
                group = prompt.group
                menu.addSeparator()
            action = menu_item(menu, literal(shortened(prompt.title, 70)), partial(self.text.write, prompt.text))
            action.setToolTip(tip(shortened(prompt.text, 400)))
        menu.addSeparator()
        menu.addAction("Save this message as a prompt…", self._save_prompt).setEnabled(bool(self.text.message))
        if saved := {prompt.id: prompt.title for prompt in self.prompts if prompt.id is not None}:
            deleting = menu.addMenu("Delete a saved prompt")
            for key, title in saved.items():
                menu_item(deleting, literal(shortened(title, 70)), partial(self._delete_prompt, key))

    def _save_prompt(self) -> None:
        def save(title: str) -> None:
            self._change_prompts(lambda prompts: prompts.save(title, text))

        text = self.text.message
        ask_for_text(self, "Save prompt", "Name:", shortened(text, 40), save)

    def _delete_prompt(self, key: int) -> None:
        self._change_prompts(lambda prompts: prompts.delete(key))

    def _change_prompts(self, change: "Callable[[PromptLibrary], object]") -> None:
        session = self._session
        session.start(self, lambda _: change(session.app.prompts), lambda _: self.reload(), essential=True)
