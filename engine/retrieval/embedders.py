"""Which embedding back end the settings choose."""

from functools import lru_cache
from pathlib import Path

from repotell.engine.home.backends import ollama_server
from repotell.engine.home.settings import Settings
from repotell.models.embedding import STANDARD_FILES, STANDARD_MODEL, Embedder
from repotell.models.hub import cached_folder

NO_MODEL = "There is no embedding model, so search goes by words alone."


def embeddings_present(settings: Settings) -> bool:
    """Whether a model is chosen or downloaded. It is not tried."""
    return bool(settings.embedding_model.strip() or cached_folder(STANDARD_MODEL, STANDARD_FILES))


def open_embedder(settings: Settings) -> Embedder | None:
    """None while the standard model has not been downloaded. Raises `ModelError` for a folder that holds no model."""
    chosen = settings.embedding_model.strip()
    if chosen.lower().startswith("ollama:"):
        from repotell.models.embedding_ollama import OllamaEmbedder

        return OllamaEmbedder(chosen.partition(":")[2].strip(), ollama_server(settings))
    folder = Path(chosen).expanduser() if chosen else cached_folder(STANDARD_MODEL, STANDARD_FILES)
    return _in_folder(folder) if folder else None


@lru_cache(maxsize=2)
def _in_folder(folder: Path) -> Embedder:
    """Loaded once, for all repositories."""
    from repotell.models.embedding_onnx import OnnxEmbedder

    return OnnxEmbedder(folder)
