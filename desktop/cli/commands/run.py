import sys
from contextlib import redirect_stdout
from pathlib import Path

import click

from repotell.desktop.cli.invocation import Invocation, with_invocation


@click.command("run")
@click.argument("task")
@click.option("--input", "files", multiple=True, metavar="FILE[=DESCRIPTION]", help="A file for the task; repeatable.")
@click.option("--inputs", type=click.Path(path_type=Path), metavar="JSON", help="A list of path and description.")
@click.option("--work-dir", type=click.Path(path_type=Path), metavar="DIR", help="Where output files go.")
@click.option("--attach", multiple=True, metavar="REPO", help="Another repository to read; repeatable.")
@with_invocation
def command(
    invocation: Invocation,
    task: str,
    files: tuple[str, ...],
    inputs: Path | None,
    work_dir: Path | None,
    attach: tuple[str, ...],
) -> int:
    """Do TASK on a scratch copy, and show the diff. Exits 1 unless it is done."""
    from repotell.engine.agent.inputs import parse_input, read_input_list

    given = [*map(parse_input, files), *(read_input_list(inputs) if inputs else ())]
    with invocation.workspace() as workspace, invocation.job() as job, redirect_stdout(sys.stderr):
        run = workspace.run(task, inputs=given, work_dir=work_dir, others=attach, job=job)
    invocation.show(run)
    if run.changes:
        click.echo(f"Nothing has changed yet. To take these changes: repotell apply {run.id}", err=True)
    return 0 if run.status == "done" else 1
