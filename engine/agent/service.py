"""The agent's entry points, which the workspace calls."""

from __future__ import annotations

import os
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from repotell.engine.agent.runs import Input, Run
from repotell.engine.agent.stored import applying
from repotell.engine.agent.stored.store import RunFolder
from repotell.engine.agent.tools.project_tools import ProjectTools
from repotell.engine.agent.tools.registry import BUILT_IN, ToolInfo, ToolRegistry
from repotell.engine.git.runner import native
from repotell.engine.home.settings import Settings
from repotell.engine.home.storage import storage_errors
from repotell.engine.repository import Repository
from repotell.errors import Action, RequestError
from repotell.job import Job

if TYPE_CHECKING:
    from repotell.engine.agent.tools.evaluation import Evaluation
    from repotell.engine.prose.writer import Writer

StrPath = str | os.PathLike[str]

# Not a part of the repository, since those are dropped with a damaged index.
_tools: WeakKeyDictionary[Repository, tuple[ToolRegistry, ProjectTools]] = WeakKeyDictionary()
_tools_lock = threading.Lock()


def tool_registry(repository: Repository) -> ToolRegistry:
    return _tools_of(repository)[0]


def project_tools_of(repository: Repository) -> ProjectTools:
    return _tools_of(repository)[1]


def list_tools(repository: Repository, job: Job, *, project_tools: bool = False) -> list[ToolInfo]:
    return _refreshed(repository, job, project_tools).list()


def evaluate(
    repository: Repository, job: Job, code: str, *, full_python: bool = False, project_tools: bool = False
) -> Evaluation:
    from repotell.engine.agent.tools.evaluation import evaluate_on
    from repotell.engine.agent.tools.workbench import Workbench

    registry = _refreshed(repository, job, project_tools)
    with Workbench(repository, repository.settings, job) as bench:
        return evaluate_on(bench, registry, code, full_python=full_python)


def run_task(
    repository: Repository,
    writer: Writer,
    job: Job,
    task: str,
    *,
    inputs: Sequence[Input | StrPath] = (),
    work_dir: StrPath | None = None,
    others: Sequence[StrPath] = (),
    context: str = "",
    project_tools: bool = False,
) -> Run:
    from repotell.engine.agent.task import Task, carry_out
    from repotell.engine.agent.tools.workbench import Workbench

    checked = Task.checked(task, inputs, work_dir, others, context)
    registry = _refreshed(repository, job, project_tools)
    with Workbench(repository, repository.settings, job) as bench:
        return carry_out(checked, bench, registry, writer)


def run_assistant(
    writer: Writer,
    job: Job,
    settings: Settings,
    task: str,
    *,
    inputs: Sequence[Input | StrPath] = (),
    work_dir: StrPath | None = None,
    context: str = "",
) -> Run:
    """The same loop in an empty folder, with no repository. Every file that it makes is an output."""
    from repotell.engine.agent.task import Task, carry_out
    from repotell.engine.agent.tools import file_tools
    from repotell.engine.agent.tools.workbench import Workbench

    checked = Task.checked(task, inputs, work_dir, (), context)
    registry = ToolRegistry()
    registry.register_object(file_tools, origin=BUILT_IN)
    with storage_errors(), Workbench(None, settings, job) as bench:
        return carry_out(checked, bench, registry, writer)


def apply_run(repository: Repository, job: Job, run_id: str, paths: Sequence[str] | None = None) -> list[str]:
    return applying.apply(_own_run(repository, run_id), repository.checkout, job, _relative(repository, paths))


def undo_run(repository: Repository, job: Job, run_id: str, paths: Sequence[str] | None = None) -> list[str]:
    return applying.undo(_own_run(repository, run_id), repository.checkout, job, _relative(repository, paths))


def _own_run(repository: Repository, run_id: str) -> RunFolder:
    """A run whose folder has gone may be applied elsewhere, since the repository may have moved."""
    folder = RunFolder.find(run_id)
    if (root := folder.record().root) is None:
        raise RequestError(f"The run {folder.id} had no repository.", "Save its output files instead.")
    if Path(native(root)) != repository.root and Path(native(root)).exists():
        hint = Action("terminal_only", "Go there, or pass it as --repo.")
        raise RequestError(f"The run {folder.id} belongs to {root}.", action=hint)
    if repository.checkout.bare:
        raise RequestError("A bare repository has no files to change.", "Save the patch, and apply it in a clone.")
    return folder


def _relative(repository: Repository, paths: Sequence[str] | None) -> list[str] | None:
    return None if paths is None else [repository.relative(path) or "." for path in paths]


def _tools_of(repository: Repository) -> tuple[ToolRegistry, ProjectTools]:
    from repotell.engine.agent.tools import code_tools, file_tools

    with _tools_lock:
        if repository not in _tools:
            registry = ToolRegistry()
            for module in (file_tools, code_tools):
                registry.register_object(module, origin=BUILT_IN)
            _tools[repository] = registry, ProjectTools(repository.root, registry)
        return _tools[repository]


def _refreshed(repository: Repository, job: Job, trusted: bool) -> ToolRegistry:
    project_tools_of(repository).refresh(job, trusted=trusted)
    return tool_registry(repository)
