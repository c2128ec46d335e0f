"""What a citation points to: code at its lines, a folder's files, or a commit with its diff."""

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote

from PySide6.QtCore import QUrl, Signal
from PySide6.QtWidgets import QListWidget, QStackedWidget, QWidget

from repotell.desktop.gui.code.code_view import CodeView
from repotell.desktop.gui.common.session import Session
from repotell.desktop.gui.common.widgets import Line, button, column, frame, message, row, tip
from repotell.engine.forges.citations import Source, cited_source
from repotell.errors import RepotellError, RequestError
from repotell.job import Job

if TYPE_CHECKING:
    from repotell.engine.app import App
    from repotell.engine.retrieval.cited_text import SourceText
    from repotell.engine.workspace import Workspace


def citation(target: str) -> Source | None:
    """None for a link to the web. A file of another repository has an absolute path."""
    if target.startswith("commit:"):
        return Source(commit=target.removeprefix("commit:"))
    if target.startswith("file:"):
        url = QUrl(target)
        lines = cited_source(f"file#{url.fragment()}") or Source()
        return Source(url.toLocalFile(), lines.start_line, lines.end_line)
    return cited_source(target) or (None if ":" in target else cited_source(target.partition("#")[0]))


def _read(app: "App", workspace: "Workspace | None", source: Source, job: Job) -> "tuple[Path, SourceText]":
    from repotell.engine.retrieval.cited_text import open_source

    def read(where: "Workspace") -> "tuple[Path, SourceText]":
        return where.repository.root, where.call(lambda r, job: open_source(r, job, source), job)

    known = sorted(app.repositories(), key=lambda root: -len(root.parts))
    if source.path and Path(source.path).is_absolute():
        if root := next((root for root in known if Path(source.path).is_relative_to(root)), None):
            return read(app.open(root))
        raise RequestError("That link leads outside your repositories.", "It is not opened.")
    if workspace is None:
        raise RequestError("That link leads into a repository, and none is open.", "Open the one that it is about.")
    try:
        return read(workspace)
    except RequestError:
        for root in known if source.commit else ():  # research cites commits of other repositories too
            with suppress(RepotellError):
                return read(app.open(root))
        raise


class SourcePane(QWidget):
    titled = Signal(str)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._web_link, self._root = "", Path()
        self._shown: Source | None = None
        self.title, self.detail = Line(look="strong"), Line(look="muted")
        self.code, self.files = CodeView(session.tasks, session.theme), QListWidget()
        self.problem = message()
        self._web = button("Open on the web", lambda: session.open_on_web(self._web_link))
        self._stack = QStackedWidget()
        for view in (self.code, self.files, self.problem):
            self._stack.addWidget(view)
        self.files.setAccessibleName("Files")
        self.files.setUniformItemSizes(True)
        self.files.itemClicked.connect(self._open_file)
        self.files.itemActivated.connect(self._open_file)
        bar = frame(row(column(self.title, self.detail, spacing=0), self._web, margins=(14, 8)), "bar")
        self.setLayout(column(bar, self._stack, spacing=0))

    def selected(self) -> Source | None:
        """What is shown of the open repository: a commit, a folder, a file, or the lines that are selected in it."""
        if self._shown is None or self._shown.path is None:
            return self._shown
        path = (self._root / self._shown.path).relative_to(self._root).as_posix()
        cursor, text = self.code.textCursor(), self.code.document()
        if self._stack.currentWidget() is not self.code or not cursor.hasSelection():
            return Source(path)
        first, last = text.findBlock(cursor.selectionStart()), text.findBlock(cursor.selectionEnd() - 1)
        return Source(path, first.blockNumber() + 1, last.blockNumber() + 1)

    def _open_file(self) -> None:
        self._session.link_followed.emit(f"{self._root.as_uri()}/{quote(self.files.currentItem().text())}")

    def open(self, source: Source, target: str) -> None:
        session, workspace = self._session, self._session.workspace
        self._shown = None
        self._head(source.label, "Reading…", "")

        def failed(error: RepotellError) -> None:
            self._head(source.label, "Not shown", target if target.startswith("http") else "")
            self.problem.setText(str(error))
            self._stack.setCurrentWidget(self.problem)

        self.titled.emit(Path(source.path).name or "Files" if source.path else source.label)
        session.start(
            self,
            lambda job: _read(session.app, workspace, source, job),
            lambda found: self._show(source, *found),
            failed=failed,
            slot="source",
        )

    def _head(self, title: str, detail: str, web_link: str) -> None:
        self.title.setText(title)
        self.title.setToolTip(tip(title))
        self.detail.setText(detail)
        self._web_link = web_link
        self._web.setVisible(bool(web_link))

    def _show(self, source: Source, root: Path, found: "SourceText") -> None:
        self._root = root
        self._shown = source if root == self._session.root else None
        detail = found.detail if root == self._session.root else f"{found.detail} · in {root.name}"
        self._head(found.title, detail, found.web_link)
        self._stack.setCurrentWidget(self.files if found.kind == "folder" else self.code)
        if found.kind == "folder":
            self.files.clear()
            self.files.addItems(found.text.split("\n"))
        elif found.kind == "commit":
            self.code.show_diff(found.text or "This commit has no diff in this clone.", found.message)
        else:
            self.code.show_code(found.text, source.path or "", source.start_line, source.end_line)
