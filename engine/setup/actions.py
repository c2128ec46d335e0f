"""Downloads, and starting Ollama. Each happens only on the user's request."""

import os
import subprocess
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from repotell.engine.home.backends import ollama_server
from repotell.engine.home.settings import Settings
from repotell.engine.setup import service
from repotell.errors import ModelError
from repotell.job import Job
from repotell.models import embedding, hub, llamacpp
from repotell.models.ollama_server import ServerDown
from repotell.programs import find_program, lookup_variables

OLLAMA_DOWNLOAD = "https://ollama.com/download"

_GGUF_REPOSITORY, _GGUF_FILE = "bartowski/Mistral-7B-Instruct-v0.3-GGUF", "Mistral-7B-Instruct-v0.3-Q4_K_M.gguf"
_START_SECONDS, _PASSWORD_SECONDS, _POLL_SECONDS = 30, 90, 0.1
_UNLISTED_FOLDERS = ("/Applications/Ollama.app/Contents/Resources", "~/AppData/Local/Programs/Ollama")


@dataclass(frozen=True)
class Download:
    title: str
    megabytes: int
    source: str

    @property
    def cost(self) -> str:
        size = f"{self.megabytes / 1000:.1f} GB" if self.megabytes >= 1000 else f"{self.megabytes} MB"
        return f"about {size} from {self.source}"


DOWNLOADS = {
    "mistral": Download("Mistral 7B for Ollama", 4400, "ollama.com"),
    "gguf": Download("Mistral 7B Instruct as a GGUF file", 4400, "huggingface.co"),
    "embeddings": Download("Embedding model for search", embedding.STANDARD_MEGABYTES, "huggingface.co"),
}


def _ollama_program() -> str | None:
    # An app started from a launcher has a shorter PATH than a shell.
    return find_program("ollama", [Path(folder).expanduser() for folder in _UNLISTED_FOLDERS])


def ollama_installed() -> bool:
    return _ollama_program() is not None


def ollama_running(settings: Settings, job: Job) -> bool:
    try:
        ollama_server(settings).models(job)
    except ServerDown:
        return False
    return True


def start_ollama(settings: Settings, job: Job) -> int | None:
    """Start the server unless it runs, and return its process id, unless the system runs it. It outlives repotell."""
    if ollama_running(settings, job):
        return None
    if service.is_stopped(settings):
        _start_service(settings, job)
        return None
    if not (program := _ollama_program()):
        raise ModelError("Ollama is not installed.", f"Get it from {OLLAMA_DOWNLOAD}")
    address = urlsplit(ollama_server(settings).url).netloc
    env = {**os.environ, **lookup_variables(), "OLLAMA_HOST": address, "OLLAMA_NO_CLOUD": "1"}
    quiet = subprocess.DEVNULL
    server = subprocess.Popen(
        [program, "serve"], stdin=quiet, stdout=quiet, stderr=quiet, env=env, start_new_session=True
    )
    job.progress("Starting Ollama")
    for _ in range(int(_START_SECONDS / _POLL_SECONDS)):
        if ollama_running(settings, job):
            return server.pid
        if server.poll() is not None:
            break
        job.sleep(_POLL_SECONDS)
    server.kill()
    server.wait()
    raise ModelError("Ollama did not start.", "Run `ollama serve` in a terminal to see why.")


def _start_service(settings: Settings, job: Job) -> None:
    job.progress("Starting Ollama's service")
    quiet = subprocess.DEVNULL
    with subprocess.Popen(service.start_command(), stdin=quiet, stdout=quiet, stderr=quiet) as asking:
        try:
            for _ in range(int((_PASSWORD_SECONDS + _START_SECONDS) / _POLL_SECONDS)):
                if ollama_running(settings, job):
                    return
                if asking.poll():
                    break
                job.sleep(_POLL_SECONDS)
        finally:
            asking.kill()
    raise ModelError("Ollama's system service did not start.", f"Run `{service.START_COMMAND}` in a terminal.")


def pull_model(settings: Settings, name: str, job: Job) -> None:
    ollama_server(settings).pull(name, job)


def download_gguf(job: Job) -> Path:
    llamacpp.check_installed()  # before the download, not after it
    return hub.download_files(_GGUF_REPOSITORY, (_GGUF_FILE,), job) / _GGUF_FILE


def download_embeddings(job: Job) -> None:
    hub.download_files(embedding.STANDARD_MODEL, embedding.STANDARD_FILES, job)
