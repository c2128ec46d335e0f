import pytest
from hypothesis import given
from hypothesis import strategies as st

from repotell import Workspace
from repotell.engine.agent.edits.source_file import SourceFile
from support.agent import act, finish, run_script, runs_commands

CALC = "def mean(values):\n    return sum(values) / len(values)\n\n\ndef other():\n    return mean([1])\n"
CASE = (
    "import unittest\n\nimport calc\n\n\nclass T(unittest.TestCase):\n    def test(self):\n"
    "        assert calc.mean([2, 4]) == 3\n"
)
TASK = "Make mean return 0 for an empty list"
RIGHT = "def mean(values):\n    return sum(values) / len(values) if values else 0"
WRONG = "def mean(values):\n    return 0"
GIVE_UP = finish(success=False)


def fenced(code):
    return f"Here it is:\n```\n{code}\n```\nThis handles the case."


@pytest.fixture
def calc(repo):
    repo.commit("Start", {"calc.py": CALC, "test_calc.py": CASE})


def edited(repo, path, source, task, reply):
    repo.commit("Start", {path: source})
    run, model = run_script(repo, fenced(reply), GIVE_UP, task=task)
    assert (run.status, len(model.requests)) == ("done", 1), run.transcript
    with Workspace(repo.path, None) as workspace:
        workspace.apply(run.id)
    return (repo.path / path).read_bytes().decode(), model.requests[0].messages[-1].content


@runs_commands
def test_one_call_shows_one_definition_after_two_examples(repo, calc):
    run, model = run_script(repo, fenced(f"{RIGHT}\n\nprint(mean([]))"), task=TASK)
    (request,) = model.requests
    assert [message.role for message in request.messages] == ["system", *["user", "assistant"] * 2, "user"]
    assert "def other" not in model.prompts[0] and "print" not in run.diff and not request.schema
    assert (run.headline, run.summary) == ("Done: 1 test passes", "Rewrote `mean` in `calc.py`.")


@runs_commands
def test_a_failing_test_is_shown_for_one_repair(repo, calc):
    run, model = run_script(repo, fenced(WRONG), fenced(RIGHT), task=TASK)
    assert run.status == "done" and "([2, 4])" in model.prompts[1] and "else 0" in run.diff
    assert model.prompts[1].startswith(model.prompts[0])


@runs_commands
def test_the_open_loop_goes_on_from_an_edit_that_fails(repo, calc):
    run, model = run_script(repo, fenced(WRONG), fenced(WRONG), finish(), task=TASK)
    assert run.status == "gave-up" and "A first step is done" in model.prompts[2]


@pytest.mark.parametrize(
    ("reply", "told"),
    [
        ("I cannot do that.", "between ```"),
        (fenced(CALC), "changes nothing"),
        (fenced("def mean(values:\n    return"), "mean"),
        (fenced("def average(values):\n    return 0"), "does not define mean"),
        (fenced("def mean(values, empty):\n    return empty"), "must still work"),
        (fenced("def mean(values):\n    return statistics.mean(values)"), "statistics is not defined"),
        (fenced("def mean(values):\n    return '[redacted]'"), "secret"),
    ],
)
def test_an_unfit_reply_is_never_written(repo, calc, reply, told):
    run, model = run_script(repo, reply, reply, GIVE_UP, task=TASK)
    assert (run.status, run.diff) == ("gave-up", "") and told in run.transcript[0].result
    assert model.requests[2].schema and "A first step" not in model.prompts[2]


def test_code_that_holds_a_secret_takes_the_open_loop(repo):
    repo.commit("Start", {"db.py": 'def connect():\n    password = "Xk9mP2vLq8w"\n    return password, 1\n'})
    steps = act("edit_file", path="db.py", old=", 1", new=", 2"), finish()
    run, model = run_script(repo, *steps, task="Make connect use port 2")
    assert run.status == "done" and "Xk9m" not in str(model.prompts)


def test_refused_tests_are_not_done(repo, calc, no_sandbox):
    run, model = run_script(repo, fenced(RIGHT), task=TASK)
    assert (run.status, len(model.requests)) == ("gave-up", 1) and "else 0" in run.diff


def test_a_method_keeps_its_docstring_strings_and_line_ends(repo):
    doc = '        """Long.\n\n        Very long.\n        """\n\n'
    source = f'"""Top."""\nimport os\n\nclass A:\n    # Why.\n    @property\n    def page_text(self):\n{doc}'
    source += '        return """\n  x"""\n'
    reply = 'import re\nimport sys\n@property\ndef page_text(self):\n\n    return re.escape("""\n  x""")'
    after, shown = edited(repo, "a.py", source.replace("\n", "\r\n"), "Make page_text escape it", reply)
    wanted = source.replace("os\n", "os\nimport re\n").replace('"""\n  x"""', 're.escape("""\n  x""")')
    assert after == wanted.replace("\n", "\r\n") and "Very long" not in shown


