"""What the agent did: its diff and files, to apply, save, discard or undo."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from repotell.desktop.gui.code.diff_view import DiffView
from repotell.desktop.gui.common.remedies import explained
from repotell.desktop.gui.common.session import Session
from repotell.desktop.gui.common.theme import icon
from repotell.desktop.gui.common.widgets import button, column, confirm, frame, label, quoted, row, shortened
from repotell.desktop.gui.document.exporting import choose_folder, save_as
from repotell.engine.agent import review
from repotell.engine.text.templates import counted
from repotell.errors import RepotellError

if TYPE_CHECKING:
    from repotell.engine.agent.runs import Run

_MOST_EVIDENCE = 5
_STATES = {
    "ready": "Nothing in your repository has changed yet.",
    "partly-applied": "Some of the files are applied.",
    "applied": "Applied to your working tree.",
    "interrupted": "Applying was interrupted. Apply or undo to mend it.",
}


class ReviewPane(QWidget):
    discarded = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._id = session, ""
        self.run: Run | None = None
        self.heading, self.summary = label(look="strong", wrap=True), label(look="muted", wrap=True)
        self.state, self.problem = label(look="muted", wrap=True), label(look="bad", wrap=True)
        self.files, self.code = QListWidget(), DiffView(session.tasks, session.theme)
        self.files.setAccessibleName("Changed files")
        self.files.setIconSize(QSize(16, 16))
        self.files.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.files.currentRowChanged.connect(self._look)
        self.files.itemChanged.connect(self._show_buttons)
        self.apply, self.undo = button("Apply", self._apply, "primary"), button("Undo", self._undo)
        self.patch, self.outputs = button("Save patch…", self._save_patch), button("Save files…", self._save_outputs)
        self.discard = button("Discard", self._discard)
        buttons = row(self.apply, self.undo, self.patch, self.outputs, None)
        title = row(self.heading, self.discard)
        title.setStretch(0, 1)
        top = frame(column(title, self.summary, buttons, self.state, self.problem, margins=(14, 10)), "bar")
        self.setLayout(column(top, frame(row(self.files, margins=(8, 6)), "bar"), self.code, spacing=0))
        self.layout().setStretch(2, 1)  # type: ignore[union-attr]

    def open(self, run_id: str) -> None:
        self._id, self.run = run_id, None
        self.heading.setText("Reading…")
        for stale in (self.summary, self.state, self.files):
            stale.clear()
        self.code.show_text("")
        self._change(lambda: None)

    def _change(self, work: Callable[[], object]) -> None:
        run_id = self._id
        self.problem.hide()
        self._show_buttons(working=True)

        def change(_: object) -> "Run":
            work()
            return review.load_run(run_id)

        def failed(error: RepotellError) -> None:
            self.problem.setText(explained(error) if self.run else f"{error.cause} It may have been discarded.")
            self.problem.show()
            self.heading.setText(self.heading.text() if self.run else "There is nothing to review")
            self._show_buttons()

        self._session.start(self, change, self._show, failed=failed, slot="run", essential=True)

    def _show(self, run: "Run") -> None:
        self.run, looked_at = run, max(0, self.files.currentRow())
        self.heading.setText(run.headline)
        lines = (f"Task: {shortened(run.task, 120)}", run.summary, *run.evidence[:_MOST_EVIDENCE])
        self.summary.setText("\n".join(quoted(shortened(line, 300)) for line in lines if line))
        self.state.setText(_STATES[run.state] if run.changes else "It changed no file of the repository.")
        self.files.clear()
        for change in run.changes:
            size = "binary" if change.binary else f"+{change.added} −{change.removed}"
            applied = change.path in run.applied and run.state != "interrupted"
            item = QListWidgetItem(f"{change.path}   {size} · {'applied' if applied else change.kind}")
            if applied:
                item.setIcon(icon("ready"))
            else:
                item.setCheckState(Qt.CheckState.Checked)
            self.files.addItem(item)
        for output in run.outputs:
            self.files.addItem(QListWidgetItem(icon("document"), f"{output.name}   {output.size:,} bytes · result"))
        self.files.addItem(QListWidgetItem(icon("history"), f"Transcript   {run.steps} steps"))
        self.files.setFixedHeight(
            min(self.files.count(), 5) * max(map(self.files.sizeHintForRow, (0, self.files.count() - 1))) + 2
        )
        self.files.setCurrentRow(min(looked_at, self.files.count() - 1))
        self._show_buttons()

    def _checked(self) -> list[str]:
        changes = self.run.changes[: self.files.count()] if self.run else ()
        return [c.path for at, c in enumerate(changes) if self.files.item(at).checkState() == Qt.CheckState.Checked]

    def _show_buttons(self, *_: object, working: bool = False) -> None:
        run, chosen = self.run, len(self._checked())
        whole = not run or chosen in (0, len(run.changes))
        self.apply.setText("Apply all" if whole else f"Apply {counted(chosen, 'file')}")
        self.apply.setEnabled(not working and chosen > 0)
        self.undo.setEnabled(bool(not working and run and run.state != "ready"))
        self.discard.setEnabled(bool(not working and run and run.state == "ready"))
        for control in (self.apply, self.undo, self.patch):
            control.setVisible(bool(run and run.changes))
        self.outputs.setVisible(bool(run and run.outputs))

    def _look(self, index: int) -> None:
        if (run := self.run) is None or index < 0:
            return
        self._session.tasks.abandon(self, "output")
        if index < len(run.changes):
            change = run.changes[index]
            if change.binary:
                self.code.show_text("A binary file is not shown.")
            elif change.added or change.removed or change.kind == "modified":
                self.code.show_patch(change.diff, change.path)
            else:
                self.code.show_text("The file is empty.")
        elif (index := index - len(run.changes)) < len(run.outputs):
            file = Path(run.outputs[index].path)
            self._session.start(
                self, lambda _: _opening(file), lambda text: self.code.show_code(text, file.name), slot="output"
            )
        else:
            self.code.show_text(_transcript(run))

    def _apply(self) -> None:
        run_id, paths, workspace = self._id, self._checked(), self._session.workspace
        if workspace:
            self._change(lambda: workspace.apply(run_id, paths))

    def _undo(self) -> None:
        run_id, workspace = self._id, self._session.workspace
        if workspace:
            self._change(lambda: workspace.undo(run_id))

    def _save_patch(self) -> None:
        run_id, paths = self._id, self._checked() or None
        title = self.run.task if self.run else run_id
        save_as(
            self, self._session, title, "patch", lambda file, force: review.save_patch(run_id, file, paths, force=force)
        )

    def _save_outputs(self) -> None:
        run_id, session = self._id, self._session

        def save(folder: Path) -> None:
            session.start(
                session,
                lambda _: review.save_outputs(run_id, folder),
                lambda _: session.said.emit(f"Saved in {folder}"),
                essential=True,
            )

        choose_folder(self, "Choose a folder for the files", save)

    def _discard(self) -> None:
        run_id = self._id

        def discard() -> None:
            self._session.start(
                self, lambda _: review.discard_run(run_id), lambda _: self.discarded.emit(), essential=True
            )

        confirm(self, "Discard this result?", "Its diff, files and transcript are deleted.", "Discard", discard)


def _opening(file: Path) -> str:
    from repotell.engine.git.objects import source_text
    from repotell.engine.home.storage import storage_errors

    with storage_errors(), file.open("rb") as stream:
        content = stream.read(200_000)
    return "This file is not text. Save it to open it." if b"\0" in content else source_text(content)


def _transcript(run: "Run") -> str:
    steps = (
        filter(None, (f"{n}. {turn.title}", turn.thought, turn.result)) for n, turn in enumerate(run.transcript, 1)
    )
    return "\n\n".join("\n".join(parts) for parts in steps) or "No steps were taken."
