import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from repotell import RequestError, Workspace
from repotell.engine.documents.explain.quotes import quoted
from repotell.engine.ownership import walking
from repotell.errors import UnknownName
from support.repos import ADA, BOT, BRUNO, CHEN, GitRepo, source
from support.scripted import ScriptedModel

TAX = 'def compute_tax(amount):\n    """The tax on an amount."""\n    return amount * 0.2\n'
ROUNDED = TAX.replace("amount * 0.2", "round(amount * 0.2, 2)")
INVOICE = "from shop.tax import compute_tax\n\n\ndef total(amount):\n    return amount + compute_tax(amount)\n"


@pytest.fixture
def rounding(repo):
    files = {"shop/__init__.py": '"""Sells things online."""\n', "shop/tax.py": TAX, "shop/invoice.py": INVOICE}
    files["tests/test_tax.py"] = "from shop.tax import compute_tax\n\n\ndef test_tax():\n    compute_tax(1)\n"
    repo.commit("Add tax\n\nThe law asks for it.", files, BRUNO, "v1.0.0")
    message = "Round the tax (#77)\n\nThe bank refuses fractions of a cent.\n\nSigned-off-by: C <c@example.com>"
    return repo.commit(message, {"shop/tax.py": ROUNDED}, CHEN, "v1.1.0")


def test_a_commit_by_any_of_its_names(rounding, workspace):
    for thing in (rounding[:7], "#77", "77", "PR 77", "head", f"commit {rounding}", "https://x.example/a/b/pull/77"):
        explanation = workspace.explain(thing)
        assert (explanation.sources[0].commit, explanation.release) == (rounding, "v1.1.0"), thing
    text = explanation.markdown
    assert "> The bank refuses fractions of a cent." in text and "Signed-off" not in text
    assert "(+1 −1): changed `compute_tax`" in text and "shop/invoice.py:5" in text
    assert explanation.people == ("Chen Yu", "Bruno Vale")


def test_a_merged_request_and_a_commit_of_it(rounding, repo, workspace):
    repo.branch("rebates")
    first = repo.commit("Add rebates\n\nCustomers asked for them.", {"shop/rebate.py": "def rebate():\n    pass\n"})
    repo.commit("Tidy")
    assert "only on `rebates`" in workspace.explain(first).markdown
    repo.switch("main")
    repo.commit("Add stock, unlike #780")
    repo.merge("rebates", "Merge pull request #78 from ada/rebates\n\nOffer rebates", BRUNO)
    request = workspace.explain("#78")
    assert (request.title, request.form, request.people[0]) == ("Offer rebates", "pull-request", "Ada Quill")
    assert "Customers asked" in request.markdown and "added `rebate`" in request.markdown
    assert "Add stock" not in request.markdown and "in no release yet" in request.markdown
    assert "part of the pull request “Offer rebates”" in workspace.explain(first).markdown


def test_no_reason_is_made_up_and_a_revert_or_a_backport_is_told(rounding, repo, workspace):
    repo.git("branch", "1.1.x")
    repo.commit("Add stock")
    fix = repo.commit("Halve the tax rate", {"shop/tax.py": ROUNDED.replace("0.2", "0.1")})
    assert "No reason is given" in workspace.explain(fix).markdown
    repo.git("revert", "--no-edit", fix)
    repo.switch("1.1.x")
    repo.git("cherry-pick", fix)
    repo.git("tag", "v1.1.1")
    text = workspace.explain(fix).markdown
    assert "**Reverted**" in text and "the same change, first released in **v1.1.1**" in text
    assert workspace.explain(fix).release == "v1.1.1" and "This commit is in no release yet" in text
    assert f"It reverts `{fix[:7]}`" in workspace.explain("main").markdown


