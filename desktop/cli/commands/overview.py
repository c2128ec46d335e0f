from pathlib import Path

import click

from repotell.desktop.cli.invocation import Invocation, with_invocation


@click.command("overview")
@click.option("--path", metavar="DIR", help="Describe only this folder or file.")
@click.option(
    "--pages", type=click.Path(path_type=Path), metavar="FOLDER", help="Write linked pages, one for each component."
)
@with_invocation
def command(invocation: Invocation, path: str | None, pages: Path | None) -> None:
    """Describe the architecture, with a diagram."""
    result: object
    with invocation.workspace() as workspace, invocation.job() as job:
        if pages is None:
            result, text = workspace.overview(path=path, job=job), None
        else:
            written = workspace.overview_pages(pages, path=path, force=invocation.force, job=job)
            result, text = {"pages": written, "warnings": job.warnings}, "\n".join(map(str, written))
    invocation.show(result, text)
