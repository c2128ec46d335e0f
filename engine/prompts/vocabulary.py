"""The router's word lists, from resources/routing, and the mending of typos against them."""

import re
import tomllib
from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import replace
from functools import cache, cached_property, lru_cache
from itertools import product
from typing import Any, NamedTuple

from repotell import resources
from repotell.engine.prompts.words import Word
from repotell.engine.retrieval.terms import stem

_LONGEST_PHRASE = 5
_ENDINGS = ("s", "es", "d", "ed", "ing", "ly", "er", "r")
_INFLECTION = re.compile(r"(?<=..)(?:([bgmnpt])\1(?:ed|ing)|(ie[sd])|(?<!e)ed|(?<=...)ings?|es?|(?<![su])s)$")


class Phrase(NamedTuple):
    concept: str
    start: int
    end: int


@lru_cache(maxsize=20_000)
def lemma(word: str) -> str:
    """Without -s, -ed or -ing. A stemmer would go further, and take "exporter" for "export"."""
    return _INFLECTION.sub(lambda end: (end[1] or "") + "y" * bool(end[2]), word, count=1) if len(word) > 3 else word


def _table(name: str) -> dict[str, Any]:
    return tomllib.loads(resources.text(f"routing/{name}.toml"))


def _expanded(phrases: str) -> Iterator[tuple[str, ...]]:
    for phrase in phrases.split(","):
        yield from product(*(word.split("/") for word in phrase.split()))


def _listed(name: str) -> frozenset[str]:
    return frozenset(re.sub("#.*", "", resources.text(f"{name}.txt")).split())


class Vocabulary:
    def __init__(self) -> None:
        concepts = _table("concepts")
        self.grammar = {p: concept for concept, listed in concepts["grammar"].items() for p in _expanded(listed)}
        self.phrases = {concept: list(_expanded(listed)) for concept, listed in concepts["meaning"].items()}
        self._as_written: dict[tuple[str, ...], str] = {
            p: concept for concept, phrases in self.phrases.items() for p in phrases
        } | self.grammar
        self._by_stems = {tuple(map(lemma, p)): concept for concept, phrases in self.phrases.items() for p in phrases}
        self._core = frozenset(word for phrase in self._as_written for word in phrase)
        self.topic_words = {topic: listed.split() for topic, listed in _table("topics").items()}
        self._topics = {word: topic for topic, words in self.topic_words.items() for word in words}
        self.first_names = _listed("words/names")
        self._english = _listed("words/english") | self._core | self._topics.keys()
        self.slots = _table("slots")

    def is_ordinary(self, word: str) -> bool:
        """Whether it is a common word of English or of the trade."""
        known = self._english
        return word in known or any(
            word.endswith(e) and word[: -len(e)] in known and len(word) > len(e) + 2 for e in _ENDINGS
        )

    @cached_property
    def _software(self) -> frozenset[str]:
        return _listed("routing/software")

    def is_used_in_software(self, word: str) -> bool:
        return lemma(word) in self._software

    def topic(self, word: str) -> str | None:
        return self._topics.get(word) or (self._topic_stems.get(lemma(word)) if len(word) > 3 else None)

    @cached_property
    def _topic_stems(self) -> dict[str, str]:
        return {lemma(word): topic for word, topic in self._topics.items() if topic != "technology"}

    def find(self, words: Sequence[str]) -> Iterator[Phrase]:
        """The longest phrase at each place. A word that is in none comes with an empty concept."""
        stems, start = [lemma(word) for word in words], 0
        while start < len(words):
            concept, end = "", start + 1
            for end in range(min(len(words), start + _LONGEST_PHRASE), start, -1):
                if concept := self._concept(words[start:end], stems[start:end]):
                    break
            yield Phrase(concept, start, end)
            start = end

    def _concept(self, words: Sequence[str], stems: Sequence[str]) -> str:
        if exact := self._as_written.get(tuple(words)):
            return exact
        return "" if len(words) == 1 and words[0] in self._topics else self._by_stems.get(tuple(stems), "")

    def mended(self, words: Sequence[Word], own: Container[str], is_name: Callable[[str], bool]) -> list[Word]:
        """With typos put right and `hand-off` as two words, but for the repository's `own` stems and its names."""
        result = []
        for word in words:
            parts = word.text.split("-")
            if word.quoted or self.is_ordinary(word.text) or not all(map(str.isalpha, parts)):
                result.append(word)
            elif len(parts) > 1:
                apart = all(map(self.is_ordinary, parts)) and not self.first_names.issuperset(parts)
                result += (
                    self._apart(word)
                    if apart and not self._core.isdisjoint(parts) and not is_name(word.text)
                    else [word]
                )
            else:
                keep = (
                    stem(word.text) in own
                    or self.is_used_in_software(word.text)
                    or (word.code_like and not word.written.isupper())
                )
                result.append(word if keep else replace(word, text=self.nearest(word.text)))
        return result

    @staticmethod
    def _apart(word: Word) -> Iterator[Word]:
        for part in re.finditer("[^-]+", word.written):
            yield Word(part[0], part[0].lower(), word.start + part.start(), word.start + part.end())

    @cached_property
    def _spellings(self) -> list[str]:
        inflected = (word.removesuffix("e") + e for word in sorted(self._core) for e in ("s", "es", "ed", "ing"))
        return [*sorted(self._core), *(word for word in inflected if word in self._english), *self._topics]

    def nearest(self, typed: str) -> str:
        """The known word that it is a typo of, or else itself."""
        if len(typed) < 3 or not typed.isascii():
            return typed
        from rapidfuzz import process
        from rapidfuzz.distance import OSA

        reach = 2 if len(typed) > 7 else 1
        near = process.extract(typed, self._spellings, scorer=OSA.distance, score_cutoff=reach, limit=20)

        def unlikeliness(word: str, distance: float) -> tuple[float, bool, bool]:
            return distance, sorted(word) != sorted(typed), len(word) <= len(typed)

        for word, _, _ in sorted(near, key=lambda match: unlikeliness(match[0], match[1])):
            if sorted(word) == sorted(typed) or (
                word[0] == typed[0] and len(typed) > (6 if word in self._topics else 3)
            ):
                return str(word)
        return typed


@cache
def vocabulary() -> Vocabulary:
    return Vocabulary()
