from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

import click

from repotell.desktop.cli.documents import writes
from repotell.desktop.cli.invocation import Invocation

if TYPE_CHECKING:
    from repotell.engine.documents.notes.document import Notes

_PREPEND = click.Option(
    ["--prepend"], type=click.Path(path_type=Path), metavar="FILE", help="Add the release to a changelog."
)
_DIFF = click.Option(["--diff"], is_flag=True, help="Show what --prepend would change, and write nothing.")


@writes("notes", "release_notes", _PREPEND, _DIFF)
def command(invocation: Invocation, prepend: Path | None, diff: bool, **values: Any) -> None:
    if prepend and values["all"]:
        raise click.UsageError("--all covers every release, so it takes no --prepend.")
    if diff and not prepend:
        raise click.UsageError("--diff shows the change to a changelog, so it needs --prepend FILE.")
    with invocation.workspace() as workspace, invocation.job() as job:
        notes = workspace.write("release_notes", job=job, **values)
    if not prepend:
        invocation.show(notes)
        return
    edit = cast("Notes", notes).changelog_edit(prepend)
    if diff:
        invocation.show(edit, edit.diff)
    else:
        edit.write()
        click.echo(f"Added to {prepend}.", err=True)
        if invocation.as_json or invocation.output or values["format"]:
            invocation.show(notes)
    for remark in edit.remarks:
        click.echo(remark, err=True)
