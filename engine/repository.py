"""One open repository: what every feature is given to work with."""

import os
import posixpath
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

from repotell.engine.git.runner import Checkout, Git
from repotell.engine.history.history import History
from repotell.engine.home.catalog import drop_other_editions, index_folder
from repotell.engine.home.settings import Settings
from repotell.engine.text import redaction
from repotell.errors import RequestError
from repotell.indexes import cache, history
from repotell.indexes.cache import Cache
from repotell.indexes.database import Database

T = TypeVar("T")


class Repository:
    """Safe to share between threads. Nothing is opened until it is used."""

    def __init__(self, path: str | os.PathLike[str], settings: Settings) -> None:
        self.checkout = Checkout.find(path)
        self.root = self.checkout.root
        self.name = self.root.name.removesuffix(".git") or self.root.parent.name
        self.git = Git(self.root)
        self.settings = settings
        self.folder = index_folder(self.root, redaction.edition())
        drop_other_editions(redaction.edition())
        self._lock = threading.RLock()
        self._databases: dict[str, Database] = {}
        self._parts: dict[object, Any] = {}

    @property
    def history(self) -> History:
        return self.part(_open_history)

    def database(self, name: str, schema: str) -> Database:
        with self._lock:
            if name not in self._databases:
                self._databases[name] = Database(index_folder(self.root, redaction.edition()), name, schema)
            return self._databases[name]

    def cache(self, kind: str, value_type: type[T], made_by: str = "") -> Cache[T]:
        return Cache(self.database("results", cache.SCHEMA), kind, value_type, made_by)

    def part(self, build: Callable[["Repository"], T]) -> T:
        """The one `build(self)`, for state that outlives a call. Its `close`, if any, is called at the end."""
        with self._lock:
            if build not in self._parts:
                self._parts[build] = build(self)
            return cast("T", self._parts[build])

    def relative(self, path: str | os.PathLike[str] | None) -> str | None:
        """A path as a user types it, as git spells it; None for the whole repository."""
        if path is None:
            return None
        written = Path(os.fspath(path).strip().replace("\\", "/")).expanduser()
        if written.is_absolute() and written.resolve().is_relative_to(self.root):
            written = written.resolve().relative_to(self.root)
        relative = posixpath.normpath(written.as_posix())
        if written.is_absolute() or relative.split("/")[0] == "..":
            raise RequestError(f"{path} is outside the repository.", "Give a path from the repository's root.")
        return None if relative == "." else relative

    def discard_indexes(self) -> None:
        """After damage: everything is read from git again as it is needed."""
        with self._lock:
            self.close()
            for file in (*self.folder.glob("*.db*"), *self.folder.glob("*-create.lock")):
                file.unlink(missing_ok=True)

    def close(self) -> None:
        with self._lock:
            for resource in (*reversed(self._parts.values()), *self._databases.values()):
                if hasattr(resource, "close"):
                    resource.close()
            self._parts.clear()
            self._databases.clear()


def _open_history(repository: Repository) -> History:
    index = history.HistoryIndex(repository.database("history", history.SCHEMA))
    return History(repository.checkout, index, repository.database("results", cache.SCHEMA))
