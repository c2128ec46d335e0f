"""A test's name, a comment or a branch's name as a subject, if it is a sentence. No word of meaning is added."""

import re
from collections.abc import Iterable, Sequence
from functools import cache

from repotell import resources
from repotell.engine.documents.commit_message.statement import named

_NAME_WORD = re.compile(r"[A-Z]+\d*(?![a-z])|[A-Z]?[a-z]+\d*|\d+")
_OPENING = re.compile(r"(?i)(?:(?:it|should|must|will|correctly|properly) )*")
_DENIAL = re.compile(r"(?i)(?:(?:does|do|should|must|wo|will) ?n[o']?t|not|never) (.+)")
_HELPING = frozenset("is are isnt isn't does doesnt doesn't can cannot can't has should must never".split())  # noqa: SIM905
_PREPOSITIONS = frozenset({"of", "for", "with", "without", "in", "on", "at", "to", "from", "and", "or", "when", "if"})
_BEFORE_NOUNS = _PREPOSITIONS | {"a", "an", "the", "all", "no", "multiple"}
_CLAUSE_OPENINGS = frozenset({"when", "if", "that", "which", "where", "while", "after", "before", "and", "or", "to"})
_ALSO_NOUNS = frozenset({"read", "write", "call", "check", "update", "default", "match", "set", "limit", "log", "run"})
_SAYS_NOTHING = re.compile(r"(?i)(?:be|have|work|pass|succeed|get|say|tell)\b")
_REASON = re.compile(r"[:;] | \(| [-–—]+ |,? (?:so|since|because|otherwise|to (?:avoid|prevent|ensure|keep))\b|, as ")
_POINTS_ELSEWHERE = re.compile(r"(?i)^(?:do not )?\w+ (?:it|this|that|them|these)\b|\b(?:above|below|here)\b")
_FEWEST_WORDS = 3
_LONGEST_NAME = 5


@cache
def _verbs() -> frozenset[str]:
    return frozenset(re.sub(r"(?m)^#.*", "", resources.text("words/verbs.txt")).split())


def _base_of(word: str) -> str | None:
    """Of a verb in the third person."""
    forms = (word.removesuffix("s"), word.removesuffix("es"), re.sub("ies$", "y", word))
    return next((form for form in forms if form != word and form in _verbs()), None)


def words_of(name: str) -> list[str]:
    return [word if word.isupper() and word[1:] else word.lower() for word in _NAME_WORD.findall(name)]


def from_test(title: str, known: Iterable[str]) -> str | None:
    """`title` is a function in backticks or a case in quotes. Words that spell a `known` name become that name."""
    if title.startswith("`"):
        words = words_of(title)
        title = " ".join(_with_names(words[1:] if words[:1] == ["test"] else words, known))
    else:
        title = title[1:-1].rstrip(".")
    if re.search(r"(?i)\bstill\b|\$\{|%[sdij]|#\d", title):  # it guards what was so before, or it is a pattern
        return None
    if denial := _DENIAL.fullmatch(re.sub(r"(?i)^it ", "", title)):
        return _order(denial[1], "Do not ")
    rest = _OPENING.sub("", title, count=1)
    first, _, others = rest.partition(" ")
    if base := _base_of(first.lower()):
        # Further verbs would be left in the third person.
        others = re.sub(r"\b(and|then|but) (\w+)(?= )", lambda m: f"{m[1]} {_base_of(m[2]) or m[2]}", others)
        return None if _has_verb(rest.split()[:3]) else _order(f"{base} {others}")
    if rest != title or (first.istitle() and first.lower() in _verbs() and not _has_verb(title.split())):
        return _order(rest)
    if not _has_verb(words := title.split()) or len(words) <= _FEWEST_WORDS:
        return None
    said = re.sub(r" should (\w+)", lambda m: " does not" if m[1] == "not" else f" {_third_person(m[1])}", title)
    return f"Ensure {said[0].lower() + said[1:] if first.istitle() and first.lower() in _BEFORE_NOUNS else said}"


def _has_verb(words: Sequence[str]) -> bool:
    """Between its first word and its last, and before any clause that would make it a mere topic."""
    for at in range(1, len(words) - 1):
        if words[at].lower() in _CLAUSE_OPENINGS:
            return False
        if words[at] in _HELPING:
            return True
        if (base := _base_of(words[at])) and words[at - 1].lower() not in _BEFORE_NOUNS:
            is_described = at + 2 == len(words) and words[-1].endswith("ed")  # "with custom filters enabled"
            is_noun = is_described or (base in _ALSO_NOUNS and words[at + 1] in _PREPOSITIONS)
            return not (is_noun or _SAYS_NOTHING.match(base))
    return False


def _third_person(verb: str) -> str:
    if irregular := {"be": "is", "have": "has"}.get(verb):
        return irregular
    if verb not in _verbs():
        return f"will {verb}"
    return verb + "es" if verb.endswith(("s", "sh", "ch", "x")) else re.sub(r"(?<![aeou])y$", "ie", verb) + "s"


def _with_names(words: list[str], known: Iterable[str]) -> list[str]:
    """A name of one word reads as well without backticks, and may be meant as a word."""
    by_letters = {name.replace("_", "").lower(): name for name in known}
    found, at = [], 0
    while at < len(words):
        ends = range(min(at + _LONGEST_NAME, len(words)), at + 1, -1)
        end = next((end for end in ends if "".join(words[at:end]).lower() in by_letters), None)
        found.append(named(by_letters["".join(words[at:end]).lower()]) if end else words[at])
        at = end or at + 1
    return found


def from_comment(sentence: str) -> str | None:
    """Only an order, such as "Skip blank lines", less its reason."""
    text = _REASON.split(sentence.rstrip(".:"), maxsplit=1)[0]
    denial = _DENIAL.fullmatch(text)
    if _POINTS_ELSEWHERE.search(text) or (not denial and _has_verb(text.split())):
        return None
    order = _order(denial[1], "Do not ") if denial else _order(text)
    return None if _POINTS_ELSEWHERE.search(order or "") else order


def from_branch(branch: str) -> str | None:
    """`ana/SHOP-12-skip-empty-carts`, or `fix/empty-cart-crash`."""
    *folders, name = branch.split("/")
    name = re.sub(r"(?i)^(?:[a-z]+-\d+|\d+)[-_]|[-_](?:(?:issue|gh)-)?\d{3,}$", "", name)
    text = " ".join(re.split(r"[-_]+", name))
    if denial := _DENIAL.fullmatch(text):
        return _order(denial[1], "Do not ")
    is_fix = bool({"fix", "bugfix", "hotfix"}.intersection(folders))
    return _order(text) or (_order(f"fix {text}") if is_fix else None)


def _order(text: str, opening: str = "") -> str | None:
    verb, *rest = text.split() or [""]
    if verb.lower() not in _verbs() or _SAYS_NOTHING.match(verb) or len(rest) < _FEWEST_WORDS - 1:
        return None
    return " ".join([opening + verb.lower() if opening else verb.capitalize(), *rest])
