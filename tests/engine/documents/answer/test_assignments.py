import pytest
from hypothesis import given
from hypothesis import strategies as st

from repotell.engine.documents.answer.assignments import assignments, is_literal
from repotell.engine.documents.answer.remarks import remarks, split_comments


def literals(source):
    lines = [code for code, _ in split_comments(source.split("\n"))]
    return {found.name: found.value for found in assignments(lines, 1, len(lines)) if is_literal(found.value)}


@pytest.mark.parametrize(
    ("source", "name", "value"),
    [
        ("def f(width: int | None = 36, x=y):", "width", "36"),
        ('"lifetime": timedelta(days=31),  # a month', "lifetime", "timedelta(days=31)"),
        ('    wait: "Seconds" = 3,', "wait", "3"),
        ("\tmaxHistory int = 1000", "maxHistory", "1000"),
        ("var Pause time.Duration = 5 * time.Second", "Pause", "5 * time.Second"),
        ("const WAIT: Duration = Duration::from_millis(100);", "WAIT", "Duration::from_millis(100)"),
        ("private static final int DEPTH = 255;", "DEPTH", "255"),
        ("#define TIMEOUT 300000 /* five minutes */", "TIMEOUT", "300000"),
        ("'max' => 5,", "max", "5"),
        ("METHODS = [\n  'get', // safe\n  'put',\n]", "METHODS", "['get', 'put']"),
        ("const port = options.port ?? 4173", "options.port", "4173"),
        ('flags.IntP("jobs", "j", 4, "how many")', "jobs", "4"),
        ("set :port, (ENV['PORT'] ? ENV['PORT'] : 4567)", "port", "4567"),
        ('add_argument(\n    "--depth",\n    default=3,\n)', "--depth", "3"),
        ('#[arg(\n    long,\n    default_value = "auto",\n)]\npub color: When,', "color", '"auto"'),
    ],
)
def test_values_in_many_languages(source, name, value):
    assert literals(source)[name] == value


@pytest.mark.parametrize(
    "source",
    ["if size == 3:", "total = count + 1", "# size = 3", '"""\nsize = 3\n"""', 'log("size = 3")', 'x = getenv("X")'],
)
def test_what_sets_no_value(source):
    assert not literals(source)


def test_a_nested_key_knows_its_table():
    lines = ["retry: {", "  methods: [],", "  limit: 2,", "}", "if late:", "  limit = 3"]
    assert [found.table for found in assignments(lines, 1, 6) if found.name == "limit"] == ["retry", ""]


def test_comments_are_paragraphs_with_their_lines():
    source = 'a = """\nnot said\n"""\n# One line\n# and more.\nb = 1  # Beside it.\n/*\n * A block.\n */\n#define C 1'
    found = remarks([comment for _, comment in split_comments(source.split("\n"))])
    assert [(r.text, r.start_line, r.end_line) for r in found] == [
        ("One line and more.", 4, 5),
        ("Beside it.", 6, 6),
        ("A block.", 8, 8),
    ]


@given(st.lists(st.lists(st.sampled_from([*"ab1 =:,([])\"'#", "default", '"""', "/*", "*/", "//"])).map("".join)))
def test_any_lines_are_read_and_keep_their_numbers(lines):
    split = list(split_comments(lines))
    assert len(split) == len(lines)
    assert all(1 <= r.start_line <= r.end_line <= len(lines) for r in remarks([comment for _, comment in split]))
    assert all(found.name and found.value and 1 <= found.line <= len(lines) for found in assignments(lines, 1, 99))
