"""Text as index terms: identifiers are split, and case, accents and word endings are dropped."""

import re
import threading

from repotell.engine.text.folding import without_accents

TERM_RULES = (__name__, "repotell.engine.text.folding", "Stemmer")
"""For the fingerprint of an index that holds terms."""

_WORD = re.compile(r"\w+")
_PART = re.compile(r"[A-Z]+s?(?![a-z])|[A-Z]?[^\W\dA-Z_]+|\d+")
# Scripts that are written without spaces are indexed by pairs of characters.
_UNSPACED = re.compile(r"([\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]+)")
_LONGEST_WORD = 100
_REMEMBERED_WORDS = 300_000


def words(text: str) -> list[str]:
    """Words and whole identifiers, as written but for accents."""
    if not text.isascii():
        text = _UNSPACED.sub(lambda run: f" {' '.join(_pairs(run[0]))} ", without_accents(text))
    return _WORD.findall(text)


def _pairs(run: str) -> list[str]:
    return [run[at : at + 2] for at in range(max(len(run) - 1, 1))]


def parts(word: str) -> list[str]:
    """`parseHTTPDate` gives parse, http and date."""
    return [part.casefold() for part in _PART.findall(word)]


def fold(name: str) -> str:
    """The same for `backoff_delay`, `backoffDelay` and `BACKOFF_DELAY`."""
    return "".join(words(name)).replace("_", "").casefold()


def spoken(text: str) -> str:
    """As a sentence would spell it, for a model that has read little code."""
    return " ".join(part for word in words(text) for part in parts(word))


class _Terms(dict[str, str]):
    """The terms of each word met so far. Code repeats its words, so nearly every one costs a single look-up."""

    def __init__(self) -> None:
        super().__init__()
        self._local = threading.local()

    def stem(self, word: str) -> str:
        if not hasattr(self._local, "stemmer"):  # a stemmer may not be shared between threads
            import Stemmer

            self._local.stemmer = Stemmer.Stemmer("english", 0)
        return str(self._local.stemmer.stemWord(word))

    def __missing__(self, word: str) -> str:
        if len(word) > _LONGEST_WORD:
            return ""
        if len(self) > _REMEMBERED_WORDS:
            self.clear()
        found = parts(word)
        self[word] = text = " ".join(map(self.stem, [*found, "".join(found)] if len(found) > 1 else found))
        return text


_TERMS = _Terms()
stem = _TERMS.stem


def terms(text: str) -> str:
    """Separated by spaces. An identifier gives each of its parts, and then itself as one word."""
    return " ".join(map(_TERMS.__getitem__, words(text)))
