"""Whether a task is done, judged by what can be seen and not by what the model says."""

import re
from dataclasses import dataclass

from repotell.engine.agent.commands.shell import Finished
from repotell.engine.agent.steps.observations import command_excerpt
from repotell.engine.agent.tools.editing import syntax_problem
from repotell.engine.agent.tools.registry import ToolError
from repotell.engine.agent.tools.workbench import Workbench
from repotell.engine.text import markdown
from repotell.engine.text.templates import counted

_COMMAND_START = r"(?:^|[;&|(\n]\s*)(?:\w+=\S*\s+)*(?:\S*/)?"
_TEST = re.compile(
    _COMMAND_START + r"(?:(?:uv|poetry) run |npx |python[\d.]* -m )?"
    r"(?:pytest|unittest|tox|nox|jest|vitest|mocha|rspec|phpunit|ctest|mypy|tsc|make|mvnw?|gradlew?|node --test"
    r"|(?:cargo|go|dotnet|npm|pnpm|yarn|bun)(?: run)? (?:test|build|check)|(?:python[\d.]*|node|(?:ba)?sh) \S*test)"
)
_LOOK = re.compile(
    r"(?:\s*+(?:ls|cat|grep|rg|find|head|tail|pwd|which|git|tree|echo|true|cd)\b[^;&|>\n]*+(?:[;&|\n]++|$))+"
)
_MASK = re.compile(r"\s\|\|?\s|;\s|\n")
_ASKS_FOR_A_RUN = re.compile(
    r"\b(?:run|execute|test|check|verify|build|compile|measure|time|benchmark|profile|lint|count|compute|calculate"
    r"|try|reproduce|tell|what|which|how|does)\b",
    re.IGNORECASE,
)
_ASKS_FOR_A_CHANGE = re.compile(
    r"\b(?:add|fix|mend|change|rename|remove|delete|replace|refactor|implement|write|create|update|make|move|bump"
    r"|extract|convert|generate|save|export|produce)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class _Ran:
    finished: Finished
    edits: int


class Verdict:
    def __init__(self, bench: Workbench, task: str) -> None:
        self._bench = bench
        self._task = task
        self._edits = 0
        self._test: _Ran | None = None
        self._last: _Ran | None = None

    def edited(self) -> None:
        self._edits += 1

    def ran(self, finished: Finished) -> None:
        """A command that only looks proves nothing, and one that passes does not excuse failing tests."""
        if _TEST.search(finished.command):
            self._test = self._last = _Ran(finished, self._edits)
        elif not _LOOK.fullmatch(finished.command[:500]):
            self.edited()
            self._last = _Ran(finished, self._edits)

    def objection(self, summary: str) -> str | None:
        """Why success cannot be claimed yet. Tests that ran before the last edit are run again."""
        changes, outputs = self._bench.changes(), self._bench.output_files()
        is_query = _ASKS_FOR_A_RUN.search(self._task) and not _ASKS_FOR_A_CHANGE.search(self._task)
        if not (changes or outputs or (self._last and (is_query or not self._bench.repository))):
            return "No file has been changed or written" + (", and no command has run." if not self._last else ".")
        folder = self._bench.outputs_folder if self._bench.repository else "outputs"
        for name in re.findall(rf"(?<![\w/-]){folder}/[\w./-]*\w", f"{self._task} {summary}"):
            if not (self._bench.scratch.tree / name).exists():
                return f"{name} does not exist."
        if outputs and not changes and not any(outputs.values()):
            return "The output files are empty."
        if self._test and not self._test_again(self._test):
            return f"`{self._test.finished.command}` has not run since the last change."
        for ran in filter(None, (self._test, self._last)):
            if ran.finished.exit_code:
                said = f"`{ran.finished.command}` ended with exit code {ran.finished.exit_code}."
                return f"{said}\n{command_excerpt(ran.finished.output, 250)}"
        for change in changes if not self._test else ():
            if change.after and not change.after.is_link:
                before = change.before.data if change.before else None
                if problem := syntax_problem(change.path, before, change.after.data):
                    return f"{change.path} does not parse: {problem}."
        return None

    def _test_again(self, test: _Ran) -> bool:
        """Make the tests' result current, and their own: in `pytest | tail`, the exit code is tail's."""
        command = test.finished.command
        if (start := _TEST.search(command)) and (mask := _MASK.search(command, start.end())):
            command = command[: mask.start()]
        if (command, self._edits) != (test.finished.command, test.edits):
            try:
                self._test = _Ran(self._bench.shell.run(command), self._edits)
            except ToolError:
                return False
            self._last = self._test if self._last is test else self._last
        return True

    def evidence(self) -> tuple[str, ...]:
        changed, outputs = len(self._bench.changes()), len(self._bench.output_files())
        facts = [f"{counted(changed, 'file')} changed."] * bool(changed)
        facts += [f"{counted(outputs, 'output file')} written."] * bool(outputs)
        facts = facts or ["No file was changed or written."]
        for ran in dict.fromkeys(filter(None, (self._test, self._last))):
            ending = f"ended with exit code {ran.finished.exit_code}" if ran.finished.exit_code else "passed"
            when = "" if ran.edits == self._edits else ", before the last change"
            facts.append(f"{markdown.code(ran.finished.command[:200])} {ending}{when}.")
        return (*facts, *["No command was run to check it."] * bool((changed or outputs) and not self._last))
