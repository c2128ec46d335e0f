"""A message that gives only what differs from the last request."""

import re

from repotell.engine.documents.digest.kind import ME
from repotell.engine.documents.registry import kind_named
from repotell.engine.prompts.persons import mentioned_person, named_person
from repotell.engine.prompts.sentence import Slots
from repotell.engine.prompts.vocabulary import vocabulary
from repotell.engine.prompts.words import Word
from repotell.engine.routing.exchanges import Exchange, corrected
from repotell.engine.routing.my_work import as_author, base_slots
from repotell.engine.routing.reading import Reading
from repotell.engine.routing.route import ACTIONS, NO_PROBLEM, UNRELEASED, Route

_LONGEST_NAME = 4
_BEFORE_A_BASE = ("against", "into", "onto", "vs", "base", "branch")
_BESIDE_A_THING = ("commit", "pr", "mr", "pull", "merge", "request", "file", "function", "class")
_NO_PERSON: Slots = {"person": None, **NO_PROBLEM}
_NO_RANGE: Slots = {**dict.fromkeys(("range", "next", "date", "since", "until", "commits", "all")), **NO_PROBLEM}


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


def answered(reading: Reading, asking: Exchange) -> tuple[str, Route] | None:
    """The refused request with the tag or person that the message supplies."""
    names, route, words = reading.names, asking.route, _substance(reading)
    assert names
    if not words:
        return None
    given = _text(reading, words)
    if "person" not in (route.problem or ""):
        if not _only(reading, "<tag>", "<release>"):
            return None
        single = len(words) == 1 and not reading.sentence.search(r"\b(since|from|between)\b")
        text = corrected(asking.request, route, given, whole=not single)
        return text, route.filled(_NO_RANGE | (reading.of(text) if single else reading).slots(route.kind))
    if not (_only(reading, "<person>") or names.directory(reading.job).matches(given) or _looks_like_a_name(words)):
        return None
    if "author" in kind_named(route.kind).options:
        author = as_author(named_person(names, reading.job, given))
        return corrected(asking.request, route, given), route.filled({**NO_PROBLEM, **author})
    person = reading.slots(route.kind) if reading.people else named_person(names, reading.job, given)
    return corrected(asking.request, route, given), route.filled(_NO_PERSON | person)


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


def varied(reading: Reading, last: Exchange) -> tuple[str, Route] | None:
    """The last request again, for another release, person, path or subject."""
    route = last.route
    wanted = {} if route.kind in ACTIONS else kind_named(route.kind).options
    if "range" in wanted:
        slots = _other_release(reading, route)
    elif "person" in wanted:
        slots = _other_person(reading, route)
    elif "author" in wanted:
        slots = _other_work(reading)
    elif "base" in wanted:
        slots = _other_base(reading)
    elif "thing" in wanted:
        slots = _other_thing(reading)
    elif "path" in wanted:
        slots = _other_path(reading)
    else:
        return _other_subject(reading, last)
    if not slots:
        return None
    route = route.filled(slots)
    return route.spelled_out, route


def _other_path(reading: Reading) -> Slots:
    assert reading.names
    words = _substance(reading)
    found = reading.names.paths_like(words[0].written) if len(words) == 1 else []
    return {"path": found[0]} if found and (words[0].text == "<path>" or _opens_as_a_sequel(reading)) else {}


def _other_release(reading: Reading, route: Route) -> Slots:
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
            return _NO_RANGE | {"range": stable[0].name}
        return _NO_RANGE | {"range": UNRELEASED} if step == "after" else {}
    if (audience := reading.audience()) and len(_substance(reading)) <= 2 and not reading.tags:
        return audience
    if said == "unreleased":
        return _NO_RANGE | {"range": UNRELEASED}
    if _only(reading, "<tag>", "<release>", "<date>", "<path>") and (reading.tags or reading.period):
        return _NO_RANGE | reading.slots(route.kind)
    return _other_path(reading)


def _other_person(reading: Reading, route: Route) -> Slots:
    assert reading.names
    words = _substance(reading)
    if _only(reading, "<person>"):
        return _NO_PERSON | reading.slots(route.kind)
    if path := _other_path(reading):
        return path | {"feature": None}
    if words and _opens_as_a_sequel(reading):
        name = _text(reading, words)
        if reading.names.directory(reading.job).matches(name) or _looks_like_a_name(words):
            return _NO_PERSON | named_person(reading.names, reading.job, name)
    return {}


def _other_work(reading: Reading) -> Slots:
    """Other days, another author, or both."""
    assert reading.names
    words, patterns = _substance(reading), vocabulary().slots["follow_up"]
    rest = [word for word in words if word.text != "<date>"]
    days = {"since": None, "until": None, "standup": None, **reading.days()} if len(rest) < len(words) else {}
    said = " ".join(word.text for word in rest)
    if not rest:
        return days
    if re.fullmatch(patterns["myself"], said):
        return days | {"author": ME, "catch_up": None}
    if re.fullmatch(patterns["everyone"], said):
        return days | {"author": None, "standup": None}
    if said == "<person>":
        return days | {"catch_up": None} | as_author(mentioned_person(reading.names, reading.job, reading.people[0]))
    if path := _other_path(reading):
        return path
    name = _text(reading, rest)
    if _opens_as_a_sequel(reading) and (reading.names.directory(reading.job).matches(name) or _looks_like_a_name(rest)):
        return days | {"catch_up": None} | as_author(named_person(reading.names, reading.job, name))
    return {}


def _other_base(reading: Reading) -> Slots:
    assert reading.names
    words = [word for word in _substance(reading) if word.text not in _BEFORE_A_BASE]
    if len(words) != 1:
        return {}
    is_branch = words[0].written in reading.names.branches
    return {"base": words[0].written} if is_branch else base_slots(reading.sentence, reading.names)


def _other_thing(reading: Reading) -> Slots:
    words = [word for word in _substance(reading) if word.text not in _BESIDE_A_THING]
    return {"thing": reading.thing} if len(words) == 1 and reading.thing else {}


def _opens_as_a_sequel(reading: Reading) -> bool:
    return bool(reading.sentence.search(vocabulary().slots["follow_up"]["sequel"]))


def _other_subject(reading: Reading, last: Exchange) -> tuple[str, Route] | None:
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
    sort = {"<tag>": "<tag>", "<release>": "<tag>", "<person>": "<person>"}.get(words[0].text, "<path>")
    earlier = reading.of(last.request).sentence.words
    alike = (w for w in earlier if w.text == sort or (sort == "<path>" and w.code_like and not w.placeholder))
    old = next(alike, None)
    if old and (words[0].placeholder or words[0].code_like or words[0].written.istitle()):
        text = f"{last.request[: old.start]}{subject}{last.request[old.end :]}"
    elif words[0].placeholder and words[0].text != "<path>":
        return None
    else:
        text = f"{last.request.split(' Now for ')[0]} Now for {subject}."
    return text, Route(kind=last.route.kind).filled(reading.of(text).slots(last.route.kind))
