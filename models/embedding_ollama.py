"""An embedding model that Ollama serves."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from repotell.errors import ModelError
from repotell.job import Job
from repotell.models.embedding import unit_rows
from repotell.models.ollama_server import OllamaServer


class OllamaEmbedder:
    def __init__(self, name: str, server: OllamaServer) -> None:
        self._name = name
        self._server = server

    def identity(self, job: Job) -> str:
        return f"ollama {self._server.local_model(self._name, job).get('digest', self._name)}"

    def embed(self, texts: Sequence[str], job: Job) -> NDArray[np.float32]:
        self._server.local_model(self._name, job)  # refuses a cloud model before any text is sent
        reply = self._server.call("/api/embed", {"model": self._name, "input": list(texts), "truncate": True}, job)
        failure = ModelError(f"{self._name} gave no embeddings.", "Choose an embedding model, such as all-minilm.")
        try:
            vectors = unit_rows(reply["embeddings"])
        except (KeyError, ValueError, TypeError) as error:
            raise failure from error
        if len(vectors) != len(texts) or not vectors.size or not np.isfinite(vectors).all():
            raise failure
        return vectors
