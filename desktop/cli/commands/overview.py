from pathlib import Path
from typing import Any

import click

from repotell.desktop.cli.documents import writes
from repotell.desktop.cli.invocation import Invocation

_PAGES = click.Option(
    ["--pages"], type=click.Path(path_type=Path), metavar="FOLDER", help="Write linked pages, one for each component."
)


@writes("overview", "overview", _PAGES)
def command(invocation: Invocation, pages: Path | None, **values: Any) -> None:
    result: object
    with invocation.workspace() as workspace, invocation.job() as job:
        if pages is None:
            result, text = workspace.write("overview", job=job, **values), None
        else:
            written = workspace.overview_pages(pages, path=values["path"], force=invocation.force, job=job)
            result, text = {"pages": written, "warnings": job.warnings}, "\n".join(map(str, written))
    invocation.show(result, text)
