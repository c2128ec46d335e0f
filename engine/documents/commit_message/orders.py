"""A test's name, a comment or a branch's name as a subject, if it is a sentence. No word of meaning is added."""

import re
from collections.abc import Container, Iterable, Iterator, Sequence
from functools import cache

from repotell import resources
from repotell.engine.documents.commit_message.statement import named

_NAME_WORD = re.compile(r"[A-Z]+\d*(?![a-z])|[A-Z]?[a-z]+\d*|\d+")
_OPENING = re.compile(r"(?i)(?:(?:it|should|must|will|correctly|properly) )*")
_DENIAL = re.compile(r"(?i)(?:(?:does|do|should|must|wo|will) ?n[o']?t|not|never) (.+)")
_HELPING = frozenset(
    "is are was were will may has have isn't aren't does doesn't don't can cannot can't should must never".split()  # noqa: SIM905
)
_PREPOSITIONS = frozenset({"of", "for", "with", "without", "in", "on", "at", "to", "from", "and", "or", "when", "if"})
_BEFORE_NOUNS = _PREPOSITIONS | {"a", "an", "the", "all", "no", "multiple"}
_CLAUSE_OPENINGS = frozenset({"when", "if", "that", "which", "where", "while", "after", "before", "and", "or", "to"})
_ALSO_NOUNS = frozenset({"read", "write", "call", "check", "update", "default", "match", "set", "limit", "log", "run"})
_SAYS_NOTHING = re.compile(
    r"(?i)(?:be|have|work|succeed|get|say|tell|go|come|see|correct)\b|pass(?: (?:if|when|with|for)\b|$)"
)
_IS_EMPTY = re.compile("work|pass|succeed")
_READS_AS_AN_EDIT = frozenset(
    {"add", "remove", "update", "create", "delete", "move", "rename", "replace", "fix", "use"}
)
_REASON = re.compile(r"[:;] | \(| [-–—]+ |,? (?:so|since|because|otherwise|to (?:avoid|prevent|ensure|keep))\b|, as ")
_POINTS_ELSEWHERE = re.compile(r"(?i)^(?:do not )?\w+ (?:it|this|that|them|these)\b|\b(?:above|below|here)\b")
_PAUSE = re.compile(
    r"[,;:] | \(| [-–—]+ "
    r"| (?:so that|since|because|instead of|rather than|in order to|by \w+ing|which|to avoid|due to) "
)
_MENDS = re.compile(r"(?i)(?:fix|improv|reduc|correct|avoid|prevent|resolv)\w* ")
_CASE = re.compile(r" (?:when|with|if|while|during|after|on) ")
_DEPENDENT = re.compile(
    r"(?i)(?:when|if|on|in|with|without|for|as|after|before|while|once|unless|until|since|because|although|by|to|from"
    r"|previously|note)\b"
)
_LEANS_ON_OTHERS = re.compile(r"(?i)(?:its?|this|th[eo]se|that|they|then|however|also|see|otherwise|and|but|or|so)\b")
_IS_A_CASE = re.compile(
    r"(?i)\b(?:on|with|without|when|after|empty|missing|invalid|zero|null|nil|none|undefined|negative|duplicate|unknown"
    r"|malformed|nested|trailing|leading|overflow|concurrent)\b"
)
_CONTRACTIONS = {"isnt": "is not", "arent": "are not", "doesnt": "does not", "dont": "do not", "cant": "cannot"}
_FEWEST_WORDS = 3
_LONGEST_NAME = 5
_LONGEST_CASE = 7


@cache
def _verbs() -> frozenset[str]:
    return frozenset(re.sub(r"(?m)^#.*", "", resources.text("words/verbs.txt")).split())


def _base_of(word: str) -> str | None:
    """Of a verb in the third person."""
    forms = (word.removesuffix("s"), word.removesuffix("es"), re.sub("ies$", "y", word))
    return next((form for form in forms if form != word and form in _verbs()), None)


def words_of(name: str) -> list[str]:
    return [word if word.isupper() and word[1:] else word.lower() for word in _NAME_WORD.findall(name)]


