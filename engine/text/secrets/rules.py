"""The redactor's data, read when it is first needed."""

import re
import tomllib
from functools import cache
from typing import NamedTuple

from repotell import resources

FILE = "redaction/rules.toml"

compiled = cache(re.compile)
"""Most texts need few of the patterns, and compiling them all would slow the start of every command."""


class Span(NamedTuple):
    start: int
    end: int
    kind: str


class Rules:
    def __init__(self) -> None:
        data = tomllib.loads(resources.text(FILE))
        names = data["names"]
        self.stems: tuple[str, ...] = tuple(names["stems"])
        self.password = frozenset(names["password"])
        self.password_endings: tuple[str, ...] = tuple(names["password_endings"])
        self.token_endings: tuple[str, ...] = tuple(names["token_endings"])
        self.credential = frozenset(names["credential"])
        self.login = frozenset(names["login"])
        self.signers = frozenset(names["signers"])
        self.signing = frozenset(names["signing"])
        self.hint = frozenset(names["hint"])
        self.key_kinds = frozenset(names["key_kinds"])
        self.neutral = frozenset(names["neutral"])
        self.about = frozenset(names["about"])
        self.public = frozenset(names["public"])
        self.stock = frozenset(data["values"]["stock"])
        self.technical: str = data["values"]["technical"]
        self.options: dict[str, str] = data["options"]
        self.issued_kinds: tuple[str, ...] = tuple(data["issued"])
        # An empty group after each tells which matched. One around it would have `re` enter each at every place.
        shapes = "|".join(f"(?:{shape})()" for shape in data["issued"].values())
        self.issued = rf"(?:(?<![A-Za-z0-9])|(?<=\dm))(?:{shapes})"  # a terminal's colour code ends in `m`


rules = cache(Rules)
