"""A linear scorer over a prompt's features. benchmarks/routing_train.py fits its weights."""

import math
from collections.abc import Sequence
from functools import cache

import msgspec

from repotell import resources
from repotell.engine.routing.features import features
from repotell.engine.routing.outline import rules_met
from repotell.engine.routing.terms import Term

SCALE = 100
"""Weights are stored as whole hundredths."""

INTENTS = ("release_notes", "handover", "overview", "question", "research", "task", "coding", "invalid")


@cache
def _weights() -> dict[str, list[int]]:
    return msgspec.json.decode(resources.text("routing/weights.json"), type=dict[str, list[int]])


def probabilities(terms: Sequence[Term]) -> dict[str, float]:
    weights = _weights()
    rows = [weights[name] for name in set(features(terms)) if name in weights]
    scores = [sum(column) / SCALE for column in zip(*rows, strict=True)]
    odds = [math.exp(score - max(scores)) for score in scores]
    return {intent: odd / sum(odds) for intent, odd in zip(INTENTS, odds, strict=True)}


def rationale(terms: Sequence[Term], intent: str) -> str:
    """The reason of the rule that did most for an intent."""
    if intent == "invalid":
        return "Nothing in it points to software or to this repository."
    met = [rule for rule in rules_met(terms) if rule.intent == intent and rule.reason]
    return max(met, key=lambda rule: rule.weight).reason if met else "Its wording is most like such requests."
