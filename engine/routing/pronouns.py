"""Puts the last reply's subject in the place of "that", "it" or "her"."""

import re

from repotell.engine.history.spellings import fold
from repotell.engine.prompts.vocabulary import vocabulary
from repotell.engine.routing.exchanges import Exchange
from repotell.engine.routing.reading import Reading

_POSSESSIVE = ("his", "their")


def spelled_out(reading: Reading, last: Exchange) -> str | None:
    """None if the message has a subject of its own, or the last reply had none."""
    sentence, patterns = reading.sentence, vocabulary().slots["follow_up"]
    if not reading.people and (match := sentence.search(patterns["person"])) and (name := _person(reading, last)):
        start, end = sentence.span(match)
        owned = sentence.text_at(end).isalpha() and (sentence.text_at(end),) not in vocabulary().grammar
        plural = match[0] in ("they", "them", "their")
        if not plural or last.route.person or "handover" in reading.concepts:
            return _replaced(
                reading, start, end, name + "'s" * (match[0] in _POSSESSIVE or (match[0] == "her" and owned))
            )
    if reading.tags or reading.paths or reading.people or any(word.code_like for word in sentence.words):
        return None
    if (match := sentence.search(patterns["bare"])) and last.route.intent in ("question", "research"):
        subject = _subject(reading, last)
        return subject and patterns["bare_questions"][match[1]].format(subject)
    if not (match := sentence.search(patterns["pointer"])):
        return None
    start, end = sentence.span(match)
    before = [word.text for word in sentence.words[:start]]
    has_antecedent = any(not p.concept and before[p.start].isalpha() for p in vocabulary().find(before)) and start > 3
    subject = None if has_antecedent else _subject(reading, last, whole_file=match[0].endswith(("file", "module")))
    return _replaced(reading, start, end, subject) if subject else None


def _replaced(reading: Reading, start: int, end: int, subject: str) -> str:
    prompt, words = reading.sentence.prompt, reading.sentence.words
    return f"{prompt[: words[start].start]}{subject}{prompt[words[end - 1].end :]}"


def _subject(reading: Reading, last: Exchange, *, whole_file: bool = False) -> str | None:
    if last.route.intent not in ("question", "research", "task"):
        return last.route.to or last.route.parameters.get("path")
    source = next((source for source in last.sources if source.path), None)
    if whole_file and source:
        return source.path
    for word in reading.of(last.request).sentence.words:
        if word.text == "<path>" or (word.code_like and not word.placeholder):
            return f"`{word.written}`" if word.quoted else word.written
    source = source or next(iter(last.sources), None)
    return source.label if source else None


def _person(reading: Reading, last: Exchange) -> str | None:
    """The one that the last request was about, or else the first that its reply names."""
    assert reading.names
    known = reading.names.directory(reading.job)
    if last.route.person:
        found = known.matches(last.route.parameters["person"])
        return known.label(found[0]) if found else last.route.person
    if asked := reading.of(last.request).people:
        return asked[0].word.written
    text = last.markdown.replace("\\", "")
    named = [
        (match.start(), -len(person.name), known.label(person))
        for person in reading.names.people(reading.job).all
        if person.name in text
        and len(fold(person.name)) > 1
        and not vocabulary().is_ordinary(person.name.lower())
        and not person.bot
        if (match := re.search(rf"(?<!\w){re.escape(person.name)}(?!\w)", text))
    ]
    return min(named)[2] if named else None
