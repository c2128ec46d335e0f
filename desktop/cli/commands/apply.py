import click

from repotell.desktop.cli.invocation import Invocation, with_invocation


@click.command("apply")
@click.argument("run_id", metavar="ID")
@click.argument("paths", nargs=-1)
@with_invocation
def command(invocation: Invocation, run_id: str, paths: tuple[str, ...]) -> None:
    """Apply a run's diff to the repository, or only its changes to PATHS."""
    with invocation.workspace() as workspace, invocation.job() as job:
        changed = workspace.apply(run_id, paths or None, job=job)
    invocation.show({"id": run_id, "paths": changed}, "\n".join(f"Applied {path}" for path in changed))
    click.echo(f"To take it back: repotell undo {run_id}", err=True)
