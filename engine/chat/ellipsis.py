"""A message that gives only what differs from the last request."""

import re
from dataclasses import replace
from typing import Any

from repotell.engine.chat.refusals import corrected
from repotell.engine.chat.reply import Reply
from repotell.engine.prompts.vocabulary import vocabulary
from repotell.engine.prompts.words import Word
from repotell.engine.routing.persons import named_person
from repotell.engine.routing.reading import Reading
from repotell.engine.routing.route import Route
from repotell.job import Job

_LONGEST_NAME = 4
_NO_PROBLEM: dict[str, Any] = {"problem": None, "written": None, "candidates": ()}
_NO_PERSON: dict[str, Any] = {"person": None, "email": None, **_NO_PROBLEM}
_NO_RANGE: dict[str, Any] = dict.fromkeys(("from_", "to", "since", "until", "commits")) | _NO_PROBLEM
_NO_RANGE |= {"unreleased": False, "whole_changelog": False}


def _substance(reading: Reading) -> list[Word]:
    """Without the words that only join it to what went before."""
    glue = vocabulary().slots["follow_up"]["glue"].split()
    return [word for word in reading.sentence.words if word.text not in glue and any(map(str.isalnum, word.text))]


def _only(reading: Reading, *kinds: str) -> bool:
    words = _substance(reading)
    return bool(words) and all(word.text in kinds for word in words)


def _text(reading: Reading, words: list[Word]) -> str:
    text = reading.sentence.prompt[words[0].start : words[-1].end]
    return f"{text}>" if "<" in text and ">" not in text else text


def answered(reading: Reading, asking: Reply, job: Job) -> tuple[str, Route] | None:
    """The refused request with the tag or person that the message supplies."""
    names, route, words = reading.names, asking.route, _substance(reading)
    assert names
    if route.intent == "release_notes":
        if not _only(reading, "<tag>", "<release>"):
            return None
        single = len(words) == 1 and not reading.sentence.search(r"\b(since|from|between)\b")
        text = corrected(asking.request, route.written if single else None, _text(reading, words), route.intent)
        slots = (Reading(text, names, job) if single else reading).slots(route.intent)
        return text, replace(route, **_NO_RANGE | slots)
    if not words:
        return None
    name = _text(reading, words)
    if not (_only(reading, "<person>") or names.directory(job).matches(name) or _looks_like_a_name(words)):
        return None
    person = reading.slots("handover") if reading.people else named_person(names, job, name)
    return corrected(asking.request, route.written, name, route.intent), replace(route, **_NO_PERSON | person)


def _looks_like_a_name(words: list[Word]) -> bool:
    known = vocabulary()
    rare = [w.text == "<person>" or w.text in known.first_names or not known.is_ordinary(w.text) for w in words]
    plain = all(not word.code_like and (word.text == "<person>" or not word.placeholder) for word in words)
    return (
        len(words) <= _LONGEST_NAME
        and plain
        and any(rare)
        and all(r or w.written.istitle() for r, w in zip(rare, words, strict=True))
    )


def varied(reading: Reading, last: Reply, job: Job) -> tuple[str, Route] | None:
    """The last request again, for another release, person, path or subject."""
    if last.intent == "release_notes":
        slots = _other_release(reading, last.route)
    elif last.intent == "handover":
        slots = _other_person(reading, job)
    elif last.intent == "overview" or last.route.owners:
        slots = _other_path(reading)
    else:
        return _other_subject(reading, last, job)
    if not slots:
        return None
    route = replace(last.route, **slots)
    said = ", ".join(f"{name} {value}" for name, value in route.details if name != "problem")
    return f"{route.label}: {said} {route.written or ''}".strip(), route


def _other_path(reading: Reading) -> dict[str, Any]:
    assert reading.names
    words = _substance(reading)
    found = reading.names.paths_like(words[0].written) if len(words) == 1 else []
    return {"path": found[0]} if found and (words[0].text == "<path>" or _opens_as_a_sequel(reading)) else {}


def _other_release(reading: Reading, route: Route) -> dict[str, Any]:
    assert reading.names
    patterns, releases = vocabulary().slots["follow_up"], reading.names.releases
    said = " ".join(word.written.lower() for word in _substance(reading))
    steps = [step for step in ("before", "after") if re.fullmatch(patterns[step], reading.sentence.prompt.lower())]
    current = releases.lookup(route.to) if route.to else None
    if current and (step := next(iter(steps), None)):
        later = (
            tag for tag in reversed(releases.tags) if tag.time >= current.time and releases.previous(tag) == current
        )
        stable = sorted(later, key=lambda tag: len(tag.name)) if step == "after" else [releases.previous(current)]
        if stable and stable[0]:
            return _NO_RANGE | {"to": stable[0].name}
        return _NO_RANGE | {"unreleased": True} if step == "after" else {}
    if (audience := reading.audience()) and len(_substance(reading)) <= 2 and not reading.tags:
        return audience
    if said == "unreleased":
        return _NO_RANGE | {"unreleased": True}
    if _only(reading, "<tag>", "<release>", "<date>", "<path>") and (reading.tags or reading.period):
        return _NO_RANGE | reading.slots("release_notes")
    return _other_path(reading)


def _other_person(reading: Reading, job: Job) -> dict[str, Any]:
    assert reading.names
    words = _substance(reading)
    if _only(reading, "<person>"):
        return _NO_PERSON | reading.slots("handover")
    if path := _other_path(reading):
        return path | {"feature": None}
    if words and _opens_as_a_sequel(reading):
        name = _text(reading, words)
        if reading.names.directory(job).matches(name) or _looks_like_a_name(words):
            return _NO_PERSON | named_person(reading.names, job, name)
    return {}


def _opens_as_a_sequel(reading: Reading) -> bool:
    return bool(reading.sentence.search(vocabulary().slots["follow_up"]["sequel"]))


def _other_subject(reading: Reading, last: Reply, job: Job) -> tuple[str, Route] | None:
    """As in "and for refunds?" after a question or a task."""
    words = _substance(reading)
    asks = {"how", "what", "why", "who", "where", "when", "which", "edit", "run", "write", "explain", "is", "does"}
    concepts = {phrase.concept for phrase in vocabulary().find([word.text for word in words])}
    if (
        not words
        or len(words) > _LONGEST_NAME
        or not _opens_as_a_sequel(reading)
        or concepts & (asks | {"notes", "handover", "overview"})
    ):
        return None
    subject = _text(reading, words)
    kinds = (
        {"<tag>"}
        if words[0].text in ("<tag>", "<release>")
        else {"<person>"}
        if words[0].text == "<person>"
        else {"<path>"}
    )
    earlier = Reading(last.request, reading.names, job).sentence.words
    old = next(
        (w for w in earlier if w.text in kinds or ("<path>" in kinds and w.code_like and not w.placeholder)), None
    )
    if old and (words[0].placeholder or words[0].code_like or words[0].written.istitle()):
        text = f"{last.request[: old.start]}{subject}{last.request[old.end :]}"
    elif words[0].placeholder and words[0].text != "<path>":
        return None
    else:
        text = f"{last.request.split(' Now for ')[0]} Now for {subject}."
    return text, Route(intent=last.intent, **Reading(text, reading.names, job).slots(last.intent))
