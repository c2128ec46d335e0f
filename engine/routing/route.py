"""What a prompt asks for, and how sure that is."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any, Literal, Self

from repotell.engine.documents.kind import Holds, Option
from repotell.engine.documents.registry import FOLDERS, kind_named
from repotell.errors import RequestError

THRESHOLD = 0.85
"""At this confidence a route is final, and the model is not asked."""

ACTIONS = {"task": "Task", "coding": "Programming help", "invalid": "Off topic"}
"""Where a route can lead, besides a kind of document."""
DESTINATIONS = (*FOLDERS, *ACTIONS)
MODES = {
    "unified": "Chooses what to do from each message",
    "repository": "Takes every message to be about this repository",
    "research": "Answers each message with a deep, cited report",
    "assistant": "General programming help, with no repository",
}
UNRELEASED = "unreleased"
_ABOUT_A_DOCUMENT = {"edit": "Edit the document", "ask": "From the document"}
NO_PROBLEM: Mapping[str, Any] = {"problem": None, "written": None, "candidates": ()}


@dataclass(frozen=True, kw_only=True)
class Route:
    """`kind` is one of the `DESTINATIONS`. With a `problem`, `written` is the name at fault, as the prompt has it."""

    kind: str
    parameters: dict[str, Any] = field(default_factory=dict)
    confidence: float = 1.0
    rationale: str = ""
    problem: str | None = None
    written: str | None = None
    candidates: tuple[str, ...] = ()
    alternatives: tuple[str, ...] = ()
    decided_by: Literal["heuristics", "model", "user", "follow-up"] = "user"
    about_last: Literal["reword", "shorten", "authors", "edit", "ask"] | None = None
    """Set for a message that is about the last reply itself, or that edits or asks about the open document."""

    def filled(self, slots: Mapping[str, Any]) -> Self:
        """An empty slot takes its parameter away."""
        problem = {name: slots[name] for name in NO_PROBLEM if name in slots}
        given = {name: value for name, value in {**self.parameters, **slots}.items() if value and name not in problem}
        return replace(self, parameters=given, **problem)

    @property
    def intent(self) -> str:
        return self.kind if self.kind in ACTIONS else kind_named(self.kind).intent or self.kind

    @property
    def label(self) -> str:
        return _ABOUT_A_DOCUMENT.get(self.about_last or "") or label_of(self.kind)

    @property
    def writes_document(self) -> bool:
        return self.kind not in ACTIONS and not self.about_last and kind_named(self.kind).saved

    @property
    def writes_plain_text(self) -> bool:
        return self.kind not in ACTIONS and not self.about_last and kind_named(self.kind).plain

    @property
    def from_(self) -> str | None:
        return _ends(self.parameters.get("range", ""))[0]

    @property
    def to(self) -> str | None:
        return _ends(self.parameters.get("range", ""))[1]

    @property
    def person(self) -> str | None:
        """The name alone: the parameter has the address too."""
        return self.parameters.get("person", "").partition("<")[0].strip() or None

    @property
    def feature(self) -> str | None:
        return self.parameters.get("feature")

    @property
    def details(self) -> list[tuple[str, str]]:
        """What was extracted, by name."""
        options = {} if self.kind in ACTIONS or self.about_last in _ABOUT_A_DOCUMENT else kind_named(self.kind).options
        details = []
        for name, option in options.items():
            if name in self.parameters:
                details += _described(name, option, self.parameters[name])
        return [*details, ("problem", self.problem)] if self.problem else details

    @property
    def summary(self) -> str:
        details = "".join(f", {name}: {value}" for name, value in self.details)
        return f"{self.label} ({self.confidence:.0%}){details}. {self.rationale}".strip()

    @property
    def spelled_out(self) -> str:
        """A message that asks for this."""
        said = ", ".join(f"{name} {value}" for name, value in self.details if name != "problem")
        return f"{self.label}: {said} {self.written or ''}".strip(": ")

    def json(self) -> dict[str, Any]:
        named = {"from": self.from_, "to": self.to, "person": self.person, "feature": self.feature}
        return {"intent": self.intent, **named, **vars(self)}


def written_range(start: str | None, end: str | None) -> str | None:
    return f"{start}..{end or ''}" if start else end


def _ends(written: str) -> tuple[str | None, str | None]:
    start, _, end = written.rpartition("..")
    return (None, None) if written == UNRELEASED else (start or None, end or None)


def _described(name: str, option: Option, value: Any) -> list[tuple[str, str]]:
    match option.holds:
        case Holds.RANGE if value == UNRELEASED:
            return [("scope", value)]
        case Holds.RANGE:
            return [(side, end) for side, end in zip(("from", "to"), _ends(value), strict=True) if end]
        case Holds.FLAG:
            return [("scope", option.label.lower() or name)]
        case Holds.PERSON:
            return [(name, value.partition(" <")[0])]
        case Holds.FIRST_DAY | Holds.LAST_DAY:
            return [(name, datetime.fromtimestamp(value).date().isoformat())]
    return [(name, str(value))]


def label_of(destination: str) -> str:
    return ACTIONS.get(destination) or kind_named(destination).label


def checked_mode(mode: str) -> str:
    if (name := mode.strip().lower()) not in MODES:
        raise RequestError(f"There is no mode named {mode}.", f"Choose one of: {', '.join(MODES)}.")
    return name


def checked_destination(written: str) -> str:
    """By its name, its command or its label, or by the start of a word in one of them."""
    wanted = written.strip().lower().replace("_", " ").replace("-", " ")
    usable = [name for name in DESTINATIONS if name != "invalid"]
    spellings = {name: [name, FOLDERS.get(name, name), label_of(name).lower()] for name in usable}
    said = {name: [spelling.replace("_", " ") for spelling in spellings[name]] for name in usable}
    found = [name for name in usable if wanted in said[name]]
    found = found or [name for name in usable if any(f" {wanted}" in f" {spelling}" for spelling in said[name])]
    if len(found) != 1:
        raise RequestError(f"There is no route named {written}.", f"Choose one of: {', '.join(usable)}.")
    return found[0]
