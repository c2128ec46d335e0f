"""A linear scorer over a prompt's features. benchmarks/routing_train.py fits it to resources/requests."""

import gzip
import math
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import msgspec

from repotell import resources
from repotell.engine.prompts.features import features
from repotell.engine.prompts.terms import Term

WEIGHTS_FILE = "routing/weights.json.gz"
SCALE = 10
"""Weights are stored as whole tenths."""

_MOST_REASONS = 3
_LEAST_SHARE = 0.4
"""A term is a reason only if it weighs this much beside the weightiest."""
_QUOTABLE = re.compile(r"[\w '’./@+-]{1,60}")

Weights = dict[str, dict[str, int]]
"""For each class, the weight of each feature."""


@dataclass(frozen=True)
class Trained:
    digest: str
    """Of the examples and word lists that the weights were fitted to."""
    requests: Weights
    sorts: Weights
    operations: Weights


@cache
def trained() -> Trained:
    return msgspec.json.decode(gzip.decompress(resources.path(WEIGHTS_FILE).read_bytes()), type=Trained)


def probabilities(found: Sequence[Term], weights: Weights | None = None) -> dict[str, float]:
    """By the name of each class. The classes are the kinds of request, unless other `weights` are given."""
    present, weights = features(found), weights or trained().requests
    scores = {name: sum(row.get(feature, 0) for feature in present) / SCALE for name, row in weights.items()}
    highest = max(scores.values())
    odds = {name: math.exp(score - highest) for name, score in scores.items()}
    total = sum(odds.values())
    return {name: odd / total for name, odd in odds.items()}


def rationale(found: Sequence[Term], name: str) -> str:
    """The prompt's own words that did most for a kind of request."""
    if name == "invalid":
        return "Nothing in it points to software or to this repository."
    row = trained().requests[name]
    credit: dict[str, float] = defaultdict(float)
    for feature, sources in features(found).items():
        for term in sources:
            credit[term.written] += row.get(feature, 0) / len(sources)
    telling = [written for written in credit if credit[written] > 0 and _QUOTABLE.fullmatch(written)]
    weightiest = sorted(telling, key=lambda written: -credit[written])[:_MOST_REASONS]
    if not weightiest:
        return "Its wording is most like such requests."
    least = _LEAST_SHARE * credit[weightiest[0]]
    quoted = [f'"{written}"' for written in telling if written in weightiest and credit[written] >= least]
    return f"Going by {', '.join(quoted)}."
