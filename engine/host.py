"""What a request is done with: a repository, a model and the settings."""

from __future__ import annotations

import sqlite3
from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

from repotell.engine.home.storage import storage_errors
from repotell.errors import RequestError
from repotell.indexes.database import is_damage
from repotell.job import Job

if TYPE_CHECKING:
    from repotell.engine.home.settings import Settings
    from repotell.engine.prose.writer import Writer
    from repotell.engine.repository import Repository
    from repotell.models.chat import ChatModel

T = TypeVar("T")


class Host:
    """The base of `Workspace` and `App`, and all that the engine knows of them. An `App` has no repository."""

    def __init__(
        self, repository: Repository | None, model: ChatModel | None, settings: Settings, *, project_tools: bool = False
    ) -> None:
        self.repository = repository
        self.model = model
        self.settings = settings
        self.project_tools = project_tools

    def perform(
        self, work: Callable[[Repository, Writer, Job], T], job: Job | None = None, *, fresh: bool = False
    ) -> T:
        """Run any engine function. A damaged index is rebuilt, and disk faults become clear errors."""
        from repotell.engine.prose.writer import Writer

        repository, running = self.repository, job or Job()
        if repository is None:
            raise RequestError("That needs a repository, and none is open.", "Open one, and ask there.")

        def attempt() -> T:
            replies = repository.cache("replies", str)
            return work(repository, Writer(self.model, self.settings, running, replies, fresh=fresh), running)

        with storage_errors():
            try:
                return attempt()
            except sqlite3.DatabaseError as error:
                if not is_damage(error):
                    raise
            running.progress("Rebuilding a damaged index")
            repository.discard_indexes()
            return attempt()
