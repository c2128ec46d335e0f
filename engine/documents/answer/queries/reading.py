"""Reads a question once: the scorer chooses the operation, and what the question names fills it in."""

import re
from collections.abc import Sequence
from functools import cached_property

from repotell.engine.documents.answer.queries.query import CODE, Filter, Operation, Query, Subject
from repotell.engine.documents.answer.queries.wording import cues_in, is_cue, topic_of
from repotell.engine.documents.answer.questions import Sort, odds_of_sorts
from repotell.engine.prompts.dates import Period, year_period
from repotell.engine.prompts.mentions import Mentions
from repotell.engine.prompts.names import Names
from repotell.engine.prompts.persons import with_strangers
from repotell.engine.prompts.scorer import probabilities, trained
from repotell.engine.prompts.sentence import Sentence
from repotell.engine.prompts.tags import tag_slots
from repotell.engine.prompts.terms import Knowledge, Term, terms
from repotell.engine.prompts.things import split_location
from repotell.engine.prompts.vocabulary import lemma, vocabulary
from repotell.engine.prompts.words import Word
from repotell.engine.retrieval.query import STOP_WORDS
from repotell.engine.retrieval.terms import stem
from repotell.engine.retrieval.wordings import wordings
from repotell.engine.text.paths import Role
from repotell.job import Job

_LONGEST_TOPIC = 200
_MOST_LISTED = 50
_LINES = re.compile(r"(?i)(?:\blines? |#L|(?<=\w):)(\d{1,9})(?:(?: ?[-–] ?L?| to )(\d{1,9}))?")
_LIKE_A_PATH = re.compile(r"[\w.-]+(?:/[\w.-]+)+\.[a-z]\w{0,4}|[\w-]+\.(?:py|[jt]sx?|go|rs|rb|java|kt|php|c|h|cpp|md)")
_NAME = re.compile(r"--|[\w$]\.[A-Za-z]{2}")
_LIKE_CODE = re.compile(r"^\S*(?:[a-z]{3}[A-Z]|[A-Z]{2}|[_.(])\S*$")
_LIMIT = r"\b(?:top|last|latest|first) (\d\d?|three|five|ten)\b|\b(\d\d?|three|five|ten) (?:most|biggest|largest)\b"
_NUMBERS = {"three": 3, "five": 5, "ten": 10}
_POINTERS = frozenset(("it", "its", "that", "this", "those", "these", "they", "them"))
_ROLES = {"source": Role.SOURCE, "test": Role.TEST, "docs": Role.DOCS}
_WITH_TOPICS = (Operation.WHO, Operation.EVENT, Operation.LOG, Operation.WORK)
_WITHOUT_SUBJECT = [operation for operation in Operation if operation not in (*_WITH_TOPICS, Operation.CHANGE)]
_ODDS_OF_A_STRAY_WORD = 8
_EVERYDAY_STRAY = 0.5
_TELLING_WEIGHT = 6
_MAY_BE = 0.2
_OVER_TIME = (Operation.TALLY, Operation.LOG, Operation.WORK, Operation.RELEASE)


