"""What the scorer sees of a prompt: its concepts, their order, and how well the repository knows its words."""

import re
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, pairwise
from typing import Literal, NamedTuple

from repotell.engine.retrieval.terms import stem
from repotell.engine.routing.rules import Rule, rules
from repotell.engine.routing.sentence import Sentence
from repotell.engine.routing.vocabulary import vocabulary
from repotell.engine.routing.words import Word

Standing = Literal["", "own", "seen", "unseen"]
"""Whether a word names a file or a symbol here, only occurs here, or does not; empty for the router's own words."""

STOPS = frozenset((",", ".", ";", ":", "?", "!", "-", ".."))
_SILENT = frozenset(("filler", "minor", "stop"))
_LIGHT = frozenset(
    (
        "the",
        "a",
        "of",
        "for",
        "in",
        "to",
        "with",
        "and",
        "it",
        "is",
        "about",
        "from",
        "there",
        "i",
        "you",
        "has",
        "can",
        "not",
        "if",
        "do",
        "was",
        "request",
        "'s",
        "this",
        "all",
        "want",
    )
)
_LEAD = re.compile(r"(?:request|(?:we |i )?want to|(?:we|i) should|you should)(?= |$)")
_VERBS = frozenset(
    (
        "edit",
        "changed",
        "write",
        "run",
        "use",
        "save",
        "implement",
        "upgrade",
        "breaking",
        "explain",
        "show",
        "summarise",
        "analyse",
        "research",
        "document",
        "code",
        "behaviour",
        "test",
        "diagram",
        "compare",
        "deep",
    )
)
_ASKING = frozenset(
    (
        "how",
        "what",
        "why",
        "where",
        "when",
        "who",
        "which",
        "how_many",
        "how_do_we",
        "how_do_i",
        "is",
        "was",
        "does",
        "do",
        "has",
        "can",
        "should",
    )
)
_ANCHORS = ("own", "<path>", "<symbol>", "<project>", "<tag>", "<release>", "<person>", "this_project", "project")
_TECHNICAL = (
    "technology",
    "computing",
    "unit",
    "code",
    "product",
    "puzzle",
    "<code>",
    "<snippet>",
    "test",
    "docs",
    "snippet",
    "commit",
)


class Term(NamedTuple):
    """A word or a phrase. `kind` is its concept, its topic or its placeholder."""

    kind: str
    text: str
    written: str
    standing: Standing = ""


Feature = tuple[str, tuple[Term, ...]]
"""Its name, and the terms that it rests on."""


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
        elif concept and not (
            end == start + 1
            and (word.quoted or (named and text in knowledge.symbols) or _is_noun(concept, found, text))
        ):
            found.append(Term(concept, text, written))
        else:
            found.append(_open_term(word, knowledge, named=named))
    return found


def _is_noun(concept: str, before: list[Term], text: str) -> bool:
    """As in "the import" or "which port", where the verb is not meant."""
    determined = bool(before) and before[-1].kind in ("the", "a", "our", "my", "which") and before[-1].text != "any"
    return determined and concept in ("edit", "run", "write", "show", "use", "save", "behaviour") and text != "fixes"


def _open_term(word: Word, knowledge: Knowledge, *, named: bool) -> Term:
    known, text = vocabulary(), word.text
    topic = known.topic(text)
    if text == knowledge.project:
        return Term("<project>", "<project>", word.written)
    if not any(map(str.isalpha, text)) or text == "'s":
        return Term("<number>" if text[0].isdigit() else text, "<number>" if text[0].isdigit() else text, word.written)
    defined = text.removesuffix("()").replace("::", ".").rpartition(".")[2] in knowledge.symbols
    if (word.code_like or "/" in text or (named and defined)) and (defined or not topic) and topic != "technology":
        kind = "<symbol>" if defined else "<code>"
        return Term(kind, kind, word.written)
    own = defined or stem(text) in knowledge.path_words
    standing: Standing = "own" if own else "seen" if text in knowledge.words else "unseen"
    if own and topic == "everyday":
        topic = None
    usual = own or known.is_used_in_software(text) or len(text) < 3
    if not own and not topic and (text in known.first_names or word.written.istitle()) and not usual:
        return Term("<name>", "<name>", word.written)
    return Term(topic or ("word" if usual else "rare"), text, word.written, standing)


def features(found: Sequence[Term]) -> Iterator[Feature]:
    """Plain words that the repository does not know count for little, so that rambling does not drown the request."""
    yield "bias", ()
    spoken = [term for term in found if term.kind not in _SILENT]
    for term in spoken:
        if not _is_plain(term) and term.kind not in _LIGHT:
            yield f"k {_slot(term)}", (term,)
            yield f"k {term.kind} {term.standing}" if term.standing else f"i {_inflected(term)}", (term,)
        if term.kind not in _LIGHT and term.kind in ("word", *vocabulary().phrases):
            yield f"w {' '.join(map(stem, term.text.split()))}", (term,)
    present = {_slot(term): term for term in spoken if _is_weighty(term)}
    for (first, one), (second, other) in combinations(sorted(present.items()), 2):
        yield f"p {first} {second}", (one, other)
    clauses = _clauses(found)
    for clause in clauses:
        yield from _of_clause(clause)
    yield from ((rule.name, ()) for rule in rules_met(found))
    yield from ((name, ()) for name in _shape(spoken, present))


