"""Which kinds of change a project's maintainers list, and under what, as their earlier choices show."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from repotell.engine.documents.notes.entries import Draft
from repotell.engine.documents.notes.facts import BACKGROUND
from repotell.engine.documents.notes.scorer import stems

_PASSES = 3
_STEP = 0.05
_PATHS_READ = 6
_FEWEST_LISTED = 8
_LEAST_SHARE_LISTED = 0.08
_FEWEST_ALIKE, _LEAST_SHARE_ALIKE = 3, 0.75
_USUAL = ("added", "changed", "fixed")


@dataclass(frozen=True, slots=True)
class Choice:
    """An earlier change. `odds` are those it had before any learning, and `under` is where it was listed, if known."""

    draft: Draft
    odds: float
    listed: bool
    under: str | None


@dataclass(frozen=True)
class Precedent:
    """`weights` correct the log-odds that a change is listed. `sections` are by a subject's first word."""

    weights: dict[str, float] = field(default_factory=dict)
    sections: dict[str, str] = field(default_factory=dict)

    def odds(self, draft: Draft) -> float:
        if not self.weights:
            return 0.0
        return sum(self.weights.get(trait, 0.0) * strength for trait, strength in _traits(draft).items())

    def section(self, draft: Draft) -> str | None:
        return self.sections.get(_verb(draft)) if self.sections else None


def learnt(choices: Sequence[Choice]) -> Precedent:
    """A logistic regression that starts from the general odds. Of `choices`, the last count most."""
    if sum(choice.listed for choice in choices) < max(_FEWEST_LISTED, _LEAST_SHARE_LISTED * len(choices)):
        return Precedent()
    weights: dict[str, float] = defaultdict(float)
    examples = [(choice, _traits(choice.draft).items()) for choice in choices]
    for _ in range(_PASSES):
        for choice, traits in examples:
            odds = choice.odds + sum(weights[trait] * strength for trait, strength in traits)
            error = choice.listed - (1 + math.tanh(odds / 2)) / 2
            for trait, strength in traits:
                weights[trait] += _STEP * error * strength
    return Precedent(dict(weights), _usual_sections(choices))


def _usual_sections(choices: Sequence[Choice]) -> dict[str, str]:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for choice in choices:
        if choice.under and choice.under not in BACKGROUND:
            counts[_verb(choice.draft)][choice.under] += 1
    usual = {}
    for verb, sections in counts.items():
        section, count = sections.most_common(1)[0]
        if section in _USUAL and count >= max(_FEWEST_ALIKE, _LEAST_SHARE_ALIKE * sections.total()):
            usual[verb] = section
    return usual


def _verb(draft: Draft) -> str:
    return stems(draft.subject.text)[0]


def _traits(draft: Draft) -> dict[str, float]:
    """Each with its strength. Those of which a change has many count for less."""
    subject, files = draft.subject, draft.files
    side = "ships" if files.ships else "aside"
    paths = [change.path for change in (files.shipped or files.changes)[:_PATHS_READ]]
    whole = (
        side,
        f"stated {draft.entry.section} {side}",
        f"declared {subject.declared} {side}",
        f"component {subject.component.lower()} {side}",
        f"author {draft.work.commits[0].author.name} {side}",
        f"cites {bool(draft.entry.references)} {side}",
        f"title {re.sub(r'[0-9.]+', '', subject.text.lower())}",
        f"verb {_verb(draft)} {side}",
    )
    halves = (
        *(f"word {word}" for word in stems(subject.text)),
        *(f"role {role} {side}" for role in files.roles),
        *(f"file {path}" for path in paths),
        *(f"folder {path.rpartition('/')[0]} {side}" for path in paths),
    )
    return dict.fromkeys(whole, 1.0) | dict.fromkeys(halves, 0.5)
