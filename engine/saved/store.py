"""The user's own store, and the key under which a repository's words are kept in it."""

from __future__ import annotations

import os
import re
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias, TypeVar

import msgspec

from repotell.engine.forges.citations import remote_site
from repotell.engine.git.refs import resolve
from repotell.engine.home.storage import data_folder, storage_errors
from repotell.engine.repository import Repository
from repotell.engine.text.markdown import printable
from repotell.engine.text.redaction import redact
from repotell.errors import RequestError
from repotell.indexes.user_data import UserData
from repotell.indexes.user_data_repositories import Clone, birthmark, identify, last_at

if TYPE_CHECKING:
    from repotell.engine.host import Host

T = TypeVar("T")
Where: TypeAlias = "Host | Path | None"
"""An open repository, the root at which one was last seen, or no repository."""

_LONGEST_TITLE = 200
_NEVER_SEEN = -1


def user_data() -> UserData:
    return UserData(data_folder() / "user-data.db")


def repository_key(where: Where) -> int | None:
    if isinstance(where, Path):
        return last_at(user_data(), Path(os.path.realpath(where.expanduser()))) or _NEVER_SEEN
    if where is None or where.repository is None:
        return None
    with storage_errors():
        return where.repository.part(_Identity).key()


class _Identity:
    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self._key: int | None = None

    def key(self) -> int:
        repository, data = self._repository, user_data()
        # Asked again if the store was moved aside meanwhile, or another clone has taken this place.
        if self._key is None or last_at(data, repository.root) != self._key:
            git_dir, remote = repository.checkout.git_dir, remote_site(repository.git).home
            clone = Clone(repository.root, git_dir, birthmark(git_dir), remote, self._commit("HEAD"))
            self._key = identify(data, clone, lambda commit: bool(self._commit(commit)))
        return self._key

    def _commit(self, revision: str) -> str:
        # Not through the history, which opens an index that may be damaged.
        return resolve(self._repository.git, revision) or ""


def encoded(value: object) -> bytes:
    # The hook turns subclasses of `str`, such as `Markdown`, into plain text.
    return msgspec.json.encode(value, enc_hook=str.__str__)


def decoded(stored: bytes, shape: type[T]) -> T:
    try:
        return msgspec.json.decode(stored, type=shape)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise user_data().damaged(error) from error


def storable(text: str) -> str:
    """Without the lone surrogates of undecodable input, which SQLite refuses."""
    return re.sub("[\ud800-\udfff]", "\ufffd", text)


def checked_title(title: str) -> str:
    if not (line := " ".join(printable(redact(title)).split())):
        raise RequestError("The title is empty.", "Give it a few words.")
    return line[:_LONGEST_TITLE]
