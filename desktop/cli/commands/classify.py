import click

from repotell.desktop.cli.invocation import Invocation, with_invocation
from repotell.desktop.cli.replies import read_prompt


@click.command("classify")
@click.argument("prompt", nargs=-1, required=True)
@with_invocation
def command(invocation: Invocation, prompt: tuple[str, ...]) -> None:
    """Show the route that PROMPT would take. With -, it is read from standard input."""
    text = read_prompt(prompt)
    with invocation.workspace() as workspace, invocation.job() as job:
        route = workspace.classify(text, job=job)
    rows = [("intent", route.intent), ("confidence", f"{route.confidence:.2f}"), *route.details]
    if route.candidates:
        rows.append(("candidates", ", ".join(route.candidates)))
    rows.append(("why", route.rationale))
    invocation.show(route, "\n".join(f"{name:12}{value}" for name, value in rows))
