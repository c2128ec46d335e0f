import click

from repotell.desktop.cli.invocation import Invocation, with_invocation
from repotell.desktop.cli.replies import host, prompt_lines


@click.command("prompts")
@click.argument("action", type=click.Choice(["list", "save", "delete"]), default="list", metavar="[ACTION]")
@click.argument("title", required=False)
@click.argument("text", required=False)
@with_invocation
def command(invocation: Invocation, action: str, title: str | None, text: str | None) -> None:
    """List ready prompts for this repository and your own, or `save TITLE TEXT`, or `delete TITLE`.

    In TEXT, {latest}, {previous}, {person}, {folder}, {file} and {project} are filled from the repository.
    """
    from repotell.engine.chat.library import PromptLibrary

    library = PromptLibrary()
    if action == "save" and title is not None and text is not None:
        invocation.show(saved := library.save(title, text), f"Saved {saved.title}.")
    elif action == "delete" and title is not None and text is None:
        library.delete(title)
        invocation.show({"title": title}, f"Deleted {title}.")
    elif action == "list" and title is None:
        with host(invocation, "assistant", prefer_repository=True) as opened, invocation.job() as job:
            prompts = library.list(opened, job)
        invocation.show({"prompts": prompts}, prompt_lines(prompts))
    else:
        raise click.UsageError("Write it as: prompts, prompts save TITLE TEXT, or prompts delete TITLE.")
