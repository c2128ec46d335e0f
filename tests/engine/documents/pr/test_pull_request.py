import pytest

from repotell import RequestError, Workspace
from support.repos import BRUNO, source

TAX = "def compute_tax(amount):\n    return amount * 0.2\n"
ROUNDED = TAX.replace("amount * 0.2", "round(amount * 0.2, 2)")
PROJECT = '[project]\nname = "shop"\ndependencies = []\n'


@pytest.fixture
def shop(repo):
    files = {"shop/__init__.py": "", "shop/tax.py": TAX, "pyproject.toml": PROJECT}
    repo.commit("Add the tax", files, author=BRUNO)
    repo.branch("SHOP-41-rounding")
    return repo


def on_main(repo, *commits):
    repo.switch("main")
    for message, files in commits:
        repo.commit(message, files, author=BRUNO)
    repo.git("switch", "-C", "SHOP-41-rounding")


def test_a_small_branch_gets_a_small_description(shop, workspace):
    message = "Round the tax to cents\n\nThe bank refuses\nfractions.\n\nFixes #7\nSigned-off-by: Ada <ada@example.com>"
    sha = shop.commit(message, {"shop/tax.py": ROUNDED, "tests/test_tax.py": "def test_cents(): ...\n"})
    before = shop.contents()
    request = workspace.pr()
    assert request.markdown.partition("**Suggested reviewers:** Bruno Vale")[0] == (
        "# Round the tax to cents\n\nThe bank refuses fractions.\n\n**Tests:** Adds `test_cents`.\n\n"
        "Closes #7. Related to SHOP-41.\n\n"
    )
    assert (request.base, request.commits, request.tickets) == ("main", (sha,), ("#7", "SHOP-41"))
    assert [person.name for person in request.reviewers] == ["Bruno Vale"] and shop.contents() == before


def test_only_net_work_is_spoken_of(shop, workspace):
    shop.commit("Round the tax to cnets", {"shop/tax.py": ROUNDED + "\n\ndef _cnets(x):\n    return x * 100\n"})
    shop.commit("amend! Round the tax to cnets\n\nRound the tax to cents", {})
    shop.commit(
        "Add debug logging",
        {"shop/tax.py": "print('loading')\n" + ROUNDED + "\n\ndef _cnets(x):\n    return x * 100\n"},
    )
    shop.commit("Take the noise out", {"shop/tax.py": ROUNDED + "\n\ndef _cnets(x):\n    return x * 100\n"})
    shop.commit("Spell the helper properly", {"shop/tax.py": ROUNDED + "\n\ndef _cents(x):\n    return x * 100\n"})
    shop.commit("Try a cache\n\nFixes #9", {"shop/cache.py": source("cache", 9)})
    shop.commit("Give up on it", {"shop/cache.py": None})
    shop.commit("wip", {"shop/refund.py": "def refund(order):\n    return -order\n"})
    shop.commit("Address review comments", {"shop/refund.py": "def refund(order):\n    return 0 - order\n"})
    shop.switch("main")
    shop.commit("Speed up search", {"shop/search.py": source("rank", 9)})
    shop.switch("SHOP-41-rounding")
    shop.merge("main")
    request = workspace.pr()
    assert request.title == "Round the tax to cents"
    listed = {line for line in request.body.splitlines() if line.startswith("- ")}
    assert listed == {"- Round the tax to cents", "- Add `refund`"}
    assert {file.path for file in request.files} == {"shop/tax.py", "shop/refund.py"} and "Closes" not in request.body


def test_a_larger_branch_is_grouped_with_its_api_and_dependencies(shop, workspace):
    shop.commit("Fix a crash on empty carts\n\nIt divided by zero.", {"shop/cart.py": source("_cart", 20)})
    refund = "def refund(order):\n    return -order\n" + source("_back", 60)
    shop.commit("Add refunds", {"shop/refund.py": refund, "pyproject.toml": PROJECT.replace("[]", '["httpx>=0.27"]')})
    shop.commit("Take the region into account", {"shop/tax.py": TAX.replace("(amount)", "(amount, region)")})
    shop.commit("Explain refunds", {"docs/refunds.md": "# Refunds\n"})
    shop.commit("Add gift cards", {"shop/gifts.py": source("_gift", 5)})
    request = workspace.pr()
    assert request.title == "Add refunds"
    for part in (
        "**Added**\n\n- Add refunds\n- Add gift cards\n",
        "**Fixed**\n\n- Fix a crash on empty carts\n\n  It divided by zero.\n",
        "**Documentation**\n\n- Explain refunds\n",
        "break callers**\n\n- `shop.tax.compute_tax`",
        "**New in the public API:** `shop.refund.refund`",
        "- `httpx` added at `>=0.27`",
        "**Where to start reading**\n\n1. `shop/refund.py`",
    ):
        assert part in request.body


