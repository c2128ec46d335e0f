"""Requests that cannot be met as written, and what the user can send instead."""

from __future__ import annotations

from typing import TYPE_CHECKING

from repotell.engine.chat.reply import Reply
from repotell.engine.history.person_lookup import find_person
from repotell.engine.prompts.names import Names, names_of
from repotell.engine.routing.exchanges import Suggestion, corrected
from repotell.engine.routing.shipping import follows_latest
from repotell.engine.text import markdown
from repotell.errors import RepotellError, RequestError, UnknownName
from repotell.job import Job

if TYPE_CHECKING:
    from repotell.engine.chat.reply import Request
    from repotell.engine.host import Host
    from repotell.engine.repository import Repository


class OffTopic(RequestError):
    def __init__(self, examples: list[str], *, greeting: bool) -> None:
        cause = "That does not seem to be about software or this repository."
        if greeting:
            cause = (
                "repotell writes release notes, handovers, overviews, pull requests, commit messages and digests. "
                "It also reviews, explains and changes code."
            )
        quoted = ", ".join(f'"{example}"' for example in examples)
        super().__init__(cause, f"Try, for example: {quoted}.")
        self.examples = examples


def check(host: Host, request: Request, job: Job) -> None:
    """Raise the error that a route's problem stands for."""
    route = request.route
    if route.kind == "invalid":
        raise OffTopic(_examples(host, job), greeting="greeting" in route.parameters)
    if route.problem:
        host.call(lambda repository, job: _raise_problem(repository, request, job), job)


def _raise_problem(repository: Repository, request: Request, job: Job) -> None:

    route, names = request.route, names_of(repository)
    if route.problem == "unclear-date":
        cause = f'"{route.written}" {"could be either of two days" if route.candidates else "is not in the calendar"}.'
        remedy = f"Write it as {' or '.join(route.candidates) or 'year-month-day'}."
        raise UnknownName(route.problem, cause, remedy, route.candidates)
    if route.problem == "unknown-tag":
        _raise_unknown_tag(names, route.written or "")
    elif route.written or route.problem == "missing-person":
        find_person(names.people(job), route.written or "")
    remedy = f"Name one: {' or '.join(route.candidates)}."
    raise UnknownName(route.problem or "", "It is not clear whose work is meant.", remedy, route.candidates)


def _raise_unknown_tag(names: Names, written: str) -> None:
    try:
        names.releases.find(written)
    except UnknownName as error:
        if not follows_latest(written, names):
            raise
        remedy = f'{error.remedy} If it is about to be released, say "I\'m shipping {written}, write the notes".'
        raise UnknownName(error.problem, error.cause, remedy, error.candidates) from error


def _examples(host: Host, job: Job) -> list[str]:
    from repotell.engine.chat.library import field_values, ready_prompts

    if host.repository is None:
        return [prompt.text for prompt in ready_prompts({})]
    prompts = ready_prompts(host.call(field_values, job))
    return list({prompt.group: prompt.text for prompt in reversed(prompts)}.values())[::-1][:3]


def as_reply(error: RepotellError, request: Request, job: Job) -> Reply:
    route = request.route
    suggestions: list[Suggestion] = []
    if isinstance(error, UnknownName):
        suggestions = [Suggestion(name, corrected(request.text, route, name)) for name in error.candidates]
    elif isinstance(error, OffTopic):
        suggestions = [Suggestion(example, example) for example in error.examples]
    return Reply(
        title=error.cause,
        markdown=f"{markdown.text(error)}\n",
        warnings=tuple(job.warnings),
        warning_actions=dict(job.actions),
        error_action=error.action,
        route=route,
        kind="refusal" if isinstance(error, RequestError) else "failure",
        request=request.text,
        suggestions=tuple(suggestions),
    )