def rules_met(found: Sequence[Term]) -> list[Rule]:
    line = f" ; {' '.join(f'{_outline(clause)} ;' for clause in _clauses(found))} "
    if found and found[-1].text == "?" and " ask " not in line and len(found) < 6:
        line = f"{line[:-2]}question ; "
    kinds = set(line.split())
    return [rule for rule in rules() if rule.holds(line, kinds)]


def _outline(clause: list[Term]) -> str:
    """The kinds of a clause's words, with its imperative or its question marked."""
    kinds = [term.kind if term.kind == "rare" and term.standing != "own" else _slot(term) for term in clause]
    lead = _LEAD.match(" ".join(kinds))
    at = len(lead[0].split()) if lead else 0
    if at == len(clause):
        return " ".join(kinds)
    first, following, requested = clause[at], "".join(kinds[at + 1 : at + 2]), kinds[0] == "request"
    # Any word can be a verb where only a verb can stand.
    unlisted = bool(first.standing) and (lead or following in ("the", "all", "a", "our"))
    unlisted = unlisted or (requested and first.kind in ("do", "has"))
    if (first.kind in _VERBS or unlisted) and (requested or _inflected(first).endswith("-")):
        kinds[at : at + 1] = ["order", "verb" if unlisted else kinds[at]]
        return " ".join(kinds[requested:])
    if first.kind in ("in", "with", "for", "from", "to") and following in ("which", "what", "where", "who"):
        kinds[at] = "ask"
    elif first.kind in _ASKING:
        kinds.insert(at, "ask")
    return " ".join(kinds)


def _clauses(found: Sequence[Term]) -> list[list[Term]]:
    clauses: list[list[Term]] = [[]]
    for term in found:
        if term.kind in ("stop", "and", "request"):
            clauses.append([])
        if term.kind not in (*_SILENT, "and"):
            clauses[-1].append(term)
    return [clause for clause in clauses if clause]


def _of_clause(clause: list[Term]) -> Iterator[Feature]:
    """How a clause starts tells an order from a question."""
    if clause[0].kind == "request":
        if len(clause) == 1:
            return
        yield f"r {_slot(clause[1])}", (clause[1],)
        clause = clause[1:]
    first = clause[0]
    opener = _slot(first) if first.standing else _inflected(first)
    yield f"o {opener}", (first,)
    for length in (2, 3):
        if len(clause) >= length and not all(map(_is_plain, clause[:length])):
            yield f"o {' '.join([opener, *map(_slot, clause[1:length])])}", tuple(clause[:length])
    for one, other in pairwise(clause):
        if _is_weighty(one) or _is_weighty(other) or one.kind in ("the", "a"):
            yield f"b {_slot(one)} {_slot(other)}", (one, other)
    weighty = [term for term in clause if _is_weighty(term)]
    for one, other in pairwise(weighty):
        yield f"n {_slot(one)} {_slot(other)}", (one, other)
    yield from ((f"q {opener} {_slot(term)}", (first, term)) for term in weighty if term is not first)


def _is_plain(term: Term) -> bool:
    return term.kind in ("word", "rare") and term.standing != "own"


def _is_weighty(term: Term) -> bool:
    return not _is_plain(term) and term.kind not in _LIGHT


def _shape(spoken: Sequence[Term], present: Container[str]) -> Iterator[str]:
    standings = [term.standing for term in spoken if term.standing]
    if standings:
        yield f"s unseen {round(2 * standings.count('unseen') / len(standings))}"
    else:
        yield "s no open words"
    anchored, technical = (any(kind in present for kind in kinds) for kinds in (_ANCHORS, _TECHNICAL))
    yield f"s anchored {anchored} technical {technical} open {bool(standings)}"
    if not anchored:
        yield from (f"u {_slot(term)} {technical}" for term in spoken if _is_weighty(term) and standings)
    if any(term.kind == "rare" and term.standing == "unseen" for term in spoken):
        yield f"s rare {anchored} {technical}"
    if sum(term.kind == "<tag>" for term in spoken) > 1:
        yield "s two tags"


def _slot(term: Term) -> str:
    if term.standing == "own" and term.kind != "technology":
        return "own"
    return "word" if term.kind == "rare" else term.kind


def _inflected(term: Term) -> str:
    """The verb's form tells "add" from "added"."""
    first = term.text.partition(" ")[0]
    ending = next((e for e in ("ed", "ing", "s") if first.endswith(e) and stem(first) != first), "")
    return f"{term.kind}-{ending}"
