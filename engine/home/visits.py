"""What is kept of each repository between visits: when the user last caught up, and where they were in the window."""

from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Generic, TypeVar

import msgspec

from repotell.engine.home.catalog import folder_name
from repotell.engine.home.storage import data_folder, storage_errors, write_atomically

FORMAT = 1

T = TypeVar("T")


@dataclass(frozen=True)
class Look:
    """Where the branches that work is merged to stood, at a Unix time."""

    time: int
    tips: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class Desk:
    """Attached to the `draft` are `files`, each with its description, and `others`, which are repositories."""

    conversation: int | None = None
    tabs: list[dict[str, Any]] = field(default_factory=list)
    draft: str = ""
    mode: str = "unified"
    files: tuple[tuple[str, str], ...] = ()
    others: tuple[str, ...] = ()


@dataclass(frozen=True)
class _Stored(Generic[T]):
    format: int
    value: T


def _file(shape: type, root: Path | None) -> Path:
    return data_folder() / "visits" / f"{folder_name(root) if root else 'none'}.{shape.__name__.lower()}.json"


def recall(shape: type[T], root: Path | None) -> T | None:
    """A `Look` or a `Desk`. One that is damaged, or from a newer repotell, is set aside: the repository still opens."""
    file = _file(shape, root)
    with suppress(OSError):
        with suppress(ValueError, msgspec.DecodeError):
            stored = msgspec.json.decode(file.read_bytes(), type=_Stored[shape])  # type: ignore[valid-type]
            if stored.format == FORMAT:
                return stored.value
        file.replace(file.with_suffix(".unread"))
    return None


def keep(value: Look | Desk, root: Path | None) -> None:
    data_folder("visits")
    with storage_errors():
        write_atomically(_file(type(value), root), msgspec.json.encode(_Stored(FORMAT, value)), mode=0o600)
