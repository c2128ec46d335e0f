"""Ollama as a service of the system, which keeps its models under a user of its own.

A server that this user starts in its place sees none of them, and would seem to lack every model.
"""

import os
import shlex
import subprocess
from pathlib import Path
from urllib.parse import urlsplit

from repotell.engine.home.backends import ollama_server
from repotell.engine.home.settings import Settings
from repotell.programs import find_program

START_COMMAND = "sudo systemctl start ollama"

_USUAL_PORT = 11434
_ANSWER_SECONDS = 3


def is_stopped(settings: Settings) -> bool:
    """Whether the service that would answer at Ollama's address is there, and is not running."""
    server = ollama_server(settings)
    unit = _unit() if server.is_local else {}
    if unit.get("LoadState") != "loaded" or unit.get("ActiveState") not in ("inactive", "failed", "activating"):
        return False
    if unit.get("UnitFileState") != "enabled" and _has_own_models():  # this user runs it by hand
        return False
    variables = dict(word.partition("=")[::2] for word in shlex.split(unit.get("Environment", "")))
    port = variables.get("OLLAMA_HOST", "").rstrip("/").rpartition(":")[2]
    return urlsplit(server.url).port == (int(port) if port.isdecimal() else _USUAL_PORT)


def start_command() -> list[str]:
    """A desktop asks for the administrator's password."""
    return [find_program("systemctl") or "", "start", "ollama"]


def _unit() -> dict[str, str]:
    if not (systemctl := find_program("systemctl")):
        return {}
    command = [systemctl, "show", "ollama", "--property=LoadState,ActiveState,UnitFileState,Environment"]
    try:
        shown = subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, timeout=_ANSWER_SECONDS, check=False
        )
    except (OSError, subprocess.TimeoutExpired):
        return {}
    return dict(line.partition("=")[::2] for line in shown.stdout.decode(errors="replace").splitlines())


def _has_own_models() -> bool:
    store = Path(os.environ.get("OLLAMA_MODELS") or "~/.ollama/models").expanduser()
    return any(store.glob("manifests/*/*/*/*"))
