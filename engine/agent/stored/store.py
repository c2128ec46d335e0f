"""Runs on disk, apart from the indexes: a folder each, with its record, its files' contents and its outputs."""

import hashlib
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import msgspec

from repotell.engine.agent.copy.files import Content
from repotell.engine.agent.runs import Outcome, Output, Turn
from repotell.engine.home.storage import data_folder, storage_errors, write_atomically
from repotell.errors import Action, RepotellError, RequestError

T = TypeVar("T")

FORMAT = 1


@dataclass(frozen=True)
class FileVersion:
    blob: str
    mode: int


@dataclass(frozen=True)
class StoredChange:
    path: str
    before: FileVersion | None
    after: FileVersion | None
    patch: str
    """The blob that holds this file's part of the patch."""
    hidden: str | None = None
    """If that shows a secret, the blob that holds it with the secret hidden."""


@dataclass(frozen=True)
class Record:
    task: str
    root: str | None
    created: float
    outcome: Outcome
    transcript: tuple[Turn, ...] = ()
    tokens: int = 0
    changes: tuple[StoredChange, ...] = ()
    outputs: tuple[Output, ...] = ()
    warnings: tuple[str, ...] = ()
    format: int = FORMAT


@dataclass(frozen=True)
class Journal:
    """Written before the repository is touched. While `busy`, each of `paths` may hold either of its versions."""

    paths: tuple[str, ...] = ()
    made_folders: tuple[str, ...] = ()
    busy: bool = False
    format: int = FORMAT


@dataclass(frozen=True)
class _Versioned:
    format: int


def read_record(file: Path, shape: type[T]) -> T | None:
    """None if there is no such file. One from a newer repotell is refused, and left as it is."""
    try:
        with storage_errors():
            if not file.exists():
                return None
            content = file.read_bytes()
        if (version := msgspec.json.decode(content, type=_Versioned).format) > FORMAT:
            raise RepotellError(f"{file} has format {version}, from a newer repotell.", "Upgrade repotell.")
        return msgspec.json.decode(content, type=shape)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise RepotellError(f"{file} is damaged: {error}.", "Restore it from a backup, or delete it.") from error


def write_record(file: Path, record: object) -> None:
    with storage_errors():
        write_atomically(file, msgspec.json.encode(record), mode=0o600)


@dataclass(frozen=True)
class RunFolder:
    path: Path

    @staticmethod
    def find(run_id: str) -> "RunFolder":
        run_id = run_id.strip().lower()
        if not re.fullmatch("[0-9a-f]{1,32}", run_id) or not (data_folder("runs") / run_id / "run.json").exists():
            hint = Action("terminal_only", "`repotell runs` lists them.")
            raise RequestError(f"There is no run {run_id}.", action=hint)
        return RunFolder(data_folder("runs") / run_id)

    @property
    def id(self) -> str:
        return self.path.name

    @property
    def outputs(self) -> Path:
        return self.path / "outputs"

    def record(self) -> Record:
        if not (record := read_record(self.path / "run.json", Record)):
            raise RequestError(f"The run {self.id} was discarded.")
        return record

    def journal(self) -> Journal:
        return read_record(self.path / "applied.json", Journal) or Journal()

    def save(self, data: Record | Journal) -> None:
        write_record(self.path / ("run.json" if isinstance(data, Record) else "applied.json"), data)

    def put(self, data: bytes) -> str:
        blob = hashlib.sha256(data).hexdigest()
        (self.path / "blobs").mkdir(0o700, exist_ok=True)
        if not (self.path / "blobs" / blob).exists():
            write_atomically(self.path / "blobs" / blob, data, mode=0o600)
        return blob

    def get(self, blob: str) -> bytes:
        file = self.path / "blobs" / blob
        if not file.is_file() or hashlib.sha256(data := file.read_bytes()).hexdigest() != blob:
            raise RepotellError(f"The stored run {self.id} is damaged.", "Run the task again.")
        return data

    def keep(self, content: Content | None) -> FileVersion | None:
        return FileVersion(self.put(content.data), content.mode) if content else None

    def content(self, version: FileVersion | None) -> Content | None:
        return Content(self.get(version.blob), version.mode) if version else None


@contextmanager
def exclusive() -> Iterator[None]:
    """One apply, undo or discard at a time, across threads and processes."""
    import filelock

    with storage_errors(), filelock.FileLock(data_folder("runs") / "lock"):
        yield
