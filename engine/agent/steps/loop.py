"""The agent: ask the model for one action, carry it out, show it the result, and again."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from repotell.engine.agent.checks.verdict import Verdict
from repotell.engine.agent.commands.shell import KEPT_OUTPUT_BYTES, Finished
from repotell.engine.agent.runs import Outcome, Turn
from repotell.engine.agent.steps.actions import FINISH, Action, action_schema
from repotell.engine.agent.steps.observations import command_excerpt, excerpt, observed
from repotell.engine.agent.steps.planner import BadReply, LimitReached, Planner, cost
from repotell.engine.agent.tools.evaluation import plain
from repotell.engine.agent.tools.registry import ToolError, ToolInfo, ToolRegistry
from repotell.engine.agent.tools.workbench import Workbench
from repotell.engine.prose.evidence import Evidence
from repotell.engine.text.redaction import REDACTED
from repotell.errors import Cancelled, ModelError, RepotellError, RequestError
from repotell.models.chat import Message

_MOST_REPEATS = 3
_MOST_BAD_REPLIES = 3
_MOST_FALSE_FINISHES = 3
_LONGEST_REPLY = 2000
_LONGEST_RESULT = 2000
_SLACK = 32  # redaction can lengthen a prompt
_MEND = "Mend that, or finish with success false."
_REPEATED = "You already did exactly this, and nothing has changed since. Do something else, or finish."


@dataclass(frozen=True)
class _Exchange:
    action: Action | None
    result: str

    def messages(self) -> list[Message]:
        return [Message("assistant", self.action.text if self.action else "{}"), Message("user", self.result)]

    def shortened(self) -> "_Exchange":
        """For an old step: what was done, without the bulk."""
        if not self.action:
            return self
        arguments = {name: excerpt(v, 30) if isinstance(v, str) else v for name, v in self.action.arguments.items()}
        return _Exchange(replace(self.action, arguments=arguments), excerpt(self.result, 30))


class Loop:
    def __init__(
        self,
        bench: Workbench,
        registry: ToolRegistry,
        planner: Planner,
        verdict: Verdict,
        record: Callable[[Turn], None],
    ) -> None:
        self._bench = bench
        self._registry = registry
        self._planner = planner
        self._record = record
        self._verdict = verdict
        self._reply_tokens = min(planner.writer.window // 4, _LONGEST_REPLY)
        self._result_tokens = min(planner.writer.window // 6, _LONGEST_RESULT)
        self._exchanges: list[_Exchange] = []
        self._seen: list[str] = []
        self._changes: set[bytes] = set()
        self._repeats = Counter[tuple[bytes, int]]()
        self._bad_replies = self._false_finishes = 0

    def run(self, opening: Sequence[Message], tools: Sequence[ToolInfo]) -> Outcome:
        if cost(opening) + self._reply_tokens > self._planner.writer.window:
            raise RequestError("The task is too long for the model's window.", "Shorten it, or raise `context_window`.")
        self._seen += [message.content for message in opening]
        schema, steps = action_schema(tools), self._bench.settings.agent_steps
        try:
            for _ in range(steps):
                if outcome := self._step(opening, schema):
                    return outcome
        except LimitReached as limit:
            return self._verdict.outcome("limit", str(limit))
        except ModelError as error:
            if not self._exchanges:
                raise
            return self._verdict.outcome("gave-up", f"The model failed. {error}")
        return self._verdict.outcome("limit", f"It took its {steps} steps (the setting `agent_steps`).")

    def _step(self, opening: Sequence[Message], schema: dict[str, Any]) -> Outcome | None:
        try:
            action = self._planner.ask(self._prompt(opening), Action, self._reply_tokens, schema)
        except BadReply as bad:
            self._bad_replies += 1
            self._note(None, str(bad), ok=False)
            stuck = self._bad_replies >= _MOST_BAD_REPLIES
            return self._verdict.outcome("gave-up", "The model's replies could not be used.") if stuck else None
        self._bad_replies = 0
        if action.tool == FINISH:
            return self._finish(action)
        self._bench.job.progress(action.title)
        result, ok = self._perform(action)
        # Repeating is fine after a new edit or command. Going back and forth adds none, so it is noticed too.
        if action.tool == "run" or (ok and action.tool in ("write_file", "edit_file", "install")):
            self._changes.add(action.key)
        self._repeats[state := (action.key, len(self._changes))] += 1
        self._note(action, result if self._repeats[state] == 1 else f"{result}\n{_REPEATED}", ok=ok)
        if self._repeats[state] >= _MOST_REPEATS:
            return self._verdict.outcome("gave-up", "The model kept repeating the same step.")
        return None

    def _perform(self, action: Action) -> tuple[str, bool]:
        secrets = self._bench.secrets
        try:
            text, old, new = (REDACTED in str(action.arguments.get(name)) for name in ("text", "old", "new"))
            if secrets.any_hidden and (text or (new and not old)):
                remedy = "Use edit_file on other lines, and leave that one alone."
                raise ToolError(f"{REDACTED} stands for a secret that you were not shown.", remedy)
            result = secrets.hide(plain(self._registry.invoke(self._bench, action.tool, (), action.arguments)))
        except Cancelled:
            raise
        except (Exception, SystemExit) as error:  # a user's tool can raise anything
            self._bench.job.check()
            said = error.strerror if isinstance(error, OSError) and error.strerror else error
            kind = "" if isinstance(error, RepotellError) else f"{type(error).__name__}: "
            return excerpt(secrets.hide(f"Error: {kind}{said}"), self._result_tokens), False
        match action.tool, result:
            case "run", {"exit_code": int(code), "output": str(output)}:
                self._verdict.ran(Finished(str(action.arguments.get("command")), code, output))
            case "write_file" | "edit_file", _:
                self._verdict.edited()
            case "install", _:
                self._verdict.installed()
        return observed(action, result, self._result_tokens), not (isinstance(result, dict) and result.get("exit_code"))

    def _finish(self, action: Action) -> Outcome | None:
        summary = str(action.arguments.get("summary", ""))
        if action.arguments.get("success", True) in (False, "false"):
            self._note(action, "Gave up.", ok=False)
            return self._verdict.outcome("gave-up", self._checked(summary) or "The model could not do the task.")
        if not (objection := self._verdict.objection(summary)):
            summary = self._checked(summary)
            self._note(action, "Accepted.", ok=True)
            return self._verdict.outcome("done", summary)
        if objection.final:
            self._note(action, f"Not done: {objection.reason}", ok=False)
            return self._verdict.outcome(
                "gave-up", "The changes are kept, but the tests have to run before they count as done."
            )
        self._false_finishes += 1
        reason, output = self._bench.secrets.hide([objection.reason, objection.output[-KEPT_OUTPUT_BYTES:]])
        shown = [f"Not done: {reason}", command_excerpt(output, self._result_tokens // 2), _MEND]
        self._note(action, "\n".join(filter(None, shown)), ok=False)
        if self._false_finishes < _MOST_FALSE_FINISHES:
            return None
        return self._verdict.outcome("gave-up", f"The model claimed success, but it was not done. {reason}")

    def _checked(self, summary: str) -> str:
        return self._planner.writer.checked(summary, [Evidence(text) for text in self._seen]) if summary else ""

    def _note(self, action: Action | None, result: str, *, ok: bool) -> None:
        self._exchanges.append(_Exchange(action, result))
        if not action:
            self._record(Turn("unusable reply", result=result, ok=False))
            return
        if action.tool != FINISH:
            self._seen += [result, *(map(str, action.arguments.values()) if ok else ())]
        self._record(Turn(action.title, action.thought, action.tool, action.arguments, result, ok))

    def _prompt(self, opening: Sequence[Message]) -> list[Message]:
        """Old steps shrink only when they must, and then for good, so that the server can reuse what it has read."""
        room = self._planner.writer.window - self._reply_tokens - cost(opening) - _SLACK
        exchanges = self._exchanges

        def recent() -> list[Message]:
            return [message for exchange in exchanges for message in exchange.messages()]

        for whole in (2, 1):
            if cost(recent()) > room:
                exchanges[:-whole] = [exchange.shortened() for exchange in exchanges[:-whole]]
        while len(exchanges) > 1 and cost(recent()) > room:
            del exchanges[: len(exchanges) // 2]
        if cost(recent()) > room:
            brief = exchanges[0].shortened()
            exchanges[0] = replace(brief, result=excerpt(exchanges[0].result, room - cost(brief.messages())))
        return [*opening, *recent()] if cost(recent()) <= room else list(opening)
