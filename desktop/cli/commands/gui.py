import click

from repotell.desktop.cli.invocation import Invocation, with_invocation


@click.command("gui")
@click.argument("folder", required=False)
@with_invocation
def command(invocation: Invocation, folder: str | None) -> int:
    """Open the window, on FOLDER if one is given."""
    from repotell.errors import RepotellError

    try:
        from repotell.desktop.gui.launch import launch
    except ImportError as error:
        raise RepotellError(f"Qt could not be loaded: {error}.", "Install the libraries in docs/install.md.") from error
    return launch(folder or (None if invocation.repo == "." else invocation.repo), invocation.model)
