"""The model's choice among the likely intents. What it names counts only if the prompt and the repository have it."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace

from repotell.engine.documents.registry import kind_named, kinds
from repotell.engine.history.spellings import fold
from repotell.engine.prompts.persons import named_person
from repotell.engine.prompts.sentence import Slots
from repotell.engine.prose.evidence import Evidence
from repotell.engine.prose.writer import Writer
from repotell.engine.routing.reading import Reading, is_feature
from repotell.engine.routing.route import ACTIONS, NO_PROBLEM, Route, written_range
from repotell.engine.text.tokens import clip
from repotell.job import Job

_PROMPT_TOKENS = 500
_LONGEST_NAME = 60
_NAMES = {"range": ("from_tag", "to_tag"), "person": ("person",), "feature": ("feature",)}
_ACTIONS = {
    "task": "an order to change or run something in this repository",
    "coding": "programming help that is not about this repository",
    "invalid": "not about software",
}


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
    asked = [name for kind in likely for parameter in _parameters(kind) for name in _NAMES.get(parameter, ())]
    text = {"type": "string", "maxLength": _LONGEST_NAME}
    properties = {"intent": {"enum": list(likely)}, **dict.fromkeys(asked, text)}
    schema = {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}
    meanings = {name: kind.asked_for for name, kind in kinds().items()} | _ACTIONS
    choices = [Evidence(f"{name}: {meanings[name]}") for name in likely]
    message = f"Message about {reading.names.repository.name}: {clip(reading.sentence.prompt, _PROMPT_TOKENS)}"
    opinion = writer.choose("route", choices, message, Opinion, schema)
    if opinion is None or opinion.intent not in likely:
        return None
    route = route_for(opinion.intent)
    rationale = f"The wording was unclear, so the model chose among {', '.join(likely)}."
    return replace(route, rationale=rationale, decided_by="model").filled(_checked_names(reading, job, route, opinion))


def _parameters(kind: str) -> Collection[str]:
    return () if kind in ACTIONS else kind_named(kind).options


def _checked_names(reading: Reading, job: Job, route: Route, opinion: Opinion) -> Slots:
    """Only fills what the heuristics left empty."""
    names, prompt = reading.names, f" {fold(reading.sentence.prompt)} "
    assert names

    def said(text: str) -> bool:
        return bool(fold(text)) and f" {fold(text)} " in prompt

    wanted, slots = _parameters(route.kind), Slots()
    if "range" in wanted and not route.details:
        old, new = (names.releases.lookup(text) if said(text) else None for text in (opinion.from_tag, opinion.to_tag))
        if old and new:
            old, new = names.releases.in_order(old, new) if old != new else (None, new)
        slots["range"] = written_range(old and old.name, new and new.name)
    if route.problem == "missing-person" and said(opinion.person) and names.directory(job).matches(opinion.person):
        slots |= {**NO_PROBLEM, **named_person(names, job, opinion.person)}
    is_narrowed = route.feature or "path" in route.parameters
    if "feature" in wanted and not is_narrowed and said(opinion.feature) and is_feature(names, job, opinion.feature):
        slots["feature"] = opinion.feature
    return slots
