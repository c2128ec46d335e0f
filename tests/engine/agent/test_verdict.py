"""`done` comes from the tests that repotell runs itself."""

import sys

import pytest

from repotell import Job
from repotell.engine.agent.checks.runners import read_report
from repotell.engine.agent.commands.shell import Finished
from support.agent import act, finish, run_script, runs_commands

CASE = "import unittest, calc\nclass T(unittest.TestCase):\n    def test(self):\n        assert {}\n"
CALC = {"calc.py": "def mul(a, b):\n    return a * b\n", "test_mul.py": CASE.format("calc.mul(2, 3) == 6")}
BREAK = act("edit_file", path="calc.py", old="a * b", new="a + b")
HARMLESS = act("edit_file", path="calc.py", old="a * b", new="b * a")
CLAIM = finish("Changed the sum. All tests pass.")
NEW_FAILURE = "Not finished: 1 test fails that did not at the start"


def shell(command):
    return act("run", command=command)


@pytest.fixture(autouse=True)
def with_pytest(monkeypatch):
    monkeypatch.setenv("VIRTUAL_ENV", sys.prefix)


@runs_commands
@pytest.mark.parametrize(
    "steps", [[BREAK], [shell("python -m unittest"), BREAK], [BREAK, shell("python -m unittest 2>&1|tail; echo ok")]]
)
def test_a_new_failure_is_not_done_whatever_the_model_ran(repo, steps):
    repo.commit("Start", CALC)
    run, model = run_script(repo, *steps, CLAIM)
    assert (run.status, run.headline) == ("gave-up", NEW_FAILURE) and "All tests pass" not in run.markdown
    assert "test_mul" in run.tests[0].new_failures[0] and "mul(2, 3) == 6" in model.prompts[-1]


@runs_commands
def test_the_model_can_mend_what_it_is_told_and_tests_leave_nothing(repo):
    repo.commit("Start", CALC | {"test_litter.py": CASE.format("open('litter.txt', 'w').write('x')")})
    run, _ = run_script(repo, BREAK, CLAIM, act("edit_file", path="calc.py", old="a + b", new="b * a"), CLAIM)
    assert (run.headline, run.summary) == ("Done: 2 tests pass", "Changed the sum. All tests pass.")
    assert [change.path for change in run.changes] == ["calc.py"] and "+    return b * a" in run.diff


@runs_commands
def test_a_test_that_failed_at_the_start_does_not_count(repo):
    repo.commit("Start", CALC | {"test_old.py": CASE.format("False")})
    run, _ = run_script(repo, HARMLESS, shell("python -m unittest"), CLAIM)
    assert (run.headline, run.summary) == ("Done: 1 test passes; 1 test fails as at the start", "Changed the sum.")
    repo.commit("Add", {"test_other.py": CASE.format("calc")})
    assert run_script(repo, BREAK, CLAIM)[0].headline == NEW_FAILURE


@runs_commands
def test_the_start_is_the_tree_that_was_copied(repo):
    repo.commit("Start", CALC)
    run, _ = run_script(repo, BREAK, lambda _: repo.write({"calc.py": "mul = max\n"}) or CLAIM)
    assert run.headline == NEW_FAILURE


@runs_commands
def test_tests_that_were_taken_out_are_in_the_headline(repo):
    repo.commit("Start", CALC | {"test_other.py": CASE.format("calc")})
    run, _ = run_script(repo, BREAK, shell("python -c \"import os; os.remove('test_mul.py')\""), CLAIM)
    assert run.headline == "Done: 1 test passes; 1 test no longer runs" and "pass" not in run.summary


@runs_commands
@pytest.mark.parametrize("command", ["sed -i 's/== 6/> 0/' test_mul.py", "sed -i s/assert/pass#/ test_mul.py"])
@pytest.mark.posix("a POSIX shell")
def test_a_test_that_was_weakened_is_in_the_headline(repo, command):
    repo.commit("Start", CALC)
    run, _ = run_script(repo, BREAK, shell(command), CLAIM)
    assert run.headline == "Done: 1 test passes; 1 test was changed, and would fail otherwise"
    assert "test_mul" in run.tests[0].rewritten[0] and "pass" not in run.summary
    assert "+    return a + b" in run.diff and "-        assert calc.mul(2, 3) == 6" in run.diff
    assert run_script(repo, HARMLESS, shell(command), CLAIM)[0].headline == "Done: 1 test passes"


@runs_commands
def test_a_change_that_ends_the_runner_before_any_test_is_not_done(repo):
    repo.commit("Start", CALC)
    ending = act("write_file", path="calc.py", text=CALC["calc.py"] + "import os; os._exit(0)\n")
    run, _ = run_script(repo, ending, CLAIM)
    assert run.headline == "Not finished: the test command fails in a way that it did not at the start"


@runs_commands
@pytest.mark.parametrize(
    ("files", "headline"),
    [
        ({}, "Done: not tested, because no tests were found"),
        ({"test_it.py": "import absent\n"}, "Done: not tested, because the test command fails with or without"),
        ({"manage.py": "import calc\nassert calc.mul(2, 3) == 6\n"}, "Not finished: the test command fails in a way"),
        ({"manage.py": "import calc\n", **CALC}, NEW_FAILURE),
        ({"tests/test_mul.py": CALC["test_mul.py"]}, NEW_FAILURE),
    ],
)
def test_how_a_project_is_tested(repo, files, headline):
    repo.commit("Start", {"calc.py": CALC["calc.py"], **files})
    run, _ = run_script(repo, BREAK, CLAIM)
    assert run.headline.startswith(headline) and "tests pass" not in run.summary


