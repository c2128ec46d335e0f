import pytest

from repotell import Job, RequestError, Workspace
from repotell.job import Notice
from support.agent import runs_commands


def applied(repo, files, task):
    """The run, with no model, and the files after it."""
    repo.commit("Start", files)
    with Workspace(repo.path, None) as workspace:
        run = workspace.run(task)
        workspace.apply(run.id)
    return run, {path: (repo.path / path).read_bytes().decode() for path in files}


def test_a_rename_follows_imports_and_spares_namesakes(repo):
    """`@` marks where the name means the renamed function."""
    files = {
        "app/__init__.py": 'from app.text import @\n\n__all__ = ["@"]\n',
        "app/text.py": '# é\r\ndef @(a):\r\n    """Unlike wrap paper."""\r\n    return map(@, a), "wrap"\r\n',
        "app/page.py": "import textwrap\nfrom app import text\nx = text.@(textwrap.wrap(''), wrap=True)\n",
        "app/alias.py": "from app.text import @ as w\npatch('app.text.@')\n",
        "app/gift.py": "def wrap(): pass\nwrap()\n",
        "app/local.py": "def f(wrap):\n    return wrap\n",
        "CHANGELOG.md": "Added `wrap`.\n",
    }
    run, after = applied(repo, {p: t.replace("@", "wrap") for p, t in files.items()}, "Rename wrap in text.py to fold")
    assert after == {path: text.replace("@", "fold") for path, text in files.items()}
    assert (run.status, run.tokens) == ("done", 0) and "`app/text.py:4`" in run.markdown


@pytest.mark.parametrize(
    "files",
    [
        {
            "a.js": "// @ pads.\nexport function @(s) { return s; }\n",
            "b.js": "import { @ } from './a.js';\n[1].map(@);\n",
            "README.md": "Call @.\n",
        },
        {"a.js": "function @(s) {}\nmodule.exports = { @ };\n", "b.js": "const { @ } = require('./a');\n@(1);\n"},
        {"a.ts": "export class A {\n  @(): void {}\n}\n", "b.ts": "import { A } from './a';\nnew A().@();\n"},
        {"go.mod": "module m\n", "a.go": "package m\nfunc @() {}\n", "b.go": "package m\nvar f = @\n"},
        {"src/lib.rs": "mod a;\nuse a::@;\nfn f() { @(); a::@(); }\n", "src/a.rs": "pub fn @() {}\n"},
        {"a.h": "int @(void);\n", "a.c": "int @(void) { return 1; }\n", "b.c": '#include "a.h"\nint f() { @(); }\n'},
        {"A.java": "class A { void @() {} void f() { @(); } }\n", "B.java": "class B { void g(A a) { a.@(); } }\n"},
        {"a.rb": "class A\n  def @\n  end\nend\n", "b.rb": "A.new.@\n"},
    ],
    ids=["esm", "commonjs", "typescript", "go", "rust", "c", "java", "ruby"],
)
def test_renames_in_other_languages(repo, files):
    _, after = applied(repo, {p: t.replace("@", "padLeft") for p, t in files.items()}, "rename padLeft to indentBy")
    assert after == {path: text.replace("@", "indentBy") for path, text in files.items()}


@pytest.mark.parametrize(
    ("source", "task", "reason"),
    [
        ("def old(): pass\nnew = 1\n", "rename old to new", "already has something named new"),
        ("def old(): pass\n", "rename old to lambda", "would not parse"),
        ("def old(): pass\ndef f(x): x.old\n", "rename old to new", "a.py:2 may or may not"),
        ("def old(): pass\ndef f(old): return old\n", "rename old to new", "a.py:2 may or may not"),
        ("class A:\n  def go_on(s): pass\nclass B(A):\n  def go_on(s): pass\n", "rename A.go_on to run", "a.py:4"),
        ("def old(): pass\nhooks = [old]\n", "delete the function old", "used at a.py:2"),
        ("OLD, OTHER = 1, 2\n", "delete OLD", "shares a line"),
        ("import os; OLD = 1\n", "delete OLD", "shares a line"),
    ],
)
def test_what_the_graph_cannot_settle_is_left_to_a_model(repo, source, task, reason):
    repo.commit("Start", {"a.py": source})
    events = []
    with Workspace(repo.path, None) as workspace, pytest.raises(RequestError, match="needs a model"):
        workspace.run(task, job=Job(events.append))
    assert reason in next(event.message for event in events if isinstance(event, Notice))


def test_a_method_is_told_from_a_library_and_a_guess_is_named(repo):
    source = "import os\nclass A:\n    def @(self): self.@()\nos.get_path()\ndef f(x): x.@()\n"
    run, after = applied(repo, {"a.py": source.replace("@", "get_path")}, "rename get_path to where")
    assert after["a.py"] == source.replace("@", "where") and "not certain: `a.py:5`." in run.markdown


def test_a_deletion_takes_its_comment_and_one_gap(repo):
    source = "def a():\n    pass\n\n\n# Old.\n@cache\ndef old():\n    old()\n\n\ndef b():\n    pass\n"
    _, after = applied(repo, {"a.py": source}, "delete the function old")
    assert after["a.py"] == "def a():\n    pass\n\n\ndef b():\n    pass\n"


@runs_commands
def test_a_rename_that_breaks_a_test_is_not_done(repo):
    case = "import unittest, a\nclass T(unittest.TestCase):\n    def test(self): getattr(a, 'old')()\n"
    run, _ = applied(repo, {"a.py": "def old(): pass\n", "test_a.py": case}, "rename old to new")
    assert run.status == "gave-up" and "`test_a.py:3`" in run.markdown
