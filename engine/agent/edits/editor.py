"""The short path with a model: it writes one piece of code, repotell tests it, and it may repair it once."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

import msgspec

from repotell import resources
from repotell.engine.agent.checks.verdict import Objection, Verdict
from repotell.engine.agent.commands.shell import KEPT_OUTPUT_BYTES
from repotell.engine.agent.edits.drafts import Draft, Unfit
from repotell.engine.agent.edits.new_test import NewTest
from repotell.engine.agent.edits.source_file import SourceFile
from repotell.engine.agent.edits.unbound import unbound_names
from repotell.engine.agent.runs import Outcome, Turn
from repotell.engine.agent.steps.observations import command_excerpt
from repotell.engine.agent.steps.planner import BadReply, LimitReached, Planner, cost
from repotell.engine.agent.tools.encodings import encoded
from repotell.engine.agent.tools.registry import ToolError
from repotell.engine.agent.tools.workbench import Workbench
from repotell.engine.text.markdown import printable
from repotell.engine.text.redaction import REDACTED
from repotell.engine.text.tokens import count_tokens
from repotell.errors import ModelError
from repotell.models.chat import Message

MOST_SHOWN_TOKENS = 1000
_ADDED_TOKENS = 300
_FAILURE_TOKENS = 300
_FENCE = "```"
_CODE_BLOCK = re.compile(r"(?ms)^ *```[\w+#-]* *\n(.*?)^ *```")
_RULE = re.compile(r"([-=_^~⎯])\1{7,}")
"""Test runners draw these, and they would crowd out the failure."""
_UNREAD = "The model saw only that part of the code."


@dataclass(frozen=True)
class _Example:
    request: str
    reply: str


@dataclass(frozen=True)
class _Prompt:
    instruction: str
    examples: Sequence[_Example]


@cache
def _prefix(name: str) -> tuple[Message, ...]:
    """The same for every edit of a kind, so that a server reads it once."""
    prompt = msgspec.toml.decode(resources.text(f"prompts/edits/{name}.toml"), type=_Prompt)
    messages = [Message("system", " ".join(prompt.instruction.split()))]
    for example in prompt.examples:
        messages += [Message("user", example.request.strip()), Message("assistant", example.reply.strip())]
    return tuple(messages)


class Editor:
    def __init__(
        self, bench: Workbench, planner: Planner, verdict: Verdict, draft: Draft, record: Callable[[Turn], None]
    ) -> None:
        self._bench = bench
        self._planner = planner
        self._verdict = verdict
        self._draft = draft
        self._record = record
        self._original = bench.read(draft.file.path) if draft.file.text else b""
        self.unfinished = ""
        """For the open loop: the edit that was left in place, and what is wrong with it."""

    def run(self) -> Outcome | None:
        """None if the open loop must do the task, or the rest of it."""
        draft = self._draft
        pieces = [(title, "\n".join(lines)) for title, lines in draft.shown() if lines]
        shown = "\n".join(text for _, text in pieces)
        # What was hidden from the model would be missing from its reply.
        if printable(self._bench.secrets.hide(shown)) != shown or _FENCE in shown:
            return None
        blocks = [f"{title}:\n{_FENCE}\n{text}\n{_FENCE}" for title, text in pieces]
        messages = [*_prefix(draft.prompt), Message("user", "\n".join([*blocks, f"Task: {draft.task}", draft.ask()]))]
        budget = _ADDED_TOKENS + (count_tokens(shown) if draft.prompt == "change" else 0)
        needed = cost(messages) + 2 * (budget + _FAILURE_TOKENS)
        if count_tokens(shown) > MOST_SHOWN_TOKENS or needed > self._planner.writer.window:
            return None
        try:
            return self._write_and_repair(messages, budget)
        except LimitReached as limit:
            return self._verdict.outcome("limit", str(limit))
        except ModelError as error:
            if not self.unfinished:
                raise
            return self._verdict.outcome("gave-up", f"The model failed. {error}")

    def _write_and_repair(self, messages: list[Message], budget: int) -> Outcome | None:
        path = self._draft.file.path
        for title in (f"edit {path}", f"repair {path}"):
            try:
                reply = self._planner.code(messages, budget)
            except BadReply as bad:
                self._record(Turn("unusable reply", result=str(bad), ok=False))
                return None
            block = _CODE_BLOCK.search(reply)
            written = block[1] if block else reply
            problem = self._put(written, is_fenced=bool(block))
            objection = None if problem else self._objection()
            if objection:
                reason, output = self._bench.secrets.hide([objection.reason, objection.output[-KEPT_OUTPUT_BYTES:]])
                problem = f"{reason}\n{command_excerpt(_RULE.sub('', output), _FAILURE_TOKENS)}".strip()
                self.unfinished = f"A first step is done. {self._draft.summary} But: {problem}"
            self._record(Turn(title, "", "edit", {"path": path, "text": written}, problem or "Written.", not problem))
            if not problem:
                return self._verdict.outcome("done", self._draft.summary, [_UNREAD])
            if objection and objection.final:
                return self._verdict.outcome(
                    "gave-up", f"{self._draft.summary} The tests have to run before it counts."
                )
            messages += [Message("assistant", reply), Message("user", f"{problem}\n{self._draft.ask()}")]
        return None

    def _objection(self) -> Objection | None:
        objection = self._verdict.objection("")
        if not objection and isinstance(self._draft, NewTest) and self._verdict.runs_no_new_test():
            return Objection("The project's test command does not run that test. Write it as the other tests are.")
        return objection

    def _put(self, written: str, *, is_fenced: bool) -> str:
        """Writes the edit, or says why not."""
        file = self._draft.file
        try:
            if not is_fenced or not written.strip():
                raise Unfit(f"Reply with code between {_FENCE} marks.")
            if REDACTED in written:
                raise Unfit(f"{REDACTED} stands for a secret that you were not shown.")
            edited = self._draft.edited(written)
            _check_names(file, edited)
            self._bench.write(file.path, encoded(file.path, edited.text, self._original))
        except Unfit as unfit:
            return str(unfit)
        except ToolError as error:
            return str(self._bench.secrets.hide(error.cause))
        self._verdict.edited()
        return ""


def _check_names(before: SourceFile, after: SourceFile) -> None:
    if after.outline.language == "python":
        old, new = (unbound_names("\n".join(file.lines)) for file in (before, after))
        if unknown := sorted(new - old):
            raise Unfit(f"{unknown[0]} is not defined. Import it, or do without it.")
