"""A sentence as clauses: what each is about, and what it says happened to that."""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise

from repotell import resources
from repotell.engine.retrieval.terms import parts, stem
from repotell.engine.text.folding import without_accents

_TOKEN = re.compile(r"`[^`]+`|v?\d+(?:\.\d+)+|\w{2,}(?:\.\w{2,})+|\w+|[,;:](?=\s)|[.!?](?=\s|$)|\n")
_BOUNDARIES = frozenset([*",;:.!?\n", "and", "but", "while", "whereas"])
_SENTENCE_ENDS = frozenset(";.!?\n")
_DETERMINERS = frozenset({"the", "a", "an", "of", "for", "in", "with", "from", "to", "all", "previously"})
_AUXILIARIES = frozenset({"is", "are", "was", "were", "has", "have", "can", "now", "will", "it", "they", "you", "also"})
_OFFERS = re.compile(
    r"can|now|has|have|t?here|available|possible|(?:allow|let|support|includ|provid|offer|bring|giv|get|com)(?:e?s|ed?)?"
)
_CONDITIONS = frozenset({"if", "unless", "when", "where"})
_PERHAPS = frozenset({"possibly", "potentially"})
_DEGREES = frozenset({"more", "less", "faster", "slower"})
_REPHRASED = (
    (re.compile(r"(?i)n['’]t\b"), " not"),
    (re.compile(r"(?i)\bno (?:longer|more)\b"), "not"),
    (re.compile(r"(`[^`]+`), which\b"), r"\1, \1"),
    (re.compile(r"(?i)\bcommand.line(?: interfaces?)?\b"), "cli"),
    (re.compile(r"(?i)\braise[sd]? (?=(?:to|from) \d|the (?:default|minimum|maximum|limit)\b)"), "increases "),
    (re.compile(r"(?<![`\w])except(?![`\w])"), "but"),  # its stem is that of "exception"
    (re.compile(r"(?i)\bnot only\b"), ""),
    (re.compile(r"(?i)\b(?:will|to) be (?:removed|dropped)\b"), "is deprecated"),
    (re.compile(r"(?i)\bspeed(?:s|ing)? up\b|\bimprov\w+ (?:the )?(?:performance|speed)\b"), "faster"),
)
_ACTORS = re.compile(
    r"(?:The |Now )?((?:`[^`]+`(?:/|, and |, | and | or | ))+)(?:\w+ )?"
    r"(?:now|can|will|no longer|(?:take|accept|support|use|return|raise|allow|handle)s?)\b"
)
_NEGATION_REACH = 3
_RELATIONS = {"into": "to"} | {word: word for word in ("from", "to", "with", "instead", "than", "before", "after")}


@dataclass(frozen=True)
class Lexicon:
    neutral: frozenset[str]
    padding: frozenset[str]
    dangling: frozenset[str]
    negations: frozenset[str]
    preventions: frozenset[str]
    troubles: frozenset[str]
    limits: frozenset[str]
    alike: dict[str, str]
    changes: dict[str, str]


@cache
def lexicon() -> Lexicon:
    table = tomllib.loads(resources.text("words/meaning.toml"))
    groups = [line.split() for line in table["alike"].splitlines()]
    return Lexicon(
        neutral=frozenset(map(stem, table["neutral"].split())),
        padding=frozenset(map(stem, table["padding"].split())),
        dangling=frozenset(table["dangling"].split()),
        negations=frozenset(table["negations"].split()),
        preventions=frozenset(map(stem, table["preventions"].split())),
        troubles=frozenset(map(stem, table["troubles"].split())),
        limits=frozenset(map(stem, table["limits"].split())),
        alike={stem(word): stem(group[0]) for group in groups for word in group},
        changes={word: change for change, words in table["changes"].items() for word in words.split()},
    )


@dataclass(frozen=True)
class Clause:
    """`terms` are its content words, and `names` the code and numbers among them, as they are written.

    `change` is what it says happened, and `changes` are all that it mentions: "fix a crash on deleting" is a fix.
    `denied` are the terms just after a negation. `roles` pair each term with the last word of relation before it,
    such as "from" or "instead", or with nothing.
    """

    terms: frozenset[str] = frozenset()
    names: frozenset[str] = frozenset()
    change: str = ""
    changes: frozenset[str] = frozenset()
    negated: bool = False
    denied: frozenset[str] = frozenset()
    roles: tuple[tuple[str, str], ...] = ()
    acts: frozenset[tuple[str, str, str]] = frozenset()
    """Each name with what it does to the next, in the active voice."""
    patient: str = ""
    """The name, if any, that comes straight after the change: what it happened to."""
    condition: str = ""
    prevents: bool = False
    offers: bool = False
    """Whether it says that something is there to be used, as "can" and "includes" do."""
    has_verb: bool = False


def bare(name: str) -> str:
    return name.lower().strip("`").removesuffix("()")


def actors(text: str) -> frozenset[str]:
    """The names of which a text says what they now do, as in "`a` and `b` accept a list". They were there before."""
    opening = _ACTORS.match(text)
    return frozenset(map(bare, re.findall("`[^`]+`", opening[1]))) if opening else frozenset()


def terms_of(text: str) -> frozenset[str]:
    return frozenset(term for clause in clauses(text) for term in clause.terms)


def gist(text: str) -> list[str]:
    """In their order, the words that bear its meaning. Two texts with one gist differ only in grammar."""
    known, found = lexicon(), list[str]()
    for token in (token for sentence in _sentences(text) for tokens in sentence for token in tokens):
        if (word := token.lower()) in known.changes:
            found.append(known.changes[word])
        elif word in known.negations or word in _RELATIONS or word in _CONDITIONS or word == "by":
            found.append(word)
        else:
            found += _terms(token)
    return found


