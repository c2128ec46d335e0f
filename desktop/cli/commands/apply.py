from pathlib import Path

import click

from repotell.desktop.cli.invocation import Invocation, with_invocation


@click.command("apply")
@click.argument("run_id", metavar="ID")
@click.argument("paths", nargs=-1)
@with_invocation
def command(invocation: Invocation, run_id: str, paths: tuple[str, ...]) -> None:
    """Apply a run's diff to the repository, or only its changes to PATHS."""
    with invocation.workspace() as workspace, invocation.job() as job:
        changed = workspace.apply(run_id, from_folder(invocation, workspace.repository.root, paths), job=job)
    invocation.show({"id": run_id, "paths": changed}, "\n".join(f"Applied {path}" for path in changed))
    click.echo(f"To take it back: repotell undo {run_id}", err=True)


def from_folder(invocation: Invocation, root: Path, paths: tuple[str, ...]) -> list[str] | None:
    """As git takes them: from the current folder, or from the one that --repo names. No path means all."""
    folder = Path(invocation.repo).expanduser().resolve()
    start = folder.relative_to(root) if folder.is_dir() and folder.is_relative_to(root) else Path()
    return [str(start / path.strip()) for path in paths] or None
