"""The rules of resources/routing/rules.toml, which are the scorer's strongest features and its reasons."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache

from repotell import resources


@dataclass(frozen=True)
class Rule:
    """`weight` is where training starts from."""

    intent: str
    weight: float
    condition: str
    reason: str
    tests: tuple[tuple[bool, str | frozenset[str]], ...]

    @property
    def name(self) -> str:
        return f"rule {self.intent}: {self.condition}"

    def holds(self, line: str, kinds: set[str]) -> bool:
        return all(
            wanted == (not test.isdisjoint(kinds) if isinstance(test, frozenset) else bool(_pattern(test).search(line)))
            for wanted, test in self.tests
        )


@cache
def rules() -> list[Rule]:
    table = tomllib.loads(resources.text("routing/rules.toml"))

    def test(written: str) -> tuple[bool, str | frozenset[str]]:
        body = written.strip().removeprefix("!")
        listed = re.sub(r"\{([a-z]+)\}", lambda name: table["kinds"][name[1]], body)
        if re.fullmatch(r"[\w<>|]+", listed):
            return "!" not in written[:2], frozenset(listed.split("|"))
        return "!" not in written[:2], re.sub(r"\{([a-z]+)\}", lambda name: f"(?:{table['kinds'][name[1]]})", body)

    # Sets come first: they are quick, and most patterns then never need compiling.
    return [
        Rule(
            intent,
            weight,
            condition,
            reason,
            tuple(sorted(map(test, condition.split("&")), key=lambda t: isinstance(t[1], str))),
        )
        for intent, listed in table["rules"].items()
        for weight, condition, reason in listed
    ]


@cache
def _pattern(test: str) -> re.Pattern[str]:
    spelled = test.replace(" ... ", r" (?:[^; ]+ )*?").replace(" .* ", r" (?:\S+ )*?")
    return re.compile(rf"(?:^|(?<= ))(?:{spelled})(?= |$)")
