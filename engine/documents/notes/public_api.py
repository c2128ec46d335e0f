"""What a release changes of the API that it offers. Run as a module, this finds it for another process."""

import gc
import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

import msgspec

from repotell.child import Child, ChildFailed, Record, serve
from repotell.engine.code.api_diff import ApiChange, api_changes
from repotell.engine.code.applications import offered
from repotell.engine.code.outlines import has_outlines
from repotell.engine.history.ranges import Span
from repotell.engine.home.settings import Settings
from repotell.engine.repository import Repository
from repotell.job import Job

_COMMITS_FOR_A_PROCESS = 200
"""With fewer, the rest of the notes is done before a new process has paid for its start."""
_SILENCE = 3600.0


@dataclass(frozen=True)
class _Asked:
    root: bytes
    old: str
    new: str
    path: str | None


def offered_api(repository: Repository, fork: str, span: Span, path: str | None, job: Job) -> list[ApiChange]:
    """Reading code holds the interpreter, so a first reading for a long span gets a core of its own."""
    if len(span.shas) >= _COMMITS_FOR_A_PROCESS and (os.cpu_count() or 1) > 1 and not has_outlines(repository):
        job.progress("Comparing public symbols")
        with suppress(ChildFailed, OSError):  # then it is done here, where its error is told
            return _in_a_process(_Asked(os.fsencode(repository.root), fork, span.target, path), job)
    return _find(repository, fork, span.target, path, job)


def _find(repository: Repository, old: str, new: str, path: str | None, job: Job) -> list[ApiChange]:
    return offered(repository, old, api_changes(repository, old, new, job, path), job)


def _in_a_process(asked: _Asked, job: Job) -> list[ApiChange]:
    child = Child(__name__)
    try:
        (reply,) = child.ask(msgspec.to_builtins(asked), job, _SILENCE)
    finally:
        child.stop()
    for warning in reply["warnings"]:
        job.warn(warning)
    return msgspec.convert(reply["changes"], list[ApiChange])


def _answer(request: Record, send: Callable[[Record], None]) -> None:
    asked, job = msgspec.convert(request, _Asked), Job()
    changes = _find(Repository(os.fsdecode(asked.root), Settings()), asked.old, asked.new, asked.path, job)
    send({"changes": msgspec.to_builtins(changes), "warnings": job.warnings})


if __name__ == "__main__":
    gc.set_threshold(50_000, 20, 100)
    serve(_answer)
