import pytest

from repotell.engine.code.sameness import Difference, difference

COMMENTS, ANNOTATIONS, CODE = Difference


@pytest.mark.parametrize(
    ("path", "old", "new", "expected"),
    [
        ("a.py", "def f(x):\n    return g(x, 'a')\n", 'def f(x):\n    "Why."\n    return g(\n x, "a",)\n', COMMENTS),
        ("a.py", "def f(x):\n    y = x\n", "import typing\ndef f(x: int) -> None:\n    y: int = x\n", ANNOTATIONS),
        ("a.py", "class A:\n    x: int\n", "class A:\n    x: str\n", CODE),
        ("a.py", "@app.get('/')\ndef f(x: int): ...\n", "@app.get('/')\ndef f(x: str): ...\n", CODE),
        ("a.py", "if not TYPE_CHECKING:\n    x = 1\n", "if not TYPE_CHECKING:\n    x = 2\n", CODE),
        ("a.py", "if x:\n    a()\n    b()\n", "if x:\n    a()\nb()\n", CODE),
        ("a.py", "x = 1\n\ndef f(): ...\n\ndef g(): ...\n", "x = 1\n\ndef g(): ...\n\ndef f(): ...\n", CODE),
        ("a.py", "x = 1\n\ndef f(): ...\n\ndef g(): ...\n", "x = 1\n\ndef f(): ...\n\ndef g(): ...  # so\n", COMMENTS),
        ("a.py", 'x = """\n\ndef f(): ...\n\ndef g(): """\n', 'x = """\n\ndef f(): ...  # so\n\ndef g(): """\n', CODE),
        ("a.py", "x = (\n", "x = (  # broken\n", CODE),
        ("a.go", "f(a) // one\n", "/* two */\nf(\n\ta,\n)\n", COMMENTS),
        ("a.go", "//go:build linux\n", "//go:build darwin\n", CODE),
        ("a.js", 'get("http://a")\n', 'get("http://b")\n', CODE),
        ("a.js", "x = /https?:\\/\\//; a()\n", "x = /https?:\\/\\//; b()\n", CODE),
        (
            "a.rs",
            "fn f() {}\n",
            "#[allow(x)]\nfn f() {}\n#[cfg(test)]\nmod tests {\n  fn t() {}\n}\n",
            COMMENTS,
        ),
        ("a.rs", "#![allow(\n  a,\n)]\n", "#![allow(\n  a,\n  b,\n)]\n", COMMENTS),
        ("a.rb", 'puts "#{a}" # one\n', 'puts "#{a}"\n', COMMENTS),
        ("a.rb", "# frozen_string_literal: true\nx\n", "x\n", CODE),
        ("a.rb", "<<~TEXT\n  # one\nTEXT\n", "<<~TEXT\n  # two\nTEXT\n", CODE),
        ("a.css", "a {}\n", "a {} /* one */\n", CODE),
    ],
)
def test_difference(path, old, new, expected):
    assert difference(path, old, new) is expected
