"""What a question about the code is after, and how much of its subject a text holds."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from enum import StrEnum
from functools import cached_property, lru_cache
from itertools import pairwise

from repotell.engine.documents.answer.questions import Question, Sort
from repotell.engine.documents.answer.reader import Reader
from repotell.engine.prompts.names import project_name
from repotell.engine.retrieval.corpus import own_name
from repotell.engine.retrieval.matching import rarity, spellings
from repotell.engine.retrieval.passages import Passages
from repotell.engine.retrieval.query import Query, Word, parse
from repotell.engine.retrieval.scoring import named_files
from repotell.engine.retrieval.search import passages
from repotell.engine.retrieval.semantic import Semantic
from repotell.engine.retrieval.terms import fold, parts, stem, terms
from repotell.engine.retrieval.wordings import wordings
from repotell.engine.text.paths import Role


class Want(StrEnum):
    LOGIC = "logic"
    PLACE = "place"
    VALUE = "value"
    REASON = "reason"


_CLAUSE = r"(?:^|[,.:;?!] | - )(?:(?:and|so|but) )?"
_MEASURE = r"\bhow (?:many|much|long|big|large|small|often|wide|deep(?:ly)?|high|old|soon|frequently)\b"
_LIMIT = (
    r"max(?:imum)?|min(?:imum)?|largest|smallest|longest|biggest|limit|cap|threshold|timeout|interval|size|port|value"
)
_QUANTITY = re.compile(
    rf"(?i){_MEASURE}|{_CLAUSE}(?:\w+ )?(?:what|which)(?:'s|s| is| are)? (?:[\w-]+ ){{0,4}}?(?:{_LIMIT})\b"
)
_TIME = re.compile(r"(?i)\bhow (?:long(?! is (?:the|an?) \w+(?: for .*)?\W*$)|often|soon|frequently)\b")
_BARE_LIMIT = re.compile(rf"(?i)^(?:the )?(?:{_LIMIT})\b")
_DEFAULT = re.compile(
    r"(?i)\bdefaults?\b|\bout of the box\b|\b(?:if|when|unless) (?:I|you|we|one) (?:do(?:n't| not) )?"
    r"(?:set|pass|specify|give|configure|provide|say|override)\b"
    r"|\b(?:if|when) (?:none|nothing|no \w+|it) is(?:n't| not)? "
    r"(?:set|given|specified|configured|passed)\b"
    r"|\b(?:with no|without(?: any)?|w/o(?: any)?) (?:config\w*|settings?|arg(?:ument)?s|options)\b"
)
_MECHANISM = re.compile(rf"(?i){_CLAUSE}how (?:does|do|is|are|can)\b")
_MANNER = re.compile(rf"(?i){_CLAUSE}(?:how|what happens|explain|describe)\b")
_PLACE = re.compile(
    rf"(?i){_CLAUSE}(?:where|(?:in )?(?:which|what) (?:file|function|method|class|module|code|part)\b(?! name))"
)
_CONSTANT_ALONE = re.compile(r"(?i:wh(?:at|ere)(?:'s| is)) `?[A-Z]+(?:_[A-Z0-9]+)+`?(?: set to| set| defined)?\W*")
_USAGE = re.compile(r"(?i)\b(?:(?:can|do|should) I|is there a way|is it possible)\b")
_BY_DEFAULT = re.compile(r"(?i)\bby default\b|\bout of the box\b")
# "How long" asks for a time or a length, which the code names by other words.
_MEASURED_BY = {"long": "timeout lifetime duration age ttl length", "many": "max limit count", "much": "max limit size"}
_MEASURED_BY |= dict.fromkeys(("big", "large"), "size max limit")
# In a project with no such files, "benchmark" or "workflow" is what its code is about.
_ALSO_SUBJECTS = (Role.BENCHMARK, Role.EXAMPLE, Role.CI)
_OF_DEFAULTS = ("default", "defaults", "configure", "configured", "specify", "specified")
_CONTRAST = re.compile(r"(?i)\b(?:instead of|rather than|as opposed to|and not)\b[^,.?]*")
_STAND_IN = re.compile(r"(?i)\bfoo(?:[-_. ]?(?:bar|baz))*\b")
_VERBATIM = re.compile(r"\b\d{2,}\b|--[\w-]+|\b\w+(?==\w)|\b[A-Z]\w*(?:-[A-Z]\w*)+|\b\w+_\w+|\b[A-Za-z][a-z]+[A-Z]\w+")
_FAINT, _MEASURE_WEIGHT, _EVERYDAY = 0.25, 0.5, 0.75
_OTHER_WORD = 0.6
_PUT_OTHERWISE = 0.4
_FEWEST_HOLDERS = 3


def _want(question: Question) -> Want:
    text = question.text[:500].replace("’", "'")
    if question.wants_diagram:
        return Want.LOGIC
    if question.sort is Sort.WHY:
        return Want.REASON
    if _CONSTANT_ALONE.fullmatch(text):
        return Want.VALUE
    if _PLACE.search(text) and not _BY_DEFAULT.search(text):
        return Want.VALUE if re.search(r"(?i)\bdefault\b.*\b(?:set|defined)\b", text) else Want.PLACE
    if _MECHANISM.search(text):
        return Want.LOGIC
    if question.sort is Sort.VALUE:
        return Want.VALUE
    if _QUANTITY.search(text) or _BARE_LIMIT.search(text) or (_DEFAULT.search(text) and not _MANNER.search(text)):
        return Want.VALUE
    return Want.LOGIC


class Topic:
    """The subject of a question, without the project's name and with little weight on the words that only ask."""

    def __init__(self, reader: Reader, question: Question) -> None:
        self.reader = reader
        self.question = question
        self.want = _want(question)
        self.wants_number = bool(_QUANTITY.search(question.text[:500]) or _BARE_LIMIT.search(question.text))
        self.wants_time = bool(_TIME.search(question.text[:500]))
        self.wants_usage = self.want is Want.LOGIC and (question.subject.how_to or bool(_USAGE.search(question.text)))
        subject = _without_project(question.subject, reader.repository.part(project_name))
        # What the project itself does is not a matter of how it is built.
        names_project = subject.text != question.subject.text
        self.page_roles = [Role.DOCS] if names_project else [Role.DOCS, Role.CONFIG, Role.BUILD, Role.CI]
        """The kinds of file besides source that may hold the answer."""
        if self.want is Want.REASON:
            self.page_roles.append(Role.CHANGELOG)
        self._beside_the_point = _beside_the_point(subject, self.want)
        roles = frozenset(role for role in subject.roles if role not in _ALSO_SUBJECTS or reader.has_role(role))
        self.query = replace(subject, words=tuple(map(self._weighed, subject.words)), roles=roles)
        self.weights = {word.stem: word.weight * self._worth(word) for word in self.query.words}
        self._verbatim = _VERBATIM.findall(subject.text[:500])
        self._forms = self._other_forms()
        self.held = lru_cache(maxsize=None)(self._held)

    def _worth(self, word: Word) -> float:
        """The rarer here, the more. An everyday word that the code lacks is only put otherwise there."""
        files = self.reader.files
        holders, among = len(files.posting(word.stem).chunks), len(files.chunk_lengths) + 2
        worth = rarity(min(max(holders, _FEWEST_HOLDERS), among / 2), among)
        return worth if holders or word.weight == 1 else worth * _PUT_OTHERWISE

    def _weighed(self, word: Word) -> Word:
        known = wordings()
        if self.want is Want.VALUE and word.text in _MEASURED_BY:
            return word._replace(weight=_MEASURE_WEIGHT, alike=frozenset(terms(_MEASURED_BY[word.text]).split()))
        is_named = any(word.text in parts(name) for name in self.question.subject.names)
        if word.stem in known.asking or (word.text in _OF_DEFAULTS and self.want is Want.VALUE):
            return word._replace(weight=1.0 if is_named else _FAINT)
        if word.stem in self._beside_the_point:
            return word._replace(weight=_FAINT)
        if word.stem in known.everyday and not is_named:
            return word._replace(weight=min(word.weight, _EVERYDAY))
        return word

    def _other_forms(self) -> dict[str, dict[str, float]]:
        """For each term that a text may have, the words of the question that it stands for, and how well."""
        forms: dict[str, dict[str, float]] = {}
        for word in self.query.words:
            for term in spellings(self.reader.files, word):
                forms.setdefault(term, {})[word.stem] = 1.0 if term == word.stem else _OTHER_WORD
        for one, other in pairwise(self.query.words):  # `keepalive`
            forms.setdefault(stem(one.text + other.text), {}).update({one.stem: 1.0, other.stem: 1.0})
        return forms

    def _held(self, text: str) -> Mapping[str, float]:
        """Which words of the question the text has, each from 0 to 1."""
        held: dict[str, float] = {}
        for term in self._forms.keys() & terms(text).split():
            for word, strength in self._forms[term].items():
                held[word] = max(strength, held.get(word, 0))
        return held

    def share(self, *texts: str) -> float:
        """How much of the subject the texts hold between them, from 0 to 1."""
        helds = [self.held(text) for text in texts]
        total = sum(weight * max(held.get(word, 0) for held in helds) for word, weight in self.weights.items())
        return total / (sum(self.weights.values()) or 1)

    @property
    def has_subject(self) -> bool:
        """Whether any word does more than ask, or stand in for something."""
        return any(word.weight > _FAINT for word in self.query.words)

    def is_in(self, *texts: str) -> bool:
        """Whether they have any word of the subject proper, as against "long" or "default"."""
        own = {word.stem for word in self.query.words if word.weight > _MEASURE_WEIGHT}
        return any(own & self.held(text).keys() for text in texts)

    def spells(self, name: str) -> float:
        """How much of a name the question says, from 0 to 1."""
        telling = [part for part in map(stem, parts(name)) if part not in ("default", "get", "is", "to")]
        return sum(max(self._forms.get(part, {"": 0}).values()) for part in telling) / (len(telling) or 1)

    def quoted_in(self, text: str) -> float:
        """How many of the question's numbers and names stand in the text just as they are written, from 0 to 1."""
        found = [bool(re.search(rf"(?<!\w){re.escape(written)}(?!\w)", text)) for written in self._verbatim]
        return sum(found) / (len(found) or 1)

    def best_line(self, lines: Sequence[str], around: int) -> int:
        """The index of the line that bears most on the subject, with that many lines on each side of it."""

        def fit(at: int) -> float:
            return self.share(lines[at]) + self.share(*lines[max(at - around, 0) : at + around + 1])

        return max(range(len(lines)), key=fit, default=0)

    @cached_property
    def files(self) -> list[str]:
        """The source files that the question names, or whose name is its whole subject of several words."""
        named = named_files(self.reader.files, self.query.text)
        subject = {word.stem for word in self.query.words if word.weight > _MEASURE_WEIGHT}
        if not named and len(subject) > 1:
            files = self.reader.files
            holders = (files.paths[number] for number in files.path_index[0].get(min(subject), ()))
            named = [path for path in holders if set(map(stem, parts(own_name(path)))) == subject]
        return [path for path in named if self.reader.role(path) is Role.SOURCE]

    @cached_property
    def passages(self) -> Passages:
        return passages(self.reader.repository, self.reader.job, self.reader.files, self.query)

    def similarities(self, texts: Iterable[str]) -> list[float] | None:
        """How near in meaning each is to the question. None without an embedding model."""
        return self.reader.repository.part(Semantic).similarities(self.query.text, list(texts), self.reader.job)


def _beside_the_point(subject: Query, want: Want) -> set[str]:
    """The stems that the code need not have: those after "instead of", in "with no config", and of `fooBar`."""
    text = subject.text[:2000]
    rest = _STAND_IN.sub("", _CONTRAST.sub("", _DEFAULT.sub("", text) if want is Want.VALUE else text))
    return set(terms(text).split()) - set(terms(rest).split())


def _without_project(subject: Query, project: str) -> Query:
    """In "how does flask sign cookies?", the name says nothing. In `flask.g` or "what is flask?" it stays."""
    rest = re.sub(rf"(?i)(?<![\w./-]){re.escape(project)}(?:['’]s)?(?![\w/-]|\.\w)", "it", subject.text)
    if rest == subject.text or not any(word.weight == 1 and word.text != fold(project) for word in subject.words):
        return subject
    return parse(rest)
