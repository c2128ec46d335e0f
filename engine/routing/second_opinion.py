"""The model's choice among the likely intents. What it names counts only if the prompt and the repository have it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from repotell.engine.history.person_lookup import fold
from repotell.engine.prose.writer import Writer, instruction
from repotell.engine.routing.persons import named_person
from repotell.engine.routing.reading import Reading, is_feature
from repotell.engine.routing.route import Route
from repotell.engine.text.tokens import clip
from repotell.job import Job
from repotell.models.chat import Message

_PROMPT_TOKENS = 500
_REPLY_TOKENS = 160
_LONGEST_NAME = 60
_NAMES = {"release_notes": ("from_tag", "to_tag"), "handover": ("person", "feature")}


@dataclass(frozen=True)
class Opinion:
    intent: str
    from_tag: str = ""
    to_tag: str = ""
    person: str = ""
    feature: str = ""


def second_opinion(
    reading: Reading, writer: Writer, job: Job, likely: Sequence[str], route_for: Callable[[str], Route]
) -> Route | None:
    """None if the model fails or strays from the choices."""
    assert reading.names
    # A slow model is asked only for the names that a likely intent can use.
    asked = [name for intent in likely for name in _NAMES.get(intent, ())]
    text = {"type": "string", "maxLength": _LONGEST_NAME}
    properties = {"intent": {"enum": list(likely)}, **dict.fromkeys(asked, text)}
    schema = {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}
    request = instruction(
        "route_request",
        project=reading.names.repository.name,
        prompt=clip(reading.sentence.prompt, _PROMPT_TOKENS),
        choices=", ".join(likely),
    )
    messages = [Message("system", instruction("route")), Message("user", request)]
    opinion = writer.structured(messages, Opinion, _REPLY_TOKENS, schema)
    if opinion is None or opinion.intent not in likely:
        return None
    route = route_for(opinion.intent)
    rationale = f"The wording was unclear, so the model chose among {', '.join(likely)}."
    return replace(route, rationale=rationale, decided_by="model", **_checked_names(reading, job, route, opinion))


def _checked_names(reading: Reading, job: Job, route: Route, opinion: Opinion) -> dict[str, Any]:
    """Only fills what the heuristics left empty."""
    names, prompt = reading.names, f" {fold(reading.sentence.prompt)} "
    assert names

    def said(text: str) -> bool:
        return bool(fold(text)) and f" {fold(text)} " in prompt

    slots: dict[str, Any] = {}
    if route.intent == "release_notes" and not route.details:
        old, new = (names.releases.lookup(text) if said(text) else None for text in (opinion.from_tag, opinion.to_tag))
        if old and new:
            old, new = names.releases.in_order(old, new) if old != new else (None, new)
        slots = {"from_": old and old.name, "to": new and new.name}
    if route.intent == "handover":
        if route.problem == "missing-person" and said(opinion.person) and names.directory(job).matches(opinion.person):
            slots = {"problem": None, "candidates": ()} | named_person(names, job, opinion.person)
        if not (route.feature or route.path) and said(opinion.feature) and is_feature(names, job, opinion.feature):
            slots["feature"] = opinion.feature
    return slots