def test_a_symbol_a_line_a_file_and_a_folder(rounding, repo, workspace):
    symbol, line = workspace.explain("tax.compute_tax()"), workspace.explain("tax.py:3")
    assert (symbol.form, symbol.release, symbol.people) == ("symbol", "v1.0.0", ("Bruno Vale", "Chen Yu"))
    for part in (
        "> The tax on an amount.",
        "The law asks",
        "bank refuses",
        "in `total`",
        "Tests: [`tests/test_tax.py`]",
    ):
        assert part in symbol.markdown
    assert (line.release, line.people) == ("v1.1.0", ("Chen Yu",))
    assert line.markdown.index("bank refuses") < line.markdown.index("The law asks")
    assert "shop/invoice.py" in workspace.explain(repo.path / "shop/tax.py").markdown.partition("What uses it")[2]
    folder = workspace.explain("shop/").markdown
    assert "> Sells things online." in folder and "tests/test_tax.py" in folder and "**Bruno Vale**" in folder


def test_moved_code_keeps_its_origin_and_its_authors(repo, workspace):
    body = "def rank(items):\n" + "".join(f"    {line}\n" for line in source("weight", 8).splitlines())
    repo.commit("Add ranking\n\nSearch was random.", {"lib/all.py": body + source("other", 30)}, BRUNO)
    repo.commit("Split the module", {"lib/all.py": source("other", 30), "lib/rank.py": body}, CHEN)
    repo.git("mv", "lib", "src")
    repo.commit("Use src", {}, ADA)
    symbol = workspace.explain("rank")
    assert symbol.people == ("Bruno Vale",) and "Search was random" in symbol.markdown
    assert "“Add ranking”, by Bruno Vale on 2024-01-02, as `lib`" in workspace.explain("src").markdown
    assert "as `lib/all.py`" in workspace.explain("all.py").markdown


def test_what_is_kept_follows_edits_commits_and_tags(rounding, repo, workspace):
    workspace.explain("compute_tax")
    repo.write({"shop/tax.py": ROUNDED.replace("0.2", "0.3"), "shop/new.py": "def fresh():\n    pass\n"})
    assert "Not committed yet: 1 line" in workspace.explain("compute_tax").markdown
    assert "has not been committed" in workspace.explain("fresh").markdown
    repo.commit("Raise the rate", {}, BOT)
    assert workspace.explain("fresh").release is None and workspace.explain("compute_tax").people == ("Bruno Vale",)
    repo.git("tag", "v1.2.0")
    assert workspace.explain("fresh").release == workspace.explain("HEAD").release == "v1.2.0"


def test_a_package_has_its_own_releases(repo, workspace):
    files = {f"{name}/Cargo.toml": f'[package]\nname = "{name}"\n' for name in ("core", "util")}
    repo.commit("Start", files | {"util/src/lib.rs": "pub fn help() {}\n"}, tag="core-1.0.0")
    commit = repo.commit("Add spawning", {"core/src/lib.rs": "pub fn spawn() {}\n"}, tag="util-1.0.0")
    repo.commit("Prepare", tag="core-1.1.0")
    assert workspace.explain("spawn").release == workspace.explain(commit).release == "core-1.1.0"


def test_indexing_maps_a_long_history_in_advance(rounding, repo, workspace, monkeypatch):
    graph, before = workspace.repository.folder / "objects/info/commit-graph", repo.contents()
    workspace.index(vectors=False)
    assert not graph.exists() and repo.contents() == before
    monkeypatch.setattr(walking, "_LONG_HISTORY", 2)
    repo.commit("Add more")
    workspace.index(vectors=False)
    assert graph.exists()


def test_a_damaged_commit_graph_does_no_harm(rounding, repo, workspace, monkeypatch):
    monkeypatch.setattr(walking, "_LONG_HISTORY", 2)
    before = repo.contents()
    workspace.explain("shop/tax.py")
    graph = workspace.repository.folder / "objects/info/commit-graph"
    graph.chmod(0o600)
    graph.write_bytes(graph.read_bytes()[:1200].ljust(graph.stat().st_size, b"\xff"))
    assert "bank refuses" in workspace.explain("compute_tax").markdown and repo.contents() == before


