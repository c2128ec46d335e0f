"""What `repotell setup` does. Each step says how it ended."""

from collections.abc import Callable
from pathlib import Path

from repotell.engine.home.backends import is_gguf
from repotell.engine.home.settings import Settings
from repotell.engine.retrieval.embedders import open_embedder
from repotell.engine.setup import actions
from repotell.engine.setup.status import chat_models, local_models, writing_model
from repotell.job import Job, Step


def prepare_embeddings(settings: Settings, source: str | None, job: Job) -> str:
    if source:
        settings = settings.changed(
            embedding_model=source if source.startswith("ollama:") else str(Path(source).expanduser().absolute())
        )
    if settings.embedding_model.startswith("ollama:"):
        actions.start_ollama(settings, job)
        _pull_if_missing(settings, settings.embedding_model.removeprefix("ollama:"), job, lambda: True)
    elif not open_embedder(settings):
        job.emit(Step(f"Downloading the embedding model, {actions.DOWNLOADS['embeddings'].cost}"))
        actions.download_embeddings(job)
    if embedder := open_embedder(settings):
        embedder.embed(["ready"], job)
    if source:
        settings.update(embedding_model=settings.embedding_model)
    return "ready"


def prepare_gguf(job: Job) -> str:
    job.emit(Step(f"Downloading Mistral, {actions.DOWNLOADS['gguf'].cost}"))
    file = actions.download_gguf(job)
    Settings.update(model=str(file))
    return f"ready, with {file.name}"


def prepare_writing_model(settings: Settings, name: str, job: Job, *, asked: bool) -> str:
    if not is_gguf(name):
        if not actions.ollama_installed() and not actions.ollama_running(settings, job):
            return f"skipped, since Ollama is not installed. Get it from {actions.OLLAMA_DOWNLOAD}, or use --gguf"
        actions.start_ollama(settings, job)
        is_missing = name.removesuffix(":latest") not in local_models(settings, job)
        other = next(iter(chat_models(settings, job)), None) if is_missing and not asked else None
        if other and job.approve(f"Ollama has no {name}, but it has {other}. Write with that?"):
            Settings.update(model=other)
            return f"ready: {writing_model(settings, other, job)}"
        cost = actions.DOWNLOADS[name].cost if name == "mistral" else "from ollama.com"
        if not _pull_if_missing(settings, name, job, lambda: asked or job.approve(f"Download {name}, {cost}?")):
            offer = f" To use {other}, run `repotell config model {other}`." if other else ""
            return f"skipped.{offer} To download {name} ({cost}), run: repotell setup --yes"
    return f"ready: {writing_model(settings, name, job)}"


def _pull_if_missing(settings: Settings, name: str, job: Job, agreed: Callable[[], bool]) -> bool:
    if name.removesuffix(":latest") not in local_models(settings, job):
        if not agreed():
            return False
        actions.pull_model(settings, name, job)
    return True
