"""What a Markdown file names that no longer exists."""

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QWidget

from repotell.desktop.gui.common.session import Session
from repotell.desktop.gui.common.widgets import button, column, frame, row
from repotell.desktop.gui.document.exporting import choose_files, copy_markdown
from repotell.desktop.gui.document.markdown_view import MarkdownView
from repotell.engine.text.markdown import text
from repotell.errors import RepotellError

if TYPE_CHECKING:
    from repotell.engine.documents.overview.check.report import DocumentCheck
    from repotell.engine.workspace import Workspace


def choose_and_check(parent: QWidget, session: Session) -> None:
    if workspace := session.workspace:
        choose_files(
            parent,
            "Choose a document to check",
            lambda files: CheckDialog(parent, session, workspace, files[0]).open(),
            "Markdown (*.md *.markdown *.mdx)",
            start=workspace.repository.root,
        )


class CheckDialog(QDialog):
    def __init__(self, parent: QWidget, session: Session, workspace: "Workspace", file: Path) -> None:
        super().__init__(parent)
        self.setWindowTitle(f"Check of {file.name}")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(760, 460)
        self._report = ""
        self.view = MarkdownView(session.tasks, session.theme)
        self.view.show_markdown("Checking…")
        self._copy = button("Copy", lambda: copy_markdown(session, self._report))
        self._copy.setEnabled(False)
        buttons = row(None, self._copy, button("Close", self.reject, "primary"))
        self.setLayout(column(frame(row(self.view, margins=(3, 3)), "card"), buttons, margins=(14, 14), spacing=10))
        session.start(self, lambda job: workspace.overview_check(file, job=job), self._show, failed=self._failed)

    def _show(self, checked: "DocumentCheck") -> None:
        self._report = "\n".join([checked.markdown, *map(text, checked.warnings)])
        self.view.show_markdown(self._report)
        self._copy.setEnabled(True)

    def _failed(self, error: RepotellError) -> None:
        self.view.show_markdown(text(error.cause))