@pytest.mark.parametrize(
    ("past", "subject", "title"),
    [
        ("feat: add rate {}", "Fix the rounding of tax", "fix: fix the rounding of tax"),
        ("feat: add rate {}", "fix(tax)!: round to cents [skip ci]", "fix(tax)!: round to cents"),
        ("SHOP-{}: Add a rate", "WIP: round the tax to cents", "SHOP-41: Round the tax to cents"),
        ("Add rate {}", "feat: add rounding", "Add rounding"),
        ("Add rate {}", "fix: crash on half a cent", "fix: crash on half a cent"),
        ("tax: add rate {}", "Round to cents.", "tax: round to cents"),
        ("Add rate {}", "wip", "Use round in compute_tax"),
    ],
)
def test_the_title_is_in_the_projects_style(shop, workspace, past, subject, title):
    on_main(shop, *((past.format(number), {"shop/tax.py": f"{TAX}# {number}\n"}) for number in range(1, 6)))
    shop.commit(subject, {"shop/tax.py": f"{ROUNDED}# 5\n"})
    assert workspace.pr().title == title


def test_a_commits_words_stay_text(shop, workspace):
    body = "/close\n\nAsk @someone about <script> and\nList<T>:\n\n* one\n* two\n\n    run(1)\n\n- [x] done"
    shop.commit(f"Round the *tax*\n\n{body}", {"shop/tax.py": ROUNDED})
    request = workspace.pr()
    assert request.title == "Round the *tax*" and request.markdown.startswith("# Round the \\*tax\\*\n")
    assert request.body.startswith(
        "\\/close\n\nAsk `@someone` about \\<script> and List\\<T>:\n\n- one\n- two\n\n```\nrun(1)\n```\n\n- \\[x"
    )


def filled(shop, workspace, template, path=".github/PULL_REQUEST_TEMPLATE.md"):
    on_main(shop, ("Add a template", {path: template}))
    files = {"shop/tax.py": ROUNDED, "tests/test_tax.py": "def test_cents(): ...\n"}
    shop.commit("Round the tax\n\nThe bank refuses fractions.\n\nCloses #7", files)
    return workspace.pr().body


def test_each_part_goes_under_the_heading_that_asks_for_it(shop, workspace):
    template = (
        "<!-- Thanks! -->\r\n\r\nMotivation\r\n---\r\n<!-- Why?\r\n\r\n## Be brief -->\r\n\r\n## Description\r\n\r\n"
        "Please include a summary.\r\n\r\nFixes # (issue)\r\n\r\n## Type of change\r\n\r\n- [ ] Bug fix\r\n\r\n"
        "**How has this been tested?**\r\n\r\n- [ ] By hand\r\n\r\n## Breaking changes\r\n\r\n## Reviewers\r\n"
    )
    assert filled(shop, workspace, template).partition("Bruno Vale")[0] == (
        "<!-- Thanks! -->\n\nMotivation\n---\n\nThe bank refuses fractions.\n\n## Description\n\n"
        "Round the tax. Use `round` in `compute_tax`.\n\n"
        "Related to SHOP-41.\n\nFixes #7\n\n## Type of change\n\n- [ ] Bug fix\n\n**How has this been tested?**\n\n"
        "Adds `test_cents`.\n\n- [ ] By hand\n\n## Breaking changes\n\n## Reviewers\n\n"
    )


@pytest.mark.parametrize(
    "path",
    [
        "pull_request_template.md",
        "docs/PULL_REQUEST_TEMPLATE.txt",
        ".github/PULL_REQUEST_TEMPLATE/usual.md",
        ".gitlab/merge_request_templates/Default.md",
        ".azuredevops/pull_request_template/branches/main.md",
    ],
)
def test_a_template_with_no_place_for_it_follows_the_description(shop, workspace, path):
    body = filled(shop, workspace, "## Checks\n\n- [ ] I added tests\n", path)
    assert body.startswith("The bank refuses fractions.") and body.endswith("\n\n## Checks\n\n- [ ] I added tests")


def test_one_of_several_templates_is_chosen_by_sort_or_by_name(shop, workspace):
    names = ("Bug fix", "Feature", "Release")
    on_main(shop, ("Add templates", {f".gitlab/merge_request_templates/{name}.md": f"A {name}\n" for name in names}))
    shop.commit("Round the tax", {"shop/tax.py": ROUNDED})
    assert "bug fix, feature, release" in workspace.pr().warnings[0]
    assert workspace.pr(template="release").body.endswith("A Release")
    shop.git("commit", "--amend", "-m", "Fix the rounding")
    assert workspace.pr().body.endswith("A Bug fix") and workspace.pr(template="none").template is None
    with pytest.raises(RequestError, match="no template named other"):
        workspace.pr(template="other")


def test_a_fork_a_detached_head_and_a_huge_change(shop):
    shop.switch("main")
    fork = shop.clone("fork")
    fork.git("remote", "rename", "origin", "upstream")
    fork.git("switch", "--detach")
    fork.commit("Import the catalogue", {f"data/{number}.png": b"\x89PNG\0%d" % number for number in range(400)})
    with Workspace(fork.path, model=None) as workspace:
        request = workspace.pr()
    assert (request.base, request.title, len(request.files)) == ("upstream/main", "Import the catalogue", 400)
    assert len(request.markdown) < 200


