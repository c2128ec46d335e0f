"""One conversation: each message is stored, routed, done and answered."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from repotell.engine.chat import refusals
from repotell.engine.chat.conversations import Conversations, TurnOptions
from repotell.engine.chat.dispatch import OnRoute, dispatch
from repotell.engine.chat.reply import Attachment, Reply, Request, Turn, attachment
from repotell.engine.prompts.words import checked_prompt
from repotell.engine.routing.route import Route, checked_mode
from repotell.engine.routing.router import route_prompt
from repotell.engine.saved.documents import Documents
from repotell.engine.saved.store import storable
from repotell.errors import Cancelled, RepotellError, RequestError
from repotell.job import Draft, Event, Job, Text

if TYPE_CHECKING:
    from repotell.engine.agent.runs import Input
    from repotell.engine.host import Host

StrPath = str | os.PathLike[str]

_REMEMBERED_TURNS = 40
_UNROUTED = Route(kind="invalid", confidence=0, rationale="It was not routed.", decided_by="heuristics")


class Chat:
    """`id` is None until the first message. Refusals and failures come back as replies; only `Cancelled` is raised,
    and an error of the store itself.
    """

    def __init__(self, host: Host, conversation: int | None = None, *, mode: str | None = None) -> None:
        self._host = host
        self._conversations = Conversations()
        self.id = conversation
        stored = self._conversations.get(conversation) if conversation is not None else None
        if stored and stored.root and not self._conversations.belongs(stored.id, host):
            raise RequestError(
                f"Conversation {stored.id} is about {stored.root}.", "Open that repository to resume it."
            )
        self.mode = mode or (stored.mode if stored else "unified")

    @property
    def mode(self) -> str:
        return self._mode

    @mode.setter
    def mode(self, mode: str) -> None:
        chosen = checked_mode(mode)
        self._mode = chosen if self._host.repository else "assistant"

    def turns(self) -> list[Turn]:
        return [] if self.id is None else self._conversations.turns(self.id)

    def send(
        self,
        prompt: str,
        *,
        intent: str | None = None,
        route: Route | None = None,
        inputs: Sequence[Input | Attachment | StrPath] = (),
        others: Sequence[StrPath] = (),
        job: Job | None = None,
        on_route: OnRoute = None,
    ) -> Reply:
        """`intent` forces one, and `route` skips routing. `others` are repositories to consult as well."""
        job = job or Job()
        options = TurnOptions(self.mode, tuple(map(attachment, inputs)), tuple(str(Path(o).absolute()) for o in others))
        try:
            prompt = checked_prompt(storable(prompt))
        except RequestError as error:
            return refusals.as_reply(error, Request("", _UNROUTED), job)

        def plan(request: Request) -> Request:
            if route:
                return replace(request, route=route)
            earlier = [turn.reply for turn in request.earlier if turn.reply and turn.reply.request]
            routed = route_prompt(
                self._host, prompt, job, mode=self.mode, chosen=intent, attached=bool(options.inputs), earlier=earlier
            )
            if routed.again:
                request = replace(request, fresh=True, inputs=request.inputs or request.earlier[-1].inputs)
            return replace(request, text=routed.text, route=routed.route)

        return self._take_turn(prompt, options, plan, job, on_route)

    def reroute(self, turn: int, intent: str, *, job: Job | None = None, on_route: OnRoute = None) -> Reply:
        """Do an earlier message again as `intent`, as a new turn."""
        old = self._conversations.turn(self.id, turn)
        prompt = (old.reply and old.reply.request) or old.prompt
        return self.send(prompt, intent=intent, inputs=old.inputs, others=old.others, job=job, on_route=on_route)

    def retry(self, turn: int, *, job: Job | None = None, on_route: OnRoute = None) -> Reply:
        """Do an earlier message again as a new turn, asking the model afresh. A document gets a new version."""
        old = self._conversations.turn(self.id, turn)
        reply = old.reply
        if reply is None or reply.kind == "refusal" or reply.route == _UNROUTED:
            return self.send(old.prompt, inputs=old.inputs, others=old.others, job=job, on_route=on_route)

        def plan(request: Request) -> Request:
            earlier = tuple(before for before in request.earlier if before.id < turn)
            return Request(reply.request, reply.route, earlier, old.inputs, old.others, fresh=True)

        options = TurnOptions(self.mode, old.inputs, old.others)
        return self._take_turn(old.prompt, options, plan, job or Job(), on_route, reply.document_id)

    def _take_turn(
        self,
        prompt: str,
        options: TurnOptions,
        plan: Callable[[Request], Request],
        job: Job,
        on_route: OnRoute,
        document: int | None = None,
    ) -> Reply:
        request = Request(prompt, _UNROUTED, self._earlier(), options.inputs, options.others)
        self.id, turn = self._conversations.begin_turn(self.id, self._host, prompt, options)
        so_far = _SoFar()
        try:
            with job.listening(so_far.hear):
                request = plan(request)
                if on_route:
                    on_route(request.route)
                reply = self._saved(dispatch(self._host, request, job), document)
        except (Cancelled, KeyboardInterrupt):
            stopped = Reply(title="Stopped", markdown=so_far.text, route=request.route, kind="stopped")
            self._conversations.end_turn(turn, replace(stopped, request=request.text))
            raise
        except RepotellError as error:
            reply = refusals.as_reply(error, request, job)
        self._conversations.end_turn(turn, reply)
        return reply

    def _earlier(self) -> tuple[Turn, ...]:
        return () if self.id is None else tuple(self._conversations.turns(self.id, _REMEMBERED_TURNS))

    def _saved(self, reply: Reply, document: int | None) -> Reply:
        if reply.kind != "document":
            return reply
        from repotell.engine.saved.notes_entries import facts_to_keep, rewrite

        documents = Documents()
        if document is not None and documents.exists(document):
            rewrite(documents, self._host, document, reply.result or reply)
            return replace(reply, document_id=document)
        route = reply.route if reply.result else None  # a rewording cannot be written again from its route
        saved = documents.add(
            self._host,
            reply.title,
            reply.route.kind,
            reply.markdown,
            extra=facts_to_keep(reply.result or reply),
            route=route,
            request=reply.request,
        )
        return replace(reply, document_id=saved.id)


class _SoFar:
    """What has been shown of a reply, to keep if it is stopped."""

    def __init__(self) -> None:
        self._draft = self._prose = ""

    def hear(self, event: Event) -> None:
        if isinstance(event, Draft):
            self._draft = event.markdown
        elif isinstance(event, Text):
            self._prose += event.markdown

    @property
    def text(self) -> str:
        return self._draft or self._prose
