"""A chat model served by Ollama."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass

from repotell.errors import ModelError, ReplyCut
from repotell.job import Job, Usage
from repotell.models.chat import ChatRequest, ModelCard
from repotell.models.ollama_server import OllamaServer

_UNSTATED_CONTEXT = 4096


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
        for last in self.server.stream("/api/chat", body, job):
            if piece := (last.get("message") or {}).get("content"):
                yield piece
        job.emit(Usage(last.get("prompt_eval_count", 0), last.get("eval_count", 0)))
        if last.get("done_reason") == "length":
            raise ReplyCut
        if last.get("done_reason") != "stop":
            raise ModelError("Ollama stopped in the middle of a reply.", "Restart it with: ollama serve")

    def close(self) -> None:
        """The server owns the model."""
