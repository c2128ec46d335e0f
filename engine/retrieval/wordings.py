"""How questions are put, as against how code is written."""

import tomllib
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

from repotell import resources
from repotell.engine.retrieval.terms import stem


@dataclass(frozen=True)
class Wordings:
    """All are stems. resources/words/questions.toml says what each list is for."""

    asking: frozenset[str]
    everyday: frozenset[str]
    alike: Mapping[str, frozenset[str]]


@cache
def wordings() -> Wordings:
    table = tomllib.loads(resources.text("words/questions.toml"))
    alike = defaultdict[str, set[str]](set)
    for line in table["alike"].splitlines():
        group = set(map(stem, line.split()))
        for word in group:
            alike[word] |= group - {word}
    return Wordings(
        frozenset(map(stem, table["asking"].split())),
        frozenset(map(stem, table["everyday"].split())),
        {word: frozenset(others) for word, others in alike.items()},
    )
