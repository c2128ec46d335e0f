"""A chat model served by Ollama."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import asdict, dataclass

from repotell.errors import Action, ModelError, ReplyCut
from repotell.job import Job, Usage
from repotell.models.chat import ChatRequest, ModelCard
from repotell.models.ollama_server import OllamaServer

_UNSTATED_CONTEXT = 4096
# A server that keeps to `num_predict` sends at most one message a token, so it stays far inside these.
_OVERRUN, _SPARE_TOKENS, _LONG_TOKEN = 4, 64, 16


@dataclass(frozen=True)
class OllamaChat:
    name: str
    server: OllamaServer

    def card(self, job: Job) -> ModelCard:
        entry = self.server.local_model(self.name, job)
        facts = self.server.call("/api/show", {"model": self.name}, job).get("model_info") or {}
        context = facts.get(f"{facts.get('general.architecture')}.context_length", _UNSTATED_CONTEXT)
        return ModelCard(self.name, entry.get("digest", ""), int(context))

    def stream(self, request: ChatRequest, job: Job) -> Iterator[str]:
        body = {
            "model": self.name,
            "messages": [asdict(message) for message in request.messages],
            "options": {
                "num_ctx": request.window,
                "num_predict": request.max_tokens,
                "temperature": request.temperature,
            },
            "stream": True,
            "think": False,
            # An overflow must fail, not lose the start of the prompt.
            "truncate": False,
            "shift": False,
        } | ({"format": request.schema} if request.schema else {})
        last = {}
        allowance = _OVERRUN * request.max_tokens + _SPARE_TOKENS
        with closing(self.server.stream("/api/chat", body, job)) as replies:
            for last in replies:
                piece = (last.get("message") or {}).get("content") or ""
                allowance -= 1 + len(piece) // _LONG_TOKEN  # one with only thinking in it, or nothing, counts too
                if allowance < 0:
                    raise ModelError("Ollama did not stop at the reply's limit.", action=Action("restart_ollama"))
                if piece:
                    yield piece
                if last.get("done"):
                    break
        job.emit(Usage(last.get("prompt_eval_count", 0), last.get("eval_count", 0)))
        if last.get("done_reason") == "length":
            raise ReplyCut
        if last.get("done_reason") != "stop":
            raise ModelError("Ollama stopped in the middle of a reply.", action=Action("restart_ollama"))

    def close(self) -> None:
        """The server owns the model."""
