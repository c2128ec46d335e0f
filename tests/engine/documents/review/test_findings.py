import pytest

from support.repos import source

KEY = "9f8e7d6c5b4a39281706f5e4d3c2b1a0"
TAX = "def compute_tax(amount):\n    return amount * 0.2\n"
SHOP = {
    "shop/__init__.py": "",
    "shop/tax.py": TAX + "\n\ndef refund(amount):\n    return -amount\n",
    "shop/cart.py": "from shop.tax import compute_tax\n\n\ndef total(amount):\n    return compute_tax(amount)\n",
    "tests/test_cart.py": "from shop.cart import total\n\n\ndef test_total():\n    assert total(10) == 2\n",
}


def tax_with(old, new):
    return {"shop/tax.py": SHOP["shop/tax.py"].replace(old, new)}


def test_a_secret_is_placed_but_never_shown(repo, workspace):
    repo.commit("Start", {"old.py": f"API_SECRET = '{KEY[::-1]}'\n"})
    repo.write({"old.py": f"API_SECRET = '{KEY[::-1]}'\nb = 1\n", "pay.py": f"a = 1\nAPI_SECRET = '{KEY}'\n"})
    repo.write({"tests/test_pay.py": "password = 'Tr0ub4dor&3'\n"})
    review = workspace.review()
    assert [(found.kind, found.path, found.line) for found in review.findings] == [("secret", "pay.py", 2)]
    assert KEY[:10] not in repr(review)


def test_a_secret_that_a_later_commit_removed_is_still_in_the_branch(repo, workspace):
    repo.commit("Start")
    repo.branch("topic")
    leak = repo.commit("Pay", {"pay.py": f"API_SECRET = '{KEY}'\n"})
    repo.git("revert", "--no-edit", leak)
    (found,) = workspace.review().findings
    assert (found.kind, found.path) == ("secret", "pay.py") and leak[:7] in found.text


@pytest.mark.parametrize(
    ("path", "text", "lines"),
    [
        ("a.txt", "a\n<<<<<<< HEAD\nb\n=======\nc\n>>>>>>> main\n", [2]),
        ("a.txt", "a\n>>>>>>> main\n", [2]),
        ("a.rst", "Heading\n=======\n", []),
        ("docs/a.md", "```\n<<<<<<< HEAD\n```\n", []),
        ("a.py", "a = 1\nimport pdb; pdb.set_trace()\n", [2]),
        ("a.py", "# breakpoint()\na = 'breakpoint()'\n", []),
        ("a.py", "print('DEBUG', a)\nprint('Done.')\n", [1]),
        ("a.py", "a = 1  # DO NOT COMMIT\n# do not commit the transaction\n", [1]),
        ("a.py.orig", "a = 1\n", [1]),
        ("a.ts", "function f() {\n  debugger;\n}\n", [2]),
        ("a.test.ts", "it.only('works', () => {})\n", [1]),
        ("a.rs", "fn f() {\n    dbg!(1);\n}\n", [2]),
        ("shop/tax.py", SHOP["shop/tax.py"].replace("    return -", "    print(amount)\n    return -"), [6]),
        ("shop/net.py", "def net(items):\n    print('items:', items)\n    return sum(items)\n", [2]),
        ("shop/net.py", "def show_net(items):\n    print(items)\n", []),
        ("shop/net.py", "def net(items):\n    print(f'You have {len(items)} items.')\n", []),
    ],
)
def test_leftovers(review, path, text, lines):
    assert [line for _, line, _ in review(SHOP, {path: text}, "leftover")] == lines


def test_logic_that_no_test_reaches(review):
    edits = {"shop/tax.py": SHOP["shop/tax.py"].replace("0.2", "0.3").replace("-amount", "-abs(amount)")}
    ((path, line, text),) = review(SHOP, edits, "untested")
    assert (path, line) == ("shop/tax.py", 5) and "`refund`" in text


@pytest.mark.parametrize(
    "edits", [tax_with("-amount", "-amount  # owed"), tax_with("refund(amount)", "refund(amount: int) -> int")]
)
def test_comments_and_annotations_are_no_logic(review, edits):
    assert review(SHOP, edits, "untested") == []


def test_a_template_may_be_what_uses_a_function(review):
    assert review(SHOP | {"shop/page.j2": "{{ refund(1) }}"}, tax_with("-amount", "-abs(amount)"), "untested") == []


def test_what_an_earlier_review_kept_follows_each_edit(review, repo, workspace):
    def untested():
        return [found.path for found in workspace.review().findings if found.kind == "untested"]

    trial = "from shop.tax import refund\n\n\ndef test_it():\n    refund(1)\n"
    assert not review(SHOP | {"tests/test_refund.py": trial}, tax_with("-amount", "-abs(amount)"), "untested")
    repo.write({"tests/test_refund.py": "def test_it():\n    pass\n"})
    assert untested() == ["shop/tax.py"]
    repo.write({"tests/test_more.py": trial})
    assert untested() == []
    repo.write({"tests/test_more.py": "", "shop/page.j2": "{{ refund(1) }}"})
    assert untested() == []


def test_a_project_without_tests_is_not_told_so(review):
    assert review({"shop/tax.py": TAX}, tax_with("0.2", "0.3"), "untested") == []


def test_a_public_symbol_is_broken_unless_it_was_never_released(repo, workspace):
    repo.commit("Start", SHOP, tag="v1.0.0")
    repo.commit("Add a draft", tax_with("def refund", "def draft():\n    pass\n\n\ndef refund"))
    repo.write(tax_with("refund(amount)", "refund(amount, reason)"))
    (found,) = [found for found in workspace.review().findings if found.kind == "api-break"]
    assert (found.path, found.line) == ("shop/tax.py", 5) and "`reason`" in found.text


