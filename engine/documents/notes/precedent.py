"""Which kinds of change a project's maintainers list, and under what, as their earlier choices show."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from repotell.engine.documents.notes.entries import Draft
from repotell.engine.documents.notes.scorer import stems

_PASSES = 3
_STEP = 0.05
_PATHS_READ = 6
_FEWEST_LISTED = 8
_LEAST_SHARE_LISTED = 0.08


@dataclass(frozen=True, slots=True)
class Choice:
    """An earlier change, and where it was listed, if that is known.

    Before any learning, it had log-odds of `news` of being listed, and of `addition` of being one rather than a fix.
    """

    draft: Draft
    news: float
    addition: float
    listed: bool
    under: str | None


@dataclass(frozen=True)
class Precedent:
    """Weights that correct those two log-odds."""

    listing: dict[str, float] = field(default_factory=dict)
    heading: dict[str, float] = field(default_factory=dict)

    def news(self, draft: Draft) -> float:
        return _weighed(self.listing, _traits(draft)) if self.listing else 0.0

    def addition(self, draft: Draft) -> float:
        return _weighed(self.heading, _traits(draft)) if self.heading else 0.0


def learnt(choices: Sequence[Choice]) -> Precedent:
    """Of `choices`, the last count most."""
    if sum(choice.listed for choice in choices) < max(_FEWEST_LISTED, _LEAST_SHARE_LISTED * len(choices)):
        return Precedent()
    known = [(choice, _traits(choice.draft)) for choice in choices]
    headed = [(choice, traits) for choice, traits in known if choice.under in ("added", "fixed")]
    tells_them_apart = len({choice.under for choice, _ in headed}) > 1
    return Precedent(
        _fitted((traits, choice.news, choice.listed) for choice, traits in known),
        _fitted((traits, choice.addition, choice.under == "added") for choice, traits in headed if tells_them_apart),
    )


def _fitted(examples: Iterable[tuple[Mapping[str, float], float, bool]]) -> dict[str, float]:
    """A logistic regression that starts from each example's own odds."""
    weights: dict[str, float] = defaultdict(float)
    for traits, odds, outcome in list(examples) * _PASSES:
        error = outcome - (1 + math.tanh((odds + _weighed(weights, traits)) / 2)) / 2
        for trait, strength in traits.items():
            weights[trait] += _STEP * error * strength
    return dict(weights)


def _weighed(weights: Mapping[str, float], traits: Mapping[str, float]) -> float:
    return sum(weights.get(trait, 0.0) * strength for trait, strength in traits.items())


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
        f"verb {stems(subject.text)[0]} {side}",
    )
    halves = (
        *(f"word {word}" for word in stems(subject.text)),
        *(f"role {role} {side}" for role in sorted(files.roles)),
        *(f"file {path}" for path in paths),
        *(f"folder {path.rpartition('/')[0]} {side}" for path in paths),
    )
    return dict.fromkeys(whole, 1.0) | dict.fromkeys(halves, 0.5)
