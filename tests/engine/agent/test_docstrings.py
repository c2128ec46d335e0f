import ast

import pytest
from hypothesis import given
from hypothesis import strategies as st

from repotell import Job
from repotell.engine.agent.steps.doc_comments import gaps, with_comments
from repotell.engine.agent.steps.docstrings import docstring_targets
from repotell.engine.agent.tools.workbench import Workbench
from support.agent import run_script

SOURCE = '''class Box:
    @property
    def size(self):
        # in litres
        return 1

    @size.setter
    def size(self, value): ...

    async def _é(self, x="é"): return x


def known():
    """Has one."""
    def inner(): pass
'''


@pytest.fixture
def content(repo):
    one = "def one():\n    return 1\n"
    repo.commit("Start", {"app/utils.py": SOURCE, "app/web/views.py": one, "tests/utils.py": one})


def test_one_small_call_a_symbol(repo, content):
    run, model = run_script(repo, {"docstring": "Hold things."}, task="add docstrings to utils")
    assert (run.status, run.summary, len(model.requests)) == ("done", "Added 3 docstrings.", 3)
    assert [change.path for change in run.changes] == ["app/utils.py"] and max(map(len, model.prompts)) < 800
    assert '     def size(self):\n+        """Hold things."""\n         # in litres' in run.diff


def test_invented_names_are_left_out_and_said_so(repo, content):
    replies = [{"docstring": "Instantiates a JSON-like `Box`."}, {"docstring": "Calls `open_lid` first."}]
    run, _ = run_script(repo, *replies, task="add docstrings to utils")
    assert run.status == "gave-up" and run.summary.startswith("Added 1 of 3") and "open_lid" not in run.diff


@pytest.mark.parametrize(
    ("task", "paths"),
    [
        ("Please write missing docstrings for `./app/Utils.py`.", ("app/utils.py",)),
        ("docstrings for app\\web\\", ("app/web/views.py",)),
        ("add Google-style doc strings to app.web.views and tests/utils.py", ("app/web/views.py", "tests/utils.py")),
        ("add a docstring to Box.size()", ("app/utils.py",)),
        ("add docstrings everywhere", ("app/utils.py", "app/web/views.py")),
        ("remove the docstrings from utils", None),
        ("add docstrings and type hints to utils", None),
        ("add docstrings to nowhere.py", None),
        ("docstrings for this file", None),
    ],
)
def test_only_a_plain_request_takes_the_short_path(workspace, content, task, paths):
    targets = docstring_targets(Workbench(workspace.repository, workspace.settings, Job()), task)
    assert (targets and targets.paths) == paths


@given(st.text("ab \"'\\\n\r\t\0é#{", min_size=1, max_size=120), st.sampled_from(["\n", "\r\n"]), st.booleans())
def test_no_text_can_change_the_code(text, ending, marked):
    source = "\ufeff" * marked + SOURCE.replace("\n", ending)
    changed = with_comments("a.py", source, dict.fromkeys(gaps("a.py", source), f"x{text}"))
    assert not gaps("a.py", changed) and changed.count("\n") == changed.count(ending)
    assert ast.get_docstring(ast.parse(changed.encode()).body[0]).startswith("x")


@pytest.mark.parametrize(
    ("path", "source", "expected"),
    [
        ("a.go", "package a\n\nfunc F() {}\n", "// Do * / it.\nfunc F"),
        ("a.rs", "#[inline]\npub fn f() {}\n", "/// Do * / it.\n#[inline]"),
        (
            "a.ts",
            "export function f() {\n  function g() {}\n}\n",
            "/** Do * / it. */\nexport function f() {\n  function",
        ),
        ("A.java", "/** A. */\nclass A {\n  @Override\n  void f() {}\n}\n", "{\n  /** Do * / it. */\n  @Override"),
    ],
)
def test_other_languages_get_doc_comments(path, source, expected):
    changed = with_comments(path, source, dict.fromkeys(gaps(path, source), "Do */ it."))
    assert expected in changed and not gaps(path, changed)


@pytest.mark.parametrize(
    ("path", "source"), [("odd.py", "def a(x):\n    return x\n\ndef b(:\n"), ("odd.go", "package a\n\nfunc F( {\n")]
)
def test_a_file_that_does_not_parse_is_not_called_documented(repo, path, source):
    repo.commit("Add", {path: source})
    run, _ = run_script(repo, {"docstring": "Do the thing."}, task=f"add docstrings to {path}")
    assert run.status == "gave-up" and f"could not be parsed, such as `{path}`" in run.summary


def test_a_docstring_is_written_in_the_encoding_of_its_file(repo, workspace):
    repo.commit("Add", {"old.py": b"# coding: latin-1\ndef a():\n    return '\xe9'\n"})
    workspace.apply(run_script(repo, {"docstring": "Return é, a letter."}, task="add docstrings to old.py")[0].id)
    assert b'"""Return \xe9, a letter."""\n    return \'\xe9\'' in (repo.path / "old.py").read_bytes()
