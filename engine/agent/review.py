"""Stored runs, as the user reviews them: load, list, save a patch or the outputs, discard."""

import os
import shutil
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Literal

from repotell.engine.agent.copy.files import free_name
from repotell.engine.agent.runs import FileChange, Output, Run, State
from repotell.engine.agent.stored.applying import chosen
from repotell.engine.agent.stored.patches import BINARY_PATCH
from repotell.engine.agent.stored.store import Journal, Record, RunFolder, StoredChange, exclusive
from repotell.engine.git.runner import decode_path, native
from repotell.engine.home.storage import data_folder, export, remove_tree, storage_errors
from repotell.engine.text import templates
from repotell.engine.text.paths import suffix
from repotell.errors import Action, RepotellError, RequestError

_SHOWN_DIFF_LINES = 2000
_SHOWN_OUTPUTS = 5
_SHOWN_OUTPUT_BYTES = 8000
_HEADINGS = {"done": "Done", "gave-up": "Not finished", "limit": "Stopped at a limit"}


def load_run(run_id: str) -> Run:
    folder = RunFolder.find(run_id)
    with storage_errors():
        record, journal = folder.record(), folder.journal()
        changes = tuple(_file_change(change, folder.get(change.patch)) for change in record.changes)
        outputs = tuple(replace(o, path=o.path or str(folder.outputs / native(o.name))) for o in record.outputs)
        outcome = record.outcome
        run = Run(
            title=" ".join(record.task.split())[:100],
            markdown="",
            warnings=record.warnings,
            id=folder.id,
            task=record.task,
            root=record.root,
            created=record.created,
            status=outcome.status,
            headline=": ".join(filter(None, [_HEADINGS[outcome.status], outcome.finding])),
            summary=outcome.summary,
            evidence=outcome.evidence,
            tests=outcome.tests,
            uncarried=outcome.uncarried,
            diff="".join(change.diff for change in changes),
            changes=changes,
            outputs=outputs,
            steps=len(record.transcript),
            tokens=record.tokens,
            transcript=record.transcript,
            state=_state(journal, record),
            applied=journal.paths,
        )
        return replace(run, markdown=_markdown(run, folder, record))


def list_runs(root: Path | None = None) -> list[Run]:
    """Those of one repository, or all, newest first. One that cannot be read is left out."""
    found = []
    for file in data_folder("runs").glob("*/run.json"):
        with suppress(RepotellError):
            if root is None or RunFolder(file.parent).record().root == root_name(root):
                found.append(load_run(file.parent.name))
    return sorted(found, key=lambda run: -run.created)


def root_name(root: Path) -> str:
    return decode_path(os.fsencode(root))


def discard_run(run_id: str, *, force: bool = False) -> None:
    """Delete a stored run. The repository, and outputs that were saved elsewhere, stay as they are."""
    with exclusive():
        folder = RunFolder.find(run_id)
        folder.record()
        if folder.journal().paths and not force:
            cause = f"The run {folder.id} is applied, and could no longer be undone."
            raise RequestError(cause, "Undo it first.", Action("terminal_only", "Or pass --force."))
        trash = data_folder("runs", "discarded")
        folder.path.rename(trash / folder.id)  # first, so that a kill leaves no half of a run
        remove_tree(trash)


def save_patch(run_id: str, file: Path, paths: Sequence[str] | None = None, *, force: bool = False) -> None:
    """Write the exact patch, for `git apply`."""
    folder = RunFolder.find(run_id)
    if not (changes := chosen(folder, paths)):
        raise RequestError(f"The run {folder.id} changed no file, so there is no patch.")
    export(Path(file), b"".join(folder.get(change.patch) for change in changes), force=force)


def save_outputs(run_id: str, folder: Path, names: Sequence[str] | None = None) -> list[Path]:
    """Copy the output files, or those named, into a folder. A name that is taken there gets a number."""
    run = RunFolder.find(run_id)
    outputs = [output for output in run.record().outputs if names is None or output.name in names]
    return [Path(output.path) for output in deliver(run, outputs, check_folder(folder))]


def check_folder(given: str | os.PathLike[str]) -> Path:
    """Where outputs can go. Called before the work too, so that a bad path costs no waiting."""
    folder = Path(given).expanduser().resolve()
    existing = next(place for place in (folder, *folder.parents) if place.exists())
    if not existing.is_dir() or not os.access(existing, os.W_OK):
        raise RequestError(f"{given} is not a folder that you can write to.", "Choose another.")
    return folder


def deliver(run: RunFolder, outputs: Sequence[Output], folder: Path) -> list[Output]:
    delivered = []
    with storage_errors():
        for output in outputs:
            target = folder
            for part in Path(native(output.name)).parent.parts:
                inner = target / part
                target = inner if inner.is_dir() and not inner.is_symlink() else free_name(inner)
            target.mkdir(parents=True, exist_ok=True)
            target = free_name(target / Path(native(output.name)).name)
            draft = target.with_name(f".repotell-{run.id}.tmp")
            try:
                shutil.copy(run.outputs / native(output.name), draft)
                draft.replace(target)
            finally:
                draft.unlink(missing_ok=True)
            delivered.append(replace(output, path=root_name(target)))
    return delivered


def _state(journal: Journal, record: Record) -> State:
    if journal.busy:
        return "interrupted"
    if not journal.paths:
        return "ready"
    return "applied" if len(journal.paths) == len(record.changes) else "partly-applied"


def _file_change(change: StoredChange, patch: bytes) -> FileChange:
    header, binary, _ = patch.partition(BINARY_PATCH)
    diff = f"{header.decode(errors='replace')}\nBinary files differ\n" if binary else patch.decode(errors="replace")
    hunks = "".join(part.partition("\n@@")[2] for part in diff.split("\ndiff --git "))
    kind: Literal["added", "modified", "deleted"] = "modified"
    if not (change.before and change.after):
        kind = "added" if change.after else "deleted"
    return FileChange(change.path, kind, diff, hunks.count("\n+"), hunks.count("\n-"), bool(binary))


def _markdown(run: Run, folder: RunFolder, record: Record) -> str:
    """This is exported and kept in conversations, so its diff hides secrets."""
    pairs = zip(record.changes, run.changes, strict=True)
    diff = "".join(folder.get(stored.hidden).decode() if stored.hidden else change.diff for stored, change in pairs)
    lines = diff.replace("\r\n", "\n").split("\n")
    # Shown, not dropped: a change must not hide behind a character that a screen obeys.
    shown = (line if line.isprintable() else "".join(map(_visible, line)) for line in lines[:_SHOWN_DIFF_LINES])
    commands = [turn for turn in record.transcript if turn.tool == "run" and turn.result.startswith("exit code")]
    return templates.render(
        "run",
        run=run,
        hides_secrets=diff != run.diff,
        diff="\n".join(shown),
        hidden_lines=max(len(lines) - 1 - _SHOWN_DIFF_LINES, 0),
        sources=[] if run.root else _small_texts(folder, run.outputs),
        command=commands[-1] if commands else None,
    )


def _visible(letter: str) -> str:
    return letter if letter.isprintable() or letter == "\t" else ascii(letter)[1:-1]


def _small_texts(folder: RunFolder, outputs: Sequence[Output]) -> list[tuple[str, str, str]]:
    small = [output.name for output in outputs if 0 < output.size <= _SHOWN_OUTPUT_BYTES][:_SHOWN_OUTPUTS]
    read = ((name, (folder.outputs / native(name)).read_bytes()) for name in small if (folder.outputs / name).is_file())
    return [(name, suffix(name)[1:], data.decode(errors="replace")) for name, data in read if b"\0" not in data]
