from pathlib import Path
from typing import Any

import click

from repotell.desktop.cli.documents import writes
from repotell.desktop.cli.invocation import Invocation

_PREPEND = click.Option(
    ["--prepend"], type=click.Path(path_type=Path), metavar="FILE", help="Add the release to a CHANGELOG.md."
)


@writes("notes", "release_notes", _PREPEND)
def command(invocation: Invocation, prepend: Path | None, **values: Any) -> None:
    if prepend and values["all"]:
        raise click.UsageError("--all covers every release, so it takes no --prepend.")
    with invocation.workspace() as workspace, invocation.job() as job:
        notes = workspace.write("release_notes", job=job, **values)
    if prepend:
        from repotell.engine.documents.notes.changelog_file import prepend_release

        prepend_release(prepend.expanduser(), notes)
        click.echo(f"Added to {prepend}.", err=True)
    if not prepend or invocation.as_json or invocation.output:
        invocation.show(notes)
