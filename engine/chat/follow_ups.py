"""Messages that lean on the last reply: "the second one", "and for 1.3?", "make it shorter", "who wrote that?"."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from repotell.engine.chat.dispatch import Request, route_of, workspace_of
from repotell.engine.chat.ellipsis import answered, varied
from repotell.engine.chat.pronouns import spelled_out
from repotell.engine.chat.reply import AboutLast, Reply
from repotell.engine.prompts.vocabulary import vocabulary
from repotell.engine.routing.names import names_of
from repotell.engine.routing.reading import Reading
from repotell.engine.routing.route import THRESHOLD, Route
from repotell.job import Job

if TYPE_CHECKING:
    from repotell.engine.app import App
    from repotell.engine.workspace import Workspace

_LONGEST_REWORDING = 14
_DOCUMENTS = ("release_notes", "handover", "overview")


def follow_up(host: Workspace | App, request: Request, mode: str, job: Job) -> Request | None:
    """The request spelled out and routed, or None if it stands by itself."""
    replies = [turn.reply for turn in request.earlier if turn.reply and turn.reply.request]
    if not replies:
        return None
    workspace = workspace_of(host) if mode != "assistant" else None

    def resolve(reading: Reading) -> Request | None:
        return _Resolver(host, request, mode, job, reading).resolve(replies)

    if workspace is None:
        return resolve(Reading(request.text, None, job))
    return workspace.perform(lambda repository, _, job: resolve(Reading(request.text, names_of(repository), job)), job)


class _Resolver:
    def __init__(self, host: Workspace | App, request: Request, mode: str, job: Job, reading: Reading) -> None:
        self._host, self._request, self._mode, self._job, self._reading = host, request, mode, job, reading
        self._patterns = vocabulary().slots["follow_up"]

    def resolve(self, replies: list[Reply]) -> Request | None:
        newest = replies[-1]
        if chosen := self._chosen(newest):
            intent = newest.intent if newest.route.problem else None
            return self._routed(chosen, "It picks one of the choices.", intent)
        if newest.route.problem and self._reading.names and (found := answered(self._reading, newest, self._job)):
            return self._as(*found, "It answers the last reply's question.")
        if self._says("again") and newest.intent != "invalid":
            again = self._as(newest.request, newest.route, "It asks for the last reply again.", newest.about_last)
            return replace(again, fresh=True, inputs=again.inputs or self._request.earlier[-1].inputs)
        last = next((reply for reply in reversed(replies) if reply.kind in ("document", "answer", "run")), None)
        if last is None:
            return None
        if last.intent == "coding" or self._reading.names is None:
            return self._more_help()
        # A rewording stands in for the request that it reworded.
        topic = next(
            (r for r in reversed(replies) if r.kind in ("document", "answer", "run") and not r.about_last), last
        )
        return self._about(last, topic) or self._leaning_on(topic)

    def _says(self, pattern: str) -> bool:
        return bool(self._reading.sentence.search(self._patterns[pattern]))

    @property
    def _names_something(self) -> bool:
        reading = self._reading
        named = {"this_project", "project", "notes", "handover"} & reading.concepts
        return bool(reading.tags or reading.people or reading.paths or named)

    def _chosen(self, reply: Reply) -> str | None:
        for words, suggestion in zip(self._patterns["choices"], reply.suggestions, strict=False):
            by_number = rf"^ (the |number |option )?({words})( one)?( ,)?( please)?( [.!])* $"
            if self._reading.sentence.search(by_number) or self._request.text == suggestion.label:
                return suggestion.prompt
        return None

    def _more_help(self) -> Request | None:
        if self._names_something or not (self._says("continues") or self._says("reword") or self._says("deeper")):
            return None
        alone = self._alone()
        if alone.intent in _DOCUMENTS and alone.confidence >= THRESHOLD and len(self._reading.sentence.words) > 4:
            return None
        return self._as(self._request.text, Route(intent="coding"), "It continues the programming help.")

    def _about(self, last: Reply, topic: Reply) -> Request | None:
        """A message about the reply itself."""
        words = self._reading.sentence.words
        if self._says("authors") and topic.intent == "release_notes":
            return self._as(self._request.text, topic.route, "It asks who made those changes.", "authors")
        subjects = [p for p in vocabulary().find([w.text for w in words]) if p.concept in ("unit", "test", "docs")]
        own_subject = self._reading.tags or self._reading.people or self._reading.paths or subjects
        if own_subject or len(words) > _LONGEST_REWORDING or any(word.code_like for word in words):
            return None
        if self._says("deeper") and topic.intent in ("question", "research") and not topic.route.owners:
            return self._as(topic.request, Route(intent="research"), "It asks for more on the last question.")
        refers = self._says("pointer") or self._says("reworded") or len(words) <= 4
        if self._says("reword") and refers and last.kind != "run" and "this_project" not in self._reading.concepts:
            return self._as(self._request.text, topic.route, "It asks to reword the last reply.", "reword")
        return None

    def _leaning_on(self, topic: Reply) -> Request | None:
        if found := varied(self._reading, topic, self._job):
            return self._as(*found, "It repeats the last request with a change.")
        if text := spelled_out(self._reading, topic, self._job):
            return self._routed(
                text, f'It refers to the last reply, and is read as "{text}"', None, about_repository=True
            )
        return None

    def _alone(self) -> Route:
        return route_of(self._host, self._request.text, self._mode, self._job)

    def _routed(self, text: str, why: str, intent: str | None, *, about_repository: bool = False) -> Request:
        mode = "repository" if about_repository and self._mode == "unified" else self._mode
        route = route_of(self._host, text, mode, self._job, intent=intent)
        return replace(self._request, text=text, route=replace(route, rationale=why, decided_by="follow-up"))

    def _as(self, text: str, route: Route, why: str, about_last: AboutLast = None) -> Request:
        changes: dict[str, Any] = {"rationale": why, "decided_by": "follow-up", "confidence": 0.95}
        return replace(self._request, text=text, route=replace(route, **changes), about_last=about_last)
