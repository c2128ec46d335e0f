"""What the tests showed, in words."""

from collections.abc import Sequence

from repotell.engine.agent.runs import Tested
from repotell.engine.text.markdown import code
from repotell.engine.text.templates import counted

NOT_TESTED = "not tested"

_MOST_NAMED = 3
_WHY_NOT = {
    "refused": "was not approved",
    "too-slow": "does not fit the limits of a command",
    "fails-anyway": "fails with or without the change",
    "no-runner": "needs a runner that is not installed",
    "no-tests": "found no tests",
}


def finding(tests: Sequence[Tested]) -> str:
    """For the headline, in plain text."""
    if failed := next((test for test in tests if test.result == "failed"), None):
        if not failed.new_failures:
            return "the test command fails in a way that it did not at the start"
        return f"{_tests(len(failed.new_failures), 'fails', 'fail')} that did not at the start"
    if any(test.result == "refused" for test in tests):
        return f"{NOT_TESTED}, because the test command {_WHY_NOT['refused']}"
    parts = []
    if ran := [test for test in tests if test.result == "passed"]:
        passed = sum(test.passed for test in ran)
        parts.append(_tests(passed, "passes", "pass") if passed else "the test command passes")
        if any(test.affected_only for test in ran):
            parts.append("only the affected tests were run")
        if still := sum(len(test.old_failures) for test in ran):
            parts.append(f"{_tests(still, 'fails', 'fail')} as at the start")
        if any(test.result in ("too-slow", "fails-anyway", "no-runner") for test in tests):
            parts.append("others could not be judged")
    elif tests:
        parts.append(f"{NOT_TESTED}, because the test command {_WHY_NOT[tests[0].result]}")
    else:
        parts.append(f"{NOT_TESTED}, because no tests were found")
    if fewer := sum(test.fewer for test in tests):
        parts.append(f"{_tests(fewer, 'no longer runs', 'no longer run')}")
    if rewritten := sum(len(test.rewritten) for test in tests):
        parts.append(f"{_tests(rewritten, 'was', 'were')} changed, and would fail otherwise")
    return "; ".join(parts)


def described(test: Tested) -> str:
    """For the list of evidence, in Markdown."""
    command = code(test.command[:200])
    if test.result in _WHY_NOT:
        return f"{command} {_WHY_NOT[test.result]}" + (f": {code(test.complaint)}." if test.complaint else ".")
    parts = [f"{test.passed:,} passed"] if test.passed else []
    if test.new_failures:
        parts.append(f"failing only now: {_named(test.new_failures)}")
    elif test.result == "failed":
        parts.append("it failed in a way that it did not at the start")
    if test.old_failures:
        parts.append(f"failing at the start too: {_named(test.old_failures)}")
    if test.rewritten:
        parts.append(f"failing as written at the start: {_named(test.rewritten)}")
    return f"{command}: {'; '.join(parts) or 'it passed'}."


def all_pass(tests: Sequence[Tested]) -> bool:
    judged = [test for test in tests if test.result != "no-tests"]
    return bool(judged) and all(
        t.result == "passed" and not (t.old_failures or t.affected_only or t.fewer or t.rewritten) for t in judged
    )


def _tests(count: int, one: str, many: str) -> str:
    return f"{counted(count, 'test')} {one if count == 1 else many}"


def _named(names: Sequence[str]) -> str:
    more = f" and {len(names) - _MOST_NAMED:,} more" if len(names) > _MOST_NAMED else ""
    return ", ".join(code(name[:120]) for name in names[:_MOST_NAMED]) + more
