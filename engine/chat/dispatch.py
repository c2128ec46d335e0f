"""Does what a route says."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from repotell.engine.chat import refusals
from repotell.engine.chat.reply import Attachment, Reply, Request
from repotell.engine.documents.registry import kind_named
from repotell.engine.documents.writing import write
from repotell.engine.prompts.words import checked_prompt
from repotell.engine.routing.route import Route, checked_mode
from repotell.engine.routing.router import route_prompt
from repotell.errors import Action
from repotell.job import Job

if TYPE_CHECKING:
    from repotell.engine.host import Host
    from repotell.engine.prose.writer import Writer
    from repotell.engine.repository import Repository

OnRoute = Callable[[Route], None] | None

_CONTEXT_SHARE = 8
_PLAINLY_GENERAL = 0.98


def ask(
    host: Host,
    prompt: str,
    mode: str,
    job: Job,
    *,
    intent: str | None = None,
    inputs: tuple[Attachment, ...] = (),
    on_route: OnRoute = None,
) -> Reply:
    """One prompt, outside any conversation. A refusal is raised."""
    prompt = checked_prompt(prompt)
    route = route_prompt(host, prompt, job, mode=checked_mode(mode), chosen=intent, attached=bool(inputs)).route
    if on_route:
        on_route(route)
    return dispatch(host, Request(prompt, route, inputs=inputs), job)


def dispatch(host: Host, request: Request, job: Job) -> Reply:
    refusals.check(host, request, job)
    route = request.route
    if route.kind == "coding":
        from repotell.engine.chat.assistant import assist

        reply = _from_repository(host, request, job) or assist(host, request, job)
    elif route.kind == "task":
        reply = _task(host, request, job)
    elif route.about_last in ("edit", "ask"):
        from repotell.engine.chat.open_document import answered, edited

        reply = edited(host, request, job) if route.about_last == "edit" else answered(request)
    elif route.about_last == "authors":
        from repotell.engine.chat.last_reply import authors

        reply = authors(request, _document(host, request, job))
    elif route.about_last:
        from repotell.engine.chat.last_reply import reworded

        reply = reworded(host, request, job)
    else:
        reply = _document(host, request, job)
    return replace(reply, warnings=tuple(job.warnings), warning_actions=dict(job.actions))


def _document(host: Host, request: Request, job: Job) -> Reply:
    route, kind = request.route, kind_named(request.route.kind)
    if request.inputs:
        job.warn("The attached files were not used: only a task reads them.")
    given = _from_conversation(request, host.settings.context_window // _CONTEXT_SHARE)
    values = {name: value for name, value in given.items() if name in kind.options} | route.parameters
    document = write(host, route.kind, values, job, fresh=request.fresh)
    return request.reply("document" if kind.saved else "answer", document)


def _from_repository(host: Host, request: Request, job: Job) -> Reply | None:
    """General help needs a model. Without one, a prompt that may be a question gets the answer, if there is one."""
    route = request.route
    may_be_a_question = route.alternatives[:1] == ("question",) and route.confidence < _PLAINLY_GENERAL
    if host.model or host.repository is None or route.parameters or not may_be_a_question:
        return None
    as_question = replace(route, kind="question", confidence=round(1 - route.confidence, 2), alternatives=("coding",))
    reply = _document(host, replace(request, route=as_question), job)
    if not getattr(reply.result, "found", False):
        return None
    job.warn("This is answered from the repository. General programming help needs a model.", Action("set_up"))
    return reply


def _from_conversation(request: Request, tokens: int) -> dict[str, Any]:
    """The parameters that a conversation fills, for a kind that has them."""
    from repotell.engine.chat.context import recap

    replies = [turn.reply for turn in request.earlier if turn.reply and turn.reply.kind not in ("refusal", "failure")]
    cited = [source.commit for reply in replies[-1:] for source in reply.sources if source.commit]
    return {
        "question": request.text,
        "others": request.others,
        "earlier": [reply.request for reply in replies if reply.request],
        "cited": cited[0] if cited else None,
        "context": recap(request.earlier, tokens),
    }


def _task(host: Host, request: Request, job: Job) -> Reply:
    from repotell.engine.agent.service import run_task

    def work(repository: Repository, writer: Writer, job: Job) -> Reply:
        inputs, others, tools = request.agent_inputs(), request.others, host.project_tools
        run = run_task(repository, writer, job, request.text, inputs=inputs, others=others, project_tools=tools)
        return request.reply("run", run)

    return host.perform(work, job, fresh=True)
