import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from repotell.engine.agent.steps.observations import command_excerpt
from repotell.engine.agent.tools.editing import in_style_of, replace_once, syntax_problem
from repotell.engine.agent.tools.registry import ToolError
from repotell.engine.text.tokens import count_tokens

CODE = "class A:\n    def f(self, x):\n        if x:\n            return 1\n        return 2\n"
LONGER = CODE.replace("            return 1\n", "            log(x)\n            return 1\n")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("        if x:\n            return 1", "        if x:\n            log(x)\n            return 1"),
        ("if x:\n    return 1", "if x:\n    log(x)\n    return 1"),
        ("if x:\n            return 1", "if x:\n            log(x)\n            return 1"),
        ("  if x :\n    return 1  \n", "  if x:\n    log(x)\n    return 1\n"),
        ("\tif x:\n\t\treturn 1", "\tif x:\n\t\tlog(x)\n\t\treturn 1"),
        ("return 1", "log(x)\nreturn 1"),
        ("return 1", "log(x)\n            return 1"),
        ("return 1", "            log(x)\n            return 1"),
        ("    return 1", "    log(x)\n    return 1"),
        ("if x:", "if x:\n    log(x)"),
        ("if x:", "if x:\n            log(x)"),
    ],
)
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_an_edit_lands_at_the_right_depth_however_it_is_indented(old, new, ending):
    assert replace_once("\ufeff" + CODE.replace("\n", ending), old, new) == "\ufeff" + LONGER.replace("\n", ending)


def test_spaces_follow_a_file_of_tabs():
    assert (
        replace_once("f {\n\tif x {\n\t\ty\n\t}\n}\n", "if x {\n    y\n}", "if x {\n    z\n}").count("\t\tz\n\t}") == 1
    )


def test_an_edit_can_change_the_depth():
    assert replace_once(
        CODE, "            return 1\n        return 2", "            return 1\n            return 2"
    ).endswith("            return 2\n")
    assert replace_once(CODE, "return 2", "return 2\n\n    def g(self):\n        pass").endswith(
        "        return 2\n\n    def g(self):\n        pass\n"
    )


def test_a_function_added_after_a_last_line_stays_at_the_top():
    assert replace_once(CODE, "return 2", "return 2\n\n\ndef g():\n    pass") == f"{CODE}\n\ndef g():\n    pass\n"


def test_a_failed_edit_says_where_to_look():
    with pytest.raises(ToolError, match="2 times, at lines 4, 5"):
        replace_once(CODE, "return", "yield")
    with pytest.raises(ToolError, match=r"line 2; copy from it exactly:\n    def f\(self, x\):"):
        replace_once(CODE, "def f(self, y):", "")


@given(st.lists(st.sampled_from(["", " ", "\t", "    "]), min_size=1, max_size=8), st.data())
def test_an_edit_changes_only_what_it_names(margins, data):
    lines = [f"{margin}line{number} = ({number})" for number, margin in enumerate(margins)]
    at = data.draw(st.integers(0, len(lines) - 1))
    gap = data.draw(st.sampled_from(["", " ", "  ", "\t"]))
    edited = replace_once("\n".join(lines), f"line{at}{gap}={gap}({at})", "changed")
    assert edited.split("\n") == [*lines[:at], f"{margins[at]}changed", *lines[at + 1 :]]


@given(st.text(" \t\r\nab(:", max_size=30), st.text(" \t\nab(:", max_size=8), st.text(" \t\nab:", max_size=12))
def test_any_edit_works_or_explains(content, old, new):
    assume(old.strip())
    try:
        assert "".join(new.split()) in "".join(replace_once(content, old, new).split())
    except ToolError as error:
        assert error.remedy


def test_a_rewritten_file_keeps_its_style():
    assert in_style_of("\ufeffa\r\nb\r\n", "c\nd\n") == "\ufeffc\r\nd\r\n" and in_style_of("", "c\n") == "c\n"


@pytest.mark.parametrize(
    ("path", "good", "bad"),
    [
        ("a.py", "\ufeffx = 1\r\n", "if x:\npass\n"),
        ("a.json", "\ufeff{}", "{,}"),
        ("a.toml", "a = 1", "a ="),
        ("a.js", "f(1)", "f(1"),
        ("a.go", "package a\n", "package a\nfunc f( {"),
    ],
)
def test_only_a_new_syntax_error_is_refused(path, good, bad):
    good, bad = good.encode(), bad.encode()
    assert syntax_problem(path, good, bad) and syntax_problem(path, None, bad)
    assert not syntax_problem(path, bad, good) and not syntax_problem(path, bad, bad + b"\n")


def test_long_output_keeps_the_fault_and_the_end():
    lines = [f"case {number} fine" for number in range(5000)]
    lines[2500] = "\x1b[31mAssertionError: 3 != 4\x1b[0m"
    shown = command_excerpt("\n".join([*lines, "1 of 5000 broke"]), 300)
    assert "\nAssertionError: 3 != 4\n" in shown and shown.endswith("1 of 5000 broke") and count_tokens(shown) < 330
