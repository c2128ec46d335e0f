# ruff: noqa: E501
import pytest
from hypothesis import given
from hypothesis import strategies as st

from repotell.engine.code import extract as extraction
from repotell.engine.code.extract import extract
from repotell.engine.code.outlines import outlines
from repotell.engine.code.snapshot import commit_snapshot
from repotell.engine.code.worktree import snapshot
from repotell.errors import Cancelled
from repotell.job import Job

# Each has a documented public method Cart.add with two parameters that calls `store`, and a private `hide`.
CARTS = {
    "python": 'class Cart:\n  def add(item, count=1):\n    """Adds it."""\n    store(item)\n  def _hide(self): pass\n',
    "javascript": "export class Cart {\n/** Adds it. */\nadd(item, count = 1) { store(item) }\n#hide() {}\n}\n",
    "typescript": "export class Cart {\n// Adds it.\nadd(item: I, count?: number) { store(item) }\nprivate hide() {}\n}",
    "tsx": "export class Cart {\n// Adds it.\nadd = (item: I, count = 1) => <p>{store(item)}</p>\nprivate hide() {}\n}",
    "go": "package a\n// Adds it.\nfunc (c *Cart) Add(item, count int) { store(item) }\nfunc (c Cart) hide() {}\n",
    "rust": "impl<T> Cart<T> {\n/// Adds it.\n#[inline]\npub fn add(item: T, count: u8) { store(item) }\npub(crate) fn hide() {}\n}",
    "java": "public class Cart {\n/** Adds it. */\n@New public void add(I item, int... count) { store(item); }\nvoid hide() {}\n}",
    "kotlin": "class Cart {\n/** Adds it. */\n@New(1) fun add(item: I, count: Int = 1) { store(item) }\ninternal fun hide() {}\n}",
    "scala": "class Cart {\n/** Adds it. */\n@New def add(item: I)(implicit count: Int) = { store(item) }\nprivate[shop] def hide() = {}\n}",
    "swift": "public extension Cart {\n/// Adds it.\n@New func add(_ item: I, count n: Int = 1) { store(item) }\ninternal func hide() {}\n}",
    "lua": "-- Adds it.\nfunction Cart:add(item, count)\n  store(item)\nend\nlocal function hide() end\n",
    "elixir": 'defmodule Cart do\n@doc "Adds it."\ndef add(%I{} = item, count \\\\ 1) when count > 0 do\nstore(item)\nend\ndefp hide, do: 1\nend',
    "vue": "<template><p>{{ 1 }}</p></template>\n<script>\nexport class Cart {\n// Adds it.\nadd(item, count = 1) { store(item) }\n#hide() {}\n}\n</script>",
    "cpp": "class SHOP_API Cart {\nvoid hide();\npublic:\n// Adds it.\nvoid add(I *item, int count = 1) { store(item); }\n};",
    "csharp": "public class Cart {\n/// <summary>Adds it.</summary>\npublic void Add(I item, int count = 1) { store(item); }\ninternal void Hide() {}\n}",
    "ruby": "class Cart\n  # Adds it.\n  def add(item, count: 1)\n    store(item)\n  end\n  private\n  def hide; end\nend\n",
    "php": "<?php\nclass Cart {\n/** Adds it. */\nfunction add($item, $count = 1) { store($item); }\nprivate function hide() {}\n}",
}  # fmt: skip


@pytest.mark.parametrize("language", CARTS)
def test_definitions_and_calls(language):
    outline = extract(language, f"\n{CARTS[language]}".lstrip("\n" if language == "php" else "").encode())
    by_name = {found.name.lower().strip("_#"): found for found in outline.definitions}
    add = by_name["add"]
    assert (add.qualified.lower(), add.kind, add.doc, add.public) == ("cart.add", "method", "Adds it.", True)
    assert [parameter.name.lstrip("$") for parameter in add.parameters] == ["item", "count"]
    assert "store" not in add.signature and not by_name["hide"].public and not outline.broken
    (call,) = outline.references_to("store")
    assert call.call and outline.enclosing(call.line) == add


@pytest.mark.parametrize("language", CARTS)
def test_a_bom_and_crlf_change_nothing(language):
    saved = CARTS[language].replace("\n", "\r\n").encode("utf-8-sig")
    assert extract(language, saved) == extract(language, CARTS[language].encode())


