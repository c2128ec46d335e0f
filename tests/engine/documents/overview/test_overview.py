import re
from urllib.parse import unquote

import pytest
from markdown_it import MarkdownIt

from repotell import Workspace
from repotell.engine.text.descriptions import first_sentence
from repotell.errors import ModelError, RequestError
from repotell.job import Draft, Job
from support.repos import BOT, BRUNO
from support.scripted import ScriptedModel

SHOP = {
    "README.md": "# Shop\n\n[![CI](x.svg)](x)\n\nShop is a [small](x) online store.\n",
    "pyproject.toml": '[project]\nname = "shop"\ndependencies = ["httpx"]\nscripts = {shop = "shop.cli:main"}\n'
    "[tool.pytest]\nstrict = true\n",
    ".github/workflows/ci.yml": "steps:\n  - run: python -m pytest -q\n  - run: pytest ${{ matrix.args }}\n",
    "src/shop/__init__.py": "",
    "src/shop/cli.py": "from .orders.cart import checkout\nfrom .money import tax\ndef main():\n    checkout()\n",
    "src/shop/orders/__init__.py": '"""Carts and orders."""\n',
    "src/shop/orders/cart.py": 'from ..money import tax\ndef checkout():\n    """Pays."""\n    return tax()\n',
    "src/shop/money.py": '"""Amounts and tax."""\ndef tax():\n    return 1\n',
    "tests/test_money.py": "from shop.money import tax\n",
}


@pytest.fixture
def shop(repo):
    repo.commit("Start", SHOP)
    for number, author in enumerate((BRUNO, BRUNO, BOT, BOT, BOT)):
        repo.commit("Tune", {"src/shop/money.py": f"{SHOP['src/shop/money.py']}# {number}\n"}, author)
    return repo


def targets(markdown):
    inline = (child for token in MarkdownIt().enable("table").parse(markdown) for child in token.children or ())
    return [unquote(child.attrs["href"]) for child in inline if child.type == "link_open"]


def many_packages(count):
    return {
        f"src/app/part{n}/{name}.py": f"from app.part{(n + 1) % count}.a import a\n"
        f'def {name}():\n    """Weighs the parcels of depot {n}."""\n    a()\n'
        f'def {name}{n}():\n    """Prints labels for parcels."""\n'
        for n in range(count)
        for name in "ab"
    }


def test_the_facts(shop, workspace):
    overview = workspace.overview()
    assert overview.modules[0].path == "src/shop/money.py"
    assert ("src/shop/orders/cart.py", "src/shop/money.py") in overview.imports
    assert [(entry.name, entry.symbol) for entry in overview.entry_points] == [("shop", "main")]
    assert [command.command for command in overview.commands] == [
        "pip install -e .",
        "shop",
        "pytest",
        "python -m pytest -q",
    ]
    assert [(step.depth, step.symbol) for step in overview.flow] == [(0, "main"), (1, "checkout"), (2, "tax")]
    assert (overview.hot_spots[0].path, overview.hot_spots[0].ask) == ("src/shop/money.py", ("Bruno Vale",))
    assert [reading.path for reading in overview.reading_order[:2]] == ["README.md", "src/shop/cli.py"]
    assert "> Shop is a small online store." in overview.markdown and "Amounts and tax." in overview.markdown
    assert overview.warnings == ()


def test_every_link_leads_to_what_it_names(shop, workspace):
    markdown = workspace.overview().markdown
    assert all((shop.path / target.partition("#")[0]).exists() for target in targets(markdown))
    symbols = re.findall(r"\[`(\w+)`\]\((\S+?)#L(\d+)\)", markdown)
    assert symbols and all(name in SHOP[path].split("\n")[int(line) - 1] for name, path, line in symbols)


def test_a_large_project_keeps_to_its_limits_and_loses_no_file(repo, workspace):
    repo.commit("Start", files := many_packages(60))
    overview = workspace.overview()
    assert 5 < len(overview.diagram.nodes) < len(overview.components) <= 13
    assert sorted(file for component in overview.components for file in component.files) == sorted(files)


def many_modules(count):
    return {path.replace("/a.py", ".py"): text for path, text in many_packages(count).items() if path.endswith("/a.py")}


def test_the_model_is_asked_a_few_times_and_only_once(repo):
    repo.commit("Start", many_modules(12))
    with Workspace(repo.path, model=(model := ScriptedModel("Weighs parcels at a depot."))) as workspace:
        overview = workspace.overview()
        asked = len(model.requests)
        assert workspace.overview().markdown == overview.markdown
    assert asked == len(model.requests) <= 7 and "Weighs parcels at a depot." in overview.markdown