def test_a_rebase_that_stopped_at_its_first_commit(shop, workspace):
    shop.commit("Round the tax", {"shop/tax.py": ROUNDED})
    shop.switch("main")
    shop.commit("Raise the tax", {"shop/tax.py": TAX.replace("0.2", "0.3")})
    shop.switch("SHOP-41-rounding")
    with pytest.raises(AssertionError, match="could not apply"):
        shop.git("rebase", "main")
    with pytest.raises(RequestError, match="rebase has not yet"):
        workspace.pr()


def test_nothing_to_describe(shop, cli):
    assert "changes nothing" in cli.refusal("pr")
    shop.commit("Add a cache", {"shop/cache.py": "x = 1\n"})
    assert cli.json("pr")["files"] == [{"path": "shop/cache.py", "status": "added"}]
    shop.commit("Drop it", {"shop/cache.py": None})
    assert "changes nothing" in cli.refusal("pr")


@pytest.mark.parametrize(
    ("body", "ending"),
    [
        ("The bank asks for it. Fixes #7", "Closes #7."),
        ("This fixes #7 and closes #8.", "Closes #7, closes #8."),
        ("This does not fix #7.", "Related to #7."),
        ("This partly fixes #7.", "Related to #7."),
    ],
)
def test_a_ticket_is_closed_by_a_sentence_that_says_so(shop, workspace, body, ending):
    shop.branch("7-rounding")
    shop.commit(f"Round the tax\n\n{body}", {"shop/tax.py": ROUNDED})
    assert ending in workspace.pr().body.split("\n")


def test_a_fix_under_no_heading_is_called_one(shop, workspace):
    shop.commit("fix: crash on exit", {"shop/tax.py": ROUNDED})
    shop.commit("feat: add refunds", {"shop/refund.py": source("refund", 3)})
    assert "- Fix: Crash on exit\n- Add refunds" in workspace.pr().body


def test_an_applications_own_names_are_no_public_api(shop, workspace):
    on_main(shop, ("Add a command", {"pyproject.toml": PROJECT + '[project.scripts]\nshop = "shop.tax:main"\n'}))
    shop.commit("Rename the tax", {"shop/tax.py": TAX.replace("compute_tax", "tax_on")})
    assert workspace.pr().api_changes == ()


def test_an_application_adds_to_its_api_only_what_it_documents(shop, workspace):
    on_main(shop, ("Add a command", {"pyproject.toml": PROJECT + '[project.scripts]\nshop = "shop.tax:main"\n'}))
    code = f"{TAX}\n\ndef pay_back(): ...\n\n\ndef look_up(): ...\n"
    shop.commit("Add refunds", {"shop/tax.py": code, "README.md": "Call `pay_back`.\n"})
    assert [item.symbol for item in workspace.pr().api_changes] == ["shop.tax.pay_back"]


def test_a_renamed_function_is_not_called_removed_and_added(shop, workspace):
    code = "package till\n\nfunc NetPrice(gross, rate int) int {\n\treturn gross - gross*rate/100\n}\n"
    on_main(shop, ("Add the till", {"go.mod": "module example.com/till\n", "till.go": code}))
    shop.commit("Rename NetPrice to Net", {"till.go": code.replace("NetPrice", "Net")})
    body = workspace.pr().body
    assert "- `till.NetPrice` is now `till.Net`" in body
    assert "removed" not in body and "New in the public API" not in body and "Rename" not in body


def test_a_commit_that_only_edits_comments_is_documentation(shop, workspace):
    for name in ("refunds", "gifts", "vouchers"):
        shop.commit(f"Add {name}", {f"shop/{name}.py": f"def {name}():\n    return 1\n"})
    shop.commit("Improve the comments on tax", {"shop/tax.py": f"# In euros.\n{TAX}"})
    assert "**Documentation**\n\n- Improve the comments on tax" in workspace.pr().body


def test_a_summary_does_not_repeat_the_title(shop, workspace):
    assert filled(shop, workspace, "## Summary\n").startswith("## Summary\n\nThe bank refuses fractions.\n")


def test_unrelated_work_is_counted_in_the_title_and_sorted_by_folder(shop, workspace):
    for n in range(4):
        shop.commit(f"Sort parcels by rule {n}", {f"shop/ship/rule{n}.py": source("_ship", 9 - n)})
        shop.commit(f"Drop coins of kind {n}", {f"shop/pay/coin{n}.py": source("_pay", 5)})
    request = workspace.pr()
    assert request.title == "Sort parcels by rule 0, and 7 other changes"
    assert "**Changed in `shop/pay/`**\n\n- Drop coins of kind 0\n" in request.body and "Removed" not in request.body
    shop.git("switch", "-c", "sort-parcels")
    assert workspace.pr().title == "Sort parcels by rule 0"
