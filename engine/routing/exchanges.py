"""What routing knows of the conversation so far."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from repotell.engine.forges.citations import Source
from repotell.engine.routing.route import Route


@dataclass(frozen=True)
class Suggestion:
    """A message that the user may want to send next."""

    label: str
    prompt: str


class Exchange(Protocol):
    """An earlier request, spelled out, and the reply to it."""

    @property
    def request(self) -> str: ...
    @property
    def route(self) -> Route: ...
    @property
    def kind(self) -> str: ...
    @property
    def markdown(self) -> str: ...
    @property
    def sources(self) -> Sequence[Source]: ...
    @property
    def suggestions(self) -> Sequence[Suggestion]: ...


@dataclass(frozen=True)
class Routed:
    """`text` is the prompt with any follow-up spelled out. With `again`, it asks for the last reply afresh."""

    text: str
    route: Route
    again: bool = False


def corrected(request: str, route: Route, choice: str, *, whole: bool = False) -> str:
    """The request again, with the user's choice in place of the name that was at fault, or as its `whole` subject."""
    written = None if whole else route.written
    if written and (found := re.search(rf"(?<!\w)(?<!\d\.){re.escape(written)}(?!\.?\w)", request)):
        return f"{request[: found.start()]}{choice}{request[found.end() :]}"
    return f"{route.label} for {choice}"
