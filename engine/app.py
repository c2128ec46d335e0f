"""What spans repositories: the settings, one shared model, and the user's conversations, documents and prompts."""

from __future__ import annotations

import os
import threading
from functools import cached_property
from pathlib import Path
from types import EllipsisType
from typing import TYPE_CHECKING, Any, Self

from repotell.engine.home.backends import open_model
from repotell.engine.home.catalog import delete_indexes, known_repositories
from repotell.engine.home.settings import Settings
from repotell.engine.host import Host
from repotell.errors import RequestError
from repotell.job import Job

if TYPE_CHECKING:
    from repotell.engine.chat.conversations import Conversations
    from repotell.engine.chat.library import PromptLibrary
    from repotell.engine.chat.reply import Reply
    from repotell.engine.chat.session import Chat
    from repotell.engine.saved.documents import Documents, SavedDocument
    from repotell.engine.workspace import StrPath, Workspace
    from repotell.models.chat import ChatModel

_MODEL_SETTINGS = ("model", "ollama_host", "allowed_hosts", "model_timeout")


class App(Host):
    """`model` is as `Workspace` takes it. Safe to share between threads; nothing is loaded until it is used."""

    def __init__(self, model: str | ChatModel | EllipsisType | None = ..., *, settings: Settings | None = None) -> None:
        super().__init__(None, None, settings or Settings.load())
        self._lock = threading.RLock()
        self._workspaces: dict[Path, Workspace] = {}
        self._choose(self.settings.model if isinstance(model, EllipsisType) else model)

    def _choose(self, model: str | ChatModel | None) -> None:
        self._choice = model
        self.model = open_model(model, self.settings) if isinstance(model, str) else model

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        with self._lock:
            while self._workspaces:
                self._workspaces.popitem()[1].close()
            self._close_model()

    def _close_model(self) -> None:
        if self.model and isinstance(self._choice, str):
            self.model.close()

    @property
    def model_name(self) -> str:
        """Empty with no model, or with one that the caller made."""
        return self._choice if isinstance(self._choice, str) else ""

    def configure(self, **values: Any) -> Settings:
        """Change and save settings. Open workspaces follow."""
        with self._lock:
            before, self.settings = self.settings, self.settings.changed(**values)
            try:
                Settings.update(**values)  # on top of what another process may have saved
            except BaseException:
                self.settings = before
                raise
            chosen = self.settings.model if "model" in values else self._choice
            if chosen != self._choice or any(getattr(before, n) != getattr(self.settings, n) for n in _MODEL_SETTINGS):
                self._close_model()
                self._choose(chosen)
            for workspace in self._workspaces.values():
                workspace.settings = workspace.repository.settings = self.settings
                workspace.model = self.model
            return self.settings

    def open(self, path: StrPath, *, project_tools: bool | None = None) -> Workspace:
        """The one workspace of the repository that holds `path`. The app closes it."""
        from repotell.engine.workspace import Workspace

        opened = Workspace(path, None, settings=self.settings)
        with self._lock:
            workspace = self._workspaces.setdefault(opened.repository.root, opened)
            workspace.model = self.model
        if project_tools is not None:
            workspace.project_tools = project_tools
        return workspace

    @property
    def workspaces(self) -> list[Workspace]:
        with self._lock:
            return list(self._workspaces.values())

    def repositories(self) -> list[Path]:
        """The roots of those that have been opened, the most recent first."""
        return known_repositories()

    def forget(self, root: StrPath) -> None:
        """Close a repository and delete its indexes. Its conversations and documents stay."""
        folder = Path(os.path.realpath(Path(root).expanduser()))
        with self._lock:
            if workspace := self._workspaces.pop(folder, None):
                workspace.close()
            delete_indexes(folder)

    def chat(self, workspace: Workspace | None, conversation: int | None = None, *, mode: str | None = None) -> Chat:
        """A new conversation, or the stored one with that id. With no workspace, it is in assistant mode."""
        from repotell.engine.chat.session import Chat

        return Chat(workspace or self, conversation, mode=mode)

    def regenerate(self, workspace: Workspace, document: int, job: Job | None = None) -> tuple[SavedDocument, Reply]:
        """Write a saved document afresh. The user's edits are carried over."""
        from repotell.engine.chat.dispatch import dispatch
        from repotell.engine.chat.reply import Request
        from repotell.engine.saved.keeping import keep, route_today

        saved = self.documents.get(document)
        if saved.route is None:
            raise RequestError("This document was not written from a request.", "Ask for a new one in the chat.")
        route = route_today(workspace, saved, saved.route)
        reply = dispatch(workspace, Request(saved.request, route, fresh=True), job or Job())
        return keep(workspace, reply.result, route, saved.request, document), reply

    @cached_property
    def conversations(self) -> Conversations:
        from repotell.engine.chat.conversations import Conversations

        return Conversations()

    @cached_property
    def documents(self) -> Documents:
        from repotell.engine.saved.documents import Documents

        return Documents()

    @cached_property
    def prompts(self) -> PromptLibrary:
        from repotell.engine.chat.library import PromptLibrary

        return PromptLibrary()
