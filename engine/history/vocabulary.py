"""The words by which changes are sorted, loaded from data."""

import re
import tomllib
from functools import cache, lru_cache
from typing import Any

from repotell import resources


@cache
def _data() -> dict[str, Any]:
    return tomllib.loads(resources.text("notes/vocabulary.toml"))


@cache
def prefixes() -> dict[str, str]:
    """Each spelling of a prefix, with its section."""
    return {word: section for section, words in _data()["prefixes"].items() for word in words.split()}


@cache
def _wording(name: str) -> re.Pattern[str]:
    return re.compile(_data()["wording"][name])


def says(name: str, text: str) -> bool:
    """Whether the text has the wording of that name."""
    return _wording(name).search(text.lower()) is not None


@cache
def empty_words() -> frozenset[str]:
    return frozenset(_data()["wording"]["empty_words"].split())


@lru_cache(maxsize=1 << 10)
def section_of_heading(heading: str) -> str | None:
    return next((name for name, rule in _data()["headings"].items() if re.search(rule, heading, re.IGNORECASE)), None)
