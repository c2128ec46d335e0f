"""What the engine needs from any chat model."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Literal, Protocol

from repotell.job import Job


@dataclass(frozen=True)
class Message:
    role: Literal["system", "user", "assistant"]
    content: str


@dataclass(frozen=True)
class ChatRequest:
    """`window` and `max_tokens` are always stated: back ends overflow silently at their defaults."""

    messages: tuple[Message, ...]
    window: int
    max_tokens: int
    temperature: float
    schema: Mapping[str, Any] | None = None


@dataclass(frozen=True)
class ModelCard:
    """`digest` changes with the weights."""

    name: str
    digest: str
    context_length: int


class ChatModel(Protocol):
    def card(self, job: Job) -> ModelCard:
        """Raises `ModelError` if the model is absent or may not be used."""

    def stream(self, request: ChatRequest, job: Job) -> Iterator[str]:
        """The reply in pieces. One that is not whole ends in `ModelError`, or `ReplyCut` at the token budget."""

    def close(self) -> None: ...
