"""From a message, the conversation so far and what is in view, to the request that is then done."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from repotell.engine.chat.in_view import InView, pointed_at
from repotell.engine.chat.reply import Request
from repotell.engine.routing.route import Route
from repotell.engine.routing.router import route_prompt
from repotell.job import Job

if TYPE_CHECKING:
    from repotell.engine.chat.open_document import OpenDocument
    from repotell.engine.host import Host


def planned(host: Host, request: Request, job: Job, *, mode: str, intent: str | None, view: InView) -> Request:
    """`request` has the message as it was sent. `intent` is the user's own choice of route."""
    prompt, attached = request.text, bool(request.inputs)
    earlier = [turn.reply for turn in request.earlier if turn.reply and turn.reply.request]
    document: OpenDocument | None = None
    has_document = view.document is not None or any(reply.document_id or reply.about for reply in earlier)
    if has_document and mode != "assistant" and not (intent or attached):
        from repotell.engine.chat import open_document

        document = open_document.OpenDocument.meant(host, prompt, view, earlier)
    if document:
        request = replace(request, document=document.saved.id, selection=view.selection)
        if route := document.edit_route():
            return replace(request, route=route)
        view = document.with_selection_as_source()
        earlier = earlier or [document.as_reply()]
    if mode != "assistant" and (pointed := pointed_at(prompt, view)):
        text, thing = pointed
        route = Route(kind="explain", parameters={"thing": thing}, decided_by="follow-up")
        if intent or not thing or mode == "research":
            narrowed = "repository" if mode == "unified" else mode
            route = route_prompt(host, text, job, mode=narrowed, chosen=intent, attached=attached).route
        why = f'It refers to what is open, and is read as "{text}"'
        return replace(request, text=text, route=route if intent else replace(route, rationale=why), document=None)
    routed = route_prompt(host, prompt, job, mode=mode, chosen=intent, attached=attached, earlier=earlier)
    if document and mode != "research" and not routed.again and (route := document.instead_of(routed.route)):
        return replace(request, route=route)
    request = replace(request, text=routed.text, route=routed.route)
    if routed.again:
        inputs = request.inputs or (request.earlier[-1].inputs if request.earlier else ())
        return replace(request, fresh=True, inputs=inputs, document=earlier[-1].document_id or earlier[-1].about)
    return (
        request if document and routed.route.about_last and document.is_the_topic else replace(request, document=None)
    )
