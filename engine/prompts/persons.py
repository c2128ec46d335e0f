"""The people that a prompt names, and whose work is to be handed over."""

import re
from dataclasses import dataclass

from repotell.engine.git.config import user_email
from repotell.engine.history.people import Person
from repotell.engine.history.person_lookup import find_person
from repotell.engine.history.spellings import fold
from repotell.engine.prompts.names import Names
from repotell.engine.prompts.sentence import Sentence, Slots
from repotell.engine.prompts.vocabulary import vocabulary
from repotell.engine.prompts.words import Word
from repotell.engine.retrieval.terms import stem
from repotell.errors import UnknownName
from repotell.job import Job

_LONGEST_NAME = 5
_NOT_NAMES = frozenset(
    "monday tuesday wednesday thursday friday saturday sunday january february march july september october november "  # noqa: SIM905
    "mr mrs ms dr prof december markdown english pdf slack confluence".split()
)


@dataclass(frozen=True)
class PersonMention:
    """`people` is empty for a name that no author has."""

    word: Word
    people: tuple[Person, ...]


class _Reader:
    def __init__(self, sentence: Sentence, names: Names, job: Job) -> None:
        self._sentence, self._names, self._job = sentence, names, job
        self._known = vocabulary()
        capitals = [word.written[0].isupper() for word in sentence.words if word.written[0].isalpha()]
        concepts = {phrase.concept for phrase in self._known.find([word.text for word in sentence.words])}
        self._is_about_people = not concepts.isdisjoint(("handover", "leaving", "takeover", "knowledge"))
        self._case_matters = len(capitals) < 4 or not all(capitals)

    def matches(self, written: str) -> tuple[Person, ...]:
        return tuple(self._names.directory(self._job).matches(written))

    def _is_capitalised(self, at: int) -> bool:
        written = self._sentence.words[at].written
        before = self._sentence.text_at
        opens = before(at - 1) in ("", ".", "?", "!") and before(at - 2) not in ("mr", "mrs", "ms", "dr", "prof")
        return self._case_matters and not opens and written[0].isupper() and not written.isupper()

    def _is_rare(self, word: Word) -> bool:
        text = word.written.casefold()
        return not self._known.is_ordinary(text) and stem(text) not in self._names.path_words

    def _is_wordy(self, word: Word) -> bool:
        """Whether the router itself has a use for the word."""
        return bool(next(self._known.find([word.text])).concept) or word.text in _NOT_NAMES

    def could_name(self, at: int) -> bool:
        """Whether the word looks like part of a name, whoever's."""
        if not 0 <= at < len(self._sentence.words):
            return False
        word = self._sentence.words[at]
        if word.placeholder or word.text == "'s" or not word.written.lstrip("@")[:1].isalpha() or "/" in word.text:
            return False
        if "@" in word.text:
            return True
        if (
            self._sentence.fits(self._known.slots["person"]["no_name"], at)
            or self._is_wordy(word)
            or self._known.topic(word.text) in ("technology", "computing")
        ):
            return False
        plain = word.text == word.written.casefold() or not self._known.is_ordinary(word.text)
        return self._is_capitalised(at) or word.text in self._known.first_names or (plain and self._is_rare(word))

    def known_at(self, at: int) -> tuple[int, tuple[Person, ...]] | None:
        """The end of the longest author's name that starts here."""
        words, sentence = self._sentence.words, self._sentence
        if "@" in words[at].text:
            return self._address_at(at)
        longest = at
        while longest < min(len(words), at + _LONGEST_NAME) and self._continues(longest):
            longest += 1
        for end in range(longest, at, -1):
            if self._may_be_meant(at, end) and (
                people := self.matches(sentence.written(at, end)) or self._without_s(at, end)
            ):
                return end, people
        return None

    def _may_be_meant(self, at: int, end: int) -> bool:
        """Among many authors almost any word is someone's name, so an ordinary one needs a sign that it is meant so."""
        sentence, span, slots = self._sentence, self._sentence.words[at:end], self._known.slots["person"]
        if len(span) == 1 and (span[0].spelled_out or (len(span[0].written) < 2 and span[0].written.isascii())):
            return False
        if len(span) == 1 and not self._is_about_people and self._names_a_thing(at):
            return False
        if any(self._is_rare(word) and not word.spelled_out for word in span):
            return True
        if len(span) == 1 and sentence.fits(slots["no_name"], at):
            return False
        if any(map(self._is_capitalised, range(at, end))):
            return True
        listed, wordy = [word.text in self._known.first_names for word in span], list(map(self._is_wordy, span))
        if all(listed) and not any(wordy):
            return True
        plausible = any(listed) or not all(wordy)
        return (
            plausible and (self._is_about_people or span[0].written.istitle()) and sentence.fits(slots["slot"], at, end)
        )

    def _names_a_thing(self, at: int) -> bool:
        """As in "which Go version" or "Redis support", though some author goes by that word too."""
        word, slots = self._sentence.words[at], self._known.slots["person"]
        is_technology = self._known.topic(word.text) == "technology" and word.text not in self._known.first_names
        return self._sentence.fits(slots["thing"], at) or (is_technology and not self._sentence.fits(slots["slot"], at))

    def _without_s(self, at: int, end: int) -> tuple[Person, ...]:
        """For a possessive that was typed with no apostrophe."""
        last = self._sentence.words[end - 1]
        plural = last.written.endswith("s") and len(last.written) > 3
        possessive = plural and self._is_wordy(Word("", self._sentence.text_at(end), 0, 0))
        followed = possessive and (self._sentence.text_at(end),) not in self._known.grammar
        return self.matches(self._sentence.written(at, end)[:-1]) if followed else ()

    def _continues(self, at: int) -> bool:
        word = self._sentence.words[at]
        return not word.placeholder and word.text != "'s" and word.written[0].isalnum() and "@" not in word.text

    def _address_at(self, at: int) -> tuple[int, tuple[Person, ...]] | None:
        sentence, end = self._sentence, at + 1
        while sentence.text_at(end) == "," and "@" in sentence.text_at(end + 1)[1:]:
            end += 2
        if end == at + 1:
            people = self.matches(sentence.words[at].written)
            return (end, people) if people else None
        try:
            return end, (find_person(self._names.people(self._job), sentence.written(at, end)),)
        except UnknownName:
            return None

    def misspelling_of(self, written: str) -> tuple[Person, ...]:
        """The one author whose name is a single slip of the keys away, or has that initial."""
        from rapidfuzz.distance import OSA

        typed = fold(written)
        if initial := re.fullmatch(r"(\w+) (\w)", typed):  # a first name and an initial
            begun = [p for p in self.matches(initial[1]) if f" {initial[2]}" in fold(p.name)]
            return tuple(begun) if len(begun) == 1 else ()
        if len(typed) < 5 or "@" in written:
            return ()
        near = tuple(
            person
            for person in self._names.directory(self._job).nearest(written)
            for name in {fold(name) for name in person.names}
            if any(OSA.distance(typed, part) <= 1 for part in (name, *name.split(), " ".join(name.split()[:-1])))
        )
        return near[:1] if len(set(near)) == 1 else ()


