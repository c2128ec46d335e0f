"""General programming help, which needs no repository."""

from __future__ import annotations

from typing import TYPE_CHECKING

from repotell.engine.chat.context import fitted, recap
from repotell.engine.chat.reply import Reply
from repotell.engine.home.storage import storage_errors
from repotell.engine.prose.writer import Writer, instruction
from repotell.engine.text.templates import render
from repotell.engine.text.tokens import count_tokens
from repotell.errors import ModelError, RequestError
from repotell.job import Job
from repotell.models.chat import Message

if TYPE_CHECKING:
    from repotell.engine.chat.reply import Request
    from repotell.engine.host import Host

_REPLY_TOKENS = 1500
_MARGIN_TOKENS = 48


def assist(host: Host, request: Request, job: Job) -> Reply:
    writer = Writer(host.model, host.settings, job, None)
    writer.require()
    if request.inputs or "run" in request.route.parameters:
        return _run(host, writer, request, job)
    system, reply_tokens = instruction("assistant"), min(_REPLY_TOKENS, writer.window // 3)
    room = writer.window - reply_tokens - count_tokens(system + request.text) - _MARGIN_TOKENS
    if room < 0:
        raise RequestError("That message is too long for the model's window.", "Shorten it, or raise `context_window`.")
    topics, recent = fitted(request.earlier, room)
    messages = [Message("system", f"{system}\n\n{topics}".strip()), *recent, Message("user", request.text)]
    prose = writer.generated(messages, reply_tokens)
    if not prose.markdown:
        raise writer.failure or ModelError("The model wrote no reply.", "Try again, or another model.")
    text = render("assistant", prose=prose.markdown)
    return Reply(
        title="Programming help",
        markdown=text,
        route=request.route,
        kind="answer",
        request=request.text,
        generated=True,
    )


def _run(host: Host, writer: Writer, request: Request, job: Job) -> Reply:
    from repotell.engine.agent.service import run_assistant

    context = recap(request.earlier, writer.window // 4)
    with storage_errors():
        run = run_assistant(writer, job, host.settings, request.text, inputs=request.agent_inputs(), context=context)
    return request.reply("run", run)
