"""A project's own tools: read them, then allow or stop them. They are the repository's code."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QListWidget, QWidget

from repotell.desktop.gui.agent.approval import ApprovalCard
from repotell.desktop.gui.code.code_view import CodeView
from repotell.desktop.gui.common.session import Session
from repotell.desktop.gui.common.widgets import button, clear, column, frame, label, row
from repotell.job import Job

if TYPE_CHECKING:
    from repotell.engine.agent.tools.project_tools import ProjectTools, ToolFile

_CONSENT = {
    "none": "This repository has no tools. They are functions marked @tool in .repotell/tools/*.py.",
    "needed": "This repository has tools of its own. They are not loaded until you allow them.",
    "changed": "The tools have changed since you allowed them, so they are not loaded.",
    "given": "You have allowed these tools. The agent can call them.",
}


class ToolsPane(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._files: list[ToolFile] = []
        self.state, self._asking = label(wrap=True), column()
        self.allow = button("Allow…", lambda: self._change(lambda tools, job: tools.ask(job)), "primary")
        self._reload = button("Reload", lambda: self._change(_reload))
        self.revoke = button("Stop allowing", lambda: self._change(lambda tools, _: tools.revoke()))
        self.files, self.code = QListWidget(), CodeView(session.tasks, session.theme)
        self.files.setAccessibleName("Tool files")
        self.files.currentRowChanged.connect(self._look)
        buttons = row(self.allow, self._reload, self.revoke, None)
        top = frame(column(self.state, buttons, self._asking, self.files, margins=(14, 10)), "bar")
        self.setLayout(column(top, self.code, spacing=0))
        self.layout().setStretch(1, 1)  # type: ignore[union-attr]

    def refresh(self) -> None:
        self._change(lambda *_: None)

    def _change(self, change: Callable[["ProjectTools", Job], object]) -> None:
        if not (workspace := self._session.workspace):
            return

        def work(job: Job) -> "tuple[str, list[ToolFile]]":
            from repotell.engine.agent.service import project_tools_of

            tools = project_tools_of(workspace.repository)
            change(tools, job)
            return tools.consent(), list(tools.files())

        clear(self._asking)
        self._session.start(
            self, work, self._show, approvals=lambda *asked: self._asking.addWidget(ApprovalCard(*asked)), slot="tools"
        )

    def _show(self, found: "tuple[str, list[ToolFile]]") -> None:
        consent, self._files = found
        self.state.setText(_CONSENT[consent])
        self.allow.setVisible(consent in ("needed", "changed"))
        self.revoke.setVisible(consent == "given")
        self.files.setVisible(bool(self._files))
        self.files.clear()
        self.files.addItems([f"{f.name}   ·  {f.error or ', '.join(f.tools) or 'not loaded'}" for f in self._files])
        self.files.setFixedHeight(min(4, len(self._files)) * max(0, self.files.sizeHintForRow(0)) + 2)
        self.files.setCurrentRow(0)

    def _look(self, index: int) -> None:
        self.code.show_code(self._files[index].source if 0 <= index < len(self._files) else "", "tool.py")


def _reload(tools: "ProjectTools", _: Job) -> None:
    if tools.consent() == "given":
        tools.load()
