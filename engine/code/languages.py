"""The languages that are parsed, from `resources/languages`."""

import tomllib
from dataclasses import dataclass
from functools import cache

from repotell import resources
from repotell.engine.text.paths import suffix


@dataclass(frozen=True)
class Language:
    title: str
    suffixes: list[str]
    grammar: str
    queries: list[str]
    family: str


@cache
def languages() -> dict[str, Language]:
    return {name: Language(**rule) for name, rule in tomllib.loads(resources.text("languages/languages.toml")).items()}


@cache
def _by_suffix() -> dict[str, str]:
    return {ending: name for name, language in languages().items() for ending in language.suffixes}


def language_of(path: str) -> str | None:
    return _by_suffix().get(suffix(path))


def family_of(path: str) -> str | None:
    return languages()[name].family if (name := language_of(path)) else None
