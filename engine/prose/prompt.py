"""A small job for the model: `resources/prompts/NAME.toml`, with a short instruction and two worked examples."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache

import msgspec

from repotell import resources
from repotell.engine.prose.evidence import Evidence
from repotell.models.chat import Message


@dataclass(frozen=True)
class Example:
    facts: Sequence[str]
    reply: str
    subject: str = ""


@dataclass(frozen=True)
class Prompt:
    """`sentences` is the most that are kept. `fact_tokens` and `reply_tokens` bound what the model reads and writes."""

    instruction: str
    examples: Sequence[Example]
    sentences: int
    fact_tokens: int
    reply_tokens: int

    def prefix(self) -> list[Message]:
        """The same for every call, so that a server reads it once."""
        messages = [Message("system", " ".join(self.instruction.split()))]
        for example in self.examples:
            messages += [
                _request(example.subject, example.facts),
                Message("assistant", " ".join(example.reply.split())),
            ]
        return messages

    def messages(self, subject: str, facts: Iterable[Evidence]) -> list[Message]:
        return [*self.prefix(), _request(subject, (fact.text for fact in facts))]


def _request(subject: str, facts: Iterable[str]) -> Message:
    """The subject comes last, where a small model heeds it best."""
    return Message("user", "\n".join([*(f"- {fact.strip()}" for fact in facts), subject]).strip())


@cache
def prompt_named(name: str) -> Prompt:
    return msgspec.toml.decode(resources.text(f"prompts/{name}.toml"), type=Prompt)
