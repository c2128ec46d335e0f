"""The kind of each word of a prompt, and how well the repository knows it."""

from collections.abc import Container
from dataclasses import dataclass
from typing import Literal, NamedTuple

from repotell.engine.prompts.sentence import Sentence
from repotell.engine.prompts.vocabulary import vocabulary
from repotell.engine.prompts.words import Word
from repotell.engine.retrieval.terms import stem

Standing = Literal["", "own", "seen", "unseen"]
"""Whether a word names a file or a symbol here, only occurs here, or does not; empty for the router's own words."""

_STOPS = frozenset((",", ".", ";", ":", "?", "!", "-", ".."))


class Term(NamedTuple):
    """A word or a phrase. `kind` is its concept, its topic or its placeholder, or else `word` or `rare`."""

    kind: str
    text: str
    standing: Standing = ""

    @property
    def slot(self) -> str:
        """Its kind, more coarsely, or `own` for one of the repository's names."""
        if self.standing == "own" and self.kind != "technology":
            return "own"
        return "word" if self.kind == "rare" else self.kind

    @property
    def ending(self) -> str:
        """What tells "add" from "added"."""
        first = self.text.partition(" ")[0]
        return next((ending for ending in ("ed", "ing", "s") if first.endswith(ending) and stem(first) != first), "")


@dataclass(frozen=True)
class Knowledge:
    """What the repository holds: stems in its paths, and symbols and words in lower case."""

    path_words: Container[str] = ()
    symbols: Container[str] = ()
    words: Container[str] = ()
    project: str = ""


def terms(sentence: Sentence, knowledge: Knowledge) -> list[Term]:
    words = sentence.words
    found: list[Term] = []
    for concept, start, end in vocabulary().find([word.text for word in words]):
        word, text = words[start], " ".join(word.text for word in words[start:end])
        named = start > 0 and words[start - 1].text not in _STOPS and word.written.istitle()
        named = named or (len(text) > 3 and word.written.isupper() and not sentence.prompt.isupper())
        literal = word.quoted or (named and text in knowledge.symbols) or _is_noun(concept, found, text)
        if word.placeholder:
            found.append(Term(text, text))
        elif text in _STOPS:
            found.append(Term("stop", text))
        elif concept and not (literal and end == start + 1):
            found.append(Term(concept, text))
        else:
            term = _open_term(word, knowledge, named=named)
            # "The SQL that books a slot" is ours, and no question about the language.
            ours = term.standing != "unseen" and found and found[-1].kind in ("the", "our")
            found.append(term._replace(kind="computing") if ours and term.kind == "technology" else term)
    return found


def _is_noun(concept: str, before: list[Term], text: str) -> bool:
    """As in "the import" or "which port", where the verb is not meant."""
    determined = bool(before) and before[-1].kind in ("the", "a", "our", "my", "which") and before[-1].text != "any"
    return determined and concept in ("edit", "run", "write", "show", "use", "save", "behaviour") and text != "fixes"


def _open_term(word: Word, knowledge: Knowledge, *, named: bool) -> Term:
    known, text = vocabulary(), word.text
    topic = known.topic(text)
    if text == knowledge.project:
        return Term("<project>", "<project>")
    if not any(map(str.isalpha, text)) or text == "'s":
        kind = "<number>" if text[:1].isdigit() else text
        return Term(kind, kind)
    defined = text.removesuffix("()").replace("::", ".").rpartition(".")[2] in knowledge.symbols
    if not defined and text.endswith(("error", "exception")) and word.code_like:
        return Term("technology", text, "unseen")
    if (word.code_like or "/" in text or (named and defined)) and (defined or not topic) and topic != "technology":
        kind = "<symbol>" if defined else "<code>"
        return Term(kind, kind)
    own = defined or stem(text) in knowledge.path_words
    standing: Standing = "own" if own else "seen" if text in knowledge.words else "unseen"
    if own and topic == "everyday":
        topic = None
    usual = own or known.is_used_in_software(text) or len(text) < 3
    if standing == "unseen" and not topic and (text in known.first_names or word.written.istitle()) and not usual:
        return Term("<name>", "<name>")
    return Term(topic or ("word" if usual else "rare"), text, standing)
