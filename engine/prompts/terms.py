"""The kind of each word of a prompt, and how well the repository knows it."""

import re
from collections.abc import Container
from dataclasses import dataclass
from typing import Literal, NamedTuple

from repotell.engine.prompts.sentence import Sentence
from repotell.engine.prompts.vocabulary import vocabulary
from repotell.engine.prompts.words import Word
from repotell.engine.retrieval.terms import stem

Standing = Literal["", "own", "seen", "unseen"]
"""Whether a word names a file or a symbol here, only occurs here, or does not; empty for concepts and placeholders."""

_STOPS = frozenset((",", ".", ";", ":", "?", "!", "-", ".."))
_TRUNKS = ("master", "trunk", "develop")
_BEFORE_A_BRANCH = frozenset(("against", "into", "onto", "to", "from", "with", "vs", "and", "than", "between", "base"))
_VERSION = re.compile(r"v?\d+\.\d")


class Term(NamedTuple):
    """A word or a phrase. `kind` is its concept, its topic or its placeholder, or else `stop`, `word` or `rare`."""

    kind: str
    text: str
    written: str
    standing: Standing = ""


@dataclass(frozen=True)
class Knowledge:
    """What the repository holds: stems in its paths, symbols and words in lower case, and its branches."""

    path_words: Container[str] = ()
    symbols: Container[str] = ()
    words: Container[str] = ()
    project: str = ""
    branches: Container[str] = ()


def terms(sentence: Sentence, knowledge: Knowledge) -> list[Term]:
    words = sentence.words
    found = []
    for concept, start, end in vocabulary().find([word.text for word in words]):
        word, text = words[start], " ".join(word.text for word in words[start:end])
        if not word.placeholder and sentence.reference_at(start):
            found.append(Term("<reference>", "<reference>", word.written))
        elif end == start + 1 and _names_branch(sentence, start, knowledge):
            found.append(Term("trunk", "<branch>", word.written))
        elif concept and not word.quoted:
            found.append(Term(concept, text, sentence.written(start, end)))
        elif text in _STOPS:
            found.append(Term("stop", text, word.written))
        elif placeholder := _placeholder(word, knowledge):
            found.append(Term(placeholder, placeholder, word.written))
        else:
            found.append(
                Term(vocabulary().topic(text) or plain_kind(text), text, word.written, _standing(text, knowledge))
            )
    return found


def _names_branch(sentence: Sentence, at: int, knowledge: Knowledge) -> bool:
    """Even if it was read as the end of a range. Many a branch is named with a plain word, so its place must fit."""
    word = sentence.words[at]
    is_branch = word.written in knowledge.branches or word.text in _TRUNKS
    return is_branch and (word.text == "<tag>" or sentence.text_at(at - 1) in _BEFORE_A_BRANCH)


def plain_kind(text: str) -> str:
    """That a repository holds a word which few projects use says more than that it holds a common one."""
    return "word" if len(text) < 3 or vocabulary().is_used_in_software(text) else "rare"


def last_name(text: str) -> str:
    """`send` of `res.send()`."""
    return text.removesuffix("()").replace("::", ".").rpartition(".")[2]


def _placeholder(word: Word, knowledge: Knowledge) -> str | None:
    if word.placeholder:
        return word.text
    if word.text == knowledge.project:
        return "<project>"
    if _VERSION.match(word.text):
        return "<version>"
    if word.text[:1].isdigit():
        return "<number>"
    if (word.code_like or "/" in word.text) and not vocabulary().topic(word.text):
        return "<symbol>" if last_name(word.text) in knowledge.symbols else "<code>"
    return None


def _standing(text: str, knowledge: Knowledge) -> Standing:
    if text in knowledge.symbols or stem(text) in knowledge.path_words:
        return "own"
    return "seen" if text in knowledge.words else "unseen"
