"""Stores a run as it goes, so that its transcript outlives a stop or a crash."""

import os
import secrets
import shutil
import stat
import time
from dataclasses import replace
from pathlib import Path
from typing import Any

from repotell.engine.agent.copy.files import Change
from repotell.engine.agent.review import deliver, root_name
from repotell.engine.agent.runs import Outcome, Output, Turn
from repotell.engine.agent.steps.planner import Planner
from repotell.engine.agent.stored.patches import BINARY_PATCH, patches
from repotell.engine.agent.stored.store import Record, RunFolder, StoredChange
from repotell.engine.agent.tools.workbench import Workbench
from repotell.engine.git.runner import native
from repotell.engine.home.storage import data_folder
from repotell.engine.text.redaction import redact
from repotell.errors import RepotellError
from repotell.job import Job, Step

UNFINISHED = Outcome("gave-up", "The run was stopped, or is still going.")


class Recorder:
    def __init__(self, bench: Workbench, planner: Planner, task: str) -> None:
        self._bench = bench
        self._planner = planner
        root = root_name(bench.repository.root) if bench.repository else None
        self._record = Record(redact(task), root, time.time(), UNFINISHED)
        self.folder = RunFolder(data_folder("runs") / secrets.token_hex(4))

    @property
    def started(self) -> bool:
        return bool(self._record.transcript)

    def turn(self, turn: Turn) -> None:
        turn = replace(turn, thought=redact(turn.thought), arguments=_redacted(turn.arguments))
        self._save(transcript=(*self._record.transcript, turn))
        detail = "\n\n".join(filter(None, [turn.thought, turn.result]))
        self._bench.job.emit(Step(f"{turn.title} (failed)" if turn.tool and not turn.ok else turn.title, detail))

    def finish(self, outcome: Outcome, work_dir: Path | None) -> None:
        """Keep the diff and the outputs. Stopping the job does not interrupt this."""
        job, folder = self._bench.job, self.folder
        folder.path.mkdir(0o700, exist_ok=True)
        changes = self._bench.difference().changes
        parts = patches(changes, Job())
        stored = tuple(self._keep_change(change, parts[change.path]) for change in changes)
        outputs = self._keep_outputs()
        self._save(outcome=outcome, changes=stored, outputs=tuple(outputs), warnings=tuple(job.warnings))
        if work_dir and outputs:
            try:
                self._save(outputs=tuple(deliver(folder, outputs, work_dir)))
            except RepotellError as error:
                job.warn(f"The outputs stay in {folder.outputs}. {error.cause}")
                self._save(warnings=tuple(job.warnings))

    def _keep_change(self, change: Change, patch: bytes) -> StoredChange:
        folder, text = self.folder, "" if BINARY_PATCH in patch else patch.decode(errors="replace")
        shown = self._bench.secrets.hide(text)
        hidden = folder.put(shown.encode()) if shown != text else None
        return StoredChange(
            change.path, folder.keep(change.before), folder.keep(change.after), folder.put(patch), hidden
        )

    def _keep_outputs(self) -> list[Output]:
        kept = []
        for path, size in self._bench.output_files().items():
            name = path.removeprefix(f"{self._bench.outputs_folder}/") if self._bench.repository else path
            source, target = self._bench.scratch.tree / native(path), self.folder.outputs / native(name)
            target.parent.mkdir(parents=True, exist_ok=True)
            source.chmod(0o755 if os.lstat(source).st_mode & stat.S_IXUSR else 0o644)
            shutil.move(source, target)
            kept.append(Output("", name, size))
        return kept

    def _save(self, **values: Any) -> None:
        self._record = replace(self._record, tokens=self._planner.tokens, **values)
        self.folder.path.mkdir(0o700, exist_ok=True)
        self.folder.save(self._record)


def _redacted(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _redacted(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_redacted(item) for item in value]
    return redact(value) if isinstance(value, str) else value
