"""A linear scorer over a prompt's features. benchmarks/routing_train.py fits its weights."""

import math
from collections import Counter
from collections.abc import Sequence
from functools import cache

import msgspec

from repotell import resources
from repotell.engine.routing.features import Term, features
from repotell.engine.routing.route import INTENTS

SCALE = 100
"""Weights are stored as whole hundredths."""

_NAMED = {
    "<tag>": "a version",
    "<release>": "a release",
    "<person>": "an author",
    "<path>": "a path in this repository",
    "<symbol>": "a symbol defined here",
    "<date>": "a period",
    "<data>": "a data file",
    "<project>": "this project",
}
_REASONS = 3


@cache
def _weights() -> dict[str, list[int]]:
    return msgspec.json.decode(resources.text("routing/weights.json"), type=dict[str, list[int]])


def probabilities(terms: Sequence[Term]) -> dict[str, float]:
    weights = _weights()
    rows = [weights[name] for name in {name for name, _ in features(terms)} if name in weights]
    scores = [sum(column) / SCALE for column in zip(*rows, strict=True)]
    odds = [math.exp(score - max(scores)) for score in scores]
    return {intent: odd / sum(odds) for intent, odd in zip(INTENTS, odds, strict=True)}


def rationale(terms: Sequence[Term], intent: str) -> str:
    """The words that did most for an intent."""
    if intent == "invalid":
        return "Nothing in it points to software or to this repository."
    column, credit = list(INTENTS).index(intent), Counter[Term]()
    for name, causes in dict(features(terms)).items():
        for term in causes if name in _weights() else ():
            credit[term] += _weights()[name][column] // len(causes)
    telling = [(term, weight) for term, weight in credit.most_common() if len(term.written) > 2 and term.kind != "the"]
    best = [term for term, weight in telling[:_REASONS] if weight > max(0, telling[0][1] / 3)]
    best.sort(key=terms.index)
    said = [f'"{term.written[:40]}"' for term in best if term.kind not in _NAMED and term.kind != "<snippet>"]
    named = list(dict.fromkeys(_NAMED[term.kind] for term in best if term.kind in _NAMED))
    parts = [f"{verb} {', '.join(items)}" for verb, items in (("says", said), ("names", named)) if items]
    return f"It {' and '.join(parts)}." if parts else "No other route fits it better."
