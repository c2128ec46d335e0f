"""The agent's use of the model: within its budget of time and tokens, and again after a passing fault."""

import time
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

import msgspec

from repotell.engine.home.settings import Settings
from repotell.engine.prose.writer import Writer
from repotell.engine.text.tokens import count_tokens
from repotell.errors import ModelError, Overflow, Overthinking, Repetition, ReplyCut
from repotell.job import Job
from repotell.models.chat import Message

T = TypeVar("T")

RETRY_SECONDS = (1.0, 4.0)
_MESSAGE_OVERHEAD = 12


class LimitReached(Exception):
    """Its text names the limit and its setting."""


class BadReply(Exception):
    """Its text tells the model how to do better."""


def cost(messages: Sequence[Message]) -> int:
    return sum(count_tokens(message.content) + _MESSAGE_OVERHEAD for message in messages)


class Planner:
    def __init__(self, writer: Writer, settings: Settings, job: Job) -> None:
        self.writer = writer
        self.tokens = 0
        self._settings = settings
        self._job = job
        self._deadline = time.monotonic() + settings.agent_minutes * 60

    def ask(
        self, messages: Sequence[Message], shape: type[T], max_tokens: int, schema: Mapping[str, Any] | None = None
    ) -> T:
        """Raises `LimitReached`, `BadReply`, or the `ModelError` that retries did not cure."""
        return self._within_limits(messages, max_tokens, lambda: self.writer.exact(messages, shape, max_tokens, schema))

    def code(self, messages: Sequence[Message], max_tokens: int) -> str:
        """As `ask`, for a reply that is a code block: in JSON, every quote and line of it would need an escape."""
        return self._within_limits(messages, max_tokens, lambda: self.writer.code(messages, max_tokens))

    def _within_limits(self, messages: Sequence[Message], max_tokens: int, call: Callable[[], T]) -> T:
        if time.monotonic() > self._deadline:
            raise LimitReached(f"It ran for {self._settings.agent_minutes:g} minutes (the setting `agent_minutes`).")
        if self.tokens + cost(messages) > self._settings.agent_tokens:
            raise LimitReached(f"It used up its {self._settings.agent_tokens:,} tokens (the setting `agent_tokens`).")
        self.tokens += cost(messages)
        waits = iter(RETRY_SECONDS)
        while True:
            try:
                reply = call()
                self.tokens += count_tokens(msgspec.json.encode(reply).decode())
                return reply
            except ReplyCut:
                self.tokens += max_tokens
                raise BadReply("Your reply was too long and was cut off. Make a smaller edit.") from None
            except msgspec.DecodeError:
                raise BadReply("Your reply was not one JSON object of the form asked for. Try again.") from None
            except (Repetition, Overthinking) as error:
                raise BadReply(f"{error.cause} Reply briefly.") from None
            except Overflow:  # the same prompt would overflow again
                raise
            except ModelError:
                if (wait := next(waits, None)) is None:
                    raise
                self._job.progress("Waiting for the model")
                self._job.sleep(wait)