@pytest.mark.parametrize(
    ("thing", "cause", "candidates"),
    [
        ("total", "could be", ["shop/cart.py::total", "shop/invoice.py::total"]),
        ("cart.py:1", "could be", ["shop/cart.py:1", "shop/old/cart.py:1"]),
        ("compute_tx", "No commit, file", ["shop/tax.py::compute_tax"]),
        ("shop/invoce.py", "No commit, file", ["shop/invoice.py"]),
        ("tax.py::compute", "defines no", ["shop/tax.py::compute_tax"]),
        ("#7", "merges or closes #7", []),
        ("abcdef12345", "has no commit", []),
    ],
)
def test_an_unclear_thing_gets_candidates_that_work(rounding, repo, workspace, thing, cause, candidates):
    repo.commit("Add carts", {"shop/cart.py": "def total():\n    pass\n", "shop/old/cart.py": "x = 1\n"})
    with pytest.raises(UnknownName, match=cause) as refusal:
        workspace.explain(thing)
    assert sorted(refusal.value.candidates)[:2] == candidates
    assert all(workspace.explain(candidate).sources for candidate in candidates)


@pytest.mark.parametrize("thing", ["tax.py:99", "tax.py:0", "../outside", "v1.0.0..v1.1.0", " ", "--all", "a\0b", "*"])
def test_other_refusals(rounding, workspace, thing):
    with pytest.raises(RequestError):
        workspace.explain(thing)


def test_what_is_gone_leads_to_the_commit_that_removed_it(rounding, repo, workspace):
    removal = repo.commit("Drop invoices", {"shop/invoice.py": None})
    for thing in ("shop/invoice.py", "total"):
        with pytest.raises(UnknownName, match=f"gone: commit {removal[:12]}"):
            workspace.explain(thing)


def test_secrets_and_binary_files_are_not_shown(rounding, repo, workspace):
    key = "9f8e7d6c5b4a39281706f5e4d3c2b1a0"
    files = {".env": "PIN=plainword\n", "logo.png": b"\x89PNG\0\1", "shop/pay.py": f"API_SECRET = '{key}'\n"}
    repo.commit("Add payments", files)
    things = ("HEAD", ".env", "logo.png", "shop/pay.py", "shop/pay.py:1", "API_SECRET", ".")
    text = "".join(workspace.explain(thing).markdown for thing in things)
    assert "plainword" not in text and key not in text and "is not read (binary)" in text
    with pytest.raises(RequestError, match="not read"):
        workspace.explain(".env:1")


def test_first_huge_dangling_and_cut_commits(rounding, repo, workspace, tmp_path):
    assert "`shop/tax.py`, added" in workspace.explain("v1.0.0").markdown
    huge = repo.commit("Import", {f"data/f{n}.py": f"x = {n}\n" for n in range(300)}, "Dee <dee@example.com>")
    repo.git("reset", "--hard", "HEAD~")
    text = workspace.explain(huge).markdown
    assert "285 more files" in text and "on no branch" in text and "**Dee** wrote it" in text
    with Workspace(repo.clone("shallow", "--depth=1").path, model=None) as shallow:
        assert "is not known" in shallow.explain("HEAD").markdown
        assert "does not hold the commits" in shallow.explain("compute_tax").markdown
    new = GitRepo(tmp_path / "new")
    new.write({"a.py": TAX})
    with Workspace(new.path, model=None) as empty:
        assert "has not been committed" in empty.explain("a.py").markdown
        with pytest.raises(RequestError, match="has no commits yet"):
            empty.explain("HEAD")


