import click

from repotell.desktop.cli.invocation import Invocation, with_invocation
from repotell.desktop.cli.window import open_window


@click.command("gui")
@click.argument("folder", required=False)
@with_invocation
def command(invocation: Invocation, folder: str | None) -> int:
    """Open the window, on FOLDER if one is given."""
    return open_window(folder or (None if invocation.repo == "." else invocation.repo), invocation.model)
