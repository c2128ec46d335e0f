"""Runs the project's tests on the tree that applying would give, and compares with the tree at the start."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from repotell.engine.agent.checks import runners
from repotell.engine.agent.checks.runners import Report, Suite
from repotell.engine.agent.commands.shell import MAX_OUTPUT_BYTES, STOPPED, Refused
from repotell.engine.agent.copy.files import Change
from repotell.engine.agent.runs import Tested
from repotell.engine.agent.tools.workbench import Workbench
from repotell.engine.code.graph import CodeGraph, code_graph
from repotell.engine.text.paths import Role, classify, within

_COMPLAINT_CHARACTERS = 200
_IDLE = ("fails-anyway", "no-runner", "no-tests")
"""The results that judge nothing, the most telling first."""
_NOT_INSTALLED = re.compile(
    r".*(?:No module named '?pytest|node_modules/\.bin/\w+: No such file|: line 1: \w+: command not found"
    r"|an internal or external command)"  # as cmd puts it
)


class Tester:
    def __init__(self, bench: Workbench) -> None:
        self._bench = bench
        self._at_start: dict[str, Report] = {}
        self._latest: tuple[Sequence[Change], tuple[Tested, ...]] | None = None
        self.output = ""
        """Of the last command that failed only on the changed tree."""

    def known(self, changes: Sequence[Change]) -> tuple[Tested, ...] | None:
        """The results, if exactly these changes have been tested."""
        return self._latest[1] if self._latest and self._latest[0] == changes else None

    def test(self, changes: Sequence[Change]) -> tuple[Tested, ...]:
        """A result for each command. A guess that judges nothing is given only if there is no other."""
        bench = self._bench
        if (known := self.known(changes)) is not None:
            return known
        graph = code_graph(bench.repository, bench.job) if bench.repository else None
        suites = runners.find_suites(graph, bench.scratch.listing().files, [change.path for change in changes])
        results: dict[str, Tested] = {}
        guesses: dict[str, Tested] = {}
        settled = set[tuple[str, str]]()
        for suite in suites:
            if (suite.folder, suite.family) in settled or suite.command() in results | guesses:
                continue
            try:
                result, report = self._compare(suite, graph, changes)
            except Refused:
                results[suite.command()] = Tested(suite.command(), "refused")
                break
            if result.result != "passed" and _NOT_INSTALLED.match(report.finished.output):
                result = Tested(result.command, "no-runner")
            if suite.declared or result.result not in _IDLE:
                results[suite.command()] = result
            else:
                guesses[suite.command()] = result
            settled.update((suite.folder, family) for family in report.families)
            if result.result == "too-slow":
                settled.add((suite.folder, suite.family))
            if result.result == "failed":
                self.output = report.finished.output
                break
        best_guess = sorted(guesses.values(), key=lambda guess: _IDLE.index(guess.result))[:1]
        self._latest = changes, tuple(results.values() or best_guess)
        return self._latest[1]

    def passed_at_start(self, test: Tested, changes: Sequence[Change]) -> int:
        return self._before(test.command, changes).passed

    def forget(self) -> None:
        """After an installation, the same tree may test otherwise."""
        self._at_start.clear()
        self._latest = None

    def _compare(self, suite: Suite, graph: CodeGraph | None, changes: Sequence[Change]) -> tuple[Tested, Report]:
        whole = suite.command()
        now = self._at_start.get(whole)
        if not now or now.finished.exit_code != STOPPED:
            now = self._run(whole, changes, applied=True)
        if now.finished.exit_code != STOPPED or self._was_quick(whole, changes):
            return self._judged(now, whole, changes), now

        changed = [change.path for change in changes]
        affected = runners.affected_tests(graph, changed) if graph and suite.some else []
        affected = [path for path in affected if within(path, suite.folder)]
        if not (present := [path for path in affected if (self._bench.scratch.tree / path).is_file()]):
            return Tested(whole, "too-slow"), now
        earlier = [path for path in affected if path in self._bench.scratch.copy.originals]
        at_start = suite.command(earlier) if earlier else None
        now = self._run(suite.command(present), changes, applied=True)
        if now.finished.exit_code == STOPPED and not (at_start and self._was_quick(at_start, changes)):
            return Tested(whole, "too-slow"), now
        return replace(self._judged(now, at_start, changes), affected_only=True), now

    def _was_quick(self, command: str, changes: Sequence[Change]) -> bool:
        """Whether it ended so far inside the limit at the start that the changes must be what stops it now."""
        finished = self._before(command, changes).finished
        return finished.exit_code != STOPPED and finished.seconds < self._bench.settings.command_seconds / 2

    def _judged(self, now: Report, at_start: str | None, changes: Sequence[Change]) -> Tested:
        """The start is run only if there is something to compare: a failure, or tests that may have been taken out."""
        failed, complaints, fewer = now.failed, now.complaints, 0
        beyond_code = any(c.before and classify(c.path) not in (Role.SOURCE, Role.DOCS) for c in changes)
        if at_start and self._bench.repository and (failed or complaints or beyond_code or not now.passed):
            before = self._before(at_start, changes) if changes else now
            failed, complaints = failed - before.failed, complaints - before.complaints
            if before.passed and not (now.passed or now.failed or now.complaints or now.found_none or beyond_code):
                complaints = Counter(["it ended before any test ran"])
            if before.passed:  # else its failures may be files that did not load
                fewer = max(before.passed + before.failed.total() - now.passed - now.failed.total(), 0)
        still = tuple((now.failed - failed).elements())
        result = Tested(now.finished.command, "passed", now.passed, tuple(failed.elements()), still, fewer)
        if failed or complaints:
            return replace(result, result="failed", fewer=0)
        if now.complaints or (still and not now.passed):
            why = self._bench.secrets.hide(runners.complaint(now.finished.output))
            return replace(result, result="fails-anyway", complaint=why[:_COMPLAINT_CHARACTERS])
        if not now.passed and now.found_none:
            return replace(result, result="no-tests")
        return replace(result, rewritten=self._rewritten(now, at_start, changes)) if at_start and not fewer else result

    def _rewritten(self, now: Report, command: str, changes: Sequence[Change]) -> tuple[str, ...]:
        """The tests that the new code fails, as they were written at the start. The task may have meant that."""
        tests = {change.path for change in changes if change.before and classify(change.path) is Role.TEST}
        if not tests or all(classify(change.path) is Role.TEST for change in changes):
            return ()
        # Taking these back takes back the tests alone.
        others_kept = [change if change.path in tests else replace(change, before=change.after) for change in changes]
        failed = self._run(command, others_kept, applied=False).failed - now.failed
        return tuple((failed - self._before(command, changes).failed).elements()) if failed else ()

    def _before(self, command: str, changes: Sequence[Change]) -> Report:
        if command not in self._at_start:
            self._at_start[command] = self._run(command, changes, applied=False)
        return self._at_start[command]

    def _run(self, command: str, changes: Sequence[Change], *, applied: bool) -> Report:
        bench = self._bench
        bench.job.progress(f"Testing {'the result' if applied else 'the tree as it was'}: {command}")
        with bench.scratch.trial(changes, applied=applied):
            finished = bench.shell.run(command, variables=runners.variables(), kept_bytes=MAX_OUTPUT_BYTES)
        report = runners.read_report(finished)
        return replace(report, failed=Counter(bench.secrets.hide(list(report.failed.elements()))))