@pytest.mark.parametrize(("alone", "expected"), [(0, ["schema.sql"]), (4, [])])
def test_a_companion_is_missed_only_if_it_nearly_always_changes_too(repo, workspace, alone, expected):
    for count in range(1, 13):
        repo.commit("Add a column", {"schema.py": source("_c", count), "schema.sql": "--\n" * max(count - alone, 1)})
    repo.write({"schema.py": source("_c", 13)})
    assert [found.path for found in workspace.review().findings] == expected


def test_earlier_fixes_are_background_and_no_finding(repo, workspace):
    repo.commit("Start", SHOP)
    first = repo.commit("Fix the rate", tax_with("0.2", "0.21"))
    repo.commit(
        "Fix refunds", {"shop/tax.py": "# Tax\n" + tax_with("0.2", "0.21")["shop/tax.py"].replace("-a", "-1 * a")}
    )
    text = (repo.path / "shop/tax.py").read_text()
    second = repo.commit("Fix the rate again", {"shop/tax.py": text.replace("0.21", "0.22")})
    repo.write({"shop/tax.py": text.replace("0.21", "0.23")})
    review = workspace.review()
    (caution,) = review.cautions
    assert (caution.line, [repair.commit for repair in caution.repairs]) == (3, [second, first])
    assert review.findings == () and "**No findings.**" in review.markdown


def test_with_no_work_or_no_commit_it_says_so(repo, workspace):
    repo.write({"a.py": "breakpoint()\n", "logo.png": b"\0PNG"})
    review = workspace.review()
    assert (review.base, len(review.files), len(review.findings), review.warnings) == (None, 2, 1, ())
    repo.commit("Start", {})
    assert "nothing to review" in workspace.review().markdown


def test_a_file_that_could_not_be_read_is_named(repo, workspace):
    repo.commit("Start")
    repo.write({"dump.sql": "-- row\n" * 400_000})
    assert "dump.sql" in workspace.review().warnings[0]


def test_the_command_takes_a_base(repo, cli):
    repo.commit("Start", SHOP)
    repo.commit("Rename", tax_with("compute_tax", "tax_on"))
    review = cli.json("review", "HEAD~1")
    assert [found["kind"] for found in review["findings"]] == ["broken-caller", "api-break"]
    assert (review["base"], review["files"][0]["path"], review["reviewers"]) == ("HEAD~1", "shop/tax.py", [])


def test_a_secret_in_a_commit_message(repo, workspace):
    token = "ghp_" + "aB3dE5gH7jK9mN1pQ3sT5vW7yZ9bC1dE3fG5"
    repo.commit("Start")
    repo.branch("topic")
    leak = repo.commit(f"Pay\n\nTry it with {token}.")
    repo.commit("Explain\n\nThe password: hunter2 is refused.")
    review = workspace.review()
    assert [(found.kind, found.path, found.line, found.commit) for found in review.findings] == [
        ("secret", "", 3, leak)
    ]
    assert f"message of commit {leak[:7]}" in review.markdown and token[4:14] not in repr(review)


@pytest.mark.parametrize(("manual", "lines"), [("A shop.\n", []), ("Call `compute_tax`.\n", [1])])
def test_an_application_offers_only_what_its_manual_names(review, manual, lines):
    project = '[project]\nname = "shop"\n[project.scripts]\nshop = "shop.cart:total"\n'
    before = SHOP | {"pyproject.toml": project, "README.md": manual}
    assert [line for _, line, _ in review(before, tax_with("compute_tax", "tax_on"), "api-break")] == lines


def test_a_squash_that_lists_a_revert_is_no_repair(repo, workspace):
    repo.commit("Start", SHOP)
    steps = '* Try 30%\n\n* Revert "Try 30%"\n\nThis reverts commit 86a76c6b9c64155e82cc41809abc9785bb43d167.'
    repo.commit(f"Raise the rate (#5)\n\n{steps}", tax_with("0.2", "0.21"))
    repo.write(tax_with("0.2", "0.22"))
    assert workspace.review().cautions == ()


@pytest.mark.parametrize(("files", "lines"), [("", []), ('"files": ["**"], ', [1])])
def test_a_private_package_that_is_published_from_its_build(review, files, lines):
    manifest = f'{{"name": "shop", "private": true, {files}"exports": {{".": "./src/index.ts"}}}}'
    before = {"package.json": manifest, "src/index.ts": "export function tax() {}\n"}
    edits = {"src/index.ts": "export function tax(rate: number) {}\n"}
    assert [line for _, line, _ in review(before, edits, "api-break")] == lines


@pytest.mark.parametrize(("manual", "count"), [("Tax is due.\n", 0), ("Use `shop.money.tax.Tax`.\n", 1)])
def test_a_name_deep_in_an_application_is_offered_only_with_its_module(review, manual, count):
    project = '[project]\nname = "shop"\n[project.scripts]\nshop = "shop.cart:total"\n'
    before = SHOP | {"pyproject.toml": project, "README.md": manual, "shop/money/__init__.py": ""}
    before["shop/money/tax.py"] = "class Tax:\n    pass\n"
    assert len(review(before, {"shop/money/tax.py": ""}, "api-break")) == count


def test_a_companions_count_says_what_it_leaves_out(repo, workspace):
    for count in range(1, 9):
        repo.commit("Add a column", {"schema.py": source("_c", count), "schema.sql": "--\n" * count})
    repo.commit("Sweep", {"schema.py": source("_c", 9)} | {f"data/{n}.txt": "x" for n in range(30)})
    repo.write({"schema.py": source("_c", 10)})
    assert (
        "each of the last 8 commits to `schema.py`, leaving out any by bots or of over 30 files."
        in workspace.review().markdown
    )