def test_a_model_words_only_a_file_that_does_not_describe_itself(repo):
    code = 'def parse_feed(text):\n    """Reads a bank feed into rows."""\n\n\n'
    code += 'def match_rows(rows):\n    """Matches rows with open invoices."""\n'
    repo.commit("Add feeds", {"bank.py": code, "told.py": f'"""Reconciles payments from several banks."""\n{code}'})
    said = "It reads a bank feed into rows and matches them with open invoices."
    with Workspace(repo.path, model := ScriptedModel(said)) as workspace:
        assert said in workspace.explain("bank.py").markdown
        assert workspace.explain("told.py").markdown and workspace.explain("HEAD").markdown
    assert len(model.prompts) == 1


def test_a_quotation_keeps_lists_and_meant_breaks():
    wrapped = "This line is long enough that its author's editor wrapped it at the\nmargin."
    assert quoted(f"{wrapped}\n\n- one item\n- another item\n\nshort line\nnext line", 999).split("\n")[1:] == [
        ">",
        "> - one item",
        "> - another item",
        ">",
        "> short line\\",
        "> next line",
    ]


@given(st.lists(st.sampled_from(["word", "more words ", "\n", "\n\n", "- ", "# ", "<b>", "[a](b)", "`", "=", "\\"])))
def test_a_quotation_is_one_block_of_text(parts):
    tokens = MarkdownIt().parse(quoted("".join(parts), 60))
    assert {token.type for token in tokens if token.level == 0} <= {"blockquote_open", "blockquote_close"}
    inline = {child.type for token in tokens for child in token.children or ()}
    assert inline <= {"text", "hardbreak", "code_inline"} and all("heading" not in token.type for token in tokens)


@pytest.mark.parametrize(
    ("lines", "is_a_use"),
    [
        ('t := template.New("top")\n\tt.Execute()', False),
        ('t, _ := template.ParseFiles("top")\n\tt.Execute()', False),
        ('template.New("top").Execute()', False),
        ("t := root()\n\tt.Execute()", True),
        ('t := template.New("top")\n\tt = root()\n\tt.Execute()', True),
    ],
)
def test_a_librarys_method_of_the_same_name_is_no_use(repo, workspace, lines, is_a_use):
    command = "package cli\n\ntype Command struct{}\n\nfunc (c *Command) Execute() {}\n"
    usage = f'package cli\n\nimport "text/template"\n\nfunc usage() {{\n\t{lines}\n}}\n'
    repo.commit("Start", {"go.mod": "module example.com/cli\n", "command.go": command, "usage.go": usage})
    assert ("in `usage`" in workspace.explain("Command.Execute").markdown) is is_a_use


def test_only_its_author_knows_a_new_file(rounding, repo, workspace):
    added = repo.commit("Add rebates", {"shop/rebate.py": source("rebate", 3)})
    assert "Others who know" not in workspace.explain(added).markdown


def test_a_folders_files_are_told_by_their_public_names(repo, workspace):
    repo.commit("Start", {"shop/tax.py": "def _table():\n    pass\n\n\ndef tax():\n    pass\n"})
    text = workspace.explain("shop").markdown
    assert "`tax`" in text and "_table" not in text


@pytest.mark.parametrize(("reason", "is_quoted"), [("Parcels got lost.", False), ("Each amount was too low.", True)])
def test_a_broad_commit_is_quoted_for_lines_only_if_it_speaks_of_them(rounding, repo, workspace, reason, is_quoted):
    files = {f"ship/step{n}.py": source("ship", n + 1) for n in range(5)}
    repo.commit(f"Track parcels\n\n{reason}", files | {"shop/tax.py": ROUNDED.replace("0.2", "0.21")})
    assert (reason in workspace.explain("shop/tax.py:3").markdown) is is_quoted


def test_a_large_commit_gives_the_reason_for_a_folder_that_is_much_of_it(repo, workspace):
    files = {f"{'ship' if n < 15 else 'pay'}/step{n}.py": source("step", n + 1) for n in range(60)}
    repo.commit("Ship and pay\n\nCustomers live far away.", files)
    assert "> Customers live far away." in workspace.explain("ship").markdown
