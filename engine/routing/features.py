"""What the scorer sees of a prompt: its concepts, their order, and how well the repository knows its words."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, pairwise
from typing import Literal, NamedTuple

from repotell.engine.retrieval.terms import stem
from repotell.engine.routing.sentence import Sentence
from repotell.engine.routing.vocabulary import vocabulary
from repotell.engine.routing.words import Word

Standing = Literal["", "own", "seen", "unseen"]
"""Whether a word names a file or a symbol here, only occurs here, or does not; empty for the router's own words."""

STOPS = frozenset((",", ".", ";", ":", "?", "!", "-", ".."))
_SILENT = frozenset(("filler", "minor", "stop"))
_LIGHT = frozenset(("the", "a", "of", "for", "in", "to", "with", "and", "it", "is", "about", "from", "there"))


class Term(NamedTuple):
    """A word or a phrase. `kind` is its concept, its topic or its placeholder."""

    kind: str
    text: str
    written: str
    standing: Standing = ""


@dataclass(frozen=True)
class Knowledge:
    """What the repository holds: stems in its paths, and symbols and words in lower case."""

    path_words: Container[str] = ()
    symbols: Container[str] = ()
    words: Container[str] = ()
    project: str = ""


def terms(sentence: Sentence, knowledge: Knowledge) -> list[Term]:
    words = sentence.words
    found = []
    for concept, start, end in vocabulary().find([word.text for word in words]):
        word, written = words[start], sentence.written(start, end)
        text = " ".join(word.text for word in words[start:end])
        named = start > 0 and words[start - 1].text not in STOPS and word.written.istitle()
        if word.placeholder:
            found.append(Term(text, text, written))
        elif text in STOPS:
            found.append(Term("stop", text, written))
        elif concept and not (word.quoted and end == start + 1):
            found.append(Term(concept, text, written))
        else:
            found.append(_open_term(word, knowledge, named=named))
    return found


def _open_term(word: Word, knowledge: Knowledge, *, named: bool) -> Term:
    known, text = vocabulary(), word.text
    topic = known.topic(text)
    if text == knowledge.project:
        return Term("<project>", "<project>", word.written)
    if not any(map(str.isalpha, text)) or text == "'s":
        return Term("<number>" if text[0].isdigit() else text, "<number>" if text[0].isdigit() else text, word.written)
    defined = text.removesuffix("()").replace("::", ".").rpartition(".")[2] in knowledge.symbols
    if (word.code_like or "/" in text or (named and defined)) and topic != "technology":
        kind = "<symbol>" if defined else "<code>"
        return Term(kind, kind, word.written)
    own = defined or stem(text) in knowledge.path_words
    standing: Standing = "own" if own else "seen" if text in knowledge.words else "unseen"
    if own and topic == "everyday":
        topic = None
    return Term(topic or ("word" if own or known.is_ordinary(text) else "rare"), text, word.written, standing)


def features(found: Sequence[Term]) -> Iterator[tuple[str, tuple[Term, ...]]]:
    """Each with the terms that it rests on."""
    yield "bias", ()
    spoken = [term for term in found if term.kind not in _SILENT]
    for term in spoken:
        yield f"k {term.kind}", (term,)
        if term.standing:
            yield f"k {term.kind} {term.standing}", (term,)
        elif not term.text.startswith("<"):
            yield f"k {_inflected(term)}", (term,)
            yield f"w {term.text}", (term,)
    for one, other in pairwise(spoken):
        yield f"b {_slot(one)} {_slot(other)}", (one, other)
    weighty = [term for term in spoken if term.kind not in _LIGHT]
    for one, other in pairwise(weighty):
        yield f"n {_slot(one)} {_slot(other)}", (one, other)
    present = {_presence(term): term for term in weighty}
    for (first, one), (second, other) in combinations(sorted(present.items()), 2):
        yield f"p {first} {second}", (one, other)
    yield from _openings(found, present)
    yield from ((name, ()) for name in _shape(found, spoken))


def _openings(found: Sequence[Term], present: dict[str, Term]) -> Iterator[tuple[str, tuple[Term, ...]]]:
    """How each clause starts tells an order from a question."""
    clauses: list[list[Term]] = [[]]
    for term in found:
        if term.kind in ("stop", "and", "filler"):
            clauses.append([])
        elif term.kind != "minor":
            clauses[-1].append(term)
    for number, clause in enumerate(filter(None, clauses)):
        opener = _inflected(clause[0]) if not clause[0].standing else _slot(clause[0])
        yield f"o {opener}", (clause[0],)
        if number == 0:
            yield f"first {opener}", (clause[0],)
        for length in (2, 3):
            if len(clause) >= length:
                yield f"o {' '.join([opener, *map(_slot, clause[1:length])])}", tuple(clause[:length])
        if not clause[0].standing:
            yield from (
                (f"op {opener} {name}", (clause[0], term)) for name, term in present.items() if term != clause[0]
            )


def _shape(found: Sequence[Term], spoken: Sequence[Term]) -> Iterator[str]:
    yield f"length {min(len(spoken).bit_length(), 5)}"
    if found and found[-1].text == "?":
        yield "question mark"
    standings = [term.standing for term in spoken if term.standing]
    if standings:
        yield f"unseen share {round(3 * standings.count('unseen') / len(standings))}"
        yield f"own share {-(-2 * standings.count('own') // len(standings))}"
    else:
        yield "no open words"
    kinds = {term.kind for term in spoken}
    anchored = "own" in standings or kinds & {"<path>", "<symbol>", "<project>", "this_project", "project", "our", "we"}
    technical = kinds & {"technology", "computing", "unit", "<code>", "<snippet>", "test", "docs", "snippet", "commit"}
    yield f"anchored {bool(anchored)} technical {bool(technical)} open {min(len(standings), 2)}"
    if sum(term.kind == "<tag>" for term in spoken) > 1:
        yield "two tags"


def _slot(term: Term) -> str:
    if term.standing == "own" and term.kind != "technology":
        return "own"
    return "word" if term.kind == "rare" else term.kind


def _presence(term: Term) -> str:
    return f"{_slot(term)}!" if term.standing == "unseen" and term.kind in ("word", "rare") else _slot(term)


def _inflected(term: Term) -> str:
    """The verb's form tells "add" from "added"."""
    first = term.text.partition(" ")[0]
    ending = next((e for e in ("ed", "ing", "s") if first.endswith(e) and stem(first) != first), "")
    return f"{term.kind}-{ending}"