@pytest.mark.parametrize("language", [*CARTS, "c", "shell"])
@given(data=st.data())
def test_damaged_source_gives_a_sound_outline(language, data):
    source = CARTS.get(language, CARTS["cpp"]).encode()
    start, length = data.draw(st.integers(0, len(source))), data.draw(st.integers(0, 30))
    source = source[:start] + data.draw(st.binary(max_size=6)) + source[start + length :]
    outline = extract(language, source)
    for place, found in enumerate(outline.definitions):
        assert 1 <= found.start_line <= found.line <= found.end_line <= outline.lines and found.parent < place
    assert all(1 <= reference.line <= outline.lines for reference in outline.references)


def test_c_declarators():
    source = (
        b"\nLIB_EXTERN char *find(const char *name, int (*check)(int));\nstatic int (*hook)(void);\nint main(void) {}"
    )
    find, hook, main = (outline := extract("c", source)).definitions
    assert (find.name, find.returns, find.declaration) == ("find", "char*", True)
    assert [(p.name, p.type) for p in find.parameters] == [("name", "const char *"), ("check", "int (*)(int)")]
    assert (hook.kind, hook.public, main.parameters, outline.program) == ("variable", False, (), True)


def test_commonjs():
    source = b"var app = module.exports = {}\napp.get = app.header = function (name) {}\nfunction local() {}\n"
    assert {d.qualified: d.public for d in extract("javascript", source).definitions} == {
        "app": True,
        "app.get": True,
        "app.header": True,
        "local": False,
    }


@pytest.mark.parametrize(("holder", "prefix"), [("module.exports", ""), ("const till", "till.")])
def test_a_function_inside_an_objects_method_belongs_to_that_method(holder, prefix):
    source = f"{holder} = {{\n open() {{\n  const count = () => 1\n }},\n shut: function shut() {{}},\n idle() {{}}\n}}"
    found = {d.qualified for d in extract("javascript", source.encode()).definitions if d.kind != "variable"}
    assert found == {f"{prefix}{name}" for name in ("open", "open.count", "shut", "idle")}


def test_rust_items_inside_a_cfg_macro():
    (found,) = extract("rust", b"cfg_net! {\n\n    pub mod net;\n}\n").definitions
    assert (found.name, found.line, found.public) == ("net", 3, True)


def test_ruby_hides_a_method_by_name():
    _, hidden, shown = extract("ruby", b"class A\ndef a; end\ndef b; end\nprivate :a\nend").definitions
    assert (hidden.public, shown.public) == (False, True)


def test_keys_stay_out_of_outlines():
    key = "ghp_" + "a1B2c3" * 6
    source = f'"""{key}"""\nKEY = "{key}"\n@auth("{key}")\ndef f(token="{key}"):\n    "Use {key}."\n'
    outline = extract("python", source.encode())
    assert key not in repr(outline) and [found.name for found in outline.definitions] == ["KEY", "f"]


def test_deep_nesting_stops_nothing():
    assert extract("rust", b"use " + b"a::{" * 3000 + b"b" + b"}" * 3000 + b";").broken


def test_a_content_is_parsed_once_for_commits_and_the_working_tree(repo, workspace, monkeypatch):
    head = repo.commit("Start", {"a.py": "def a(): pass\n", "copy.py": "def a(): pass\n", "b.txt": ""})
    parsed = []
    monkeypatch.setattr(extraction, "extract", lambda *given: parsed.append(given) or extract(*given))
    repository, job = workspace.repository, Job()
    first = outlines(repository, snapshot(repository, job), job)
    assert outlines(repository, commit_snapshot(repository, head, job), job) == first
    assert list(first) == ["a.py", "copy.py"] and len(parsed) == 1


def test_a_file_edited_after_the_snapshot_does_not_spoil_the_cache(repo, workspace):
    head = repo.commit("Start", {"a.py": "def old(): pass\n"})
    repository, job = workspace.repository, Job()
    taken = snapshot(repository, job)
    repo.write({"a.py": "def new(): pass\n"})
    outlines(repository, taken, job)
    assert outlines(repository, commit_snapshot(repository, head, job), job)["a.py"].definitions[0].name == "old"


def test_parsing_can_be_cancelled(repo, workspace):
    repo.write({f"m{number}.py": f"a = {number}\n" for number in range(100)})
    taken, job = snapshot(workspace.repository, Job()), Job(lambda event: job.cancel())
    with pytest.raises(Cancelled):
        outlines(workspace.repository, taken, job)
