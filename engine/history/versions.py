"""The version in a tag's name, in the styles that projects use."""

import re
from dataclasses import dataclass
from functools import lru_cache

# The first form found is the version, so that the digits of `oauth2-v1.0` or `log4j-2.0` stay in the series.
_FORMS = tuple(
    re.compile(form)
    for form in (
        r"(?:(?<=@)|(?<=(?<![a-z])v))\d{1,14}(?:\.\d{1,14})+",
        r"(?<!\d)\d{1,14}(?:\.\d{1,14})+",
        r"(?:(?<![a-z\d])|(?<=(?<![a-z])v))\d{1,14}(?:_\d{1,14})+",
        r"(?<![a-z\d])\d{1,14}(?:-\d{1,14})+(?![a-z\d])",
        r"(?<!\d)\d{1,14}(?:_\d{1,14})+",
        r"(?<=(?<![a-z])v)\d{1,14}(?:-\d{1,14})*",
        r"(?:(?<![a-z\d])|(?<=(?<![a-z])[rb]))\d{1,14}(?=$|\+|[-_.]?(?:rc|alpha|beta))",
    )
)
_STABLE_WORDS = frozenset(("final", "release", "ga", "stable", "lts"))
_LATER_WORDS = frozenset(("post", "p", "pl", "patch", "sp", "sr", "hotfix", "fix"))
_EARLY_ORDER = {"dev": "0", "snapshot": "0", "a": "alpha", "b": "beta", "m": "milestone", "c": "rc", "cr": "rc"}
_EARLY, _PLAIN, _LATER = range(3)


@dataclass(frozen=True)
class Version:
    """`series` is the text before the numbers, a `v` aside. Compare `order` only within a series."""

    series: str
    numbers: tuple[int, ...]
    stage: int
    suffix: tuple[tuple[str, int], ...]

    @property
    def stable(self) -> bool:
        return self.stage != _EARLY

    @property
    def order(self) -> tuple[tuple[int, ...], int, tuple[tuple[str, int], ...]]:
        """Equal for 1.2 and 1.2.0."""
        return self.numbers + (0,) * (6 - len(self.numbers)), self.stage, self.suffix

    @property
    def package(self) -> str:
        """The series as a bare name: `api` for `api-v1.0`, `ui` for `@shop/ui@1.0`."""
        return self.series.strip("-_/@. ").rpartition("/")[2]


@lru_cache(maxsize=50_000)
def parse_version(name: str) -> Version | None:
    name = name.lower()
    match = next(filter(None, (form.search(name) for form in _FORMS)), None)
    if match is None:
        return None
    series = re.sub(r"(?<![a-z])v\.?$", "", name[: match.start()])
    numbers = tuple(map(int, re.findall(r"\d+", match[0])))
    rest, _, build = name[match.end() :].partition("+")
    words = [word for word in re.findall(r"[a-z]+|\d{1,14}", rest) if word not in _STABLE_WORDS]
    if not words:
        return Version(series, numbers, _PLAIN, (("", int(build)),) if re.fullmatch(r"\d{1,14}", build) else ())
    lettered = len(numbers) >= 3 and re.fullmatch("[a-z]", rest)  # as in 1.1.1a, which follows 1.1.1
    if words[0] in _LATER_WORDS or lettered:
        return Version(series, numbers, _LATER, tuple(map(_rank, words)))
    return Version(series, numbers, _EARLY, tuple(_rank(_EARLY_ORDER.get(word, word)) for word in words))


def _rank(word: str) -> tuple[str, int]:
    return ("", int(word)) if word.isdigit() else (word, 0)
