"""Finds the subcommand that the arguments name, and runs it."""

import pkgutil
from functools import cache
from importlib import import_module

import click

from repotell.desktop.cli import commands
from repotell.errors import Cancelled, RequestError


class _Commands(click.Group):
    """Imports only the command that is run."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted({*_modules(), *_documents()})

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in _modules():
            command: click.Command = import_module(f"{commands.__name__}.{_modules()[cmd_name]}").command
            return command
        if cmd_name in _documents():
            from repotell.desktop.cli.documents import document_command

            return document_command(cmd_name, _documents()[cmd_name])
        return None


@cache
def _modules() -> dict[str, str]:
    return {module.name.replace("_", "-"): module.name for module in pkgutil.iter_modules(commands.__path__)}


def _documents() -> dict[str, str]:
    from repotell.engine.documents.registry import FOLDERS

    return {folder.replace("_", "-"): kind for kind, folder in FOLDERS.items()}


@click.group("repotell", cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="repotell")
def repotell() -> None:
    """Release notes, handovers, overviews and cited answers from a git repository, written on this device.

    With no command, opens the window.
    """


def run(arguments: list[str]) -> int:
    try:
        status = repotell.main(arguments, "repotell", standalone_mode=False)
    except click.Abort as error:
        raise Cancelled from error
    except click.ClickException as error:
        context = error.ctx if isinstance(error, click.UsageError) else None
        raise RequestError(
            error.format_message(), f"See `{context.command_path if context else 'repotell'} --help`."
        ) from error
    return status if isinstance(status, int) else 0
