import click

from repotell.desktop.cli.invocation import Invocation, with_invocation
from repotell.desktop.cli.replies import host, mode_option


@click.command("chat")
@mode_option
@click.option("--resume", type=int, metavar="ID", help="Go on with a conversation that `conversations` lists.")
@click.option("-c", "--continue", "latest", is_flag=True, help="Go on with the most recent conversation.")
@with_invocation
def command(invocation: Invocation, mode: str | None, resume: int | None, latest: bool) -> None:
    """Talk about the repository, from a terminal or a pipe. Type `help` for the commands.

    With -o, the conversation is also saved as Markdown when it ends.
    """
    from repotell.desktop.cli.chat_loop import ChatLoop
    from repotell.engine.chat.conversations import Conversations
    from repotell.engine.chat.session import Chat
    from repotell.errors import RequestError

    conversations = Conversations()
    without_repository = resume is not None and conversations.get(resume).root is None
    if without_repository:
        mode = "assistant"
    with host(invocation, mode, prefer_repository=not without_repository) as opened:
        if latest and resume is None:
            if not (kept := conversations.list(opened)):
                raise RequestError("There is no conversation to continue.", "Start one with `repotell chat`.")
            resume = kept[0].id
        ChatLoop(invocation, opened, Chat(opened, resume, mode=mode)).run()
