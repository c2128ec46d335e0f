import click

from repotell.desktop.cli.commands.apply import from_folder
from repotell.desktop.cli.invocation import Invocation, with_invocation


@click.command("undo")
@click.argument("run_id", metavar="ID")
@click.argument("paths", nargs=-1)
@with_invocation
def command(invocation: Invocation, run_id: str, paths: tuple[str, ...]) -> None:
    """Take back an applied run, or only its changes to PATHS."""
    with invocation.workspace() as workspace, invocation.job() as job:
        changed = workspace.undo(run_id, from_folder(invocation, workspace.repository.root, paths), job=job)
    invocation.show({"id": run_id, "paths": changed}, "\n".join(f"Restored {path}" for path in changed))
