"""What sort of question was asked, and what it is about."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from repotell.engine.documents.answer.diagrams import thing_to_draw
from repotell.engine.prompts.scorer import probabilities, trained
from repotell.engine.prompts.sentence import Sentence
from repotell.engine.prompts.terms import Knowledge, terms
from repotell.engine.prompts.vocabulary import vocabulary
from repotell.engine.prompts.words import Word, with_apostrophes
from repotell.engine.retrieval.query import STOP_WORDS, Query, parse
from repotell.engine.retrieval.terms import words


class Sort(StrEnum):
    """The scorer learns these from the labels in resources/requests/question.txt. History is for `queries`."""

    CALLERS = "callers"
    CALLEES = "callees"
    WHY = "why"
    VALUE = "value"
    HISTORY = "history"
    HOW = "how"

    @property
    def from_git(self) -> bool:
        return self is Sort.HISTORY

    @property
    def from_graph(self) -> bool:
        return self in (Sort.CALLERS, Sort.CALLEES)


def _listed(text: str) -> frozenset[str]:
    return frozenset(text.split())


_LATEST = _listed("last latest newest recent recently change changed set modify modified history")
_ORIGIN = _listed("first earliest originally add added introduce introduced create created")
_REMOVAL = _listed("remove removed delete deleted drop dropped rename renamed")
_EVENT = _REMOVAL | _listed("fix fixed fixes deprecate deprecated revert reverted broke bug regression")
# Words that only frame a question about the history, or about what uses what.
_HISTORY_FRAME = (_LATEST - {"set"}) | _ORIGIN
_HISTORY_FRAME |= _listed(
    """wrote write writes written author authors authored made built implemented changes touch touched edit edited
    update updated land landed merged ship shipped ships release released appear appeared own owns owner owners
    maintain maintains maintainer maintainers know knows expert experts ask talk responsible work works worked review
    most best since ago old yet commit commits version tag tagged contain contains contained include included includes
    got person people developer developers code file folder project anyone ever date"""
)
_USE_FRAME = _listed(
    """call calls called callers callees use uses used usages invoke invokes invoked reference references referenced
    import imports imported depend depends function functions method methods file files module modules anywhere"""
)
_SURE_OF_A_VALUE = 0.75
_COURTESIES = ("deep", "this_project", "repositories")
_QUESTION_WORDS = ("what", "which", "why", "where", "when", "how", "how_many", "how_do_i", "how_do_we", "if")
_OPENERS = ("research", "investigate", "trace", "describe", "walk me through")
_LOCATION = re.compile(r"([^\s`'\"(]+?)(?::|#L| lines? )(\d{1,9})(?:[-–]L?(\d{1,9}))?")
_LINES_OF = re.compile(r"\blines? (\d{1,9})(?:(?: ?[-–] ?| to )(\d{1,9}))? (?:of|in) [`'\"]?([^\s`'\"?,]+)")
_POINTERS = _listed("it its that this those these they them")
_BARE_WORDS = STOP_WORDS | _listed("fix fixed change feature function one work works way like more")


@dataclass(frozen=True)
class Question:
    text: str
    sort: Sort
    subject: Query
    """What is left to search for, without the words that only frame the question."""
    location: tuple[str, int, int] | None
    about_event: bool
    """Whether it is about a fix or a removal, which only a commit's message can show."""
    about_removal: bool
    vague: bool
    """Whether it names no subject at all."""
    wants_diagram: bool = False


def odds_of_sorts(sentence: Sentence) -> dict[str, float]:
    return probabilities(terms(sentence, Knowledge()), trained().sorts)


def read_question(text: str, earlier: Sequence[str] = (), *, about_code: bool = False) -> Question:
    """A question that only points back, as "why is that?" does, is about an `earlier` one.

    With `about_code`, it is known not to be about the history.
    """
    text = with_apostrophes(parse(text).text)
    if thing := thing_to_draw(text):
        asked = read_question(thing, earlier, about_code=True)
        return replace(asked, text=text, sort=Sort.HOW, wants_diagram=True)
    sentence = Sentence(text)
    odds = odds_of_sorts(sentence)
    if about_code:
        del odds[Sort.HISTORY]
    sort = Sort(max(odds, key=odds.__getitem__))
    if sort is Sort.VALUE and odds[sort] < _SURE_OF_A_VALUE * sum(odds.values()):  # a poor answer to any other
        sort = Sort.HOW
    subject = _without(text, _frame(sentence, sort))
    left = {word.lower() for word in words(subject)}
    vague = left <= _BARE_WORDS
    points_back = bool(left & _POINTERS) and len(parse(f"{subject} x").words) < 4
    if (vague or points_back) and (meant := _last_subject(earlier)):
        subject, vague = meant if vague else f"{subject} {meant}", False
    said = {word.text for word in sentence.words if _stands_alone(word, text)}
    about_removal = bool(said & _REMOVAL or sentence.search(r"\bhappened to\b"))
    return Question(
        text,
        sort,
        parse(subject if words(subject) else text),
        _location(subject[:1000]),
        about_event=about_removal or bool(said & _EVENT),
        about_removal=about_removal,
        vague=vague,
    )


def _frame(sentence: Sentence, sort: Sort) -> list[Word]:
    """The words that say what sort of answer is wanted, and nothing about its subject."""
    frame = _small_talk(sentence)
    for concept, start, end in vocabulary().find([word.text for word in sentence.words]):
        opens = start == 0 and sentence.written(start, end).lower() in _OPENERS
        if opens or concept in _COURTESIES or (concept == "why" and sort is Sort.WHY):
            frame += [word for word in sentence.words[start:end] if not word.code_like]
    if sort.from_git or sort.from_graph:
        listed = _HISTORY_FRAME if sort.from_git else _USE_FRAME
        frame += [word for word in sentence.words if word.text in listed and _stands_alone(word, sentence.prompt)]
    return frame


def _small_talk(sentence: Sentence) -> list[Word]:
    """As "hey, any idea" is before a question word. Elsewhere such words may be meant, as in "client hello"."""
    for concept, start, _ in vocabulary().find([word.text for word in sentence.words]):
        if concept in _QUESTION_WORDS:
            return [word for word in sentence.words[:start] if not word.code_like]
        if concept not in ("filler", "request") and sentence.text_at(start) != ",":
            break
    return []


def _stands_alone(word: Word, text: str) -> bool:
    """As against `last` in backticks, or in last-modified."""
    return not word.code_like and "-" not in text[max(word.start - 1, 0) : word.end + 1]


def _without(text: str, unwanted: list[Word]) -> str:
    for word in sorted(set(unwanted), key=lambda word: -word.start):
        text = f"{text[: word.start]} {text[word.end :]}"
    return text


def _location(text: str) -> tuple[str, int, int] | None:
    if not (place := _LOCATION.search(_LINES_OF.sub(lambda m: f"{m[3].rstrip('.')}:{m[1]}-{m[2] or m[1]}", text))):
        return None
    first, last = sorted((int(place[2]), int(place[3] or place[2])))
    return place[1], first, last


def _last_subject(earlier: Sequence[str]) -> str:
    before = map(read_question, reversed(earlier))
    return next((question.subject.text for question in before if not question.vague), "")
