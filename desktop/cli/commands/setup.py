from __future__ import annotations

import sys
from collections.abc import Callable
from typing import TYPE_CHECKING

import click

from repotell.desktop.cli.invocation import Invocation, with_invocation
from repotell.errors import Cancelled, RepotellError

if TYPE_CHECKING:
    from repotell.engine.home.settings import Settings
    from repotell.job import Job


@click.command("setup")
@click.option("--yes", is_flag=True, help="Download the writing model without asking.")
@click.option("--gguf", is_flag=True, help="Get Mistral as a file that runs with no server (needs the llamacpp extra).")
@click.option("--embeddings", metavar="SOURCE", help="Use a folder with an ONNX model, or ollama:NAME, for search.")
@click.option("--launcher", is_flag=True, help="Only add repotell to the system's applications.")
@with_invocation
def command(invocation: Invocation, yes: bool, gguf: bool, embeddings: str | None, launcher: bool) -> int:
    """Download the embedding model and the writing model, and start Ollama.

    With --no-model, only the embedding model.
    """
    from repotell.engine.home.settings import Settings
    from repotell.engine.setup.launcher import install_launcher

    settings = Settings.load()
    steps: dict[str, Callable[[Job], str]] = {"Search": lambda job: _embeddings(settings, embeddings, job)}
    if launcher:
        steps = {"Launcher": lambda _: str(install_launcher())}
    elif gguf:
        steps["Writing"] = _gguf
    elif name := invocation.model_in(settings):
        steps["Writing"] = lambda job: _writing_model(settings, name, job, asked=yes or bool(invocation.model_name))
    results, failed = {}, False
    for step, run in steps.items():
        try:
            with invocation.job() as job:
                results[step.lower()] = run(job)
        except Cancelled:
            raise
        except RepotellError as error:
            results[step.lower()], failed = "not ready", True
            print(f"error: {error}", file=sys.stderr)
    invocation.show(results, "\n".join(f"{step.title()}: {result}" for step, result in results.items()))
    return int(failed)


def _embeddings(settings: Settings, source: str | None, job: Job) -> str:
    from pathlib import Path

    from repotell.engine.retrieval.embedders import open_embedder
    from repotell.engine.setup import actions
    from repotell.job import Step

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


def _gguf(job: Job) -> str:
    from repotell.engine.home.settings import Settings
    from repotell.engine.setup import actions
    from repotell.job import Step

    job.emit(Step(f"Downloading Mistral, {actions.DOWNLOADS['gguf'].cost}"))
    file = actions.download_gguf(job)
    Settings.update(model=str(file))
    return f"ready, with {file.name}"


def _writing_model(settings: Settings, name: str, job: Job, *, asked: bool) -> str:
    from repotell.engine.home.backends import is_gguf
    from repotell.engine.setup import actions
    from repotell.engine.setup.status import writing_model

    if not is_gguf(name):
        if not actions.ollama_installed() and not actions.ollama_running(settings, job):
            return f"skipped, since Ollama is not installed. Get it from {actions.OLLAMA_DOWNLOAD}, or use --gguf"
        actions.start_ollama(settings, job)
        cost = actions.DOWNLOADS[name].cost if name == "mistral" else "from ollama.com"
        if not _pull_if_missing(settings, name, job, lambda: asked or job.approve(f"Download {name}, {cost}?")):
            return f"skipped. To download {name} ({cost}), run: repotell setup --yes"
    return f"ready: {writing_model(settings, name, job)}"


def _pull_if_missing(settings: Settings, name: str, job: Job, agreed: Callable[[], bool]) -> bool:
    from repotell.engine.setup import actions
    from repotell.engine.setup.status import local_models

    if name.removesuffix(":latest") not in local_models(settings, job):
        if not agreed():
            return False
        actions.pull_model(settings, name, job)
    return True
