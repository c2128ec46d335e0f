"""What adding a release would do to a changelog, shown before anything is written."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QWidget

from repotell.desktop.gui.code.diff_view import DiffView
from repotell.desktop.gui.common.remedies import explained
from repotell.desktop.gui.common.session import Session
from repotell.desktop.gui.common.widgets import Line, button, column, frame, label, row
from repotell.desktop.gui.document.exporting import choose_changelog
from repotell.errors import RepotellError

if TYPE_CHECKING:
    from repotell.engine.documents.notes.changelog_file import ChangelogEdit


class ChangelogDialog(QDialog):
    """`plan` runs in a worker."""

    def __init__(self, parent: QWidget, session: Session, file: Path, plan: "Callable[[Path], ChangelogEdit]") -> None:
        super().__init__(parent)
        self._session, self._plan, self._file = session, plan, file
        self._edit: ChangelogEdit | None = None
        self.setWindowTitle("Add to a changelog")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(860, 560)
        self._heading, self._place = label(look="heading"), Line(look="muted")
        self._remarks, self._problem = label(look="muted", wrap=True), label(look="bad", wrap=True)
        self.diff = DiffView(session.tasks, session.theme)
        self.diff.setAccessibleName("Change to the changelog")
        self._add = button("Add", self._write, "primary")
        self._add.setDefault(True)
        other = button("Another file…", lambda: choose_changelog(self, self._file, self._look))
        layout = column(
            column(self._heading, self._place, spacing=2),
            self._problem,
            frame(row(self.diff, margins=(3, 3)), "card"),
            self._remarks,
            row(other, None, button("Cancel", self.reject), self._add),
            margins=(20, 16),
            spacing=10,
        )
        layout.setStretch(2, 1)
        self.setLayout(layout)
        self._look(file)

    def _look(self, file: Path) -> None:
        self._file = file
        self._heading.setText(f"Add to {file.name}")
        self._place.setText(str(file))
        self._show(None)
        self._session.start(self, lambda _: self._plan(file), self._show, failed=self._refused, slot="plan")

    def _show(self, edit: "ChangelogEdit | None") -> None:
        self._edit = edit
        self._add.setEnabled(edit is not None)
        self._problem.hide()
        self.diff.show_patch(edit.diff if edit else "", self._file.name)
        self._remarks.setText("\n".join(edit.remarks) if edit else "")
        self._remarks.setVisible(bool(self._remarks.text()))

    def _refused(self, error: RepotellError) -> None:
        self._show(None)
        self._problem.setText(explained(error))
        self._problem.show()

    def _write(self) -> None:
        if not (edit := self._edit):
            return

        def done(_: object) -> None:
            self._session.said.emit(f"Added to {edit.file}")
            self.accept()

        self._add.setEnabled(False)
        self._session.start(self, lambda _: edit.write(), done, failed=self._refused, essential=True)