def find_people(sentence: Sentence, names: Names, job: Job) -> list[PersonMention]:
    """The authors that are named. Marks each of them `<person>`."""
    reader = _Reader(sentence, names, job)
    mentions: list[PersonMention] = []
    at = 0
    while at < len(sentence.words):
        if not sentence.words[at].placeholder and (found := reader.known_at(at)):
            end, people = found
            if "@" in sentence.words[at].text and mentions and sentence.words[at - 1] is mentions[-1].word:
                mentions.pop()  # in "Name <address>" the address decides
                at -= 1
            mentions.append(PersonMention(sentence.mark(at, end, "person"), people))
        at += 1
    return mentions


def with_strangers(sentence: Sentence, names: Names, job: Job, known: list[PersonMention]) -> list[PersonMention]:
    """Adds the names that no author has. An author's first name with a strange surname is one of those."""
    reader = _Reader(sentence, names, job)
    authors = {mention.word: mention for mention in known}
    slots = vocabulary().slots["person"]
    mentions: list[PersonMention] = []
    at = 0
    while at < len(sentence.words):
        end = at
        while reader.could_name(end) or (end < len(sentence.words) and sentence.words[end] in authors):
            end += 1
        inside = [authors[word] for word in sentence.words[at:end] if word in authors]
        whole = any(len(fold(m.word.written).split()) > 1 or "@" in m.word.written for m in inside)
        if end == at or whole or len(inside) == end - at == 1:
            mentions += inside
        elif inside or sentence.fits([*slots["slot"], *(pattern for _, pattern in slots["roles"])], at, end):
            near = reader.misspelling_of(sentence.written(at, end))
            mentions.append(PersonMention(sentence.mark(at, end, "person"), near))
            end = at + 1
        at = max(end, at + 1)
    return mentions


def person_slots(sentence: Sentence, names: Names, job: Job, mentions: list[PersonMention]) -> Slots:
    """The person whose work is meant."""
    slots = vocabulary().slots["person"]

    def weight(mention: PersonMention) -> float:
        at = sentence.index(mention.word)
        signs = sum(float(weight) for weight, pattern in slots["roles"] if sentence.fits(pattern, at))
        if sentence.text_at(at - 1) == "and" and (partner := by_place.get(at - 2)) and not signs:
            return weight(partner)
        return signs + (1.25 if mention.people else 0)

    by_place = {sentence.index(mention.word): mention for mention in mentions}
    ranked = sorted(((weight(mention), mention) for mention in mentions), key=lambda pair: -pair[0])
    if not ranked or ranked[0][0] < 0:
        me = user_email(names.repository.git) if sentence.says(slots["myself"]) else ""
        return named_person(names, job, me if me and names.directory(job).matches(me) else "")
    best, mention = ranked[0]
    tied = [m.people[0] for score, m in ranked if score == best and len(m.people) == 1]
    if len(set(tied)) > 1:
        return {"problem": "ambiguous-person", "candidates": tuple(map(names.directory(job).label, tied))}
    return mentioned_person(names, job, mention)


def mentioned_person(names: Names, job: Job, mention: PersonMention) -> Slots:
    if len(mention.people) == 1:
        return _person(mention.people[0].name, _address(mention))
    return named_person(names, job, mention.word.written)


def _address(mention: PersonMention) -> str:
    """Several addresses with commas between them were asked for as one person."""
    together = "," in mention.word.written and mention.word.written.count("@") > 1
    return ", ".join(mention.people[0].emails) if together else mention.people[0].email


def named_person(names: Names, job: Job, written: str) -> Slots:
    try:
        person = find_person(names.people(job), written)
    except UnknownName as error:
        return {"problem": error.problem, "written": written or None, "candidates": error.candidates}
    return _person(person.name, person.email)


def _person(name: str, address: str) -> Slots:
    return {"person": f"{name} <{address}>" if address else name}
