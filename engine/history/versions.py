"""The version in a tag's name, in the styles that projects use."""

import re
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property, lru_cache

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
_DAY = re.compile(r"(?<![\d.])(?:19|20)\d\d(?:-[01]\d-[0-3]\d|[01]\d[0-3]\d(?:\d{4}|\d{6})?(?:\.\d{1,14})*)(?!\d)")
_STABLE_WORDS = frozenset(("final", "release", "ga", "stable", "lts"))
_LATER_WORDS = frozenset(("post", "p", "pl", "patch", "sp", "sr", "hotfix", "fix"))
_EARLY_WORDS = frozenset(("a", "alpha", "b", "beta", "rc", "pre", "preview", "dev", "snapshot", "canary", "next"))
# Other spellings of PEP 440's words, and Maven's. SemVer knows no words, and orders them as text.
_SPELLINGS = {"a": "alpha", "b": "beta", "m": "milestone", "c": "rc", "cr": "rc", "pre": "rc", "preview": "rc"}
_SPELLINGS |= {"r": "post", "rev": "post", "snapshot": "dev"}
_SEMVER = re.compile(r"\d+\.\d+\.\d+-(?!snapshot)")
_OF_ANY_RELEASE = re.compile(r"(?:^|/)(?:releases?|rel|versions?|ver|stable|tags?)(?=$|/)")
_EARLY, _PLAIN, _LATER = range(3)
# A suffix ends above its own development builds, and below all that could follow it.
_DEVELOPMENT, _END = ("", -2), ("", -1)
_EPOCH = 10**15
_YEARS = range(1990, 2100)


class Scheme(Enum):
    DOTTED = auto()
    DATED = auto()
    COUNTER = auto()


@dataclass(frozen=True)
class Version:
    """`series` is the text before the numbers, a `v` aside. Compare `order` only within a series."""

    series: str
    numbers: tuple[int, ...]
    stage: int
    suffix: tuple[tuple[str, int], ...]
    epoch: int = 0

    @property
    def stable(self) -> bool:
        return self.stage != _EARLY and _DEVELOPMENT not in self.suffix

    @property
    def follows_its_numbers(self) -> bool:
        """As 1.2.0.post1 and 1.1.1a do."""
        return self.stage == _LATER

    @cached_property
    def order(self) -> tuple[tuple[int, ...], int, tuple[tuple[str, int], ...]]:
        """Equal for 1.2 and 1.2.0."""
        numbers = (self.epoch * _EPOCH + self.numbers[0], *self.numbers[1:])
        return numbers + (0,) * (6 - len(numbers)), self.stage, (*self.suffix, _END)

    @property
    def package(self) -> str:
        """The series as a bare name: `api` for `api-v1.0`, `ui` for `@shop/ui@1.0`."""
        return self.series.strip("-_/@. ").rpartition("/")[2]

    @cached_property
    def line(self) -> str:
        """What is released, however the series is spelled: "" for both `v1.0` and `release-1.1`."""
        return _OF_ANY_RELEASE.sub("", self.series.replace("_", "-").strip("-/@. ")).strip("/")

    @cached_property
    def scheme(self) -> Scheme:
        first = str(self.numbers[0])
        if (len(self.numbers) > 1 or len(first) >= len("20240301")) and int(first[:4]) in _YEARS:
            return Scheme.DATED
        return Scheme.DOTTED if len(self.numbers) > 1 else Scheme.COUNTER


@lru_cache(maxsize=50_000)
def parse_version(name: str) -> Version | None:
    name = name.lower()
    epoch = re.match(r"v?(\d{1,9})!(?=\d)", name)
    name = name[epoch.end() :] if epoch else name
    match = _numbers_in(name)
    if match is None:
        return None
    series = re.sub(r"(?<![a-z])v\.?$", "", name[: match.start()])
    numbers = tuple(map(int, re.findall(r"\d+", match[0])))
    plain = Version(series, numbers, _PLAIN, (), int(epoch[1]) if epoch else 0)
    rest, _, build = name[match.end() :].partition("+")
    words = [word for word in re.findall(r"[a-z]+|\d{1,14}", rest) if word not in _STABLE_WORDS]
    if not words:
        return replace(plain, suffix=(("", int(build)),)) if re.fullmatch(r"\d{1,14}", build) else plain
    lettered = len(numbers) >= 3 and re.fullmatch("[a-z]", rest)  # as in 1.1.1a, which follows 1.1.1
    # After a date comes the time, or a count of that day's releases.
    if lettered or (plain.scheme is Scheme.DATED and not re.match(rf"\W?(?:{'|'.join(_EARLY_WORDS)})(?![a-z])", rest)):
        return replace(plain, stage=_LATER, suffix=tuple(map(_rank, words)))
    suffix = tuple(map(_rank, words)) if _SEMVER.match(name, match.start()) else _as_pep_440(words)
    return replace(plain, stage=_LATER if suffix[0][0] in _LATER_WORDS else _EARLY, suffix=suffix)


def _numbers_in(name: str) -> re.Match[str] | None:
    """A date after a version, as in 1.2.0-nightly.20240301, is part of its suffix."""
    date = _DAY.search(name)
    version = next(filter(None, (form.search(name) for form in _FORMS)), None)
    return date if date and not (version and version.end() <= date.start()) else version


def _as_pep_440(words: list[str]) -> tuple[tuple[str, int], ...]:
    """A word with no number after it has 0."""
    ranks = []
    for word, following in zip(words, [*words[1:], ""], strict=True):
        spelled = _SPELLINGS.get(word, word)
        ranks.append(_DEVELOPMENT if spelled == "dev" else _rank(spelled))
        if not word.isdigit() and not following.isdigit():
            ranks.append(("", 0))
    return tuple(ranks)


def _rank(word: str) -> tuple[str, int]:
    return ("", int(word)) if word.isdigit() else (word, 0)
