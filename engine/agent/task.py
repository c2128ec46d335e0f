"""One task from start to end: checked, set out on a workbench, done by the fitting path, and stored."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from repotell.engine.agent import inputs as input_files
from repotell.engine.agent.checks.verdict import Verdict
from repotell.engine.agent.review import check_folder, load_run
from repotell.engine.agent.runs import Input, Run
from repotell.engine.agent.steps.briefing import opening
from repotell.engine.agent.steps.docstrings import Documenter, docstring_targets
from repotell.engine.agent.steps.loop import Loop
from repotell.engine.agent.steps.planner import Planner
from repotell.engine.agent.stored.recording import Recorder
from repotell.engine.agent.tools.registry import ToolRegistry
from repotell.engine.agent.tools.workbench import Workbench
from repotell.engine.home.catalog import known_repositories
from repotell.engine.prose.writer import Writer
from repotell.engine.repository import Repository
from repotell.engine.text.markdown import printable
from repotell.errors import Cancelled, RequestError

StrPath = str | os.PathLike[str]

MAX_TASK_CHARACTERS = 100_000


@dataclass(frozen=True)
class Task:
    text: str
    inputs: tuple[Input, ...]
    work_dir: Path | None
    others: tuple[StrPath, ...]
    context: str

    @classmethod
    def checked(
        cls,
        writer: Writer,
        text: str,
        inputs: Sequence[Input | StrPath],
        work_dir: StrPath | None,
        others: Sequence[StrPath],
        context: str,
    ) -> Self:
        """Whatever can be refused is refused here, before anything is copied."""
        if len(text) > MAX_TASK_CHARACTERS:
            raise RequestError(f"The task is over {MAX_TASK_CHARACTERS:,} characters.", "Give long text as an input.")
        if not (text := printable(text).strip()):
            raise RequestError("The task is empty.", 'Say what to do, such as "add docstrings to utils".')
        folder = check_folder(work_dir) if work_dir is not None else None
        task = cls(text, tuple(input_files.checked(inputs)), folder, tuple(others), context)
        writer.require()
        return task


def carry_out(task: Task, bench: Workbench, registry: ToolRegistry, writer: Writer) -> Run:
    for path in task.others:
        bench.attach(Repository(_by_name(path), bench.settings))
    inputs = {bench.add_input(item.path): item.description for item in task.inputs}
    planner = Planner(writer, bench.settings, bench.job)
    recorder = Recorder(bench, planner, task.text)
    verdict = Verdict(bench, task.text)
    try:
        if not inputs and (targets := docstring_targets(bench, task.text)):
            outcome = Documenter(bench, planner, verdict, task.text, recorder.turn).run(targets)
        else:
            tools = registry.list()
            messages = opening(bench, tools, task.text, inputs, task.context, writer.window)
            outcome = Loop(bench, registry, planner, verdict, recorder.turn).run(messages, tools)
    except (Cancelled, KeyboardInterrupt):
        if recorder.started:  # a slow model's work is worth keeping
            recorder.finish(verdict.outcome("gave-up", "You stopped the run."), None)
            bench.job.warn(f"The work so far is kept as run {recorder.folder.id}.")
        raise
    recorder.finish(outcome, task.work_dir)
    return load_run(recorder.folder.id)


def _by_name(given: StrPath) -> StrPath:
    """A repository that has been opened before can be given by its folder's name alone."""
    named = [] if Path(given).exists() else [root for root in known_repositories() if root.name == os.fspath(given)]
    if len(named) > 1:
        raise RequestError(f"Several repositories are named {given}.", f"Give a path, such as {named[0]}.")
    return named[0] if named else given
