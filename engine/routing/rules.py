"""The rules of resources/routing/rules.toml, which are the scorer's strongest features and its reasons."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache
from typing import Any

from repotell import resources

_Test = tuple[bool, str | frozenset[str]]
"""Whether it must hold or must not, and a pattern or a set of kinds."""

_KINDS = re.compile(r"\{([a-z]+)\}")


@dataclass(frozen=True)
class Rule:
    """`weight` is where training starts from."""

    intent: str
    weight: float
    condition: str
    reason: str
    tests: tuple[_Test, ...]

    @property
    def name(self) -> str:
        return f"rule {self.intent}: {self.condition}"

    def holds(self, line: str, kinds: set[str]) -> bool:
        return all(
            wanted == (not test.isdisjoint(kinds) if isinstance(test, frozenset) else bool(_pattern(test).search(line)))
            for wanted, test in self.tests
        )


@cache
def _table() -> dict[str, Any]:
    return tomllib.loads(resources.text("routing/rules.toml"))


@cache
def kinds_of(name: str) -> frozenset[str]:
    return frozenset(_table()["kinds"][name].split("|"))


@cache
def rules() -> list[Rule]:
    return [
        Rule(intent, weight, condition, reason, _tests(condition))
        for intent, listed in _table()["rules"].items()
        for weight, condition, reason in listed
    ]


def _tests(condition: str) -> tuple[_Test, ...]:
    kinds, tests = _table()["kinds"], list[_Test]()
    for written in map(str.strip, condition.split("&")):
        wanted, body = not written.startswith("!"), written.removeprefix("!")
        listed = _KINDS.sub(lambda name: kinds[name[1]], body)
        if re.fullmatch(r"[\w<>|]+", listed):
            # Sets go first: they are quick, and most patterns then never need compiling.
            tests.insert(0, (wanted, frozenset(listed.split("|"))))
        else:
            tests.append((wanted, _KINDS.sub(lambda name: f"(?:{kinds[name[1]]})", body)))
    return tuple(tests)


@cache
def _pattern(test: str) -> re.Pattern[str]:
    spelled = test.replace(" ... ", r" (?:[^; ]+ )*?").replace(" .* ", r" (?:\S+ )*?")
    return re.compile(rf"(?:^|(?<= ))(?:{spelled})(?= |$)")