@pytest.mark.parametrize(
    ("path", "source", "reply"),
    [
        ("a.js", "class A {\n  /** Doc. */\n  getSize() {\n    return 1;\n  }\n}\n", "getSize() {\n  return 2;\n}"),
        ("a.ts", "export const getSize = (): number => 1;\n", "export const getSize = (): number => 2;"),
        ("a.js", "export function getSize() {\n  return 1;\n}\n", "function getSize() {\n  return 2;\n}"),
        ("a.go", "package a\n\nfunc getSize() int {\n\treturn 1\n}\n", "func getSize() int {\n    return 2\n}"),
        ("a.rs", "impl A {\n    pub fn getSize() -> u8 {\n        1\n    }\n}\n", "pub fn getSize() -> u8 {\n    2\n}"),
        ("A.java", "class A {\n  int getSize() { return 1; }\n}\n", "class A {\n    int getSize() { return 2; }\n}"),
        ("a.c", "static int\ngetSize(void)\n{\n  return 1;\n}\n", "static int\ngetSize(void)\n{\n  return 2;\n}"),
        ("a.rb", "class A\n  def getSize\n    1\n  end\nend\n", "def getSize\n  2\nend"),
        ("a.php", "<?php\nfunction getSize() {\n  return 1;\n}\n", "function getSize() {\n  return 2;\n}"),
        ("A.cs", "class A {\n  int getSize() { return 1; }\n}\n", "int getSize() { return 2; }"),
    ],
)
def test_each_language(repo, path, source, reply):
    assert edited(repo, path, source, "Make getSize return 2", reply)[0] == source.replace("1", "2")


def test_a_new_method_follows_the_last(repo):
    source = "class Box:\n    def a(self):\n        pass\n\n    def b(self):\n        pass\n\n\nBOX = Box()\n"
    reply = "class Box:\n    def a(self):\n        return 1\n    def c(self):\n      pass"
    after, _ = edited(repo, "box.py", source, "Add a method c to Box", reply)
    assert after == source.replace("\n\n\n", "\n\n    def c(self):\n        pass\n\n\n")


def test_a_short_file_is_edited_whole_but_loses_nothing(repo):
    repo.commit("Start", {"a.toml": "a = 1\nb = 2\nc = 3\nd = 4\n"})
    replies = fenced("e = 5"), fenced("a = 1\nc = 3\nd = 4\ne = 5"), GIVE_UP
    assert not run_script(repo, *replies, task="Add e = 5 to a.toml")[0].diff
    assert edited(repo, "b.toml", "a = 1\n", "Add e = 5 to b.toml", "a = 1\ne = 5")[0] == "a = 1\ne = 5\n"


@runs_commands
@pytest.mark.parametrize("path", ["test_calc.py", "./test_more.py"])
def test_a_new_test_counts_only_if_it_runs(repo, calc, path):
    never_run = "def check_other():\n    assert other() == 1"
    case = "import unittest\nfrom wrong import other\nclass U(unittest.TestCase):\n"
    case += "    def test(self):\n        assert other() == 1"
    run, _ = run_script(repo, fenced(never_run), fenced(case), task=f"Write a test for other in {path}")
    assert run.headline == "Done: 2 tests pass" and "does not run that test" in run.transcript[0].result
    assert run.diff.count("import other") == 1 and "check_other" not in run.diff


def test_a_new_test_in_javascript_brings_its_import(repo, no_sandbox):
    old = "import { a } from '../lib/text.js';\n\ntest('a', () => {\n  assert.ok(a());\n});\n"
    repo.commit("Start", {"lib/text.js": "export function a() {}\nexport function b() {}\n", "test/text.test.js": old})
    new = "// Of b.\ntest('b', () => {\n  assert.ok(b());\n}); // Done.\n"
    run, model = run_script(repo, fenced(f"import {{ b }} from '../lib/text.js';\n{new}"), task="Add a test for b")
    added = "".join(line[1:] for line in run.diff.splitlines(True)[5:] if line.startswith("+"))
    assert added == f"import {{ b }} from '../lib/text.js';\n\n{new}" and old in model.prompts[0]


@given(st.lists(st.sampled_from(["a", "", " b", "é\x0c"]), min_size=1), st.sampled_from(["\n", "\r\n"]), st.data())
def test_lines_put_back_change_nothing(lines, ending, data):
    file = SourceFile("a.txt", "\ufeff" + "".join(line + ending for line in lines))
    first = data.draw(st.integers(1, len(lines)))
    last = data.draw(st.integers(first - 1, len(lines)))
    assert file.replaced(first, last, lines[first - 1 : last]) == file.text
