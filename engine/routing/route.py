"""What a prompt asks for, and how sure that is."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from repotell.errors import RequestError

THRESHOLD = 0.85
"""At this confidence a route is final, and the model is not asked."""

INTENTS = {
    "release_notes": "Release notes",
    "handover": "Handover",
    "overview": "Overview",
    "question": "Question",
    "research": "Research",
    "task": "Task",
    "coding": "Programming help",
    "invalid": "Off topic",
}
MODES = {
    "unified": "Chooses what to do from each message",
    "repository": "Takes every message to be about this repository",
    "research": "Answers each message with a deep, cited report",
    "assistant": "General programming help, with no repository",
}


@dataclass(frozen=True, kw_only=True)
class Route:
    """`since` and `until` are Unix times. With a `problem`, `written` is the name at fault, as the prompt has it."""

    intent: str
    confidence: float = 1.0
    rationale: str = ""
    from_: str | None = None
    to: str | None = None
    person: str | None = None
    email: str | None = None
    feature: str | None = None
    path: str | None = None
    since: int | None = None
    until: int | None = None
    commits: int | None = None
    """How many of the newest, a merged branch counting as one."""
    whole_changelog: bool = False
    unreleased: bool = False
    audience: Literal["users", "developers"] | None = None
    owners: bool = False
    """A question that the ownership document answers."""
    problem: str | None = None
    written: str | None = None
    candidates: tuple[str, ...] = ()
    alternatives: tuple[str, ...] = ()
    decided_by: Literal["heuristics", "model", "user", "follow-up"] = "user"

    @property
    def label(self) -> str:
        return "Owners" if self.owners else INTENTS.get(self.intent, self.intent)

    @property
    def details(self) -> list[tuple[str, str]]:
        """What was extracted, by name."""
        scope = "every release" if self.whole_changelog else "unreleased" if self.unreleased else None
        values = {
            "from": self.from_,
            "to": self.to,
            "scope": scope,
            "commits": self.commits and str(self.commits),
            "since": _local_day(self.since),
            "until": _local_day(self.until),
            "person": self.person,
            "feature": self.feature,
            "path": self.path,
            "audience": self.audience,
            "problem": self.problem,
        }
        return [(name, value) for name, value in values.items() if value]

    @property
    def summary(self) -> str:
        details = "".join(f", {name}: {value}" for name, value in self.details)
        return f"{self.label} ({self.confidence:.0%}){details}. {self.rationale}".strip()


def checked_mode(mode: str) -> str:
    if (name := mode.strip().lower()) not in MODES:
        raise RequestError(f"There is no mode named {mode}.", f"Choose one of: {', '.join(MODES)}.")
    return name


def checked_intent(intent: str) -> str:
    """An intent by its name, its label, or the start of a word in either, such as `notes`."""
    name = intent.strip().lower().replace("_", " ").replace("-", " ")
    usable = {key: f" {key.replace('_', ' ')} {label.lower()}" for key, label in INTENTS.items() if key != "invalid"}
    if len(found := [key for key, words in usable.items() if f" {name}" in words]) != 1:
        raise RequestError(f"There is no route named {intent}.", f"Choose one of: {', '.join(usable)}.")
    return found[0]


def _local_day(seconds: int | None) -> str | None:
    return None if seconds is None else datetime.fromtimestamp(seconds).date().isoformat()