def test_the_facts_come_first_and_invented_names_never(repo):
    repo.commit("Start", many_packages(3))
    drafts, model = [], ScriptedModel("Weighs parcels with `ghost_writer`. Weighs parcels at a depot.")
    job = Job(lambda event: isinstance(event, Draft) and drafts.append((len(model.requests), event.markdown)))
    with Workspace(repo.path, model=model) as workspace:
        overview = workspace.overview(job=job)
    assert drafts[0][0] == 0 and "```mermaid" in drafts[0][1]
    assert "Weighs parcels at a depot." in overview.markdown and not any("ghost" in text for _, text in drafts)


@pytest.mark.parametrize(
    ("authors", "reply", "shown"),
    [
        ("Parcel depots.", "Weighs the parcels of a depot, and prints labels.", "reply"),
        ("Customs forms.", "Weighs the parcels of a depot, and prints labels.", "authors"),
        ("Parcel depots.", "Handles the parcels of a depot.", "authors"),
        ("Weighs parcels and prints their labels.", ModelError("It was asked."), "authors"),
    ],
)
def test_an_authors_description_gives_way_only_to_one_that_says_more(repo, authors, reply, shown):
    body = (
        'def weigh():\n    """Weighs the parcels of a depot."""\ndef label():\n    """Prints labels for parcels."""\n'
    )
    repo.commit("Start", {"post/__init__.py": "", "post/depot.py": f'"""{authors}"""\n{body}'})
    with Workspace(repo.path, model=ScriptedModel(reply)) as workspace:
        overview = workspace.overview()
    components = overview.markdown.partition("## Components")[2].partition("## Key")[0]
    assert (reply if shown == "reply" else authors) in components and "It was asked" not in str(overview.warnings)


@pytest.mark.parametrize(
    ("reply", "shown"), [("Weighs parcels at a depot.", True), ("Resets the parcel scale.", False)]
)
def test_one_parts_detail_does_not_stand_for_the_file(repo, reply, shown):
    docs = ["Weighs parcels at a depot.", "Weighs the parcels of each depot again.", "Resets the parcel scale."]
    body = "".join(f'def step{n}():\n    """{doc}"""\n' for n, doc in enumerate(docs))
    repo.commit("Start", {"post/__init__.py": "", "post/depot.py": body})
    with Workspace(repo.path, model=ScriptedModel(reply)) as workspace:
        assert (f"| {reply}" in workspace.overview().markdown) == shown


def test_parts_with_nothing_in_common_are_not_summed_up(repo):
    body = 'def weigh():\n    """Weighs loose fruit."""\ndef label():\n    """Prints customs forms."""\n'
    repo.commit("Start", {"post/__init__.py": "", "post/depot.py": body})
    with Workspace(repo.path, model=(model := ScriptedModel("Weighs loose fruit."))) as workspace:
        assert "depot" in workspace.overview().markdown and not model.requests


def test_a_failing_model_costs_only_its_prose(repo, workspace):
    repo.commit("Start", many_modules(3))
    with Workspace(repo.path, model=ScriptedModel(ModelError("It fell over."))) as failing:
        overview = failing.overview()
    assert overview.markdown == workspace.overview().markdown and "It fell over." in overview.warnings[0]


def test_a_path_narrows_it(shop, cli):
    shop.write({"src/shop/CMakeLists.txt": ""})
    overview = cli.json("overview", "--path", "./src/shop/orders/")
    assert "cmake" not in overview["markdown"]
    assert {module["path"].rpartition("/")[0] for module in overview["modules"]} == {"src/shop/orders"}
    assert re.search(r"Uses, elsewhere.*money.py.*\n.*Used by.*cli.py", overview["markdown"])
    assert "nowhere" in cli.refusal("overview", "--path", "nowhere")


@pytest.mark.parametrize(
    ("files", "said"),
    [
        ({"notes.txt": "Hello"}, "There is no source code here"),
        ({}, "There is no source code here"),
        ({"a.py": "import b\ndef (:\n", "b.py": "import a\n"}, "] --> n"),
        ({"App.hs": "main = pure ()"}, "**100% of this code is in a language that is not analysed**"),
    ],
)
def test_odd_repositories_still_give_a_document(repo, workspace, files, said):
    repo.commit("Start", files)
    overview = workspace.overview()
    assert said in overview.markdown and bool(overview.warnings) == ("a.py" in files)


@pytest.mark.posix("file names with quotes, | and <")
def test_names_from_the_repository_stay_text(repo, workspace):
    name = 'a"] --> x|<b> (1)#'
    repo.commit(
        "Start", {f"{name}/m.py": '"""Uses <script>x</script> here."""\ndef f(): pass', "n.py": "def g(): pass"}
    )
    markdown = workspace.overview().markdown
    page = MarkdownIt().enable("table").render(markdown)
    assert "<script" not in page and "<b>" not in page and f"{name}/m.py" in targets(markdown)
    boxes = re.findall(r"(?m)^  n\d+\[.*", markdown)
    assert boxes and all(re.fullmatch(r'  n\d+\["[^"<>]*"\]', line) for line in boxes)


