from hypothesis import given
from hypothesis import strategies as st

from repotell.engine.code.extract import extract
from repotell.engine.retrieval.chunks import cut
from repotell.engine.retrieval.terms import fold, parts, terms

LINES = st.sampled_from(
    [
        "class A:",
        "def f(x):",
        "    def g(self):",
        "        return x",
        "    y = 1",
        "",
        "# Title",
        "====",
        "```",
        "\x0c",
        "é",
    ]
)


def layout(path, text, language=None):
    entries = cut(path, text, extract(language, text.encode()) if language else None)
    return [(entry.chunk.start_line, entry.chunk.end_line, entry.chunk.title) for entry in entries]


@given(
    st.lists(LINES, max_size=150), st.sampled_from([("a.py", "python"), ("a.md", None), ("a.rst", None), ("a", None)])
)
def test_each_line_with_a_word_is_in_one_short_chunk(lines, file):
    spans = layout(file[0], "\n".join(lines), file[1])
    covered = [line for start, end, _ in spans for line in range(start, end + 1)]
    assert covered == sorted(set(covered)) and all(0 <= end - start < 60 for start, end, _ in spans)
    assert {number for number, line in enumerate(lines, 1) if terms(line)} <= set(covered)


def test_code_is_cut_along_definitions():
    text = 'import os\n\nclass Cart:\n    """A cart."""\n\n    @property\n    def total(self):\n        return 1\n'
    assert layout("a.py", text, "python") == [(1, 1, ""), (3, 4, "Cart"), (6, 8, "Cart.total")]


def test_docs_are_cut_at_headings_but_not_in_code():
    text = "# One\n\n```\n# a comment\n```\nend\n\nTwo\n---\nbody\n"
    assert layout("a.md", text) == [(1, 6, "One"), (8, 10, "Two")]


def test_identifiers_are_split():
    assert parts("parseHTTPDate_v2") == ["parse", "http", "date", "v", "2"] and parts("userIDs") == ["user", "ids"]
    assert terms("keep_alive").split()[-1] == terms("keepalive")


@given(st.lists(st.from_regex(r"[a-z]{3,8}", fullmatch=True), min_size=1, max_size=4))
def test_the_style_of_a_name_does_not_matter(words):
    styles = ["_".join(words), "_".join(words).upper(), "".join(map(str.title, words))]
    assert len(set(map(terms, styles))) == len(set(map(fold, styles))) == 1
