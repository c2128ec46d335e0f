"""What the panes share: the engine, the open repository, and signals through which they ask things of each other."""

from collections.abc import Callable
from pathlib import Path
from types import EllipsisType
from typing import TYPE_CHECKING, Any, TypeVar

from PySide6.QtCore import QObject, QSettings, QTimer, QUrl, Signal
from PySide6.QtGui import QDesktopServices

from repotell.desktop.gui.common.theme import Theme
from repotell.desktop.gui.common.threads import Task, Tasks
from repotell.errors import RepotellError, RequestError
from repotell.job import Job

if TYPE_CHECKING:
    from repotell.desktop.gui.common.readiness import Readiness
    from repotell.engine.app import App
    from repotell.engine.chat.in_view import InView
    from repotell.engine.workspace import Workspace

T = TypeVar("T")

_RECHECK_MILLISECONDS = 5000


class Session(QObject):
    repository_leaving = Signal()
    """The panes still show the repository that is open."""
    repository_changed = Signal()
    stored_changed = Signal()
    """Conversations or documents were added, renamed or deleted."""
    readiness_changed = Signal()
    opening = Signal(object)
    """The `Progress` of opening a repository, or None at its end."""
    said = Signal(str)
    link_followed = Signal(str)
    link_hovered = Signal(str)
    document_wanted = Signal(object)
    drafted = Signal(object, str, str)
    """The task that is writing a document, its title, and its text so far."""
    draft_ended = Signal(object, object, bool)
    """That task, the saved document's id if it got that far, and whether its conversation is on screen."""
    run_wanted = Signal(str)
    asked = Signal(str, str, object)
    """A message for the chat, with the kind and the parameters of its route."""
    command = Signal(str)
    """The name of one of the window's menu commands."""

    def __init__(self, parent: QObject, model: str | EllipsisType | None, memory: QSettings) -> None:
        super().__init__(parent)
        self.memory = memory
        self.tasks = Tasks(self)
        self.theme = Theme(self, str(memory.value("theme", "system")), self.remembered("zoom", 100))
        self.workspace: Workspace | None = None
        self.readiness: Readiness | None = None
        self.in_view: Callable[[], InView | None] = lambda: None
        """What is open beside the chat. The side pane sets it."""
        self._model = model
        self._app: App | None = None
        self._booting: Task | None = None
        self._checking: Task | None = None
        self._check_waits = False
        self._recheck = QTimer(self, interval=_RECHECK_MILLISECONDS, singleShot=True)
        self._recheck.timeout.connect(self.check_readiness)

    @property
    def root(self) -> Path | None:
        return self.workspace.repository.root if self.workspace else None

    @property
    def app(self) -> "App":
        """For workers, and for the GUI thread once a task has ended."""
        if self._app is None:
            raise RepotellError("repotell could not start.", "Mend the problem that it reported, then open it again.")
        return self._app

    def remembered(self, name: str, usual: int) -> int:
        stored = str(self.memory.value(name, ""))
        return int(stored) if stored.isdecimal() and len(stored) < 5 else usual

    def zoom_to(self, zoom: int) -> None:
        self.memory.setValue("zoom", zoom)
        self.theme.zoom_to(zoom)

    def boot(self) -> None:
        """Loads the engine, behind a window that is already up."""

        def load(job: Job) -> None:
            from repotell.engine.app import App
            from repotell.engine.home.settings import Settings

            try:
                self._app = App(self._model)
            except RepotellError:
                self._app = App(self._model, settings=Settings())
                raise

        self._booting = self.tasks.start(self, load, lambda _: self._apply_theme())
        self.check_readiness()

    def start(
        self, owner: QObject, work: Callable[[Job], T], done: Callable[[T], object] | None = None, **options: Any
    ) -> Task:
        """As `Tasks.start`, once the engine is loaded. Unless told otherwise, it works on the open repository."""
        options.setdefault("scope", self.workspace)
        options["after"] = options.get("after") or self._booting
        return self.tasks.start(owner, work, done, **options)

    def change(self, work: Callable[["App"], object]) -> None:
        """Changes stored conversations or documents."""
        self.start(self, lambda _: work(self.app), lambda _: self.stored_changed.emit(), essential=True)

    def open(self, place: str, *, quietly: bool = False) -> None:
        """Opens a folder, or clones a git URL and opens that."""

        def work(job: Job) -> "Workspace":
            from repotell.engine.git.clone import clone, is_git_url

            job.progress("Opening")
            workspace = self.app.open(clone(place, job) if is_git_url(place) else place)
            try:
                workspace.call(lambda repository, _: repository.history.head(), job)
            except RequestError:
                self.app.forget(workspace.repository.root)
                raise
            return workspace

        def failed(error: RepotellError) -> None:
            self.opening.emit(None)
            if not quietly:
                self.tasks.failed.emit(error)

        self.start(self, work, self.switch_to, failed=failed, events=self.opening.emit, slot="open", scope=None)

    def stop_opening(self) -> None:
        self.tasks.abandon(self, "open")
        self.opening.emit(None)

    def switch_to(self, workspace: "Workspace | None") -> None:
        self.opening.emit(None)
        if workspace is not self.workspace:
            self.repository_leaving.emit()
            self.workspace = workspace
            self.memory.setValue("repository", str(self.root or ""))
            self.repository_changed.emit()

    def open_on_web(self, target: str) -> None:
        """Only for a click."""
        if (url := QUrl(target)).scheme() in ("http", "https", "mailto"):
            QDesktopServices.openUrl(url)

    def configure(self, **values: Any) -> None:
        def done(_: object) -> None:
            self._apply_theme()
            self.check_readiness()

        self.start(self, lambda _: self.app.configure(**values), done, essential=True)

    def _apply_theme(self) -> None:
        # Remembered beside the geometry too, so that the first frame need not wait for the settings.
        self.memory.setValue("theme", self.app.settings.theme)
        self.theme.choose(self.app.settings.theme)

    def check_readiness(self) -> None:
        """Checks take turns: loading a model file can be slow, and must not be cut short by the next one."""

        def work(job: Job) -> "Readiness":
            from repotell.desktop.gui.common.readiness import read_readiness

            self._check_waits = False
            return read_readiness(self.app, job)

        def done(readiness: "Readiness") -> None:
            if readiness.awaits_ollama:
                self._recheck.start()
            if readiness != self.readiness:
                self.readiness = readiness
                self.readiness_changed.emit()

        if not self._check_waits:
            self._check_waits = True
            self._checking = self.start(self, work, done, after=self._checking, scope=None)

    def close(self) -> None:
        ended = self.tasks.close()
        if self._app and ended:
            self._app.close()
        elif self._app and self._app.model:  # closing a database under a busy worker would only make it reopen
            self._app.model.close()
