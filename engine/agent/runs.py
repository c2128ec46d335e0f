"""What a run is given, and what it leaves for the user to review."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from repotell.engine.text.document import Document

Status = Literal["done", "gave-up", "limit"]
State = Literal["ready", "partly-applied", "applied", "interrupted"]


@dataclass(frozen=True)
class Input:
    path: Path
    description: str = ""


@dataclass(frozen=True)
class Turn:
    """One step of the transcript. `result` is what the model was shown."""

    title: str
    thought: str = ""
    tool: str = ""
    arguments: dict[str, Any] = field(default_factory=dict)
    result: str = ""
    ok: bool = True


@dataclass(frozen=True)
class Outcome:
    """`evidence` is what repotell saw for itself, whatever the model says."""

    status: Status
    summary: str
    evidence: tuple[str, ...] = ()


@dataclass(frozen=True)
class FileChange:
    path: str
    kind: Literal["added", "modified", "deleted"]
    diff: str = field(metadata={"json": False})
    added: int
    removed: int
    binary: bool


@dataclass(frozen=True)
class Output:
    path: str
    """Where the file is now."""
    name: str
    size: int


@dataclass(frozen=True, kw_only=True)
class Run(Document):
    id: str
    task: str
    root: str | None
    created: float
    status: Status
    summary: str
    evidence: tuple[str, ...]
    diff: str
    changes: tuple[FileChange, ...]
    outputs: tuple[Output, ...]
    steps: int
    tokens: int
    """Read and written by the model, by a high estimate."""
    transcript: tuple[Turn, ...]
    state: State
    applied: tuple[str, ...]