def in_words(title: str, known: Iterable[str], spelled: Container[str] = ()) -> str:
    """`title` is a function in backticks or a case in quotes. Words that spell a `known` name become that name.

    A name has no apostrophes, so a word gets its own back after "a", or if it is `spelled` so in the change's files.
    """
    if not title.startswith("`"):
        return title[1:-1].rstrip(".")
    words = words_of(title)
    words = [_CONTRACTIONS.get(word, word) for word in words]
    words = words[1:] if words[:1] == ["test"] else words
    spelled_out = _with_names(words, known)
    if not {"a", "an", "the"}.isdisjoint(words):  # in prose, only the opening words can be taken for a name
        spelled_out = [spelled_out[0], *words[len(words_of(spelled_out[0])) :]]
    words = " ".join(spelled_out).split()
    for at in range(1, len(words) - 1):
        word, before, after = words[at], words[at - 1], words[at + 1]
        may_own = word.endswith("s") and not word.endswith(("ss", "us", "is")) and word not in _HELPING
        is_owned = after not in _HELPING | _BEFORE_NOUNS | _CLAUSE_OPENINGS | {"as", "by"} and not _base_of(after)
        is_single = before in ("a", "an") or (before in ("the", "its") and f"{word[:-1]}'s" in spelled)
        if may_own and is_owned and is_single and (after not in _verbs() or before in ("a", "an")):
            words[at] = f"{word[:-1]}'s"
    return " ".join(words)


def from_test(text: str, *, is_title: bool) -> str | None:
    """An order to do what a test says that the code does. A function's name may open with that of what it tries."""
    if re.search(r"(?i)\bstill\b|\$\{|#\d", text):  # it guards what was so before, or it is a pattern
        return None
    text = re.sub(r":? \(?%[sdijop]\)?$", "", text)
    if re.search(r"%[sdijop]", text):
        return None
    if denial := _DENIAL.fullmatch(re.sub(r"(?i)^it ", "", text)):
        return _order(denial[1], "Do not ")
    rest = _OPENING.sub("", text, count=1)
    first, _, others = rest.partition(" ")
    if base := _base_of(first.lower()):
        # Further verbs would be left in the third person.
        others = re.sub(r"\b(and|then|but) (\w+)(?= )", lambda m: f"{m[1]} {_base_of(m[2]) or m[2]}", others)
        return None if _has_verb(rest.split()[:3]) else _order(f"{base} {others}")
    opens_with_verb = is_title and first.lower() in _verbs() - _ALSO_NOUNS - _READS_AS_AN_EDIT
    if rest != text or (opens_with_verb and not _has_verb(text.split())):
        return _order(rest)
    return f"Ensure {claim}" if (claim := claim_of_test(text)) else None


def claim_of_test(text: str) -> str | None:
    """If it is a whole sentence, with a subject of its own."""
    words = text.split()
    # "A file that was moved is found": no mere topic is as long, with an article.
    is_long = len(words) > _LONGEST_NAME and words[0] in ("a", "an", "the") and not _HELPING.isdisjoint(words[4:])
    if len(words) <= _FEWEST_WORDS or not (is_long or _has_verb(words)) or _OPENING.sub("", text, count=1) != text:
        return None
    if _base_of(words[0].lower()) and not _has_verb(words[:3]):  # "skips what is empty"
        return None
    if any(word in _BEFORE_NOUNS or _base_of(word) for word in re.findall(r" should (\w+)", text)):
        return None  # "should" is then the name of what is tried
    said = re.sub(r" should (\w+)", lambda m: " does not" if m[1] == "not" else f" {_third_person(m[1])}", text)
    said = said.replace("does not be ", "is not ")
    return said[0].lower() + said[1:] if words[0].istitle() and words[0].lower() in _BEFORE_NOUNS else said


def case_of_test(text: str, edited: Iterable[str]) -> str | None:
    """For a name that is no sentence, the case that it tries: "zero file id" of `test_same_file_zero_file_id`."""
    own = next((name for name in edited if re.match(rf"(?i)`?{re.escape(name)}`? ", text)), None)
    case = re.sub(r"^\S+ (?:with |on )?", "", text) if own else text
    words = case.split()
    is_plain = not re.search(
        r"(?i)%\w|\$\{|#?\d{3}|\b(?:should|it|test|more|other|some|issue|regression|works?|not?)\b| invalid$", case
    )
    has_verb = not words or any(_base_of(word) or word in _HELPING for word in words) or words[0].lower() in _verbs()
    if (
        not 2 <= len(words) <= _LONGEST_CASE
        or not is_plain
        or has_verb
        or _DEPENDENT.match(case)
        or not _IS_A_CASE.search(case)
    ):
        return None
    return f"Handle {_lowered(case)}" + (" in {}" if own else "")


