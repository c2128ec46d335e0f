"""A GGUF file run by llama.cpp, with no server."""

import json
import sys
import threading
from collections.abc import Generator, Iterator
from contextlib import closing, suppress
from dataclasses import asdict
from importlib.util import find_spec
from itertools import islice
from pathlib import Path

from repotell.child import Child, ChildFailed, Record
from repotell.errors import ModelError, Overflow, ReplyCut, RepotellError
from repotell.job import Job, Usage
from repotell.models.chat import ChatRequest, ModelCard

_TOKENS_WORTH_A_LOAD = 32
_REQUIREMENT = "llama-cpp-python>=0.3.38,<0.4"


def is_installed() -> bool:
    return find_spec("llama_cpp") is not None


def check_installed() -> None:
    if not is_installed():
        raise ModelError("Running a .gguf file needs the llamacpp extra.", _how_to_install())


def _how_to_install() -> str:
    """pipx and uv make environments that have no pip, and leave a file of their own in them."""
    if Path(sys.prefix, "pipx_metadata.json").exists():
        return f'Run: pipx inject repotell "{_REQUIREMENT}"'
    if Path(sys.prefix, "uv-receipt.toml").exists():
        return f'Run your `uv tool install` command again, with: --with "{_REQUIREMENT}"'
    return f'Run: "{sys.executable}" -m pip install "{_REQUIREMENT}"'


class LlamaCppChat:
    def __init__(self, file: Path, silence: float) -> None:
        self._file = file
        self._silence = silence
        self._child = Child("repotell.models.llamacpp_worker")
        self._reading_card = threading.Lock()
        self._card: ModelCard | None = None

    def card(self, job: Job) -> ModelCard:
        try:
            facts = self._file.stat()
        except OSError as error:
            raise ModelError(f"{self._file} cannot be read: {error.strerror}.", "Choose a .gguf file.") from error
        digest = f"{self._file}:{facts.st_size}:{facts.st_mtime_ns}"
        with self._reading_card:
            if not self._card or self._card.digest != digest:
                self._check_runnable(facts.st_size)
                self._child.stop()  # it may hold the file's earlier weights
                (reply,) = self._ask({}, job)
                self._card = ModelCard(self._file.stem, digest, reply["context_length"])
            return self._card

    def _check_runnable(self, size: int) -> None:
        import psutil

        check_installed()
        if size > (memory := psutil.virtual_memory().total):
            cause = f"{self._file.name} needs over {size / 1e9:.1f} GB of memory, and there are {memory / 1e9:.1f}."
            raise ModelError(cause, "Choose a smaller model.")

    def stream(self, request: ChatRequest, job: Job) -> Iterator[str]:
        reason, pieces = None, []
        with closing(self._ask({"chat": asdict(request)}, job)) as replies:
            for reply in replies:
                if "text" not in reply:
                    reason = reply["reason"]
                    job.emit(Usage(reply["prompt_tokens"], reply["written_tokens"]))
                elif request.schema:
                    pieces.append(reply["text"])
                else:
                    try:
                        yield reply["text"]
                    except GeneratorExit:
                        _let_finish(replies)
                        raise
        if reason != "stop":
            raise Overflow if reason == "overflow" else ReplyCut
        if request.schema:
            yield _strict_json("".join(pieces))

    def _ask(self, request: Record, job: Job) -> Generator[Record, None, None]:
        try:
            yield from self._child.ask({"file": str(self._file)} | request, job, self._silence)
        except ChildFailed as error:
            remedy = "The file may be damaged, or memory short: download it again, or choose a smaller model."
            raise ModelError(f"llama.cpp could not run {self._file.name}: {error}.", remedy) from error

    def close(self) -> None:
        self._child.stop()


def _let_finish(replies: Iterator[Record]) -> None:
    """A child that is left in mid-reply is killed, and must load the model again. Most replies are about to end."""
    with suppress(RepotellError):
        for _ in islice(replies, _TOKENS_WORTH_A_LOAD):
            pass


def _strict_json(text: str) -> str:
    """llama.cpp's grammar lets a string hold raw line ends and tabs, which JSON does not."""
    try:
        return json.dumps(json.loads(text, strict=False), ensure_ascii=False)
    except ValueError:
        return text
