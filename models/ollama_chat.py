"""A chat model served by Ollama."""

from collections.abc import Iterator, Mapping
from contextlib import closing
from dataclasses import asdict, dataclass, replace
from typing import Any

from repotell.errors import Action, ModelError, Overflow, Overthinking, Repetition, ReplyCut
from repotell.job import Job, Usage
from repotell.models.chat import ChatRequest, ModelCard
from repotell.models.ollama_server import NoSuchModel, OllamaServer, can_chat
from repotell.models.ollama_thinking import Think, least_thinking

_UNSTATED_CONTEXT = 4096
# A server that keeps to `num_predict` sends at most one message a token, so it stays far inside these.
_OVERRUN, _SPARE_TOKENS, _LONG_TOKEN = 4, 64, 16
_REASONING_TOKENS = 4096
_STUCK_REPEATS = 20
"""The server drops a reply, and gives no reason, once a token has come 30 times in a row."""


@dataclass
class _Heard:
    """What has come of one reply."""

    words: int = 0
    thoughts: int = 0
    repeats: int = 0
    latest: str = ""

    def add(self, content: str, thinking: str) -> None:
        self.words += bool(content)
        self.thoughts += bool(thinking)
        if piece := content or thinking:
            self.repeats = self.repeats + 1 if piece.strip() == self.latest else 0
            self.latest = piece.strip()


class OllamaChat:
    """`card` learns whether the model thinks, so it comes before `stream`."""

    def __init__(self, name: str, server: OllamaServer) -> None:
        self.name = name
        self.server = server
        self._digest = ""
        self._shown: Mapping[str, Any] = {}
        self._think: Think | None = None

    def card(self, job: Job) -> ModelCard:
        try:
            digest = self.server.local_model(self.name, job).get("digest", "")
        except NoSuchModel as error:
            raise self._with_offer(error, job) from None
        self._shown = shown = self.server.show(self.name, job)
        if not can_chat(self.name, shown):
            raise ModelError(f"{self.name} is not a model that writes.", action=Action("change_setting", "model"))
        if digest != self._digest:
            self._digest, self._think = digest, None
        facts = shown.get("model_info") or {}
        context = facts.get(f"{facts.get('general.architecture')}.context_length", _UNSTATED_CONTEXT)
        return ModelCard(self.name, digest, int(context))

    def _with_offer(self, error: NoSuchModel, job: Job) -> NoSuchModel:
        other = next(self.server.chat_models(job), None)
        if not (other and error.action):
            return error
        cause = f"Ollama has no model named {self.name}, but it has {other}."
        return NoSuchModel(cause, action=replace(error.action, instead=other))

    def stream(self, request: ChatRequest, job: Job) -> Iterator[str]:
        if self._think is None:
            self._think = least_thinking(self.server, self.name, self._shown, request.window, job)
        think = self._think
        # The server counts reasoning as part of the reply, so the reply's own budget is kept here.
        budget = request.max_tokens + (min(_REASONING_TOKENS, request.window // 2) if think else 0)
        last, heard = {}, _Heard()
        allowance = _OVERRUN * budget + _SPARE_TOKENS
        with closing(self.server.stream("/api/chat", self._body(request, think, budget), job)) as replies:
            for last in replies:
                message = last.get("message") or {}
                piece = message.get("content") or ""
                heard.add(piece, message.get("thinking") or "")
                allowance -= 1 + len(piece) // _LONG_TOKEN  # one with only thinking in it, or nothing, counts too
                if allowance < 0:
                    raise ModelError("Ollama did not stop at the reply's limit.", action=Action("restart_ollama"))
                if think and heard.words > request.max_tokens:
                    raise ReplyCut
                if piece:
                    yield piece
                if last.get("done"):
                    break
        usage = Usage(last.get("prompt_eval_count", 0), last.get("eval_count", 0))
        job.emit(usage)
        if last.get("done_reason") == "length":
            if heard.thoughts and not heard.words:
                raise Overthinking
            is_full = usage.written_tokens < budget and usage.prompt_tokens + usage.written_tokens >= request.window
            raise Overflow if is_full else ReplyCut
        if last.get("done_reason") != "stop":
            if heard.repeats >= _STUCK_REPEATS:
                raise Repetition
            raise ModelError("Ollama stopped in the middle of a reply.", action=Action("restart_ollama"))

    def _body(self, request: ChatRequest, think: Think, budget: int) -> dict[str, Any]:
        return {
            "model": self.name,
            "messages": [asdict(message) for message in request.messages],
            "options": {"num_ctx": request.window, "num_predict": budget, "temperature": request.temperature},
            "stream": True,
            "think": think,
            # An overflow must fail, not lose the start of the prompt.
            "truncate": False,
            "shift": False,
        } | ({"format": request.schema} if request.schema else {})

    def close(self) -> None:
        """The server owns the model."""