def test_a_bare_clone_reads_the_same(shop, workspace):
    with Workspace(shop.clone("shop.git", "--bare").path, model=None) as bare:
        assert bare.overview().markdown == workspace.overview().markdown.replace("working tree at", "commit")


def test_pages_link_to_each_other_and_to_the_code(shop, cli):
    pages = cli.json("overview", "--pages", folder := shop.path.parent / "wiki/new")["pages"]
    assert pages[0] == str(folder / "index.md") and len(pages) > 3
    links = {target for page in folder.iterdir() for target in targets(page.read_text())}
    assert all((folder / target.partition("#")[0]).exists() for target in links)
    assert {page.name for page in folder.iterdir()} <= links


def test_only_a_changed_component_costs_a_call(repo, tmp_path):
    body = (
        'def weigh():\n    """Weighs the parcels of a depot."""\ndef label():\n    """Prints labels for parcels."""\n'
    )
    repo.commit("Start", {"north.py": f'"""Parcel depots."""\n{body}', "south.py": f'"""Parcel labels."""\n{body}'})
    with Workspace(
        repo.path, model=(model := ScriptedModel("Weighs the parcels of a depot, and prints labels."))
    ) as workspace:
        workspace.overview_pages(tmp_path / "wiki")
        assert len(model.requests) == 2
        repo.commit("Add more", {"south.py": f'"""Parcel labels."""\n{body}def more():\n    """Sorts parcels."""\n'})
        workspace.overview_pages(tmp_path / "wiki", force=True)
    assert len(model.requests) == 3 and "Sorts parcels" in model.prompts[-1]


def test_pages_replace_nothing_unasked(shop, workspace, tmp_path):
    (tmp_path / "wiki").mkdir()
    (mine := tmp_path / "wiki/index.md").write_text("Mine")
    with pytest.raises(RequestError, match="already exists"):
        workspace.overview_pages(mine.parent)
    assert list(mine.parent.iterdir()) == [mine] and mine.read_text() == "Mine"
    with pytest.raises(RequestError, match="folder"):
        workspace.overview_pages(mine)


def test_a_real_model(repo, real_ollama):
    repo.commit("Start", many_packages(2))
    steps = []
    with Workspace(repo.path, model=real_ollama) as workspace:
        overview = workspace.overview(job=Job(steps.append))
    assert "Writing with" in str(steps) and "without the model" not in str(overview.warnings)
    assert "```mermaid" in overview.markdown


@pytest.mark.parametrize("doc", ["____  __ \n/ __ \\/ /_/ /", "HACK: for an old compiler", "Constants"])
def test_what_describes_nothing_is_no_summary(doc):
    assert first_sentence(doc) == ""


def test_a_motto_introduces_a_project_and_a_fixture_does_not_start_it(repo, workspace):
    files = {
        "README.md": "# Args\n\n> **Parses command lines**\n\nDual-licensed under MIT or Apache.\n",
        "Cargo.toml": '[package]\nname = "args"',
        "src/lib.rs": "pub fn parse() { split() }\nfn split() { trim() }\nfn trim() {}",
        "src/bin/stdio-fixture.rs": "fn main() { args::parse() }",
    }
    repo.commit("Start", files)
    overview = workspace.overview()
    assert "> Parses command lines" in overview.markdown and overview.flow[0].symbol == "parse"
    assert "Defines `parse`" in overview.markdown


def test_the_test_to_read_is_a_test_of_the_module(shop, workspace):
    shop.write({"tests/apps/demo/money.py": "from shop.money import tax\ntax()\n"})
    assert [item.path for item in workspace.overview().reading_order if "tests" in item.path] == ["tests/test_money.py"]


def test_a_missing_last_line_break_is_no_syntax_error(repo, workspace):
    repo.commit("Start", {"a.go": "package a\ntype T struct{}"})
    assert workspace.overview().warnings == ()


def test_the_module_that_most_files_import_comes_first(repo, workspace):
    files = {f"{name}.py": "import core" for name in "bc"} | {"a.py": "import core\nfrom x import f, g\nf(g())"}
    repo.commit("Start", files | {"core.py": "", "x.py": "def f(): pass\ndef g(): pass"})
    assert workspace.overview().modules[0].path == "core.py"


@pytest.mark.parametrize(
    ("keys", "path"),
    [
        ('"bin": "./bin/tool"', "bin/tool"),
        ('"scripts": {"start": "node src/boot"}', "src/boot.js"),
        ('"main": "src/boot.js"', "src/boot.js"),
    ],
)
def test_where_a_node_application_starts(repo, workspace, keys, path):
    manifest = f'{{"name": "tool", "private": true, {keys}}}'
    repo.commit("Start", {"package.json": manifest, "bin/tool": "#!/usr/bin/env node\n", "src/boot.js": "go()"})
    assert [entry.path for entry in workspace.overview().entry_points] == [path]
