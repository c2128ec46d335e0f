"""Which models can be used now. Read in a worker."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from repotell.desktop.gui.common.remedies import OFFERS, explained
from repotell.engine.app import App
from repotell.engine.home.settings import Settings
from repotell.engine.retrieval.embedders import embeddings_present
from repotell.engine.setup.actions import DOWNLOADS, Download
from repotell.engine.setup.status import Outage, chat_models, outage, shadowed_service
from repotell.errors import Action, ModelError
from repotell.job import Job
from repotell.models.ollama_server import NoSuchModel, ServerDown


@dataclass(frozen=True, kw_only=True)
class Readiness:
    settings: Settings
    model: str
    embeddings: bool
    downloads: Mapping[str, Download]
    models: tuple[str, ...] | None = None
    """Ollama's own that write, or None if it does not answer."""
    outage: Outage | None = None
    problem: str = ""
    """Why the chosen model cannot write. The chat and the Models pane both show this."""
    cause: str = ""
    """The same, as a reply's warning would quote it."""
    action: Action | None = None
    shadowed: bool = False
    """Whether the model may be with Ollama's stopped service."""

    @property
    def writes(self) -> bool:
        return bool(self.model) and not self.problem

    @property
    def awaits_ollama(self) -> bool:
        """Whether the problem could be mended outside the window at any moment, and is cheap to look at again."""
        return bool(self.action and self.action.kind in ("start_ollama", "pull_model"))

    @property
    def short_name(self) -> str:
        return Path(self.model).name if self.model.lower().endswith(".gguf") else self.model.removesuffix(":latest")

    @property
    def choices(self) -> dict[str, str]:
        """The title of each model that could be chosen, and of none. The chosen one comes first."""
        others = {name: name for name in self.models or () if name != self.short_name}
        return {self.model: self.short_name, **others, "": "No model"}

    @property
    def wanted(self) -> str:
        """The model to offer for download: the chosen one if Ollama lacks it, or else Mistral."""
        return self.action.subject if self.action and self.action.kind == "pull_model" else "mistral"

    @property
    def instead(self) -> str:
        """A model that Ollama has, to offer if it lacks the chosen one."""
        return self.action.instead if self.action else ""

    @property
    def mended_by(self) -> tuple[str, str]:
        """A button's text, and its command."""
        offer = OFFERS["allow_host" if self.action and self.action.kind == "allow_host" else "set_up"]
        return offer.button, offer.command


def read_readiness(app: App, job: Job) -> Readiness:
    settings = app.settings
    ready = Readiness(
        settings=settings, model=app.model_name, embeddings=embeddings_present(settings), downloads=DOWNLOADS
    )
    try:
        ready = replace(ready, models=tuple(chat_models(settings, job)))
    except ModelError as error:
        ready = replace(ready, outage=outage(settings) if isinstance(error, ServerDown) else Outage(explained(error)))
    try:
        if app.model:
            app.model.card(job)
    except ModelError as error:
        return _with_problem(replace(ready, cause=error.cause, action=error.action), error)
    return ready


def _with_problem(ready: Readiness, error: ModelError) -> Readiness:
    if isinstance(error, ServerDown):
        down = ready.outage or outage(ready.settings)
        return replace(ready, models=None, outage=down, problem=down.cause)
    if isinstance(error, NoSuchModel) and (shadow := shadowed_service(ready.settings, ready.short_name)):
        return replace(ready, problem=str(shadow), shadowed=True)
    has_button = error.action and error.action.kind in ("pull_model", "allow_host")
    return replace(ready, problem=error.cause if has_button else explained(error))
