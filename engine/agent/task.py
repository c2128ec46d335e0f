"""One task from start to end: checked, set out on a workbench, done by the fitting path, and stored."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from repotell.engine.agent import inputs as input_files
from repotell.engine.agent.checks.verdict import Verdict
from repotell.engine.agent.edits.choosing import draft_for
from repotell.engine.agent.edits.editor import Editor
from repotell.engine.agent.edits.places import find_place
from repotell.engine.agent.edits.refactoring import refactor
from repotell.engine.agent.review import check_folder, load_run
from repotell.engine.agent.runs import Input, Outcome, Run, Turn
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
from repotell.errors import Cancelled, ModelError, RequestError

StrPath = str | os.PathLike[str]
Record = Callable[[Turn], None]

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
        return cls(text, tuple(input_files.checked(inputs)), folder, tuple(others), context)


def carry_out(task: Task, bench: Workbench, registry: ToolRegistry, writer: Writer) -> Run:
    planner = Planner(writer, bench.settings, bench.job)
    recorder = Recorder(bench, planner, task.text)
    verdict = Verdict(bench, task.text)
    try:
        outcome = _by_the_fitting_path(task, bench, registry, planner, verdict, recorder.turn)
    except (Cancelled, KeyboardInterrupt):
        if recorder.started:  # a slow model's work is worth keeping
            recorder.finish(verdict.outcome("gave-up", "You stopped the run."), None)
            bench.job.warn(f"The work so far is kept as run {recorder.folder.id}.")
        raise
    recorder.finish(outcome, task.work_dir)
    return load_run(recorder.folder.id)


def _by_the_fitting_path(
    task: Task, bench: Workbench, registry: ToolRegistry, planner: Planner, verdict: Verdict, record: Record
) -> Outcome:
    """The shortest that is sure of its place. What it cannot finish goes to the open loop."""
    repository = None if task.inputs or task.others else bench.repository
    place = find_place(repository, bench.job, task.text) if repository else None
    if place and place.intent in ("rename", "delete"):
        if outcome := refactor(bench, place, verdict, record):
            return outcome
        place = None
    planner.writer.require()
    for path in task.others:
        bench.attach(Repository(_by_name(path), bench.settings))
    inputs = {bench.add_input(item.path): item.description for item in task.inputs}
    if not inputs and (targets := docstring_targets(bench, task.text)):
        return Documenter(bench, planner, verdict, task.text, record).run(targets)
    text = task.text
    if place and (draft := draft_for(bench, place, text)):
        editor = Editor(bench, planner, verdict, draft, record)
        if outcome := editor.run():
            return outcome
        text = f"{text}\n\n{editor.unfinished}".strip()
    tools = registry.list()
    messages = opening(bench, tools, text, inputs, task.context, planner.writer.window)
    try:
        return Loop(bench, registry, planner, verdict, record).run(messages, tools)
    except (ModelError, RequestError) as error:
        if text == task.text:
            raise
        return verdict.outcome("gave-up", f"The edit is kept, but could not be finished. {error}")


def _by_name(given: StrPath) -> StrPath:
    """A repository that has been opened before can be given by its folder's name alone."""
    named = [] if Path(given).exists() else [root for root in known_repositories() if root.name == os.fspath(given)]
    if len(named) > 1:
        raise RequestError(f"Several repositories are named {given}.", f"Give a path, such as {named[0]}.")
    return named[0] if named else given
