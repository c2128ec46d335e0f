import pprint
import sys
from contextlib import redirect_stdout

import click

from repotell.desktop.cli.invocation import Invocation, with_invocation


@click.command("eval")
@click.argument("code")
@click.option("--full-python", is_flag=True, help="Use the project's own Python, in the sandbox.")
@with_invocation
def command(invocation: Invocation, code: str, full_python: bool) -> None:
    """Evaluate Python in which the tools are plain functions. A CODE of - is read from standard input."""
    from repotell.engine.agent.tools.evaluation import EvaluationError
    from repotell.engine.text.markdown import printable

    code = sys.stdin.buffer.read().decode(errors="replace") if code == "-" else code
    try:
        with invocation.workspace() as workspace, invocation.job() as job, redirect_stdout(sys.stderr):
            result = workspace.eval(code, full_python=full_python, job=job)
    except EvaluationError as error:
        click.echo(printable(error.stdout), nl=False, err=invocation.as_json)
        raise
    shown = "" if result.value is None else result.value
    if not isinstance(shown, str):
        shown = pprint.pformat(shown, width=200, sort_dicts=False)
    invocation.show(result, result.stdout + shown)
