"""Messages that lean on the last reply: "the second one", "and for 1.3?", "make it shorter", "who wrote that?"."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from repotell.engine.prompts.vocabulary import vocabulary
from repotell.engine.routing.exchanges import Exchange, Routed
from repotell.engine.routing.pronouns import spelled_out
from repotell.engine.routing.reading import Reading
from repotell.engine.routing.route import THRESHOLD, Route
from repotell.engine.routing.variations import answered, varied

_LONGEST_REWORDING = 14
_SHORT = 4
_CONFIDENCE = 0.95


class FollowUp:
    """`classify` takes a reading, a mode and perhaps the kind that is already known."""

    def __init__(self, reading: Reading, classify: Callable[[Reading, str, str | None], Route], mode: str) -> None:
        self._reading, self._classify, self._mode = reading, classify, mode
        self._prompt = reading.sentence.prompt
        self._patterns = vocabulary().slots["follow_up"]

    def resolve(self, earlier: Sequence[Exchange]) -> Routed | None:
        """None if the message stands by itself."""
        newest = earlier[-1]
        if chosen := self._chosen(newest):
            route = self._classified(chosen, self._mode, newest.route.kind if newest.route.problem else None)
            return _followed(chosen, route, "It picks one of the choices.", route.confidence)
        if newest.route.problem and self._reading.names and (found := answered(self._reading, newest)):
            return _followed(*found, "It answers the last reply's question.")
        if self._says("again") and newest.route.kind != "invalid":
            return replace(_followed(newest.request, newest.route, "It asks for the last reply again."), again=True)
        met = [exchange for exchange in earlier if exchange.kind in ("document", "answer", "run")]
        if not met:
            return None
        if met[-1].route.kind == "coding" or self._reading.names is None:
            return self._more_help()
        # A rewording stands in for the request that it reworded.
        topic = next((exchange for exchange in reversed(met) if not exchange.route.about_last), met[-1])
        return self._about(met[-1], topic) or self._leaning_on(topic)

    def _says(self, pattern: str) -> bool:
        return bool(self._reading.sentence.search(self._patterns[pattern]))

    def _classified(self, text: str, mode: str, kind: str | None = None) -> Route:
        return self._classify(self._reading.of(text), mode, kind)

    def _chosen(self, reply: Exchange) -> str | None:
        for words, suggestion in zip(self._patterns["choices"], reply.suggestions, strict=False):
            by_number = rf"^ (the |number |option )?({words})( one)?( ,)?( please)?( [.!])* $"
            if self._reading.sentence.search(by_number) or self._prompt == suggestion.label:
                return suggestion.prompt
        return None

    def _more_help(self) -> Routed | None:
        reading = self._reading
        if reading.names_something or {"this_project", "project", "notes", "handover"} & reading.concepts:
            return None
        if not (self._says("continues") or self._says("reword") or self._says("deeper")):
            return None
        if len(reading.sentence.words) > _SHORT:
            alone = self._classified(self._prompt, self._mode)
            if alone.writes_document and alone.kind != "research" and alone.confidence >= THRESHOLD:
                return None
        route = Route(kind="coding").filled(reading.slots("coding"))
        return _followed(self._prompt, route, "It continues the programming help.")

    def _about(self, last: Exchange, topic: Exchange) -> Routed | None:
        """A message about the reply itself."""
        reading, words = self._reading, self._reading.sentence.words
        if self._says("authors") and topic.route.kind == "release_notes":
            route = replace(topic.route, about_last="authors")
            return _followed(self._prompt, route, "It asks who made those changes.")
        has_subject = reading.names_something or {"unit", "test", "docs"} & reading.concepts
        if has_subject or len(words) > _LONGEST_REWORDING or any(word.code_like for word in words):
            return None
        if self._says("deeper") and topic.route.kind in ("question", "explain", "research"):
            return _followed(topic.request, Route(kind="research"), "It asks for more on the last question.")
        refers = self._says("pointer") or self._says("reworded") or len(words) <= _SHORT
        if self._says("reword") and refers and last.kind != "run" and "this_project" not in reading.concepts:
            route = replace(topic.route, about_last="shorten" if self._says("shorter") else "reword")
            return _followed(self._prompt, route, "It asks to reword the last reply.")
        return None

    def _leaning_on(self, topic: Exchange) -> Routed | None:
        if found := varied(self._reading, topic):
            return _followed(*found, "It repeats the last request with a change.")
        if text := spelled_out(self._reading, topic):
            route = self._classified(text, "repository" if self._mode == "unified" else self._mode)
            return _followed(text, route, f'It refers to the last reply, and is read as "{text}"', route.confidence)
        return None


def _followed(text: str, route: Route, why: str, confidence: float = _CONFIDENCE) -> Routed:
    return Routed(text, replace(route, rationale=why, decided_by="follow-up", confidence=confidence))
