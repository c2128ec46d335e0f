import click

from repotell.desktop.cli.invocation import Invocation, with_invocation


@click.command("owners")
@click.argument("path", required=False)
@with_invocation
def command(invocation: Invocation, path: str | None) -> None:
    """Show who holds which code, and the bus factor.

    PATH narrows it to a folder or a file.
    """
    with invocation.workspace() as workspace, invocation.job() as job:
        owners = workspace.owners(path, job=job)
    invocation.show(owners)
