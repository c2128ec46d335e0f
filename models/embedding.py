"""What an embedding back end does, and which model is the standard one."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Protocol

from repotell.job import Job

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

STANDARD_MODEL = "Xenova/all-MiniLM-L6-v2"
STANDARD_FILES = ("onnx/model_quantized.onnx", "tokenizer.json")
STANDARD_MEGABYTES = 24


class Embedder(Protocol):
    """Both methods raise `ModelError` if the model cannot be used. Nothing is loaded or contacted before."""

    def identity(self, job: Job) -> str:
        """Changes whenever the vectors would."""

    def embed(self, texts: Sequence[str], job: Job) -> NDArray[np.float32]:
        """One row of length 1 for each text."""


def unit_rows(rows: object) -> NDArray[np.float32]:
    import numpy as np

    matrix = np.asarray(rows, np.float32)
    return np.asarray(matrix / np.linalg.norm(matrix, axis=1, keepdims=True).clip(min=1e-9), np.float32)
