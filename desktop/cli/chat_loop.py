"""A conversation in a terminal, or from a pipe."""

from __future__ import annotations

import io
import json
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import click

from repotell.desktop.cli import replies
from repotell.desktop.cli.replies import say
from repotell.engine.chat.conversations import Conversations
from repotell.engine.chat.library import PromptLibrary
from repotell.engine.chat.reply import Attachment, Reply, Turn
from repotell.engine.chat.session import Chat
from repotell.engine.home.storage import export
from repotell.engine.routing.route import MODES
from repotell.engine.text.document import as_json
from repotell.engine.text.markdown import printable
from repotell.engine.workspace import Workspace
from repotell.errors import Cancelled, RepotellError, RequestError
from repotell.job import Job

if TYPE_CHECKING:
    from repotell.desktop.cli.invocation import Invocation
    from repotell.engine.app import App

_HELP = """\
history, h       The messages so far
clear, c         Start a new conversation; this one is kept
quit, exit, q    Leave
/as ROUTE        Do the last message again as notes, handover, overview, question, research, task or coding
/retry           Ask the model again
/mode [MODE]     Show or change the mode
/attach FILE     Give the next message a file, as FILE or FILE=DESCRIPTION
/apply, /undo    Apply the last task's changes to the repository, or take them back
/prompts [N]     List the prompt library, or send prompt N
/save FILE       Save the last reply as Markdown
/export FILE     Save the conversation as Markdown
Say "drop the Dependencies section", "make it shorter" or "undo" to edit the last document.
End a line with \\ to go on in the next. Ctrl-C stops a reply."""
_BARE = {"history": "history", "h": "history", "clear": "clear", "c": "clear", "help": "help", "?": "help"}
_QUIT = ("quit", "exit", "q")


