"""What works, and how to mend the rest."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from repotell.engine.git.config import git_version
from repotell.engine.home.backends import is_gguf, ollama_server, open_model
from repotell.engine.home.settings import Settings
from repotell.engine.home.storage import data_folder
from repotell.engine.setup import service
from repotell.engine.setup.actions import OLLAMA_DOWNLOAD, ollama_installed
from repotell.errors import Action, Cancelled, RepotellError
from repotell.job import Job
from repotell.models.ollama_server import NoSuchModel, ServerDown, is_cloud

OLDEST_GIT = (2, 31)
WRITING_MODEL = "Writing model"


@dataclass(frozen=True)
class Check:
    """repotell is of no use without what is `essential`; the rest only adds to it."""

    name: str
    ok: bool
    detail: str
    remedy: str = ""
    essential: bool = False
    action: Action | None = None


@dataclass(frozen=True)
class Outage:
    """Why Ollama does not answer, in the words that every place uses. `mend` is what can be done from here."""

    cause: str
    remedy: str = ""
    mend: Literal["start", "install"] | None = None


def outage(settings: Settings) -> Outage:
    server = ollama_server(settings)
    if not server.is_local:
        return Outage(f"Ollama does not answer at {server.url}.", "Start it on that machine.")
    if service.is_stopped(settings):
        return Outage("Ollama's system service is stopped.", f"Start it with: {service.START_COMMAND}", "start")
    if ollama_installed():
        return Outage(f"Ollama is not running at {server.url}.", Action("start_ollama").command, "start")
    return Outage("Ollama is not installed.", f"Get it from {OLLAMA_DOWNLOAD}", "install")


def shadowed_service(settings: Settings, name: str) -> RepotellError | None:
    """For a model that the running Ollama lacks: whether it may be with the stopped service whose place that took."""
    if not service.is_stopped(settings):
        return None
    cause = f"Ollama's system service is stopped, and the Ollama that runs in its place has no {name}."
    return RepotellError(cause, f"The service keeps its own models: quit the other, and run `{service.START_COMMAND}`.")


def local_models(settings: Settings, job: Job) -> list[str]:
    entries = ollama_server(settings).models(job)
    return sorted(entry["name"].removesuffix(":latest") for entry in entries if not is_cloud(entry))


def chat_models(settings: Settings, job: Job) -> list[str]:
    """The local models that write, the newest first."""
    return list(ollama_server(settings).chat_models(job))


def diagnose(settings: Settings, model_name: str | None, job: Job) -> list[Check]:
    """Contacts nothing but the local Ollama."""
    probes: list[tuple[str, Callable[[], str]]] = [("git", _git), ("Data folder", _data_folder)]
    if not is_gguf(model_name or ""):
        probes.append(("Ollama", lambda: _ollama(settings, job)))
    probes += [
        (WRITING_MODEL, lambda: writing_model(settings, model_name, job)),
        ("Embedding model", lambda: _embedding_model(settings, job)),
        ("Sandbox", _sandbox),
    ]
    checks = []
    for name, probe in probes:
        essential = probe in (_git, _data_folder)
        try:
            checks.append(Check(name, True, probe(), "", essential))
        except Cancelled:
            raise
        except RepotellError as error:
            checks.append(Check(name, False, error.cause, error.remedy, essential, error.action))
    return checks


def _git() -> str:
    version = git_version()
    if tuple(map(int, re.findall(r"\d+", version)[:2])) < OLDEST_GIT:
        raise RepotellError(f"{version} is too old.", "Install git {}.{} or later.".format(*OLDEST_GIT))
    return version


def _data_folder() -> str:
    if not os.access(folder := data_folder(), os.W_OK):
        raise RepotellError(f"{folder} is read-only.", "Mend its permissions, or set REPOTELL_HOME.")
    return str(folder)


def _ollama(settings: Settings, job: Job) -> str:
    try:
        models = local_models(settings, job)
    except ServerDown as error:
        down = outage(settings)
        if down.cause == error.cause:
            raise
        raise RepotellError(down.cause, down.remedy) from error
    return f"Running at {ollama_server(settings).url}, with {', '.join(models) or 'no local models'}"


def writing_model(settings: Settings, name: str | None, job: Job) -> str:
    if not (model := open_model(name, settings)):
        return "Turned off: documents hold facts only"
    try:
        card = model.card(job)
    except ServerDown as error:
        raise RepotellError(f"{name} needs Ollama.", "Until it runs, documents hold facts only.") from error
    except NoSuchModel as error:
        raise shadowed_service(settings, name or "") or error from None
    finally:
        model.close()
    return f"{card.name}, with a window of {min(card.context_length, settings.context_window):,} tokens"


def _embedding_model(settings: Settings, job: Job) -> str:
    from repotell.engine.retrieval.embedders import open_embedder

    if not (embedder := open_embedder(settings)):
        raise RepotellError("Not downloaded, so search matches words only.", action=Action("set_up"))
    embedder.embed(["ready"], job)
    return settings.embedding_model or "The standard model"


def _sandbox() -> str:
    from repotell.engine.agent.commands.sandbox import sandbox_status

    if not (status := sandbox_status()).ok:
        raise RepotellError(status.detail, status.remedy)
    return status.detail
