"""Whether a task is done, judged by what repotell sees for itself and not by what the model says or runs."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from repotell.engine.agent.checks import findings
from repotell.engine.agent.checks.testing import Tester
from repotell.engine.agent.commands.shell import Finished, Refused
from repotell.engine.agent.copy.changes import Difference
from repotell.engine.agent.copy.files import Change
from repotell.engine.agent.runs import Outcome, Status, Tested
from repotell.engine.agent.tools.editing import syntax_problem
from repotell.engine.agent.tools.encodings import mixes_encodings
from repotell.engine.agent.tools.workbench import Workbench
from repotell.engine.text.markdown import code
from repotell.engine.text.sentences import split_sentences
from repotell.engine.text.templates import counted

_LOOK = re.compile(
    r"(?:\s*+(?:ls|cat|grep|rg|find|head|tail|pwd|which|git|tree|echo|true|cd|sed -n)\b[^;&|>\n]*+(?:[;&|\n]++|$))+"
)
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
_TESTS = re.compile(r"\b(?:(?:py|unit|vi)?tests?|tested|suite|specs?)\b", re.IGNORECASE)
_SUCCESS = re.compile(r"\b(?:pass(?:e[sd]|ing)?|green|succe\w+|ok|fine|works?|no \w* ?fail\w+)\b", re.IGNORECASE)
_MOST_LISTED = 5


@dataclass(frozen=True)
class Objection:
    reason: str
    output: str = ""
    """Of the command that shows it."""
    final: bool = False
    """Whether the model can do nothing about it."""


class Verdict:
    def __init__(self, bench: Workbench, task: str) -> None:
        self._bench = bench
        self._task = task
        self._tester = Tester(bench)
        self._last: Finished | None = None
        self._edited_since = False
        self._by_products: set[str] = set()
        """Those that testing has since cleared away."""

    def ran(self, finished: Finished) -> None:
        """The model's last command never shows success. Where there are no tests, it can show failure."""
        if not _LOOK.fullmatch(finished.command[:500]):
            self.edited()
            self._last, self._edited_since = finished, False

    def edited(self) -> None:
        self._edited_since = True
        if not self._bench.repository:  # there is no diff by which to tell that the results are stale
            self._tester.forget()

    def installed(self) -> None:
        self.edited()
        self._tester.forget()

    def objection(self, summary: str) -> Objection | None:
        """Why success cannot be claimed yet."""
        difference = self._bench.difference()
        if difference.uncarried:
            return Objection(" ".join(_uncarried(difference)))
        changes = difference.changes
        self._by_products.update(difference.by_products)
        if reason := self._missing_work(changes, summary) or _damage(changes):
            return Objection(reason)
        tests: Sequence[Tested] = ()
        if changes or not self._bench.repository or _TESTS.search(self._task):
            tests = self._tester.test(changes)
        for test in tests:
            if test.result in ("failed", "refused"):
                refused = test.result == "refused"
                return Objection(findings.described(test), "" if refused else self._tester.output, final=refused)
        is_tested = any(test.result in ("passed", "fails-anyway") for test in tests)
        return None if changes and is_tested else self._failed_command()

    def runs_no_new_test(self) -> bool:
        """Whether tests were counted, and no more of them pass than at the start."""
        changes = self._bench.difference().changes
        counted_runs = [test for test in self._tester.test(changes) if test.passed]
        gains = (test.passed > self._tester.passed_at_start(test, changes) for test in counted_runs)
        return bool(counted_runs) and not any(gains)

    def _failed_command(self) -> Objection | None:
        """One that failed before the last edit gets another try."""
        if self._last and self._last.exit_code and self._edited_since:
            with suppress(Refused):
                self.ran(self._bench.shell.run(self._last.command))
        if not self._last or not self._last.exit_code:
            return None
        return Objection(
            f"{code(self._last.command[:200])} ended with exit code {self._last.exit_code}.", self._last.output
        )

    def outcome(self, status: Status, summary: str, evidence: Sequence[str] = ()) -> Outcome:
        """With what was seen of the tree as it is now. Runs nothing."""
        difference, outputs = self._bench.difference(), self._bench.output_files()
        tests = self._tester.known(difference.changes)
        facts = []
        if difference.changes:
            facts.append(f"{counted(len(difference.changes), 'file')} changed.")
        if outputs:
            facts.append(f"{counted(len(outputs), 'output file')} written.")
        facts = facts or ["No file was changed or written."]
        facts += [*_uncarried(difference), *map(findings.described, tests or ()), *evidence]
        if left := sorted({*self._by_products, *difference.by_products} - {c.path for c in difference.changes}):
            more = f" and {len(left) - 1:,} more" if len(left) > 1 else ""
            facts.append(f"Left out, as by-products that git ignores: {code(left[0])}{more}.")
        if self._last and not (difference.changes and any(test.result == "passed" for test in tests or ())):
            facts.append(f"The model's last command ended with exit code {self._last.exit_code}.")

        if difference.uncarried:
            status = "gave-up" if status == "done" else status
            finding = f"{counted(len(difference.uncarried), 'change')} cannot be carried to your repository"
        elif tests is not None:
            finding = findings.finding(tests)
        else:
            finding = findings.NOT_TESTED if difference.changes or outputs else "no file was changed"
        if status == "done" and not findings.all_pass(tests or ()):
            summary = " ".join(s for s in split_sentences(summary) if not (_TESTS.search(s) and _SUCCESS.search(s)))
        for fact in facts:  # an objection need not be read twice
            summary = summary.replace(f" {fact}", "")
        return Outcome(status, summary, tuple(facts), finding, tests or (), difference.uncarried)

    def _missing_work(self, changes: Sequence[Change], summary: str) -> str | None:
        bench, outputs = self._bench, self._bench.output_files()
        is_query = _ASKS_FOR_A_RUN.search(self._task) and not _ASKS_FOR_A_CHANGE.search(self._task)
        if not (changes or outputs or (self._last and (is_query or not bench.repository))):
            return "No file has been changed or written" + ("." if self._last else ", and no command has run.")
        folder = bench.outputs_folder if bench.repository else "outputs"
        for name in re.findall(rf"(?<![\w/-]){folder}/[\w./-]*\w", f"{self._task} {summary}"):
            if not (bench.scratch.tree / name).exists():
                return f"{name} does not exist."
        if outputs and not changes and not any(outputs.values()):
            return "The output files are empty."
        return None


def _damage(changes: Sequence[Change]) -> str | None:
    """What the tools would have refused, and a command did."""
    earlier = {change.before.data for change in changes if change.before}
    for change in changes:
        if not change.after or change.after.is_link or change.after.data in earlier:
            continue
        before = change.before.data if change.before else None
        if before and mixes_encodings(before, change.after.data):
            return f"{code(change.path)} is not UTF-8, but was given letters in UTF-8."
        if problem := syntax_problem(change.path, before, change.after.data):
            return f"{code(change.path)} does not parse: {problem}."
    return None


def _uncarried(difference: Difference) -> list[str]:
    lines = [f"{code(item.path)} cannot be carried: {item.reason}." for item in difference.uncarried[:_MOST_LISTED]]
    if (more := len(difference.uncarried) - _MOST_LISTED) > 0:
        lines.append(f"Nor can {counted(more, 'other file')}.")
    return lines
