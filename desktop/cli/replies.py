"""What the commands that take a prompt have in common."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from datetime import datetime
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING

import click

from repotell.engine.routing.route import MODES, Route
from repotell.errors import RequestError

if TYPE_CHECKING:
    from repotell.desktop.cli.invocation import Invocation
    from repotell.engine.app import App
    from repotell.engine.chat.conversations import Conversation
    from repotell.engine.chat.library import Prompt
    from repotell.engine.chat.reply import Attachment
    from repotell.engine.workspace import Workspace

mode_option = click.option(
    "--mode", type=click.Choice(list(MODES), case_sensitive=False), help="How prompts are routed; by default unified."
)


def read_prompt(words: Sequence[str]) -> str:
    return sys.stdin.buffer.read().decode("utf-8-sig", errors="replace") if tuple(words) == ("-",) else " ".join(words)


def host(invocation: Invocation, mode: str | None, *, prefer_repository: bool = False) -> Workspace | App:
    """Assistant mode needs no repository, though a conversation is kept with the one that it is held in."""
    if mode != "assistant":
        return invocation.workspace()
    try:
        if prefer_repository:
            return invocation.workspace()
    except RequestError:
        if not Path(invocation.repo).is_dir():
            raise
    from repotell.engine.app import App

    return App(invocation.model)


def attachments(written: Sequence[str]) -> tuple[Attachment, ...]:
    if not written:
        return ()
    from repotell.engine.agent.inputs import checked, parse_input
    from repotell.engine.chat.reply import attachment

    return tuple(map(attachment, checked([parse_input(item) for item in written])))


def say(text: str, *, dim: bool = False) -> None:
    """On standard error, which leaves standard output to results."""
    from repotell.engine.text.markdown import printable
    from repotell.engine.text.redaction import redact

    click.secho(printable(redact(text)), dim=dim, err=True)


def show_route(route: Route) -> None:
    if route.intent != "invalid" and not route.problem:  # the refusal says it all
        say(f"→ {route.summary}", dim=True)


def conversation_lines(conversations: Sequence[Conversation], *, roots: bool = False) -> str:
    lines = []
    for conversation in conversations:
        place = f"  ({conversation.root or 'no repository'})" if roots else ""
        when = datetime.fromtimestamp(conversation.updated)
        lines.append(f"{conversation.id:4}  {when:%Y-%m-%d %H:%M}  {conversation.title}{place}")
        if conversation.excerpt:
            lines.append(f"      {conversation.excerpt}")
    return "\n".join(lines)


def prompt_lines(prompts: Sequence[Prompt]) -> str:
    lines = []
    for group, members in groupby(enumerate(prompts, 1), lambda pair: pair[1].group):
        lines += [group, *(f"{n:4}  {f'{p.title}: ' if p.id else ''}{' '.join(p.text.split())}" for n, p in members)]
    return "\n".join(lines)
