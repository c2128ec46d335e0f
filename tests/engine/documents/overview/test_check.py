import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from repotell import Workspace
from repotell.engine.documents.overview.check.mentions import mentions_in

CART = (
    "class Cart:\n    def add_item(self, item, count):\n        self.items += [item] * count\n        return self\n\n"
    "    def total(self):\n        return sum(self.items)\n\n\n"
    "def apply_discount(cart, code):\n    rate = RATES.get(code, 0)\n    return cart.total() * (1 - rate)\n"
)
SHOP = {
    "shop/cart.py": CART,
    "shop/tax.py": "class Tax:\n    def total(self):\n        return 1\n",
    "shop/legacy/export.py": "def write_rows(rows):\n    return list(rows)\n",
    "scripts/release.sh": "git push --tags\n",
    "docs/guide.md": "# Guide\n",
}


@pytest.fixture
def check(repo, workspace):
    repo.commit("Start", SHOP)

    def run(text, name="docs/notes.md"):
        repo.write({name: text})
        stale = workspace.overview_check(repo.path / name).stale
        return [(item.line, item.kind, item.text, item.now) for item in stale]

    return run


def test_paths_and_links_are_followed_through_renames(repo, check):
    repo.git("mv", "shop/legacy", "shop/old")
    repo.git("rm", "-q", "scripts/release.sh")
    repo.commit("Move")
    repo.git("mv", "shop/old", "shop/files")
    repo.commit("Move again")
    text = (
        "See `shop/legacy/export.py`\nand `shop/legacy/`.\n\n[It][x], [none](missing.md)\n\n"
        "```sh\n./scripts/release.sh now\n```\n\n[x]: ../shop/legacy/export.py\n"
    )
    assert check(text) == [
        (1, "path", "shop/legacy/export.py", "shop/files/export.py"),
        (2, "path", "shop/legacy/", "shop/files"),
        (4, "link", "missing.md", None),
        (7, "path", "./scripts/release.sh", None),
        (10, "link", "../shop/legacy/export.py", "shop/files/export.py"),
    ]


@pytest.mark.parametrize("committed", [True, False])
def test_symbols_that_were_renamed_or_removed(repo, check, committed):
    cart = CART.replace("apply_discount", "use_coupon").replace("def total(self):\n        return sum(self.items)", "")
    repo.write({"shop/cart.py": f"{cart.replace('cart.total()', 'cart.sum')}# was apply_discount\n"})
    if committed:
        repo.commit("Rework")
    assert check("`apply_discount()`\n\n| a |\n|-|\n| `Cart.total` |\n| `Tax.total`, `Cart.add_item` |\n") == [
        (1, "symbol", "apply_discount()", "use_coupon"),
        (5, "symbol", "Cart.total", None),
    ]


def test_a_line_anchor_must_still_lead_to_its_symbol(repo, check):
    text = "[`Cart.total`](../shop/cart.py#L6) [x](../shop/cart.py#L11)\n`shop/tax.py:40` [`Gone`](../shop/tax.py#L1)\n"
    repo.commit("Write it down", {"docs/notes.md": text})
    repo.commit("Shift", {"shop/cart.py": f"import os\nimport sys\n{CART}"})
    assert check(text) == [
        (1, "anchor", "../shop/cart.py#L6", "shop/cart.py#L8"),
        (1, "anchor", "../shop/cart.py#L11", "shop/cart.py#L13"),
        (2, "anchor", "shop/tax.py:40", None),
        (2, "symbol", "Gone", None),
    ]


def test_a_link_to_the_repositorys_own_forge_is_checked(repo, check):
    repo.git("remote", "add", "origin", "git@github.com:acme/shop.git")
    repo.git("mv", "shop/tax.py", "shop/vat.py")
    links = (
        f"https://github.com/{at}/shop/tax.py" for at in ("acme/shop/blob/main", "acme/shop/blob/v1", "a/b/blob/main")
    )
    assert [now for *_, now in check(" ".join(f"[x]({link})" for link in links))] == ["shop/vat.py"]


@pytest.mark.parametrize(
    "text",
    [
        "`never_was_here`, `my_app/views.py`, `os.write_rows`, `--force` and `and/or`",
        "[a](guide) [b](guide.html) [c](/guide) [d](#top) [e](https://example.org/x.md) [f](shop/cart.py#L1)",
        "[built](../out/api.md) [above](../../other/README.md) [template]({{ site }}/a.md)",
        "`write_rows` was removed, along with `shop/legacy/export.py`.",
        "## 2.0.0\n\n### Exports\n\n- `write_rows` is faster",
        "```\nTraceback: shop/legacy/export.py\n```\n\n<!-- <a href='missing.md'> -->",
        "Create `export.py`, `views.py` and `urls.py`.",
    ],
)
def test_what_is_no_claim_about_the_code_raises_no_alarm(repo, check, text):
    repo.git("rm", "-q", "shop/legacy/export.py")
    repo.commit("Drop exports", {".gitignore": "out/\n"})
    assert check(text) == []


def test_a_deep_list_is_read_to_its_end(check):
    assert check("".join(f"{'  ' * depth}- step\n" for depth in range(14)) + "\n[x](gone.md)")[0][0] == 16


def test_a_symbol_that_only_moved_is_not_stale(repo, check):
    repo.git("rm", "-q", "shop/legacy/export.py")
    repo.commit("Move", {"shop/tax.py": SHOP["shop/tax.py"] + SHOP["shop/legacy/export.py"]})
    assert check("`write_rows`") == []


def test_a_saved_overview_passes_until_the_code_moves(repo, cli):
    repo.commit("Start", SHOP)
    cli.run("overview", "-o", repo.path / "ARCHITECTURE.md")
    assert cli.json("overview", "--check", "ARCHITECTURE.md")["stale"] == []
    repo.git("mv", "shop/cart.py", "shop/basket.py")
    commit = repo.commit("Rename")
    result = cli.run("overview", "--check", "ARCHITECTURE.md", "--json", status=1)
    first = json.loads(result.stdout)["stale"][0]
    assert (first["now"], first["commit"]) == ("shop/basket.py", commit)


def test_bad_requests_name_their_cause(repo, cli):
    repo.commit("Start", SHOP)
    (repo.path / "logo.md").write_bytes(b"\0\1")
    assert "no file" in cli.refusal("overview", "--check", "nothing.md")
    assert "not a text file" in cli.refusal("overview", "--check", "logo.md")
    assert "--path" in cli.refusal("overview", "--check", "docs/guide.md", "--path", "shop")


def test_a_shallow_clone_says_what_it_cannot_see(repo):
    repo.commit("Start", SHOP)
    repo.commit("More", {"docs/guide.md": "[x](gone.md)"})
    with Workspace(repo.clone("shallow", "--depth=1").path, model=None) as shallow:
        checked = shallow.overview_check("docs/guide.md")
    assert "history" in checked.warnings[0] and [item.text for item in checked.stale] == ["gone.md"]


@settings(max_examples=60, derandomize=True)
@given(st.lists(st.sampled_from(["text", "", "# Head", "- item", "> quote", "***", "a *b\nc* d"]), max_size=8))
def test_a_mention_has_its_own_line(lines):
    text = "\n".join([*lines, "see `here`"])
    assert [mention.line for mention in mentions_in(text)] == [text.count("\n") + 1]
