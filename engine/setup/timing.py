"""How fast the chosen model is on this machine, and so how long its part of each document takes."""

import secrets
import time
from contextlib import closing, suppress
from dataclasses import dataclass

from repotell.engine.home.backends import open_model
from repotell.engine.home.settings import Settings
from repotell.engine.prose.prompt import prompt_named
from repotell.engine.prose.writer import instruction
from repotell.engine.text.templates import counted
from repotell.engine.text.tokens import count_tokens
from repotell.errors import Action, ModelError, ReplyCut, RequestError
from repotell.job import Event, Job, Usage
from repotell.models.chat import ChatModel, ChatRequest, Message

_DOCUMENTS = {
    "Release notes": {"notes-summary": 1},
    "An answer": {"answer": 1},
    "A handover": {"handover-summary": 1},
    "An overview": {"overview-summary": 1, "purpose": 3},
}
"""How often each usually calls on each prompt."""
_USUAL_SHARE = 0.5
"""Of a prompt's budgets for facts and for the reply."""
_WRITTEN_TOKENS = 32
_FEWEST_PIECES = 4
_SECONDS_STEP, _LONGEST_IN_SECONDS = 5, 90


@dataclass(frozen=True)
class Estimate:
    document: str
    seconds: float


@dataclass(frozen=True)
class Timing:
    """`reads` and `writes` are in tokens a second."""

    model: str
    load_seconds: float
    reads: float
    writes: float
    estimates: tuple[Estimate, ...]

    @property
    def lines(self) -> list[str]:
        rates = f"{self.model} reads {_rate(self.reads)} tokens a second here, and writes {_rate(self.writes)}."
        waits = [f"{estimate.document}: {_duration(estimate.seconds)}" for estimate in self.estimates]
        loading = f"Its first reply, with any loading, took {_duration(self.load_seconds)}."
        return [f"{rates} The facts do not wait for it; the prose takes:", *waits, loading]


def time_model(settings: Settings, name: str | None, job: Job) -> Timing:
    """Sends a set text, and nothing of any repository."""
    if not (model := open_model(name, settings)):
        raise RequestError("No model is chosen, so there is none to time.", action=Action("set_up"))
    with closing(model):
        card = model.card(job)
        window = min(card.context_length, settings.context_window)  # another would make the server load it again
        job.progress(f"Loading {card.name}")
        started = time.monotonic()
        _arrivals(model, ChatRequest((Message("user", "Hello."),), window, 1, 0), job)
        load_seconds = time.monotonic() - started
        job.progress(f"Timing {card.name}")
        # A new first word, or the server would remember the rest instead of reading it.
        prompt = f"{secrets.token_hex(4)}\n{instruction('timing')}"
        started = time.monotonic()
        arrivals, usage = _arrivals(model, ChatRequest((Message("user", prompt),), window, _WRITTEN_TOKENS, 0), job)
    if len(arrivals) < _FEWEST_PIECES:
        raise ModelError(f"{card.name} wrote too little to be timed.", "Try again, or another model.")
    tick = time.get_clock_info("monotonic").resolution
    writes = (len(arrivals) - 1) / max(arrivals[-1] - arrivals[0], tick)
    reads = (usage.prompt_tokens or count_tokens(prompt)) / max(arrivals[0] - started, tick)
    # Budgets are in repotell's estimate of tokens, which is higher than most models' own count.
    pace = (arrivals[0] - started) / count_tokens(prompt)
    estimates = tuple(Estimate(document, _seconds(calls, pace, writes)) for document, calls in _DOCUMENTS.items())
    return Timing(card.name, load_seconds, reads, writes, estimates)


def _arrivals(model: ChatModel, request: ChatRequest, job: Job) -> tuple[list[float], Usage]:
    """When each piece of the reply came."""
    events: list[Event] = []
    arrivals: list[float] = []
    counting = Job(events.append)
    with job.on_cancel(counting.cancel), suppress(ReplyCut):
        arrivals.extend(time.monotonic() for _ in model.stream(request, counting))
    return arrivals, next((event for event in events if isinstance(event, Usage)), Usage(0, 0))


def _seconds(calls: dict[str, int], pace: float, writes: float) -> float:
    """A prompt's examples are read once, however often it is used."""
    seconds = 0.0
    for name, count in calls.items():
        prompt = prompt_named(name)
        seconds += pace * sum(count_tokens(message.content) for message in prompt.prefix())
        seconds += count * _USUAL_SHARE * (pace * prompt.fact_tokens + prompt.reply_tokens / writes)
    return seconds


def _rate(tokens: float) -> str:
    return f"{tokens:,.0f}" if tokens >= 1 else f"{tokens:.1f}"


def _duration(seconds: float) -> str:
    if seconds < _SECONDS_STEP:
        return f"under {_SECONDS_STEP} seconds"
    if seconds <= _LONGEST_IN_SECONDS:
        return f"about {round(seconds / _SECONDS_STEP) * _SECONDS_STEP} seconds"
    return f"about {counted(round(seconds / 60), 'minute')}"
