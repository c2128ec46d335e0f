import click

from repotell.desktop.cli.invocation import Invocation, with_invocation
from repotell.desktop.cli.replies import host, mode_option, read_prompt, show_route


@click.command("ask")
@click.argument("prompt", nargs=-1, required=True)
@mode_option
@click.option("--as", "intent", metavar="ROUTE", help="Take this route, such as notes, question or task.")
@click.option("--input", "inputs", multiple=True, metavar="FILE[=DESCRIPTION]", help="A file for a task to use.")
@with_invocation
def command(
    invocation: Invocation, prompt: tuple[str, ...], mode: str | None, intent: str | None, inputs: tuple[str, ...]
) -> int:
    """Work out what PROMPT asks for, and do it. With -, it is read from standard input."""
    from repotell.desktop.cli.replies import attachments
    from repotell.engine.chat.dispatch import ask
    from repotell.engine.prompts.words import checked_prompt

    text, files = checked_prompt(read_prompt(prompt)), attachments(inputs)
    with host(invocation, mode) as opened, invocation.job() as job:
        reply = ask(opened, text, mode or "unified", job, intent=intent, inputs=files, on_route=show_route)
    invocation.show(reply, reply.markdown if reply.is_plain else None)
    return int(reply.kind == "run" and reply.result.status != "done")
