"""The one way from a prompt to a route. Nothing above this reads a prompt."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from repotell.engine.prompts.names import names_of
from repotell.engine.prompts.words import checked_prompt
from repotell.engine.routing.classifier import classify
from repotell.engine.routing.exchanges import Exchange, Routed
from repotell.engine.routing.reading import Reading
from repotell.engine.routing.route import Route, checked_destination
from repotell.errors import RequestError
from repotell.job import Job

if TYPE_CHECKING:
    from repotell.engine.host import Host
    from repotell.engine.repository import Repository


def route_prompt(
    host: Host,
    prompt: str,
    job: Job,
    *,
    mode: str = "unified",
    chosen: str | None = None,
    attached: bool = False,
    earlier: Sequence[Exchange] = (),
) -> Routed:
    """With the user's own `chosen` destination, only names are extracted. `attached` says that files came too."""
    try:
        prompt = checked_prompt(prompt)
    except RequestError as error:
        return Routed(prompt, Route(kind="invalid", rationale=str(error), decided_by="heuristics"))
    kind = None if chosen is None else checked_destination(chosen)

    def read(repository: Repository | None, job: Job) -> Routed:
        writer = host.writer(job) if repository and host.model else None
        reading = Reading(prompt, names_of(repository) if repository else None, job)
        if earlier and not kind:
            from repotell.engine.routing.follow_ups import FollowUp

            if routed := FollowUp(reading, partial(classify, writer=writer), mode).resolve(earlier):
                return routed
        return Routed(prompt, classify(reading, mode, kind, writer=writer, attached=attached))

    if host.repository is None or (mode == "assistant" and not kind):
        mode = "assistant"
        return read(None, job)
    return host.call(read, job)
