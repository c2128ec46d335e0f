"""The command of each kind of document, made from its parameters."""

import re
from collections.abc import Callable
from datetime import date
from typing import Any

import click

from repotell.desktop.cli.completion import completer
from repotell.desktop.cli.invocation import Invocation, with_invocation
from repotell.engine.documents.days import seconds_of
from repotell.engine.documents.kind import Holds, Option
from repotell.engine.documents.registry import kind_named

Run = Callable[..., int | None]


def document_command(command: str, kind: str) -> click.Command:
    """For a kind that needs nothing more. One that does has a module in `commands`, which uses `writes`."""

    def run(invocation: Invocation, **values: Any) -> None:
        with invocation.workspace() as workspace, invocation.job() as job:
            document = workspace.write(kind, job=job, **values)
        invocation.show(document, document.markdown if kind_named(kind).plain else None)

    return writes(command, kind)(run)


def writes(command: str, name: str, *extra: click.Parameter) -> Callable[[Run], click.Command]:
    """Makes a command of a function that takes the invocation, then `fresh` and each parameter by name."""
    kind = kind_named(name)
    own = [_parameter(key, option) for key, option in kind.options.items() if option.is_offered]
    fresh = click.Option(["--regenerate", "fresh"], is_flag=True, help="Ask the model again, not reusing its words.")
    described = click.command(command, params=[*own, *extra, fresh], help=f"{kind.summary}\n\n{kind.details}".strip())
    return lambda run: described(with_invocation(run))


def _parameter(name: str, option: Option) -> click.Parameter:
    if option.positional and option.required:  # a name or a question needs no quotes
        return click.Argument(
            [name],
            nargs=-1,
            required=True,
            metavar=option.metavar,
            callback=lambda _, __, words: " ".join(words),
            shell_complete=completer(option.holds),
        )
    if option.positional:
        return click.Argument(
            [name], required=False, metavar=f"[{option.metavar}]", shell_complete=completer(option.holds)
        )
    settings: dict[str, Any] = {
        "help": option.help,
        "metavar": option.metavar or None,
        "shell_complete": completer(option.holds),
    }
    match option.holds:
        case Holds.FLAG:
            settings["is_flag"] = True
        case Holds.CHOICE:
            settings["type"] = click.Choice(option.choices)
        case Holds.NUMBER:
            settings["type"] = click.IntRange(min=1)
        case Holds.REPOSITORIES:
            settings["multiple"] = True
        case Holds.FIRST_DAY | Holds.LAST_DAY:
            settings["metavar"] = "DAY"
            settings["callback"] = lambda _, __, day: None if day is None else _seconds(day, option.holds)
    return click.Option([f"--{name.replace('_', '-')}"], **settings)


def _seconds(written: str, holds: Holds) -> int:
    """Of a day as a prompt may give it: 2026-03-01, yesterday or "last monday"."""
    is_last = holds is Holds.LAST_DAY
    if re.fullmatch(r"\d{4}-\d\d-\d\d", written):
        return seconds_of(written, last=is_last)
    from repotell.engine.prompts.dates import day_named

    return seconds_of(day_named(written, date.today(), last=is_last) or written, last=is_last)
