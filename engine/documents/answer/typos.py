"""Slips of the keys in a question, which would otherwise look like things that the repository lacks."""

import re
from dataclasses import replace
from string import ascii_lowercase

from repotell.engine.documents.answer.questions import Question
from repotell.engine.documents.answer.reader import Reader
from repotell.engine.prompts.vocabulary import vocabulary
from repotell.engine.prose.checker import is_english
from repotell.engine.retrieval.query import parse
from repotell.engine.retrieval.terms import stem

# Many a short name of a tool is one slip from a word.
_PLAIN_WORD = re.compile(r"(?<![\w`'\"./-])[a-z]{6,20}(?![\w`(/-]|\.\w)")
_BRITISH_ENDING = re.compile(r"(?<=\w{3}[iy])s(?=(?:e[sdr]?|ers|ing|ation)$)")
_MOST_WORDS = 40


def without_typos(reader: Reader, asked: Question) -> tuple[Question, dict[str, str]]:
    """Also what each mended word was taken for."""
    typed = _PLAIN_WORD.findall(asked.subject.text)[:_MOST_WORDS]
    meant = {word: mended for word in typed if (mended := _mended(reader, word))}
    if not meant:
        return asked, meant
    subject = _PLAIN_WORD.sub(lambda word: meant.get(word[0], word[0]), asked.subject.text)
    return replace(asked, subject=parse(subject)), meant


def _mended(reader: Reader, typed: str) -> str | None:
    """The English word that is one slip away, and that the repository has most often."""
    if reader.mentions(typed):
        return None
    if reader.mentions(american := _BRITISH_ENDING.sub("z", typed)):
        return american
    if is_english(typed) or vocabulary().topic(typed):
        return None
    counts = {word: len(reader.files.posting(stem(word)).chunks) for word in sorted(_slips(typed)) if is_english(word)}
    return max(counts, key=counts.__getitem__) if any(counts.values()) else None


def _slips(word: str) -> set[str]:
    """With two letters swapped, or one more or less. The first letter is seldom wrong."""
    found = set()
    for at in range(1, len(word)):
        start, rest = word[:at], word[at:]
        found |= {start + rest[1:], start + rest[1:2] + rest[0] + rest[2:]}
        found |= {start + letter + rest for letter in ascii_lowercase}
    return found
