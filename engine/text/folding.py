"""Text without its accents, so that it matches however it was typed."""

import re
import unicodedata

# Marks that writers may leave out: the accents of Latin, Greek and Cyrillic, and the vowels of Hebrew and Arabic.
# Others, such as the one between か and が, tell words apart.
_ACCENTS = re.compile(r"[\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u064b-\u065f\u0670]")
# Letters that Unicode does not take apart into a base and an accent.
_PLAIN = {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "æ": "ae", "œ": "oe"}
_PLAIN_LETTERS = str.maketrans(_PLAIN | {key.upper(): plain.title() for key, plain in _PLAIN.items()} | {"ı": "i"})


def without_accents(text: str) -> str:
    """Case is kept."""
    if text.isascii():
        return text
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", text))
    return unicodedata.normalize("NFC", bare).translate(_PLAIN_LETTERS)


def folded(text: str) -> str:
    """Without accents or case."""
    return without_accents(text).casefold()
