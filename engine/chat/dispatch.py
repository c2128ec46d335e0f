"""Does what a route says, with the workspace's own methods."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from repotell.engine.chat.reply import AboutLast, Attachment, Reply, Turn
from repotell.engine.prompts.words import checked_prompt
from repotell.engine.routing.route import Route, checked_intent, checked_mode
from repotell.job import Job

if TYPE_CHECKING:
    from repotell.engine.agent.runs import Input
    from repotell.engine.app import App
    from repotell.engine.workspace import Workspace

OnRoute = Callable[[Route], None] | None


@dataclass(frozen=True)
class Request:
    """`text` is the prompt with any follow-up spelled out, and `earlier` the conversation so far."""

    text: str
    route: Route
    earlier: tuple[Turn, ...] = ()
    inputs: tuple[Attachment, ...] = ()
    others: tuple[str, ...] = ()
    fresh: bool = False
    about_last: AboutLast = None

    def agent_inputs(self) -> list[Input]:
        from repotell.engine.agent.runs import Input

        return [Input(Path(item.path), item.description) for item in self.inputs]

    def reply(self, kind: Literal["document", "answer", "run"], result: Any) -> Reply:
        """The reply that shows a document, an answer or a run."""
        steps = getattr(result, "steps", ())
        return Reply(
            title=result.title,
            markdown=result.markdown,
            route=self.route,
            kind=kind,
            request=self.text,
            sources=tuple(getattr(result, "sources", ())),
            steps=steps if isinstance(steps, tuple) else (),
            run_id=result.id if kind == "run" else None,
            result=result,
        )


def ask(
    host: Workspace | App,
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
    route = route_of(host, prompt, checked_mode(mode), job, intent=intent, attached=bool(inputs))
    if on_route:
        on_route(route)
    return dispatch(host, Request(prompt, route, inputs=inputs), job)


def workspace_of(host: Workspace | App) -> Workspace | None:
    from repotell.engine.workspace import Workspace

    return host if isinstance(host, Workspace) else None


def route_of(
    host: Workspace | App, prompt: str, mode: str, job: Job, *, intent: str | None = None, attached: bool = False
) -> Route:
    from repotell.engine.routing.classifier import classify, classify_without_repository

    workspace, intent = workspace_of(host), None if intent is None else checked_intent(intent)
    if workspace is None or (mode == "assistant" and intent is None):
        return classify_without_repository(prompt, intent)
    return workspace.perform(
        lambda r, writer, job: classify(r, writer, job, prompt, mode=mode, intent=intent, attached=attached), job
    )


def dispatch(host: Workspace | App, request: Request, job: Job) -> Reply:
    from repotell.engine.chat import refusals

    workspace = workspace_of(host)
    refusals.check(workspace, request, job)
    if workspace is None or request.route.intent == "coding":
        from repotell.engine.chat.assistant import assist

        reply = assist(host, request, job)
    elif request.about_last:
        from repotell.engine.chat.last_reply import authors, reworded

        if request.about_last == "reword":
            reply = reworded(workspace, request, job)
        else:
            reply = authors(request, _release_notes(workspace, request, job))
    else:
        reply = _in_repository(workspace, request, job)
    return replace(reply, warnings=tuple(job.warnings))


def _in_repository(workspace: Workspace, request: Request, job: Job) -> Reply:
    route, fresh = request.route, request.fresh
    if request.inputs and route.intent != "task":
        job.warn("The attached files were not used: only a task reads them.")
    match route.intent:
        case "release_notes":
            return _release_notes(workspace, request, job)
        case "handover":
            person = f"{route.person or ''} <{route.email}>" if route.email else route.person or ""
            handover = workspace.handover(person, path=route.path, feature=route.feature, job=job, fresh=fresh)
            return request.reply("document", handover)
        case "overview":
            return request.reply("document", workspace.overview(path=route.path, job=job, fresh=fresh))
        case "question" if route.owners:
            return request.reply("document", workspace.owners(route.path, job=job))
        case "task":
            run = workspace.run(request.text, inputs=request.agent_inputs(), others=request.others, job=job)
            return request.reply("run", run)
        case "research":
            others = request.others or _others_asked_about(workspace, request.text)
            return request.reply("document", workspace.research(request.text, others=others, job=job, fresh=fresh))
        case _:
            from repotell.engine.chat.context import recap

            context = recap(request.earlier, workspace.settings.context_window // 8)
            return request.reply("answer", workspace.answer(request.text, context=context, job=job, fresh=fresh))


def _release_notes(workspace: Workspace, request: Request, job: Job) -> Reply:
    route = request.route
    if route.whole_changelog:
        return request.reply("document", workspace.changelog(path=route.path, audience=route.audience, job=job))
    revisions = f"{route.from_}..{route.to or ''}" if route.from_ else route.to
    if route.commits:
        revisions = f"HEAD~{route.commits}.."
    elif route.unreleased and not revisions:
        from repotell.engine.routing.names import names_of

        # With no range, notes fall back on the latest release, which is not what was asked for.
        latest = workspace.perform(lambda repository, _, __: names_of(repository).latest, job)
        revisions = latest and f"{latest.name}.."
    notes = workspace.notes(
        revisions,
        path=route.path,
        since=route.since,
        until=route.until,
        audience=route.audience,
        job=job,
        fresh=request.fresh,
    )
    return request.reply("document", notes)


def _others_asked_about(workspace: Workspace, question: str) -> tuple[str, ...]:
    from repotell.engine.home.catalog import known_repositories
    from repotell.engine.routing.reading import Reading

    if "repositories" not in Reading(question, None, Job()).concepts:
        return ()
    return tuple(str(root) for root in known_repositories() if root != workspace.repository.root and root.is_dir())
