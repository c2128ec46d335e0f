"""A linear model of what kind of change a commit is, for subjects that do not say.

`benchmarks/train_sections.py` fits its weights to projects whose authors label their own commits.
"""

import math
import re
from collections import Counter
from collections.abc import Mapping
from functools import cache, lru_cache
from itertools import pairwise

import msgspec

from repotell import resources
from repotell.engine.documents.notes.footprint import Footprint
from repotell.engine.text.paths import Role, classify, suffix

KINDS = ("added", "fixed", "docs", "internal")
WEIGHTS_FILE = "notes/section-weights.json"

_TOKEN = re.compile(r"`[^`]*`|--?[a-z][\w-]*|[a-z][a-z']*(?![\w.(])|[a-z]+(?=\.?$)|\d[\w.]*|[\w.]+(?:\(\))?")
_ENDING = re.compile(r"(?<=\w{3})(?:ing|ed|es|e|(?<!s)s)$")
_PATHS_READ = 20
_LEAST_KNOWN = 0.2


@lru_cache(maxsize=1 << 15)
def _stem(token: str) -> str:
    if token.replace("'", "").isalpha():
        return _ENDING.sub("", token.replace("'", ""))
    if token.startswith("--"):
        return "<flag>"
    return "<number>" if token[0].isdigit() else "<code>"


@lru_cache(maxsize=1 << 10)
def stems(text: str) -> tuple[str, ...]:
    """At least one."""
    return tuple(map(_stem, _TOKEN.findall(text.lower())[:30])) or ("",)


def stems_in(text: str) -> set[str]:
    return set(map(_stem, _TOKEN.findall(text.lower())))


def scale(amount: int) -> int:
    """Its sign and order of magnitude, in steps of three."""
    return int(math.copysign(min(int(math.log(abs(amount) / 4 + 1, 3)), 8), amount))


@lru_cache(maxsize=1 << 15)
def _path_features(path: str) -> tuple[str, ...]:
    words = re.findall("[a-z]{2,}", path.lower())
    return (f"suffix:{suffix(path)}", *(f"path:{word}" for word in words))


def features(text: str, footprint: Footprint, sizes: Mapping[str, int]) -> set[str]:
    words = stems(text)
    side = "ships" if footprint.ships else "aside"
    found = {"bias", f"verb:{words[0]}", f"verb:{words[0]}:{side}", f"length:{min(len(words), 14) // 2}"}
    found.update(f"word:{word}" for word in words)
    found.update(f"pair:{first} {second}" for first, second in pairwise(words))
    found.update(f"word:{word}:{side}" for word in words)
    found.add(f"roles:{'+'.join(sorted(footprint.roles))}")
    found.update(f"role:{role}:{side}" for role in footprint.roles)
    counts = Counter((classify(change.path), change.status) for change in footprint.changes)
    found.update(f"files:{role}:{status}:{min(count.bit_length(), 5)}" for (role, status), count in counts.items())
    for change in footprint.changes[:_PATHS_READ]:
        if not footprint.ships or classify(change.path) is Role.SOURCE:
            found.update(f"{feature}:{side}" for feature in _path_features(change.path))
    source, tests, docs = (footprint.growth(role, sizes) for role in (Role.SOURCE, Role.TEST, Role.DOCS))
    for name, growth in (("source", source), ("tests", tests), ("docs", docs)):
        if growth:
            found.add(f"grew:{name}:{scale(sum(growth))}:{side}")
    if source:
        found.add(f"grew:{scale(sum(source))}:tested:{sum(tests) > 100}:documented:{sum(docs) > 50}")
        found.add(f"shrank:{scale(sum(size for size in source if size < 0))}")
    return found


@cache
def _weights() -> dict[str, list[float]]:
    return msgspec.json.decode(resources.text(WEIGHTS_FILE), type=dict[str, list[float]])


def likelihoods(found: set[str]) -> dict[str, float]:
    weights = _weights()
    scores = [math.fsum(column) for column in zip(*(weights[name] for name in found if name in weights), strict=True)]
    odds = [math.exp(score - max(scores)) for score in scores]
    return {kind: chance / sum(odds) for kind, chance in zip(KINDS, odds, strict=True)}


def is_understood(text: str) -> bool:
    """False for another language, of whose words it knows next to none."""
    words = re.findall(r"[^\W\d_]{3,}", text.lower())
    return sum(f"word:{_stem(word)}" in _weights() for word in words) >= _LEAST_KNOWN * len(words)
