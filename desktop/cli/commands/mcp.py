import click

from repotell.desktop.cli.invocation import Invocation, with_invocation


@click.command("mcp")
@with_invocation
def command(invocation: Invocation) -> None:
    """Serve the reading commands to an editor, over MCP on standard input and output.

    The editor may send what it reads to its own model.
    """
    from repotell.desktop.mcp.server import serve

    with invocation.workspace() as workspace:
        serve(workspace)
