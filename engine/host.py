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

    def call(self, work: Callable[[Repository, Job], T], job: Job | None = None) -> T:
        """Run any engine function. A damaged index is rebuilt, and disk faults become clear errors."""
        repository, job = self.repository, job or Job()
        if repository is None:
            raise RequestError("That needs a repository, and none is open.", "Open one, and ask there.")
        with storage_errors():
            try:
                return work(repository, job)
            except sqlite3.DatabaseError as error:
                if not is_damage(error):
                    raise
            job.progress("Rebuilding a damaged index")
            repository.discard_indexes()
            return work(repository, job)

    def writer(self, job: Job, *, fresh: bool = False) -> Writer:
        """One request's use of the model. Make it within `call`, since it keeps its replies in an index."""
        from repotell.engine.prose.writer import Writer

        replies = self.repository.cache("replies", str) if self.repository else None
        return Writer(self.model, self.settings, job, replies, fresh=fresh)

    def perform(
        self, work: Callable[[Repository, Writer, Job], T], job: Job | None = None, *, fresh: bool = False
    ) -> T:
        """As `call`, for a function that writes with the model."""
        return self.call(lambda repository, job: work(repository, self.writer(job, fresh=fresh), job), job)