def clauses(sentence: str) -> Iterator[str]:
    """It, and then each shorter start of it that stands alone."""
    sentence = sentence.rstrip(".:")
    yield sentence
    for pause in reversed([] if _DEPENDENT.match(sentence) else list(_PAUSE.finditer(sentence))):
        start, rest = sentence[: pause.start()].rstrip(","), sentence[pause.end() :]
        is_listing = pause[0] == ", " and re.match(r"(?:\S+ ){0,2}\S+(?:,| and| or) ", rest) and rest[:4] != "and "
        is_limited = re.match(r"(?:even|unless|except|but|if|when|only|not|though)\b", rest)
        is_aside = pause[0] == ", " and not re.match(r"(?:which|and|so|as|since|because) ", rest)
        clause = re.search(r" (?:when|if|where|while)((?: \S+)*)$", start)
        is_unfinished = clause and (is_aside or len(clause[1].split()) < _FEWEST_WORDS)
        if _is_closed(start) and not (is_listing or is_limited or is_unfinished) and len(start.split()) > _FEWEST_WORDS:
            yield start


def note_clauses(sentence: str) -> Iterator[str]:
    """As `clauses`. What is fixed or improved in some case is so without the case, too."""
    found = list(clauses(sentence))
    yield from found
    for case in reversed(list(_CASE.finditer(found[-1]))) if _MENDS.match(sentence) else ():
        start = found[-1][: case.start()]
        if _is_closed(start) and len(start.split()) >= _LONGEST_NAME:
            yield start


def _is_closed(text: str) -> bool:
    return text.count("`") % 2 == text.count('"') % 2 == 0 and text.count("(") == text.count(")")


def claims(sentence: str) -> list[str]:
    """A sentence of the docs as it would follow "that", at each length. Empty if it states nothing by itself."""
    first = sentence.partition(" ")[0].lower()
    if (
        not sentence.endswith(".")
        or _LEANS_ON_OTHERS.match(sentence)
        or _DEPENDENT.match(sentence)
        or first in _verbs()
        or re.search(r"\{|\b(?:may|might)\b", sentence)
    ):
        return []
    texts = dict.fromkeys([sentence, re.sub(r" \([^()`]*\)", "", sentence)])
    found = sorted({clause for text in texts for clause in clauses(text)}, key=lambda clause: (-len(clause), clause))
    return [_lowered(clause) for clause in found if _has_verb(re.sub(r" \([^()]*\)", "", clause).split())]


def from_purpose(sentence: str) -> list[str]:
    """What a new module says of itself: "Finds dead links" is to find them, and "A cache of pages" is to add one."""
    first, _, rest = sentence.partition(" ")
    found: list[str | None] = []
    for clause in clauses(rest) if rest and "…" not in rest else ():
        if base := _base_of(first.lower()):
            clause = re.sub(r"(,| and| then) (\w+)(?= )", lambda m: f"{m[1]} {_base_of(m[2]) or m[2]}", clause)
            found.append(_order(f"{base} {clause}"))
        elif first in ("A", "An") and not _has_verb([first, *clause.split()]) and not _has_late_verb(clause):
            found.append(f"Add {first.lower()} {clause}")
    return [order for order in found if order]


def _has_late_verb(text: str) -> bool:
    """As in "request to draw is answered", where no clause of its own accounts for the verb."""
    return not _HELPING.isdisjoint(re.split(r"\b(?:that|which|who|whose|where|when|while|if|as)\b", text)[0].split())


def _lowered(text: str) -> str:
    """Unless it opens with a name."""
    from repotell.engine.prose.checker import is_english

    first = re.split("[ ,-]", text)[0]
    return text[0].lower() + text[1:] if first.istitle() and is_english(first.lower()) else text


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
            return not (is_noun or _IS_EMPTY.fullmatch(base))
    return False


def _third_person(verb: str) -> str:
    if irregular := {"be": "is", "have": "has"}.get(verb):
        return irregular
    if verb.endswith("ly") or verb in ("also", "always", "still", "never", "just"):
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
    if verb.lower() not in _verbs() or _SAYS_NOTHING.match(text) or len(rest) < _FEWEST_WORDS - 1:
        return None
    return " ".join([opening + verb.lower() if opening else verb.capitalize(), *rest])
