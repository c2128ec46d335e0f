"""Models without a terminal: find or start Ollama, choose a model, and download what is missing."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QComboBox, QFrame, QScrollArea, QWidget

from repotell.desktop.gui.common.remedies import explained
from repotell.desktop.gui.common.session import Session
from repotell.desktop.gui.common.theme import icon
from repotell.desktop.gui.common.widgets import (
    Busy,
    button,
    centred,
    column,
    label,
    literal,
    picture,
    quoted,
    row,
    shortened,
)
from repotell.desktop.gui.document.exporting import choose_files, choose_folder
from repotell.errors import RepotellError
from repotell.job import Job, Progress

if TYPE_CHECKING:
    from repotell.desktop.gui.common.readiness import Readiness

_RECHECK_MILLISECONDS = 4000
_LONGEST_NAME = 16


class Card(QFrame):
    """One thing to set up, and the one action on it that may be running."""

    def __init__(self, session: Session, title: str, *controls: QWidget, optional: bool = False) -> None:
        super().__init__()
        self._session, self._lacking = session, "add" if optional else "warning"
        self._mark, self.text = picture("warning"), label(look="muted", wrap=True)
        self.error, self.busy = label(look="bad", wrap=True), Busy()
        self._controls = QWidget()
        self._controls.setLayout(row(*controls, None))
        self.busy.add(button("Cancel", self.cancel))
        self.setProperty("look", "card")
        heading = row(self._mark, label(title, "strong"), None)
        self.setLayout(column(heading, self.text, self.error, self._controls, self.busy, margins=(14, 10)))
        self.error.hide()

    def describe(self, ready: bool, text: str) -> None:
        self._mark.setPixmap(icon("ready" if ready else self._lacking).pixmap(16))
        self.text.setText(quoted(text))

    def run(self, caption: str, work: Callable[[Job], Any], done: Callable[[Any], object] | None = None) -> None:
        def succeeded(result: object) -> None:
            self._rest()
            if done:
                done(result)

        if self.busy.isHidden():
            self.error.hide()
            self._controls.hide()
            self.busy.report(Progress(caption))
            self._session.start(
                self, work, succeeded, failed=self._rest, events=self.busy.report, slot="action", scope=None
            )

    def cancel(self) -> None:
        self._session.tasks.abandon(self, "action")
        self._rest()

    def _rest(self, error: RepotellError | None = None) -> None:
        self.busy.hide()
        self._controls.show()
        self.error.setText(quoted(explained(error) if error else ""))
        self.error.setVisible(error is not None)
        self._session.check_readiness()


def _action(name: str, *arguments: object) -> Callable[[Job], Any]:
    def work(job: Job) -> Any:
        from repotell.engine.setup import actions

        return getattr(actions, name)(*arguments, job)

    return work


class SetupPane(QScrollArea):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.models = QComboBox(minimumContentsLength=_LONGEST_NAME)
        self.models.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.models.setAccessibleName("Model")
        self.models.activated.connect(lambda _: session.configure(model=self.models.currentData()))
        self._start = button("Start Ollama", self._start_ollama, "primary")
        self._get = button("Open ollama.com", lambda: session.link_followed.emit("https://ollama.com/download"))
        self._pull = button("Download Mistral", self._pull_model)
        self._fetch = button("Download the embedding model", self.download_embeddings)
        self._gguf = button("Download Mistral as a file", self._download_gguf)
        pick = button("Choose a file…", lambda: choose_files(self, "Choose a model", self._use, "GGUF models (*.gguf)"))
        folder = button("Use a folder…", lambda: choose_folder(self, "Choose an ONNX model's folder", self._embed_with))
        self._instead = button("Use the model that is there", self._use_instead, "primary")
        self._time = button("Time it", self._time_model)
        self._timings: dict[str, str] = {}
        self.writing = Card(session, "Model for writing", self.models, self._instead, self._time)
        self.ollama = Card(session, "Ollama", self._start, self._get, self._pull)
        self.embedded = Card(session, "A model file, with no server", pick, self._gguf, optional=True)
        self.embeddings = Card(session, "Search by meaning", self._fetch, folder)
        about = label(
            "Models run on this device. The network is used only when you start a download.", "muted", wrap=True
        )
        inner, page = QWidget(), QWidget()
        cards = self.writing, self.ollama, self.embeddings, self.embedded
        inner.setLayout(column(about, *cards, None, margins=(16, 12), spacing=10))
        page.setLayout(centred(inner, 720))
        self.setWidget(page)
        self.setWidgetResizable(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setAccessibleName("Models")
        recheck = QTimer(self, interval=_RECHECK_MILLISECONDS)
        recheck.timeout.connect(lambda: session.check_readiness() if self.isVisible() else None)
        recheck.start()
        session.readiness_changed.connect(self._show)
        self._show()

    def _show(self) -> None:
        ready = self._session.readiness
        self.setEnabled(ready is not None)
        if ready is None:
            return
        self._show_models(ready)
        self._show_ollama(ready)
        small, large = ready.downloads["embeddings"], ready.downloads["gguf"]
        cost = f"The model is {small.cost}."
        chosen = ready.settings.embedding_model or "the standard embedding model"
        self.embeddings.describe(
            ready.embeddings, f"Uses {chosen}." if ready.embeddings else f"Search goes by keywords without it. {cost}"
        )
        self._fetch.setVisible(not ready.embeddings)
        cost = f"Mistral is {large.cost}."
        self.embedded.describe(
            ready.writes and ready.model.lower().endswith(".gguf"),
            f"Runs a GGUF file, if repotell was installed with the llamacpp extra. {cost}",
        )

    def _show_models(self, ready: "Readiness") -> None:
        self.models.clear()
        for name, title in ready.choices.items():
            self.models.addItem(title, name)
        without = "Documents are complete without one: they have the facts, but no prose."
        if ready.writes:
            self.writing.describe(True, self._timings.get(ready.model, f"{ready.short_name} is ready."))
        else:
            self.writing.describe(False, f"{ready.problem}\n{without}".strip())
        self._time.setVisible(ready.writes)
        self._instead.setVisible(bool(ready.instead))
        self._instead.setText(f"Use {literal(shortened(ready.instead, _LONGEST_NAME))}")
        self._instead.setAccessibleName(self._instead.text())

    def _use_instead(self) -> None:
        assert self._session.readiness
        self._session.configure(model=self._session.readiness.instead)

    def _time_model(self) -> None:
        assert self._session.readiness
        name = self._session.readiness.model

        def work(job: Job) -> str:
            from repotell.engine.setup.timing import time_model

            return "\n".join(time_model(self._session.app.settings, name, job).lines)

        def done(text: str) -> None:
            self._timings[name] = text
            self._show()

        self.writing.run("Timing the model", work, done)

    def _show_ollama(self, ready: "Readiness") -> None:
        running, download = ready.models is not None, ready.downloads.get(ready.wanted)
        mend = ready.outage.mend if ready.outage else None
        name = "Mistral" if download else ready.wanted
        lacking = not download or not any(model.split(":")[0] == ready.wanted for model in ready.models or ())
        if ready.outage:
            text = ready.outage.cause + (" Install it, and it will be found here." if mend == "install" else "")
        elif ready.shadowed:
            text = "Running, but not as the system's service, whose models it cannot see."
        else:
            count = len(ready.models or ())
            text = f"Running, with {count or 'no'} local model{'' if count == 1 else 's'} for writing."
            if lacking:
                text += f" {name} is {download.cost if download else 'not among them'}."
        self.ollama.describe(running and not ready.shadowed, text)
        self._start.setVisible(mend == "start")
        self._get.setVisible(mend == "install")
        self._pull.setVisible(running and lacking)
        short = literal(shortened(name, 2 * _LONGEST_NAME))
        self._pull.setText(f"Download {short} anyway" if ready.shadowed else f"Download {short}")
        self._pull.setAccessibleName(self._pull.text())

    def _start_ollama(self) -> None:
        self.ollama.run("Starting Ollama", _action("start_ollama", self._session.app.settings))

    def _pull_model(self) -> None:
        assert self._session.readiness
        name = self._session.readiness.wanted
        pull = _action("pull_model", self._session.app.settings, name)
        self.ollama.run("Downloading", pull, lambda _: self._session.configure(model=name))

    def _download_gguf(self) -> None:
        self.embedded.run("Downloading Mistral", _action("download_gguf"), lambda file: self._use([file]))

    def download_embeddings(self) -> None:
        self.ensureWidgetVisible(self.embeddings)
        self.embeddings.run("Downloading", _action("download_embeddings"))

    def _use(self, files: list[Path]) -> None:
        self._session.configure(model=str(files[0]))

    def _embed_with(self, folder: Path) -> None:
        def check(job: Job) -> None:
            from repotell.engine.retrieval.embedders import open_embedder

            if embedder := open_embedder(self._session.app.settings.changed(embedding_model=str(folder))):
                embedder.embed(["a test"], job)

        self.embeddings.run("Trying the model", check, lambda _: self._session.configure(embedding_model=str(folder)))