def clauses(text: str) -> list[Clause]:
    """The members of a list each get the list's verb, as in "drops A, B and C" or "A and B were dropped"."""
    return [clause for sentence in _sentences(text) for clause in _sharing_verbs(list(map(_clause, sentence)))]


def _sentences(text: str) -> Iterator[list[list[str]]]:
    for pattern, plain in _REPHRASED:
        text = pattern.sub(plain, text)
    sentence: list[list[str]] = [[]]
    for token in _TOKEN.findall(f"{without_accents(text)}\n"):
        if token in _SENTENCE_ENDS:
            yield [tokens for tokens in sentence if tokens]
            sentence = [[]]
        elif token.lower() in _BOUNDARIES:
            sentence.append([])
        else:
            sentence[-1].append(token)


def _clause(tokens: list[str]) -> Clause:
    known, words = lexicon(), [token.lower() for token in tokens]
    terms: list[str] = []
    names: set[str] = set()
    relations: list[str] = []  # one for each term
    changes: list[int] = []
    negated_at, patient, terms_at_change, relation = None, "", None, ""
    for at, word in enumerate(words):
        if word in known.negations:
            negated_at = len(terms) if negated_at is None else negated_at
        elif word in known.changes:
            if not _describes(words, at):
                changes.append(at)
                terms_at_change = len(terms) if terms_at_change is None else terms_at_change
        else:
            if _is_name(tokens[at]):
                names.add(name := bare(word))
                patient = name if terms_at_change == len(terms) else patient
            terms += _terms(tokens[at])
        relations += [relation] * (len(terms) - len(relations))
        relation = _RELATIONS.get(word, relation)
    return Clause(
        terms=frozenset(terms),
        names=frozenset(names),
        change=next((known.changes[words[at]] for at in changes if _is_asserted(words, at)), ""),
        changes=frozenset(known.changes[words[at]] for at in changes),
        roles=tuple(zip(terms, relations, strict=True)),
        acts=frozenset(_acts(tokens)),
        negated=negated_at is not None,
        denied=frozenset(() if negated_at is None else terms[negated_at : negated_at + _NEGATION_REACH]),
        patient=patient,
        condition=next((word for word in words if word in _CONDITIONS), ""),
        prevents=any(stem(word) in known.preventions for word in words),
        offers=any(map(_OFFERS.fullmatch, words)),
        has_verb=bool(changes) or not _AUXILIARIES.isdisjoint(words) or _opens_with_verb(words),
    )


def _acts(tokens: list[str]) -> Iterator[tuple[str, str, str]]:
    for first, second in pairwise(at for at, token in enumerate(tokens) if _is_name(token)):
        between = [token.lower() for token in tokens[first + 1 : second]]
        is_passive = any(word == "by" and not after.endswith("ing") for word, after in pairwise([*between, ""]))
        doer, done_to = (tokens[second], tokens[first]) if is_passive else (tokens[first], tokens[second])
        verbs = (word for word in between if word not in _AUXILIARIES | _DETERMINERS | {"by", "or"})
        yield from ((bare(doer), stem(verb), bare(done_to)) for verb in verbs)


def _describes(words: list[str], at: int) -> bool:
    """In "removes the deprecated flag", nothing is said to have been deprecated now."""
    before = words[at - 1] if at else ""
    is_participle = words[at].endswith("ed") and at + 1 < len(words)
    return is_participle and (before in _DETERMINERS or before in lexicon().changes or before in _PERHAPS)


def _is_asserted(words: list[str], at: int) -> bool:
    """Nothing was removed in "users can delete drafts", or in "deleting drafts is quick"."""
    if words[at].endswith("ing"):
        return at == 0 and _AUXILIARIES.isdisjoint(words) and lexicon().negations.isdisjoint(words)
    is_verb = lexicon().changes[words[at]] not in _DEGREES and words[at] != "new"
    before = [word for word in words[:at] if word not in ("now", "be", "also", "is", "are")]
    return not (is_verb and (before[-1:] in (["can"], ["to"], ["may"])))


def _opens_with_verb(words: list[str]) -> bool:
    """A guess, by its ending, for "adds X and rejects Y". A plural noun seldom has more words after it."""
    return len(words) > 1 and words[0].isalpha() and bool(re.search(r"[^s]s$|ed$|ing$", words[0]))


def _is_name(token: str) -> bool:
    return not token.isalpha() or not (token.islower() or token.istitle())


def _terms(token: str) -> list[str]:
    """None for a word of grammar, and several for a name with parts."""
    known = lexicon()
    if not _is_name(token):
        term = stem(token.lower())
        return [known.alike.get(term, term)] if len(token) > 1 and term not in known.neutral else []
    if re.fullmatch(r"`?v?\d+(?:\.\d+)+`?", token):
        return [token.strip("`v")]
    stems = [stem(part) for part in parts(token)]
    content = [term for term in stems if term not in known.neutral] or stems
    return [known.alike.get(term, term) for term in content]


def _sharing_verbs(sentence: list[Clause]) -> Iterator[Clause]:
    for at, clause in enumerate(sentence):
        if clause.has_verb:
            yield clause
            continue
        nearest = [*reversed(sentence[:at]), *sentence[at + 1 :]]
        lead = next((other for other in nearest if other.has_verb), clause)
        prevents, offers = clause.prevents or lead.prevents, clause.offers or lead.offers
        yield replace(clause, change=lead.change, changes=lead.changes, prevents=prevents, offers=offers)
