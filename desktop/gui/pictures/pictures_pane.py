"""The repository in pictures: ownership and risk, components, flows of calls, and activity by release."""

from collections.abc import Callable
from html import escape
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QComboBox, QLabel, QStackedWidget, QWidget

from repotell.desktop.gui.common.session import Session
from repotell.desktop.gui.common.widgets import Busy, Line, button, choice_buttons, column, frame, message, row
from repotell.desktop.gui.pictures.activity_chart import ActivityChart
from repotell.desktop.gui.pictures.diagram_view import DiagramView
from repotell.desktop.gui.pictures.diagrams import draw
from repotell.desktop.gui.pictures.treemap import Treemap
from repotell.job import Job, Progress

if TYPE_CHECKING:
    from repotell.engine.workspace import Workspace


def _owners(workspace: "Workspace", job: Job) -> Any:
    owners = workspace.owners(job=job)
    return owners if owners.lines else None


def _diagram(workspace: "Workspace", job: Job) -> Any:
    from repotell.engine.documents.overview.facts import component_diagram

    diagram = workspace.call(component_diagram, job)
    return diagram if diagram.nodes else None


def _flows(workspace: "Workspace", job: Job) -> Any:
    from repotell.engine.documents.overview.facts import project_flows

    return workspace.call(project_flows, job)


def _activity(workspace: "Workspace", job: Job) -> Any:
    from repotell.engine.ownership.activity import release_activity

    return workspace.call(release_activity, job)


# How each is read, how to read it, and what to say if there is nothing to draw.
_PICTURES: dict[str, tuple[Callable[["Workspace", Job], Any], str, str]] = {
    "Risk": (
        _owners,
        "Each tile is a file, sized by its lines. Click one to open it.",
        "No lines can be traced to an author.",
    ),
    "Owners": (
        _owners,
        "Each file has the colour of the person who holds most of it.",
        "No lines can be traced to an author.",
    ),
    "Components": (
        _diagram,
        "An arrow means “uses”. Click a box to open it.",
        "No components were found to draw.",
    ),
    "Flows": (
        _flows,
        "Click a call to open it. A dashed one is indirect.",
        "No path of calls could be traced from an entry point.",
    ),
    "Activity": (
        _activity,
        "Click a release to write its notes.",
        "There are no releases yet. Tag one to see it here.",
    ),
}


class PicturesPane(QWidget):
    notes_wanted = Signal(str)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._name = session, "Risk"
        self._read: dict[object, Any] = {}
        self.treemap = Treemap(session.theme, "Treemap of ownership and risk")
        self.activity = ActivityChart(session.theme, "Activity by release")
        self.flow = QComboBox(sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.flow.setMinimumWidth(100)
        self.flow.setAccessibleName("Flow")
        self.flow.activated.connect(self._show_flow)
        self.diagram, self.empty, self.busy = DiagramView(session, self.flow), message(), Busy()
        self._legend = QLabel(wordWrap=True, textFormat=Qt.TextFormat.RichText)
        self._captions = Line(), Line(look="muted")
        self._stack = QStackedWidget()
        for view in (self.empty, self.treemap, self.diagram, self.activity):
            self._stack.addWidget(view)
        self._choices = choice_buttons(self, _PICTURES, self.choose)
        self.busy.add(button("Stop", lambda: self._say("Stopped. Choose the picture again to go on.")))
        bar = frame(row(*self._choices.values(), None, margins=(10, 7), spacing=3), "bar")
        body = column(self.busy, self._legend, self._stack, column(*self._captions, spacing=0), margins=(14, 10))
        self.setLayout(column(bar, body, spacing=0))
        self.treemap.pointed.connect(self._caption)
        self.activity.pointed.connect(self._caption)
        self.treemap.opened.connect(lambda path: session.link_followed.emit(quote(path)))
        self.diagram.canvas.pointed.connect(self._caption)
        self.diagram.canvas.opened.connect(session.link_followed)
        self.activity.opened.connect(self.notes_wanted)

    def forget(self) -> None:
        """The repository has changed."""
        self._read.clear()
        self._session.tasks.abandon(self, "picture")
        if self.isVisible():
            self.choose()

    def choose(self, name: str = "") -> None:
        self._name = name or self._name
        self._choices[self._name].setChecked(True)
        read, workspace = _PICTURES[self._name][0], self._session.workspace
        if read in self._read:
            self._show(self._read[read])
        elif workspace:
            self._say("The first time, this reads the history, which can take a while." if read is _owners else "")
            self.busy.report(Progress("Reading"))
            self._session.start(
                self,
                lambda job: read(workspace, job),
                lambda found: self._show(self._read.setdefault(read, found)),
                failed=lambda error: self._say(str(error)),
                events=self.busy.report,
                slot="picture",
            )

    def _say(self, text: str) -> None:
        self._session.tasks.abandon(self, "picture")
        self.empty.setText(text)
        self._stack.setCurrentWidget(self.empty)
        for part in (self.busy, self._legend, self.flow):
            part.hide()
        for caption in self._captions:
            caption.clear()

    def _show(self, found: Any) -> None:
        self._say(_PICTURES[self._name][2])
        if not found:
            return
        if self._name == "Components":
            self.diagram.show_drawing(draw(found))
            self._stack.setCurrentWidget(self.diagram)
        elif self._name == "Flows":
            chosen = self.flow.currentText()
            self.flow.clear()
            self.flow.addItems([f"From {flow.name}" for flow in found])
            self.flow.setCurrentText(chosen)
            self.flow.show()
            self._show_flow(self.flow.currentIndex())
            self._stack.setCurrentWidget(self.diagram)
        elif self._name == "Activity":
            self.activity.releases = found
            self.activity.redraw()
            self._stack.setCurrentWidget(self.activity)
        else:
            self.treemap.by_person = self._name == "Owners"
            self.treemap.show_owners(found)
            keys = (f'<nobr><font color="{c}">■</font> {escape(text)}</nobr>' for text, c in self.treemap.legend())
            self._legend.setText(" &nbsp; ".join(keys))
            self._legend.show()
            self._stack.setCurrentWidget(self.treemap)
        self._caption("")

    def _show_flow(self, index: int) -> None:
        if flows := self._read.get(_flows):
            self.diagram.show_drawing(draw(flows[index].diagram))

    def _caption(self, description: str) -> None:
        first, _, second = (description or f"\n{_PICTURES[self._name][1]}").partition("\n")
        self._captions[0].setText(first)
        self._captions[1].setText(second)