class ChatLoop:
    def __init__(self, invocation: Invocation, host: Workspace | App, chat: Chat) -> None:
        self._invocation, self._host, self._chat = invocation, host, chat
        self._workspace = host if isinstance(host, Workspace) else None
        self._interactive = sys.stdin.isatty()
        self._attached: tuple[Attachment, ...] = ()
        self._held: list[int] = []

    def run(self) -> None:
        if self._interactive:
            self._welcome()
        try:
            for line in self._lines():
                if line.lower().removeprefix("/") in _QUIT:
                    break
                self._take(line)
        finally:
            if self._invocation.output and (held := list(filter(None, [*self._held, self._chat.id]))):
                text = "\n".join(map(Conversations().markdown, held))
                export(self._invocation.output, text, force=self._invocation.force)

    def _welcome(self) -> None:
        with suppress(ImportError):  # Windows' console edits lines by itself
            import readline

            readline.parse_and_bind("set enable-bracketed-paste on")  # so that pasted lines are one message
            for turn in self._chat.turns():
                readline.add_history(printable(" ".join(turn.prompt.split())))
        about = self._workspace.repository.name if self._workspace else "no repository"
        say(f"repotell: {about}, {self._chat.mode} mode. Type help for the commands, or quit to leave.", dim=True)
        if self._chat.id is not None:
            self._history("")

    def _lines(self) -> Iterator[str]:
        if isinstance(sys.stdin, io.TextIOWrapper):
            sys.stdin.reconfigure(encoding=None if self._interactive else "utf-8-sig", errors="replace", newline=None)
        begun = ""
        while True:
            try:
                line = self._read("… " if begun else "> ").rstrip()
            except EOFError:
                break
            except KeyboardInterrupt:
                if not self._interactive:
                    raise
                line = begun = ""
                say("")
            if line.endswith("\\"):
                begun += f"{line[:-1]}\n"
            elif message := (begun + line).strip():
                begun = ""
                yield message
        if begun.strip():
            yield begun.strip()

    def _read(self, cue: str) -> str:
        if self._interactive and sys.stdout.isatty():
            return input(cue)
        if self._interactive:  # `input` would write it among the results
            click.echo(cue, nl=False, err=True)
        return input()

    def _take(self, line: str) -> None:
        commands: dict[str, Callable[[str], None]] = {
            "apply": lambda _: self._change("Applied", Workspace.apply),
            "as": self._reroute,
            "attach": self._attach,
            "clear": self._clear,
            "export": self._export,
            "help": lambda _: self._print({"help": _HELP}, _HELP),
            "history": self._history,
            "mode": self._mode,
            "prompts": self._prompts,
            "retry": self._retry,
            "save": self._save,
            "undo": self._undo,
        }
        slashed = re.fullmatch(r"/([a-z]+)(?:\s+(.*))?", line, re.IGNORECASE | re.DOTALL)
        name = slashed[1].lower() if slashed else _BARE.get(line.lower())
        try:
            if name is None:
                self._send(line)
            elif action := commands.get(_BARE.get(name, name)):
                action((slashed and slashed[2]) or "")
            else:
                raise RequestError(f"There is no command /{name}.", "Type help for the list.")
        except (Cancelled, KeyboardInterrupt, click.Abort):
            if not self._interactive:
                raise
            say("\nStopped.")
        except RepotellError as error:
            if not (self._interactive or isinstance(error, RequestError)):
                raise  # the conversation cannot be stored, and a script must learn of it
            say(f"error: {error}")

    def _print(self, data: object, text: str, *, is_markdown: bool = False) -> None:
        """With --json, one object a line."""
        if self._invocation.as_json:
            self._invocation.print(json.dumps(as_json(data)) + "\n", is_markdown=False)
        else:
            self._invocation.print(printable(text).rstrip("\n") + "\n\n", is_markdown=is_markdown)

    def _reply(self, get: Callable[[Job], Reply]) -> None:
        with self._invocation.job() as job:
            reply = get(job)
        refused = reply.kind in ("refusal", "failure")
        text = re.sub(r"\\(\W)", r"\1", reply.markdown) if refused else reply.markdown
        choices = [f"  {number}. {choice.label}" for number, choice in enumerate(reply.suggestions, 1)]
        self._print(reply, "\n".join([text.rstrip(), *choices]), is_markdown=not (refused or choices or reply.is_plain))
        if reply.said:
            say(re.sub(r"\\(\W)", r"\1", reply.said), dim=True)
        if reply.kind == "run" and reply.result.changes and self._workspace and reply.result.root:
            say("Nothing has changed yet. /apply makes these changes in the repository.", dim=True)

    def _send(self, prompt: str) -> None:
        inputs, self._attached = self._attached, ()
        self._reply(lambda job: self._chat.send(prompt, inputs=inputs, job=job, on_route=replies.show_route))

    def _last(self, wanted: Callable[[Turn], object] = bool, what: str = "message") -> Turn:
        if turn := next(filter(wanted, reversed(self._chat.turns())), None):
            return turn
        raise RequestError(f"This conversation has no {what} yet.", "Type help for the commands.")

    def _reroute(self, intent: str) -> None:
        self._reply(lambda job: self._chat.reroute(self._last().id, intent, job=job, on_route=replies.show_route))

    def _retry(self, _: str) -> None:
        self._reply(lambda job: self._chat.retry(self._last().id, job=job, on_route=replies.show_route))

    def _history(self, _: str) -> None:
        turns = self._chat.turns()
        lines = [
            f"{n:3}. {' '.join(turn.prompt.split())[:200]}\n     → {turn.reply.title if turn.reply else 'No reply'}"
            for n, turn in enumerate(turns, 1)
        ]
        self._print({"history": turns}, "\n".join(lines) or "No messages yet.")

    def _clear(self, _: str) -> None:
        self._held += [self._chat.id] if self._chat.id else []
        self._chat, self._attached = Chat(self._host, mode=self._chat.mode), ()
        say("This is a new conversation.", dim=True)

    def _mode(self, mode: str) -> None:
        self._chat.mode = mode or self._chat.mode
        say("\n".join(f"{'*' if name == self._chat.mode else ' '} {name:12}{what}" for name, what in MODES.items()))

    def _attach(self, written: str) -> None:
        self._attached += replies.attachments([written.strip("'\"")])
        say(f"Attached to the next message: {', '.join(item.name for item in self._attached)}", dim=True)

    def _change(self, verb: str, change: Callable[..., list[str]]) -> None:
        reply = self._last(lambda turn: turn.reply and turn.reply.run_id, "task").reply
        if not (self._workspace and reply and reply.run_id):
            raise RequestError("No repository is open.", "The files that it made are listed in its reply.")
        with self._invocation.job() as job:
            paths = change(self._workspace, reply.run_id, job=job)
        self._print({"paths": paths}, f"{verb} the changes to {', '.join(paths) or 'no file'}.")

    def _undo(self, _: str) -> None:
        """Of a task's changes and an edit to a document, whichever came last."""
        earlier = (turn.reply for turn in reversed(self._chat.turns()) if turn.reply)
        last = next((reply for reply in earlier if reply.run_id or reply.route.about_last == "edit"), None)
        if last and not last.run_id:
            self._send("undo")
        else:
            self._change("Took back", Workspace.undo)

    def _prompts(self, number: str) -> None:
        with self._invocation.job() as job:
            prompts = PromptLibrary().list(self._workspace, job)
        if not number:
            self._print({"prompts": prompts}, replies.prompt_lines(prompts))
        elif chosen := {str(n): prompt for n, prompt in enumerate(prompts, 1)}.get(number):
            self._send(chosen.text)
        else:
            raise RequestError(f"There is no prompt {number}.", "/prompts lists them.")

    def _save(self, file: str) -> None:
        reply = self._last(lambda turn: turn.reply and turn.reply.kind in ("document", "answer", "run"), "reply").reply
        self._write(file, reply.markdown if reply else "")

    def _export(self, file: str) -> None:
        self._last()
        self._write(file, Conversations().markdown(self._chat.id or 0))

    def _write(self, file: str, text: str) -> None:
        if not file:
            raise RequestError("No file was named.", "Give one after the command.")
        export(Path(file.strip("'\"")), text, force=self._invocation.force)
        say(f"Saved {file}.", dim=True)
