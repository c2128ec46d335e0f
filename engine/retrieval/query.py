"""What a query asks for: its words, the names in it, and the kind of file that it hints at. None of it is syntax."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from repotell.engine.retrieval.terms import fold, parts, stem, words
from repotell.engine.text.paths import Role
from repotell.errors import RequestError

LONGEST_QUERY = 100_000
_MOST_WORDS = 48

STOP_WORDS = frozenset(
    """a about after all also am an and any are as at be because been before being between both but by can could did
    do does doing done during each else explain find for from give had has have here how i if in into is it its just
    let look me might must my of on onto or our please repo repository s shall she should show so some such t tell
    than that the their them then there these they this those through to us very via want was we were what when where
    whether which while who whom whose why will with within would you your""".split()  # noqa: SIM905
)
# Words of a question that say little about the code that answers it.
_FAINT = frozenset(
    """work works use used uses using handled handling implemented implementation implement code defined happen
    happens logic function functions support get gets set up not no out long many much few often exactly actually
    really only still way thing things""".split()  # noqa: SIM905
)
_HINTS = {
    Role.TEST: r"\btests? (?:for|of|covers?|covering|checks?|cases?|suite|coverage)\b|\btested\b|\btest_\w|_test\b|"
    r"(?:\b(?:which|what|any|unit|integration|is the|are the|is there an?|are there) |^)tests?\b(?! client)|\w tests$",
    Role.DOCS: r"\b(?:docs?|documentation|documented|readme|guide|tutorial|manual|faq|contribut(?:e|ing))\b|"
    r"\b(?:my|a) (?:pull request|pr)\b",
    Role.EXAMPLE: r"\b(?:examples?|samples?|demos?)\b",
    Role.CHANGELOG: r"\b(?:in|does|did) the (?:change ?log|release notes)\b",
    Role.BENCHMARK: r"\bbenchmarks?\b",
    Role.CI: r"\b(?:ci|workflows?|github actions|continuous integration|dependabot|renovate)\b",
    Role.CONFIG: r"\b(?:linters?|lint|dockerfile|makefile|(?:which|what) dependencies|depend on)\b",
}
_HOW_TO = re.compile(r"\bhow (?:to|(?:do|can|should|would) (?:i|you|one))\b", re.IGNORECASE)
_SETTINGS = re.compile(r"\b(?:config|configuration|configured|settings?|options?|versions?)\b", re.IGNORECASE)
_HINT_WORDS = frozenset({"test", "tests", "tested", "unit", "cover", "covers", "doc", "docs", "documentation", "say"})
_DOTTED = re.compile(r"\w+(?:(?:\.|::|#|->)\w+)+")
_ONE_NAME = re.compile(r"[`'\"]?[\w$.:#>-]+(?:\(\))?[`'\"]?\??")


class Word(NamedTuple):
    text: str
    stem: str
    weight: float
    alike: frozenset[str] = frozenset()
    """The stems of words that stand for it in this query alone."""


@dataclass(frozen=True)
class Query:
    text: str
    words: tuple[Word, ...]
    compounds: tuple[str, ...]
    """Each identifier, and each two neighbouring words, as one term."""
    acronyms: tuple[str, ...]
    """The initials of each three or four neighbouring words, as `ssr` for server side rendering."""
    names: tuple[str, ...]
    """What is written as code is: `RouterGroup`, `res.send`, `send()`."""
    is_name: bool
    """Whether the whole query is one word or name."""
    roles: frozenset[Role]
    """The kinds of file that it asks for outright."""
    how_to: bool
    about_settings: bool


def parse(text: str) -> Query:
    if len(text) > LONGEST_QUERY:
        raise RequestError(f"The query is longer than {LONGEST_QUERY:,} characters.", "Shorten it.")
    text = " ".join(text.encode(errors="replace").decode().replace("\ufeff", "").split())
    if not text:
        raise RequestError("The query is empty.", "Say what to look for.")
    written = words(text)
    is_name = bool(_ONE_NAME.fullmatch(text))
    roles = frozenset(role for role, hint in _HINTS.items() if re.search(hint, text[:1000], re.IGNORECASE))
    meant = [word for word in written if word.lower() not in STOP_WORDS and not (roles and word.lower() in _HINT_WORDS)]
    meant = (written if is_name else meant or written)[: 2 * _MOST_WORDS]
    found: dict[str, Word] = {}
    for part in (part for word in meant for part in parts(word)):
        found.setdefault(stem(part), Word(part, stem(part), 0.3 if part in _FAINT else 1.0))
    runs = (written[at : at + size] for size in (3, 4) for at in range(min(len(written), _MOST_WORDS) - size + 1))
    initials = ("".join(word[0] for word in run).casefold() for run in runs if set(run) <= set(meant))
    return Query(
        text,
        tuple(found.values())[:_MOST_WORDS],
        tuple(dict.fromkeys(map(stem, filter(None, _compounds(written[:_MOST_WORDS], meant)))))[: 2 * _MOST_WORDS],
        tuple(dict.fromkeys(acronym for acronym in initials if acronym not in STOP_WORDS)),
        tuple(written[-1:] if is_name else _names(text, meant)),
        is_name,
        roles,
        bool(_HOW_TO.search(text)),
        bool(_SETTINGS.search(text)),
    )


def _compounds(written: list[str], meant: list[str]) -> Iterator[str]:
    yield from (fold(word) for word in meant if len(parts(word)) > 1)
    for one, other in pairwise(written):
        if one in meant and other in meant:
            yield fold(one + other)
            yield from (fold(one + other[:length]) for length in range(4, min(len(other) - 1, 7)))  # `maxredirs`


def _names(text: str, meant: list[str]) -> list[str]:
    start = text[:2000]
    marked = {*re.findall(r"(\w+)(?:\(\)|`)", start), *(words(dotted)[-1] for dotted in _DOTTED.findall(start))}
    capitalised = {word for word in meant if word.istitle() and not text.startswith(word)}
    return [word for word in dict.fromkeys(meant) if word in marked | capitalised or len(parts(word)) > 1]
