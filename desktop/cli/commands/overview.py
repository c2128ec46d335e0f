from pathlib import Path
from typing import Any

import click

from repotell.desktop.cli.documents import writes
from repotell.desktop.cli.invocation import Invocation
from repotell.errors import RequestError

_PAGES = click.Option(
    ["--pages"], type=click.Path(path_type=Path), metavar="FOLDER", help="Write linked pages, one for each component."
)
_CHECK = click.Option(
    ["--check"],
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="List what a Markdown file names that no longer exists, and exit 1 if there is any.",
)


@writes("overview", "overview", _PAGES, _CHECK)
def command(invocation: Invocation, pages: Path | None, check: Path | None, **values: Any) -> int:
    if check is None:
        _write(invocation, pages, values)
        return 0
    if pages or values["path"]:
        raise RequestError("--check takes neither --pages nor --path.", "Give it only the file to check.")
    with invocation.workspace() as workspace, invocation.job() as job:
        checked = workspace.overview_check(check, job=job)
    invocation.show(checked)
    return 1 if checked.stale else 0


def _write(invocation: Invocation, pages: Path | None, values: dict[str, Any]) -> None:
    result: object
    with invocation.workspace() as workspace, invocation.job() as job:
        if pages is None:
            result, text = workspace.write("overview", job=job, **values), None
        else:
            written = workspace.overview_pages(pages, path=values["path"], force=invocation.force, job=job)
            result, text = {"pages": written, "warnings": job.warnings}, "\n".join(map(str, written))
    invocation.show(result, text)
