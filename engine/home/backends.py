"""Which back end a model's name stands for."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from repotell.engine.home.settings import Settings
    from repotell.models.chat import ChatModel
    from repotell.models.ollama_server import OllamaServer


def ollama_server(settings: Settings) -> OllamaServer:
    from repotell.models.ollama_server import OllamaServer

    return OllamaServer(settings.ollama_host, settings.allowed_hosts, settings.model_timeout)


def is_gguf(name: str) -> bool:
    """Whether the name is a file's. Ollama's names for models on Hugging Face can end the same way."""
    return name.lower().endswith(".gguf") and not name.startswith(("hf.co/", "huggingface.co/"))


def open_model(name: str | None, settings: Settings) -> ChatModel | None:
    """Nothing is loaded or contacted until the model is used."""
    if not (name := (name or "").strip()):
        return None
    if is_gguf(name):
        from repotell.models.llamacpp import LlamaCppChat

        return LlamaCppChat(Path(name).expanduser().absolute(), settings.model_timeout)
    from repotell.models.ollama_chat import OllamaChat

    return OllamaChat(name, ollama_server(settings))
