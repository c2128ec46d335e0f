"""Which models can be used now. Read in a worker."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from repotell.desktop.gui.common.remedies import explained
from repotell.engine.app import App
from repotell.engine.home.settings import Settings
from repotell.engine.retrieval.embedders import embeddings_present
from repotell.engine.setup.actions import DOWNLOADS, Download, ollama_installed
from repotell.engine.setup.status import chat_models
from repotell.errors import ModelError
from repotell.job import Job
from repotell.models.ollama_server import ServerDown


@dataclass(frozen=True)
class Readiness:
    settings: Settings
    model: str
    problem: str
    """Why the chosen model cannot write, with the remedy."""
    models: tuple[str, ...] | None
    """Ollama's own that write, or None if it does not answer."""
    server_problem: str
    installed: bool
    embeddings: bool
    downloads: Mapping[str, Download]
    wanted: str
    """The model to offer for download: the chosen one if Ollama lacks it, or else Mistral."""
    instead: str = ""
    """A model that Ollama has, to offer if it lacks the chosen one."""

    @property
    def writes(self) -> bool:
        return bool(self.model) and not self.problem

    @property
    def short_name(self) -> str:
        return Path(self.model).name if self.model.lower().endswith(".gguf") else self.model.removesuffix(":latest")


def read_readiness(app: App, job: Job) -> Readiness:
    settings, models, server_problem, problem = app.settings, None, "", ""
    wanted, instead = "mistral", ""
    try:
        models = tuple(chat_models(settings, job))
    except ModelError as error:
        server_problem = error.cause if isinstance(error, ServerDown) else explained(error)
    try:
        if app.model:
            app.model.card(job)
    except ServerDown:
        problem = f"{app.model_name} needs Ollama, which is not running."
    except ModelError as error:
        if error.action and error.action.kind == "pull_model":  # that has a button
            problem, wanted, instead = error.cause, error.action.subject, error.action.instead
        else:
            problem = explained(error)
    present = embeddings_present(settings)
    return Readiness(
        settings,
        app.model_name,
        problem,
        models,
        server_problem,
        ollama_installed(),
        present,
        DOWNLOADS,
        wanted,
        instead,
    )
