"""A sentence-embedding model in ONNX form, run in this process."""

import os
import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from repotell.errors import Action, ModelError
from repotell.job import Job
from repotell.models.embedding import unit_rows

_MODEL_FILES = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")
_TOKENS = 64
_THREADS = min(os.cpu_count() or 1, 8)
_CHOOSE = Action("change_setting", "embedding_model")


class OnnxEmbedder:
    def __init__(self, folder: Path) -> None:
        self._tokenizer_file = folder / "tokenizer.json"
        file = next((folder / name for name in _MODEL_FILES if (folder / name).is_file()), None)
        if not (file and self._tokenizer_file.is_file()):
            raise ModelError(
                f"{folder} lacks model.onnx or tokenizer.json, so it is no embedding model.", action=_CHOOSE
            )
        self._file = file
        self._lock = threading.Lock()
        self._loaded: tuple[Any, Any] | None = None
        self._identity = ""

    def identity(self, job: Job) -> str:
        if not self._identity:
            import zlib

            try:
                content = self._file.read_bytes()
            except OSError as error:
                raise ModelError(f"The embedding model could not be read: {error.strerror}.", action=_CHOOSE) from error
            self._identity = f"onnx {len(content)} {zlib.crc32(content):08x}"
        return self._identity

    def embed(self, texts: Sequence[str], job: Job) -> NDArray[np.float32]:
        # One text a run: a quantised model scales by the whole batch, which would make a vector depend on its company.
        def one(text: str) -> Any:
            ids = np.array([tokenizer.encode(text).ids], np.int64)
            inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
            output = session.run(None, {needed.name: inputs[needed.name] for needed in session.get_inputs()})[0][0]
            return output.mean(axis=0) if output.ndim > 1 else output

        job.check()
        try:
            tokenizer, session = self._load()
            if len(texts) == 1:
                return unit_rows([one(texts[0])])
            with ThreadPoolExecutor(_THREADS) as pool:
                return unit_rows(list(pool.map(one, texts)))
        except Exception as error:  # neither library has a base class for its errors
            reason = str(error).partition("\n")[0][:200].rstrip(".")
            raise ModelError(f"The embedding model {self._file} does not work: {reason}.", action=_CHOOSE) from error

    def _load(self) -> tuple[Any, Any]:
        with self._lock:
            if not self._loaded:
                os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
                import onnxruntime
                from tokenizers import Tokenizer, Truncation

                onnxruntime.disable_telemetry_events()
                tokenizer = Tokenizer.from_file(str(self._tokenizer_file))
                tokenizer.padding, tokenizer.truncation = None, Truncation(max_length=_TOKENS)
                options = onnxruntime.SessionOptions()
                options.intra_op_num_threads = options.inter_op_num_threads = 1
                options.log_severity_level = 4
                session = onnxruntime.InferenceSession(self._file, options, providers=["CPUExecutionProvider"])
                self._loaded = tokenizer.compile(), session
            return self._loaded