@runs_commands
def test_a_project_inside_the_repository_is_tested_in_its_folder(repo):
    files = {f"my lib/{name}": text for name, text in CALC.items()}
    repo.commit("Start", files | {"my lib/pyproject.toml": '[project]\nname = "calc"\n'})
    run, _ = run_script(repo, act("edit_file", path="my lib/calc.py", old="a * b", new="a + b"), CLAIM)
    assert run.headline == NEW_FAILURE and run.tests[-1].command.replace('"', "'").startswith("cd 'my lib' && ")


@runs_commands
def test_only_the_affected_tests_run_if_all_take_too_long(repo):
    repo.commit("Start", CALC | {"test_slow.py": "import time\ntime.sleep(600)\n"})
    run, _ = run_script(repo, HARMLESS, CLAIM, settings={"command_seconds": 4})
    assert run.headline == "Done: 1 test passes; only the affected tests were run"


@runs_commands
def test_a_change_that_hangs_the_tests_is_not_done(repo):
    repo.commit("Start", {"calc.py": CALC["calc.py"], "manage.py": "import calc\ncalc.mul(2, 3)\n"})
    hang = act("edit_file", path="calc.py", old="a * b", new="__import__('time').sleep(600)")
    assert run_script(repo, hang, CLAIM, settings={"command_seconds": 2})[0].tests[0].result == "failed"


@runs_commands
def test_a_runner_that_is_missing_is_not_said_to_fail(repo):
    repo.commit("Start", {"calc.py": CALC["calc.py"], "justfile": "test:\n\ttrue\n"})
    run, _ = run_script(repo, BREAK, CLAIM)
    assert run.headline == "Done: not tested, because the test command needs a runner that is not installed"


def test_with_no_sandbox_the_tests_need_approval(repo, no_sandbox):
    repo.commit("Start", CALC)
    run, _ = run_script(repo, HARMLESS, CLAIM)
    assert run.headline == "Not finished: not tested, because the test command was not approved" and run.diff
    assert run_script(repo, HARMLESS, CLAIM, job=Job(on_approval=lambda _: True))[0].headline == "Done: 1 test passes"


OUTPUTS = {
    "pytest": (
        "FAILED t/a b.py::test_x[1] - assert 0\n=== 1 failed, 2 passed, 1 skipped in 0.1s ===",
        "t/a b.py::test_x[1]",
    ),
    "unittest": (
        "FAIL: test_x (a.T.test_x)\nRan 4 tests in 0.0s\n\nFAILED (failures=1, skipped=1)",
        "test_x (a.T.test_x)",
    ),
    "vitest": ("\x1b[31m FAIL  a.test.js > x\n      Tests  1 failed | 2 passed | 1 skipped (4)", "a.test.js > x"),
    "jest": ("  ● Console\n  ● calc › x\nTests:       1 failed, 1 skipped, 2 passed, 4 total", "calc › x"),
    "mocha": ("    1) x\n\n  2 passing (8ms)\n  1 failing\n\n  1) calc\n       x:\n\n      TypeError: no", "calc x"),
    "node": ("    not ok 1 - x\nnot ok 1 - calc\n  ---\n  failureType: 'subtestsFailed'\n# pass 2\n# fail 1", "x"),
    "node-spec": ("ℹ pass 2\nℹ fail 1\n\n✖ failing tests:\n\ntest at a.test.js:2:1\n✖ x (1.5ms)", "x"),
    "cargo": ("test a::x ... FAILED\ntest result: FAILED. 2 passed; 1 failed; 0 ignored", "a::x"),
    "go": ("--- PASS: TestA (0.00s)\n--- PASS: TestB (0.00s)\n--- FAIL: TestX (0.00s)\nFAIL\tm/a\t0.1s", "TestX"),
    "maven": (
        "[ERROR] Tests run: 3, Failures: 1, Errors: 0, Skipped: 0, Time elapsed: 0.1 s <<< FAILURE! -- in ATest\n"
        "[ERROR] ATest.x -- Time elapsed: 0.01 s <<< FAILURE!\n"
        "[ERROR] Tests run: 3, Failures: 1, Errors: 0, Skipped: 0",
        "ATest.x",
    ),
    "gradle": ("ATest > x() FAILED\n\n3 tests completed, 1 failed", "ATest > x()"),
    "rspec": ("3 examples, 1 failure\n\nrspec ./spec/a_spec.rb:4 # A works", "A works"),
    "minitest": ("ATest#test_x [a_test.rb:4]:\n\n3 runs, 3 assertions, 1 failures", "ATest#test_x"),
    "phpunit": ("1) ATest::testX\n\nTests: 3, Assertions: 3, Failures: 1.", "ATest::testX"),
    "dotnet": ("  Failed A.X [3 ms]\nFailed!  - Failed:     1, Passed:     2, Skipped:     0", "A.X"),
}


@pytest.mark.parametrize("runner", OUTPUTS)
def test_each_runners_output_is_read(runner):
    output, name = OUTPUTS[runner]
    report = read_report(Finished("make test", 1, output))
    assert (report.passed, dict(report.failed), dict(report.complaints)) == (2, {name: 1}, {})


def test_unknown_output_is_compared_without_times_and_line_numbers():
    before = read_report(Finished("make test", 2, "case 1 FAILED at t.c:10 after 0.31 s"))
    again = read_report(Finished("make test", 2, "case 1 FAILED at t.c:12 after 0.28 s"))
    worse = read_report(Finished("make test", 2, "case 1 FAILED at t.c:12 after 0.28 s\ncase 2 FAILED"))
    assert not again.complaints - before.complaints and list(worse.complaints - before.complaints) == ["case 2 FAILED"]
