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
from repotell.engine.chat.in_view import InView
from repotell.engine.chat.planning import planned
from repotell.engine.chat.reply import Attachment, Reply, Request, Turn, attachment
from repotell.engine.prompts.words import checked_prompt
from repotell.engine.routing.route import Route, checked_mode
from repotell.engine.saved.documents import Documents, SavedDocument
from repotell.engine.saved.store import storable
from repotell.engine.text.document import Document
from repotell.errors import Cancelled, RepotellError, RequestError
from repotell.job import Draft, Event, Job, Text

if TYPE_CHECKING:
    from repotell.engine.agent.runs import Input
    from repotell.engine.host import Host

StrPath = str | os.PathLike[str]

_REMEMBERED_TURNS = 40
_NEW_VERSION = "This is a new version of the document."
_CARRIED_OVER = "Your edits are carried over, and the text without them is among its versions."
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
        in_view: InView | None = None,
        job: Job | None = None,
        on_route: OnRoute = None,
    ) -> Reply:
        """`intent` forces one, and `route` skips routing. `others` are repositories to consult as well.

        `in_view` is what the message may be about. Without it, the conversation's latest document is the open one.
        """
        job = job or Job()
        options = TurnOptions(self.mode, tuple(map(attachment, inputs)), tuple(str(Path(o).absolute()) for o in others))
        try:
            prompt = checked_prompt(storable(prompt))
        except RequestError as error:
            return refusals.as_reply(error, Request("", _UNROUTED), job)

        def plan(request: Request) -> Request:
            if route:
                return replace(request, route=route)
            return planned(self._host, request, job, mode=self.mode, intent=intent, view=in_view or InView())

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
            return Request(
                reply.request,
                reply.route,
                earlier,
                old.inputs,
                old.others,
                fresh=True,
                document=reply.document_id or reply.about,
            )

        options = TurnOptions(self.mode, old.inputs, old.others)
        return self._take_turn(old.prompt, options, plan, job or Job(), on_route)

    def _take_turn(
        self,
        prompt: str,
        options: TurnOptions,
        plan: Callable[[Request], Request],
        job: Job,
        on_route: OnRoute,
    ) -> Reply:
        request = Request(prompt, _UNROUTED, self._earlier(), options.inputs, options.others)
        self.id, turn = self._conversations.begin_turn(self.id, self._host, prompt, options)
        so_far = _SoFar()
        try:
            with job.listening(so_far.hear):
                request = self._as_of_today(plan(request))
                if on_route:
                    on_route(request.route)
                reply = self._saved(dispatch(self._host, request, job), request)
        except (Cancelled, KeyboardInterrupt):
            stopped = Reply(title="Stopped", markdown=so_far.text, route=request.route, kind="stopped")
            if so_far.document and request.route.writes_document:
                saved = self._kept(so_far.document, request)
                stopped = replace(stopped, title=saved.title, document_id=saved.id)
            self._conversations.end_turn(turn, replace(stopped, request=request.text))
            raise
        except RepotellError as error:
            reply = refusals.as_reply(error, request, job)
        self._conversations.end_turn(turn, reply)
        return reply

    def _earlier(self) -> tuple[Turn, ...]:
        return () if self.id is None else tuple(self._conversations.turns(self.id, _REMEMBERED_TURNS))

    def _as_of_today(self, request: Request) -> Request:
        documents = Documents()
        if request.document is None or "next" not in request.route.parameters or not documents.exists(request.document):
            return request
        from repotell.engine.saved.keeping import route_today

        return replace(request, route=route_today(self._host, documents.get(request.document), request.route))

    def _kept(self, written: Document, request: Request) -> SavedDocument:
        from repotell.engine.saved.keeping import keep

        return keep(self._host, written, request.route, request.text, request.document)

    def _saved(self, reply: Reply, request: Request) -> Reply:
        if reply.kind != "document" or reply.document_id is not None:
            return reply
        saved = self._kept(reply.result, request)
        reply = replace(reply, document_id=saved.id)
        if saved.edited:
            return replace(reply, title=saved.title, markdown=saved.markdown, said=f"{_NEW_VERSION} {_CARRIED_OVER}")
        return reply


class _SoFar:
    """What has been shown of a reply, to keep if it is stopped."""

    def __init__(self) -> None:
        self._draft = self._prose = ""
        self.document: Document | None = None

    def hear(self, event: Event) -> None:
        if isinstance(event, Draft):
            self._draft = event.markdown
            self.document = event.document if isinstance(event.document, Document) else None
        elif isinstance(event, Text):
            self._prose += event.markdown

    @property
    def text(self) -> str:
        return self._draft or self._prose
