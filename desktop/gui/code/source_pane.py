"""What a citation points to: code at its lines, a folder's files, or a commit with its diff."""

from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtWidgets import QListWidget, QMenu, QStackedWidget, QWidget

from repotell.desktop.gui.code.asking import Asker, name_at
from repotell.desktop.gui.code.code_view import CodeView
from repotell.desktop.gui.code.reading import changed_since, read_outline, read_source
from repotell.desktop.gui.common.session import Session
from repotell.desktop.gui.common.widgets import Line, button, column, frame, menu_item, message, row, tip
from repotell.engine.forges.citations import SHORT_HASH, Source
from repotell.engine.text.templates import counted, day
from repotell.errors import RepotellError

if TYPE_CHECKING:
    from repotell.desktop.gui.code.commit_view import CommitView
    from repotell.engine.changes.commit_diff import CommitDiff
    from repotell.engine.code.outline import Outline
    from repotell.engine.retrieval.cited_text import SourceText
    from repotell.engine.saved.documents import SavedDocument
    from repotell.engine.workspace import Workspace


class SourcePane(QWidget):
    titled = Signal(str)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._web_link, self._root = "", Path()
        self._shown: Source | None = None
        self._asker = Asker(self, session)
        self.outline: Outline | None = None
        self.title, self.detail = Line(look="strong"), Line(look="muted")
        self.code, self.files = CodeView(session.tasks, session.theme), QListWidget()
        self.problem = message()
        self._web = button("Open on the web", lambda: session.open_on_web(self._web_link))
        self._stack = QStackedWidget()
        for view in (self.code, self.files, self.problem):
            self._stack.addWidget(view)
        self._take_menu(self.code)
        self.files.setAccessibleName("Files")
        self.files.setUniformItemSizes(True)
        self.files.itemClicked.connect(self._open_file)
        self.files.itemActivated.connect(self._open_file)
        bar = frame(row(column(self.title, self.detail, spacing=0), self._web, margins=(14, 8)), "bar")
        self.setLayout(column(bar, self._stack, spacing=0))

    @cached_property
    def commit(self) -> "CommitView":
        from repotell.desktop.gui.code.commit_view import CommitView

        self._stack.addWidget(view := CommitView(self._session))
        self._take_menu(view.diff)
        return view

    def selected(self) -> Source | None:
        """What is shown of the open repository: a commit, a folder, a file, or the lines that are selected in it."""
        if self._shown and self._stack.currentWidget() is self.code and (lines := self.code.selected_lines()):
            return Source(self._shown.path, *lines)
        return self._shown

    def _take_menu(self, view: CodeView) -> None:
        view.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        view.customContextMenuRequested.connect(self._show_menu)

    def _show_menu(self, point: QPoint) -> None:
        view, menu = self.code if self.code.isVisible() else self.commit.diff, QMenu(self)
        if self._shown and self._shown.path:
            self._offer_for_file(menu, self._shown.path, point)
        elif self._shown and self._shown.commit:
            self._offer_for_commit(menu, self._shown.commit, point)
        menu.addSeparator()
        menu_item(menu, "Copy", view.copy).setEnabled(view.textCursor().hasSelection())
        menu_item(menu, "Select all", view.selectAll)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.popup(view.viewport().mapToGlobal(point))

    def _offer_for_file(self, menu: QMenu, path: str, point: QPoint) -> None:
        cursor = self.code.cursorForPosition(point)
        if not ((row := self.code.row_of(cursor.block())) and row.new):
            return
        if name := name_at(self.code, cursor, self.outline):
            self._asker.offer_name(menu, name, path, row.new)
        lines = self.code.selected_lines()
        first, last = lines if lines and lines[0] <= row.new <= lines[1] else (row.new, row.new)
        self._asker.offer_lines(menu, path, first, last)
        if (around := self.outline and self.outline.enclosing(row.new)) and around.name != name:
            self._asker.offer_callers(menu, around.name, path, around.line)

    def _offer_for_commit(self, menu: QMenu, commit: str, point: QPoint) -> None:
        """Its lines are of the past, so only its names are asked about."""
        diff, file = self.commit.diff, self.commit.file
        if file and (name := name_at(diff, diff.cursorForPosition(point), None)):
            self._asker.offer_name(menu, name, file.path, 0)
        menu_item(menu, "Explain this commit", partial(self._asker.explain, commit[:12]))
        if file and file.new_blob:
            menu_item(menu, "Open the file as it is now", partial(self._session.link_followed.emit, quote(file.path)))

    def _open_file(self) -> None:
        self._session.link_followed.emit(f"{self._root.as_uri()}/{quote(self.files.currentItem().text())}")

    def open(self, source: Source, target: str, review: "SavedDocument | None" = None) -> None:
        """The findings of a `review` are shown at their lines."""
        session, workspace = self._session, self._session.workspace
        self._shown = self.outline = None
        session.tasks.abandon(self, "outline")
        self._head(source.label, "Reading…", "")

        def failed(error: RepotellError) -> None:
            self._head(source.label, "Not shown", target if target.startswith("http") else "")
            self.problem.setText(str(error))
            self._stack.setCurrentWidget(self.problem)

        self.titled.emit(Path(source.path).name or "Files" if source.path else source.label)
        session.start(
            self,
            lambda job: read_source(session.app, workspace, source, job),
            lambda found: self._show(source, review, *found),
            failed=failed,
            slot="source",
        )

    def _head(self, title: str, detail: str, web_link: str) -> None:
        self.title.setText(title)
        self.title.setToolTip(tip(title))
        self.detail.setText(detail)
        self._web_link = web_link
        self._web.setVisible(bool(web_link))

    def _show(
        self, source: Source, review: "SavedDocument | None", where: "Workspace", found: "SourceText | CommitDiff"
    ) -> None:
        from repotell.engine.retrieval.cited_text import SourceText

        root = self._root = where.repository.root
        is_open = root == self._session.root
        elsewhere = "" if is_open else f" · in {root.name}"
        if not isinstance(found, SourceText):
            commit = found.commit
            self._shown = source if is_open else None
            detail = f"{commit.sha[:SHORT_HASH]} · {commit.author.name} · {day(commit.authored)}"
            self._head(commit.subject, detail + elsewhere, found.web_link)
            self._stack.setCurrentWidget(self.commit)
            self.commit.show_commit(where, found)
            return
        path = (root / (source.path or "")).relative_to(root).as_posix()
        self._shown = Source(path) if is_open else None
        self._head(found.title, found.detail + elsewhere, "")
        if found.kind == "folder":
            self.files.clear()
            self.files.addItems(found.text.split("\n"))
            self._stack.setCurrentWidget(self.files)
        else:
            self._show_file(replace(source, path=path), found.text, review if is_open else None)
            self._session.start(
                self, lambda job: where.call(partial(read_outline, path), job), self._take_outline, slot="outline"
            )

    def _show_file(self, source: Source, text: str, review: "SavedDocument | None") -> None:
        path, findings = source.path or "", []
        if review:
            from repotell.desktop.gui.code.findings import findings_in

            if findings := findings_in(review.markdown, path):
                is_stale = changed_since(self._root / path, review.updated)
                state = "Edited since the review, so lines may have moved" if is_stale else self.detail.text()
                self.detail.setText(f"{counted(len(findings), 'finding')} · {state}")
        self._stack.setCurrentWidget(self.code)
        self.code.show_code(text, path, source.start_line, source.end_line, findings)

    def _take_outline(self, outline: "Outline | None") -> None:
        self.outline = outline