class QuestionReading(Mentions):
    """`earlier` requests and the commit last `cited` give a subject to a question that only points back."""

    names: Names

    def __init__(
        self, question: str, names: Names, job: Job, earlier: Sequence[str] = (), cited: str | None = None
    ) -> None:
        super().__init__(question, names, job)
        self._earlier, self._cited = earlier, cited
        self._mark_folders()
        self.terms: list[Term] = terms(self.sentence, Knowledge(project=names.project))

    def _mark_folders(self) -> None:
        """As in "the binding folder" and "under src". "In flask" means the whole project, though."""
        slots = vocabulary().slots["thing"]
        for at, word in enumerate(self.sentence.words):
            patterns = [slots["folder"]] if word.text == self.names.project else [slots["folder"], slots["place"]]
            if not word.placeholder and self.sentence.fits(patterns, at):
                for folder in [path for path in self.names.paths_like(word.written) if path in self.names.folders][:1]:
                    self.paths[self.sentence.mark(at, at + 1, "path")] = folder

    @cached_property
    def odds(self) -> dict[str, float]:
        """Of each operation that has what it needs, and of `CODE`. The likeliest is first."""
        odds = probabilities(self.terms, trained().operations)
        if not self._reference:
            del odds[Operation.CHANGE]
        if max(odds, key=odds.__getitem__) in (Operation.WORK, CODE) and not self.people:
            self._look_for_strangers(odds)
        if not self.people:
            del odds[Operation.WORK]
        # The scorer of sorts pools all the examples about the history, and so knows more ways to ask about it.
        odds[CODE] *= 1 - odds_of_sorts(Sentence(self.sentence.prompt))[Sort.HISTORY]
        for operation in _WITHOUT_SUBJECT:
            odds[operation] /= _ODDS_OF_A_STRAY_WORD ** max(self._stray_words(operation) - 1, 0)
            if operation is not Operation.OUTSIDE and self._rests_on_shape(operation):  # that one claims nothing
                del odds[operation]
        total = sum(odds.values())
        return {name: odds[name] / total for name in sorted(odds, key=lambda name: -odds[name])}

    @property
    def may_be_about_code(self) -> bool:
        return self.odds[CODE] >= _MAY_BE

    def _rests_on_shape(self, operation: Operation) -> bool:
        """Whether it only sounds like one, as "is it fast?" does like "is it MIT?": no word of it speaks for that."""
        grammar = vocabulary().grammar
        said = [word for term in self.terms for word in term.text.split() if (word,) not in grammar]
        is_called_for = any(_weight(word, operation) >= _TELLING_WEIGHT for word in said)
        return not is_called_for and any(term.standing and _weight(term.text, operation) <= 0 for term in self.terms)

    def _stray_words(self, operation: Operation) -> float:
        """How many things the last sentence names that the operation has no use for, and so would leave unanswered."""
        known = wordings()
        things = [term.text for term in self.terms[_last_sentence_start(self.terms) :] if term.standing]
        things = [word for word in things if stem(word) not in known.asking and word not in STOP_WORDS]
        strays = [word for word in things if _weight(word, operation) <= 0]
        return sum(_EVERYDAY_STRAY if stem(word) in known.everyday else 1 for word in strays)

    def _look_for_strangers(self, odds: dict[str, float]) -> None:
        """A name that no author has counts only if the question then plainly asks for someone's work."""
        other = Mentions(self.sentence.prompt, self.names, self.job)
        if people := with_strangers(other.sentence, self.names, self.job, []):
            with_them = probabilities(
                terms(other.sentence, Knowledge(project=self.names.project)), trained().operations
            )
            if max(with_them, key=with_them.__getitem__) == Operation.WORK and all(
                one.word.written[0].isupper() and not _LIKE_CODE.search(one.word.written) for one in people
            ):
                self.sentence, self.people = other.sentence, people
                odds.update({name: with_them[name] for name in odds})

    def query(self, chosen: str | None = None) -> Query | None:
        """For the likeliest operation, or the `chosen` one. None for a question about the code."""
        name = chosen or next(iter(self.odds))
        if name == CODE and self._reference.startswith(("#", "!")) and not chosen:
            name = Operation.CHANGE
        if name == CODE:
            return None
        operation = Operation(name)
        cues = cues_in(self.sentence, self._topic(operation))
        subject = self._subject(operation)
        if not subject and not self.people and operation in _WITH_TOPICS:
            subject = self._pointed_back(operation)
        if subject.reference and operation is not Operation.OUTSIDE:
            operation = Operation.CHANGE
        slots = tag_slots(self.sentence, self.names, self.tags, upcoming=False)
        start, _, end = slots.get("range", "").rpartition("..")
        period = self.period or (year_period(year.text, self.now) if (year := self._year(operation)) else None)
        since, until = period if isinstance(period, Period) else (None, None)
        people = tuple(dict.fromkeys(person for mention in self.people for person in mention.people))
        role = next((role for cue, role in _ROLES.items() if cue in cues), None)
        return Query(
            operation,
            self.sentence.prompt,
            subject,
            Filter(people, start or None, end or None, since, until, role),
            cues,
            limit=self._limit(),
            stranger="" if people or not self.people else self.people[0].word.written,
            unknown_tag=slots.get("written") or "",
        )

    @cached_property
    def _reference(self) -> str:
        for at, word in enumerate(self.sentence.words):
            ends_a_range = word.written == "HEAD" and any(tag.word.start < word.start for tag in self.tags)
            if not (word.placeholder or ends_a_range) and (reference := self.sentence.reference_at(at)):
                return reference
        return ""

    def _year(self, operation: Operation) -> Word | None:
        """One that no word leads to, as in "top committer 2023". Elsewhere such a number is seldom a year."""
        if self.period or operation not in _OVER_TIME:
            return None
        words = (word for at, word in enumerate(self.sentence.words) if not self.sentence.reference_at(at))
        return next((word for word in words if year_period(word.text, self.now)), None)

    def _limit(self) -> int | None:
        match = self.sentence.search(_LIMIT)
        said = match and (match[1] or match[2])
        limit = (_NUMBERS.get(said) or int(said)) if said else self.commits
        return min(limit, _MOST_LISTED) if limit else None

    def _subject(self, operation: Operation) -> Subject:
        topic, lines = self._topic(operation), self._lines
        written = [self._with_dashes(word) for word in topic]
        code = (text for word, text in zip(topic, written, strict=True) if word.code_like or _NAME.match(text))
        span = sorted((int(lines[1]), int(lines[2] or lines[1]))) if lines else None
        return Subject(
            topic=" ".join(written)[:_LONGEST_TOPIC],
            name=next(code, "").removesuffix("()")[:_LONGEST_TOPIC],
            path=self._path,
            lines=(span[0], span[1]) if span else None,
            reference=self._reference,
        )

    @cached_property
    def _path(self) -> str:
        """One that is not in the tree may have been deleted, so it is passed on as written."""
        quoted = (
            self.names.paths_like(text) for text in re.findall(r'"([^"]+[./][^"]+)"', self.sentence.prompt[:2000])
        )
        if whole := next(filter(None, quoted), None):
            return whole[0]
        for word in self.sentence.words:
            written = split_location(word.written)[0]
            if word in self.paths:
                return self.names.likeliest_path(written) or self.paths[word]
            if _LIKE_A_PATH.fullmatch(written) and not vocabulary().topic(word.text):
                return written
        return ""

    @cached_property
    def _lines(self) -> re.Match[str] | None:
        return _LINES.search(self.sentence.prompt[:2000]) if self._path else None

    def _topic(self, operation: Operation) -> list[Word]:
        if operation not in (*_WITH_TOPICS, Operation.TALLY):
            return []
        lines = range(*self._lines.span()) if self._lines else ()
        taken = [word for word in self.sentence.words if word.start in lines or word.written in self._path.split(" ")]
        taken += filter(None, [self._year(operation)])
        if operation is Operation.TALLY:
            taken += self._words_around_a_count()
        return topic_of(self.sentence, operation, self.names.project, taken)

    def _words_around_a_count(self) -> list[Word]:
        """Earlier sentences, and the words that ask for it. Only the others say what it is narrowed to."""
        words = self.sentence.words
        asking = [word for word in words if is_cue(word) or _weight(word.text, Operation.TALLY) > 0]
        return [*words[: _last_sentence_start(words)], *asking]

    def _with_dashes(self, word: Word) -> str:
        return f"--{word.written}" if self.sentence.prompt[: word.start].endswith("--") else word.written

    def _pointed_back(self, operation: Operation) -> Subject:
        said = {word.text for word in self.sentence.words}
        if said.isdisjoint(_POINTERS) or {"this_project", "project"} & self.concepts:
            return Subject()
        if self._cited:
            return Subject(reference=self._cited)
        before = (QuestionReading(text, self.names, self.job)._subject(operation) for text in reversed(self._earlier))
        return next(filter(None, before), Subject())


def _weight(word: str, operation: Operation) -> int:
    """How much the word speaks for the operation."""
    return trained().operations[operation].get(f"w {lemma(word)}", 0)


def _last_sentence_start(said: Sequence[Word | Term]) -> int:
    return max((at for at, one in enumerate(said[:-1]) if one.text in (".", "?", "!")), default=0)
