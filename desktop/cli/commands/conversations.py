from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from repotell.desktop.cli.invocation import Invocation, with_invocation

if TYPE_CHECKING:
    from repotell.engine.chat.conversations import Conversations

_FORMS = {
    "list": "",
    "search": "WORDS",
    "show": "ID",
    "export": "ID",
    "rename": "ID TITLE",
    "delete": "ID",
    "adopt": "PATH",
}


@click.command("conversations")
@click.argument("action", type=click.Choice(list(_FORMS)), default="list", metavar="[ACTION]")
@click.argument("arguments", nargs=-1)
@click.option("--all", "everywhere", is_flag=True, help="List or search those of every repository, and of none.")
@with_invocation
def command(invocation: Invocation, action: str, arguments: tuple[str, ...], everywhere: bool) -> None:
    """List, search, export, rename or delete conversations. `chat --resume ID` goes on with one.

    \b
    list             Those of this repository (the default)
    search WORDS     Those that hold every word
    show ID          One of them as Markdown; `export ID -o FILE` is the same
    rename ID TITLE
    delete ID
    adopt PATH       Take over those of a clone that was at PATH
    """
    from repotell.engine.chat.conversations import Conversations

    conversations, form = Conversations(), _FORMS[action].split()
    open_ended = action in ("search", "rename")
    numbered = form[:1] == ["ID"] and not (arguments and arguments[0].isdecimal())
    if len(arguments) < len(form) or (len(arguments) > len(form) and not open_ended) or numbered:
        raise click.UsageError(
            f"Write it as: conversations {action} {_FORMS[action]}".strip() + ".", click.get_current_context()
        )
    match action:
        case "show" | "export":
            shown = conversations.get(int(arguments[0]))
            text = conversations.markdown(shown.id)
            invocation.show(vars(shown) | {"turns": conversations.turns(shown.id), "markdown": text}, text)
        case "rename":
            conversations.rename(int(arguments[0]), " ".join(arguments[1:]))
            invocation.show(renamed := conversations.get(int(arguments[0])), f"Renamed it to {renamed.title}.")
        case "delete":
            deleted = conversations.get(int(arguments[0]))
            conversations.delete(deleted.id)
            invocation.show(deleted, f"Deleted {deleted.title}.")
        case "adopt":
            with invocation.workspace() as workspace:
                conversations.adopt(Path(arguments[0]), workspace)
            _list(invocation, conversations, "", everywhere=False)
        case _:
            _list(invocation, conversations, " ".join(arguments), everywhere=everywhere)


def _list(invocation: Invocation, conversations: Conversations, words: str, *, everywhere: bool) -> None:
    from repotell.desktop.cli.replies import conversation_lines

    if everywhere:
        found = conversations.search(words)
    else:
        with invocation.workspace() as workspace:
            found = conversations.search(words, workspace)
    nothing = "No conversation holds those words." if words else "There are no conversations yet."
    invocation.show({"conversations": found}, conversation_lines(found, roots=everywhere) or nothing)
