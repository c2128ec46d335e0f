from datetime import datetime, timedelta
from pathlib import Path
from typing import Literal

import click

from repotell.desktop.cli.invocation import Invocation, with_invocation

_DAY = click.DateTime(["%Y-%m-%d"])


@click.command("notes")
@click.argument("revisions", metavar="[RANGE]", required=False)
@click.option("--path", metavar="DIR", help="Only the changes under DIR.")
@click.option("--all", "whole", is_flag=True, help="The whole changelog.")
@click.option("--since", type=_DAY, metavar="DAY", help="What landed from DAY (2026-03-01) on, in place of a range.")
@click.option("--until", type=_DAY, metavar="DAY", help="What landed up to and including DAY.")
@click.option("--audience", type=click.Choice(["users", "developers"]), help="Developers also get internal work.")
@click.option("--template", metavar="FILE", help="A Jinja template of your own.")
@click.option("--prepend", type=click.Path(path_type=Path), metavar="FILE", help="Add the release to a CHANGELOG.md.")
@click.option("--regenerate", is_flag=True, help="Ask the model again, instead of reusing its words.")
@with_invocation
def command(
    invocation: Invocation,
    revisions: str | None,
    path: str | None,
    whole: bool,
    since: datetime | None,
    until: datetime | None,
    audience: Literal["users", "developers"] | None,
    template: str | None,
    prepend: Path | None,
    regenerate: bool,
) -> None:
    """Write release notes.

    RANGE is a tag, A..B or A.. (up to HEAD). Without one: what is unreleased, or else the latest release.
    """
    if whole and (revisions or since or until or prepend):
        raise click.UsageError("--all covers every release, so it takes no range, dates or --prepend.")
    with invocation.workspace() as workspace, invocation.job() as job:
        if whole:
            changelog = workspace.changelog(path=path, audience=audience, template=template, job=job)
        else:
            notes = workspace.notes(
                revisions,
                path=path,
                since=int(since.timestamp()) if since else None,
                until=int((until + timedelta(days=1)).timestamp()) - 1 if until else None,
                audience=audience,
                template=template,
                job=job,
                fresh=regenerate,
            )
    if prepend:
        notes.prepend_to(prepend)
        click.echo(f"Added to {prepend}.", err=True)
    if not prepend or invocation.as_json or invocation.output:
        invocation.show(changelog if whole else notes)
