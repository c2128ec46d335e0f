import sys
from collections.abc import Callable

import click

from repotell.desktop.cli.invocation import Invocation, with_invocation
from repotell.errors import Cancelled, RepotellError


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
    from repotell.desktop.cli.setup_steps import prepare_embeddings, prepare_gguf, prepare_writing_model
    from repotell.engine.home.settings import Settings
    from repotell.engine.setup.launcher import install_launcher
    from repotell.job import Job

    settings = Settings.load()
    steps: dict[str, Callable[[Job], str]] = {"Search": lambda job: prepare_embeddings(settings, embeddings, job)}
    if launcher:
        steps = {"Launcher": lambda _: str(install_launcher())}
    elif gguf:
        steps["Writing"] = prepare_gguf
    elif name := invocation.model_in(settings):
        steps["Writing"] = lambda job: prepare_writing_model(
            settings, name, job, asked=yes or bool(invocation.model_name)
        )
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
