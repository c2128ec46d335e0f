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
class Tested:
    """A test command that repotell ran on the final tree, judged against the tree at the start."""

    command: str
    result: Literal["passed", "failed", "fails-anyway", "no-tests", "no-runner", "too-slow", "refused"]
    """`passed` means that nothing fails which did not at the start."""
    passed: int = 0
    new_failures: tuple[str, ...] = ()
    old_failures: tuple[str, ...] = ()
    fewer: int = 0
    """How many more tests ran at the start."""
    affected_only: bool = False
    complaint: str = ""
    """If no test passes, a line of the output that may say why."""
    rewritten: tuple[str, ...] = ()
    """Those that passed at the start, and would now fail had the run not changed the tests too."""


@dataclass(frozen=True)
class Uncarried:
    """A change in the scratch copy that is not in the diff."""

    path: str
    reason: str


@dataclass(frozen=True)
class Outcome:
    """All but the `summary` is what repotell saw for itself, whatever the model says."""

    status: Status
    summary: str
    evidence: tuple[str, ...] = ()
    finding: str = ""
    """What follows the status in the headline."""
    tests: tuple[Tested, ...] = ()
    uncarried: tuple[Uncarried, ...] = ()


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
    headline: str
    """The status and what repotell saw, in plain text."""
    summary: str
    evidence: tuple[str, ...]
    tests: tuple[Tested, ...]
    uncarried: tuple[Uncarried, ...]
    diff: str
    changes: tuple[FileChange, ...]
    outputs: tuple[Output, ...]
    steps: int
    tokens: int
    """Read and written by the model, by a high estimate."""
    transcript: tuple[Turn, ...]
    state: State
    applied: tuple[str, ...]
