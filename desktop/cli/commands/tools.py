import sys
from contextlib import redirect_stdout

import click

from repotell.desktop.cli.invocation import Invocation, with_invocation


@click.command("tools")
@click.argument("name", required=False)
@click.option("--write", metavar="FILE", help="Save standard input as .repotell/tools/FILE.")
@click.option("--revoke", is_flag=True, help="Withdraw your consent to this repository's tools.")
@with_invocation
def command(invocation: Invocation, name: str | None, write: str | None, revoke: bool) -> None:
    """List the agent's tools, or describe the one called NAME."""
    from repotell.engine.agent.service import project_tools_of
    from repotell.engine.agent.tools.project_tools import FOLDER

    with invocation.workspace() as workspace, invocation.job() as job, redirect_stdout(sys.stderr):
        project = project_tools_of(workspace.repository)
        if revoke:
            project.revoke()
        if write:
            click.echo(
                f"Wrote {project.write(write, sys.stdin.buffer.read().decode('utf-8-sig', 'replace'))}", err=True
            )
        tools = workspace.tools(job=job)
        tools = [workspace.registry.get(name)] if name else tools
        files = [
            {"path": f"{FOLDER}/{file.name}", "tools": file.tools, "error": file.error} for file in project.files()
        ]
        if project.consent() == "needed" and not invocation.project_tools:
            click.echo(f"{FOLDER} holds this repository's own tools. --project-tools runs and loads them.", err=True)
    listed = (f"{info.usage}\n    {info.doc if name else info.doc.partition(chr(10))[0]}".rstrip() for info in tools)
    invocation.show({"tools": tools, "project_files": files, "warnings": job.warnings}, "\n".join(listed))
