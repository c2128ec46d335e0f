import pytest

from repotell import RequestError
from support.repos import source

TAX = "RATE = 0.2\n\n\ndef compute_tax(amount):\n    total = amount * RATE\n    return total\n"
INVOICE = "from shop.tax import compute_tax\n\n\ndef bill(amount):\n    return amount + compute_tax(amount)\n"
SEARCH = "def rank(pages):\n    return sorted(pages)\n"
README = "# Shop\n\n## Install\n\nRun teh installer.\n\n## Use\n\nOpen it.\n"
PROJECT = '[project]\nname = "shop"\nversion = "1.0.0"\ndependencies = ["httpx>=0.20"]\n'
CHANGES = "# Changes\n\n## Unreleased\n\n### Fixed\n\n## 1.0.0\n\n- First release\n"
CODEC = "pub struct Codec;\n\nimpl Codec {\n    pub fn new() -> Self {\n        Codec\n    }\n}\n"
CI = ".github/workflows/test.yml"
REFUND = 'def refund_order(order):\n    """Pay an order back in full."""\n    return -order\n'


@pytest.fixture
def shop(repo):
    files = {"shop/tax.py": TAX, "shop/invoice.py": INVOICE, "shop/search.py": SEARCH, "src/codec.rs": CODEC}
    files[CI] = "- uses: actions/checkout@v4\n"
    repo.commit("Add the shop", files | {"README.md": README, "pyproject.toml": PROJECT, "CHANGELOG.md": CHANGES})
    return repo


@pytest.fixture
def staged(shop, workspace):
    def message(files):
        shop.write(files)
        shop.git("add", "--all")
        return workspace.commit_message()

    return message


def taxed(old, new):
    return {"shop/tax.py": TAX.replace(old, new)}


REWORKED = taxed("amount * RATE", "(amount - 1) / RATE or 0")


@pytest.mark.parametrize(
    ("files", "subject"),
    [
        (taxed("0.2", "0.21"), "Change RATE from 0.2 to 0.21"),
        (taxed("return total", "return round(total, 2)"), "Use round in compute_tax"),
        (taxed("(amount)", "(amount, region=None)"), "Add region parameter to compute_tax"),
        (REWORKED, "Update compute_tax"),
        (taxed("amount * RATE", "amount / RATE"), "Replace amount * RATE with amount / RATE in compute_tax"),
        (taxed("def ", "@cache\ndef "), "Add @cache to compute_tax"),
        ({"README.md": README.replace("# Shop", "<h1>The shop</h1>")}, "Update README.md"),
        (taxed("    total", '    """In euros."""\n    total'), "Document compute_tax"),
        (taxed("    return", "    # Unrounded.\n    return"), "Update comments in compute_tax"),
        (taxed("amount * RATE", "amount*RATE"), "Reformat shop/tax.py"),
        (taxed("    return total", "return total"), "Update compute_tax"),
        (taxed("def ", "@deprecated('old')\ndef "), "Deprecate compute_tax"),
        (
            taxed("compute_tax", "tax_on") | {"shop/invoice.py": INVOICE.replace("compute_tax", "tax_on")},
            "Rename compute_tax to tax_on",
        ),
        ({"shop/search.py": None}, "Remove rank"),
        ({"shop/search.py": None, "shop/find.py": SEARCH}, "Rename shop/search.py to shop/find.py"),
        ({"shop/search.py": "", "shop/tax.py": f"{TAX}\n\n{SEARCH}"}, "Move rank to shop/tax.py"),
        ({"src/codec.rs": CODEC + "impl Drop for Codec {\n    fn drop(&mut self) {}\n}\n"}, "Implement Drop for Codec"),
        ({"src/codec.rs": CODEC + "impl Codec {\n    pub fn reset(&self) {}\n}\n"}, "Add reset to Codec"),
        ({"README.md": README.replace("teh", "the")}, "Fix a typo in README.md"),
        ({"README.md": README.replace("Open it.", "Open it, and wait.")}, 'Update "Use" in README.md'),
        ({"README.md": f"{README}\n## Help\n\nAsk.\n"}, 'Add "Help" to README.md'),
        ({"pyproject.toml": PROJECT.replace("0.20", "0.27")}, "Update httpx from >=0.20 to >=0.27"),
        ({"pyproject.toml": PROJECT.replace("1.0.0", "1.1.0")}, "Change the version from 1.0.0 to 1.1.0"),
        ({"tests/test_tax.py": "def test_zero():\n    pass\n"}, "Add test_zero"),
        ({"test/tax.test.js": "it('rounds up', () => {})\n"}, 'Add test "rounds up"'),
        ({CI: "- uses: actions/checkout@0a1b2c3d # v5.1.0\n"}, "Update actions/checkout to v5.1.0"),
        ({"logo.png": b"\x89PNG\0\0"}, "Add logo.png"),
    ],
)
def test_one_thing_is_one_line(staged, files, subject):
    message = staged(files)
    assert (message.markdown, message.warnings) == (f"{subject}\n", ())


def test_the_body_has_the_rest_and_nothing_unstaged(shop, workspace):
    for number in range(9):
        shop.commit(f"feat(tax): add rate {number}", {"shop/rates.py": source("rate", number)})
    shop.write(
        {"shop/tax.py": f"{TAX.replace('0.2', '0.21')}\n\n{REFUND}", "tests/test_a.py": "def test_refund(): ...\n"}
    )
    shop.git("add", "--all")
    shop.write({"shop/tax.py": "def telepathy(): ...\n", "shop/new.py": "def levitation(): ...\n"})
    before = shop.contents()
    message = workspace.commit_message()
    assert message.subject == "feat(tax): add refund_order"
    assert (
        message.body == "refund_order: Pay an order back in full.\n\n- Change RATE from 0.2 to 0.21\n- Add test_refund"
    )
    assert shop.contents() == before


def test_an_inner_functions_calls_are_not_taken_for_new(shop, staged):
    outer = "def wrap(gift):\n    def inner():\n        return hasattr(gift, 'bow')\n\n    return inner\n"
    shop.commit("Add wrapping", {"shop/gifts.py": outer})
    assert staged({"shop/gifts.py": outer.replace("(gift):", "(gift,):")}).subject == "Update wrap"


def test_a_type_without_evidence_is_called_a_guess(shop, staged, workspace):
    for number in range(5):
        shop.commit(f"feat: add rate {number}")
    assert "guess" in staged(REWORKED).warnings[0]
    shop.branch("perf/quicker")
    message = workspace.commit_message()
    assert (message.subject, message.warnings) == ("perf: update compute_tax", ())


def test_the_changelog_has_the_authors_own_words(staged):
    noted = {"CHANGELOG.md": CHANGES.replace("Fixed\n", "Fixed\n\n- Fixed the tax on gifts. It was twice too high.\n")}
    message = staged(REWORKED | noted)
    assert message.markdown == "Fix the tax on gifts\n\nIt was twice too high.\n"


def test_a_changelogs_markup_is_not_the_messages(staged):
    line = "- {func}`compute_tax` leaves `_`-prefixed items out. {issue}`12`\n"
    noted = {"CHANGELOG.md": CHANGES.replace("Fixed\n", f"Fixed\n\n{line}")}
    subject = staged(REWORKED | noted).subject
    assert subject == "`compute_tax` leaves `_`-prefixed items out"


def test_a_changelog_line_about_other_code_is_not_the_subject(staged):
    noted = {"CHANGELOG.md": CHANGES.replace("Fixed\n", "Fixed\n\n- `rank` no longer drops pages\n")}
    assert staged(REWORKED | noted).markdown == "Update compute_tax\n"


def test_a_ticket_comes_from_the_branch_or_is_asked_for(shop, staged, workspace):
    for number in range(1, 6):
        shop.commit(f"[SHOP-{number}] Add a rate")
    assert "ticket" in staged({"shop/refund.py": REFUND}).warnings[0]
    shop.branch("ada/shop-41-refunds")
    assert workspace.commit_message().subject == "[SHOP-41] Add refund_order"


def test_two_things_are_pointed_out_and_one_is_not(staged):
    one = staged(
        taxed("(amount)", "(amount, region)") | {"shop/invoice.py": INVOICE.replace("tax(amount", "tax(amount, 1")}
    )
    assert one.parts == ()
    two = staged({"shop/search.py": SEARCH.replace("sorted(pages)", "pages[::-1]")})
    assert two.parts == (("shop/invoice.py", "shop/tax.py"), ("shop/search.py",))
    assert "shop/search.py" in two.warnings[0]


@pytest.mark.parametrize("path", ["shop/keys.py", "config.yml", ".env"])
def test_no_secret_is_quoted(shop, staged, path):
    shop.commit("Add a key", {path: 'API_SECRET = "9f8e7d6c5b4a3928"\n'})
    message = staged({path: 'API_SECRET = "0a1b2c3d4e5f6789"\n'}).markdown
    assert "9f8e" not in message and "0a1b" not in message


def test_a_first_commit_a_detached_head_and_a_huge_change(repo, workspace):
    repo.write({"refund.py": REFUND})
    repo.git("add", "--all")
    assert workspace.commit_message().subject == "Add refund_order"
    repo.git("switch", "--detach", repo.commit("Add refunds", {}))
    repo.write({f"data/part{number}.py": f"x = {number}\n" for number in range(400)})
    repo.git("add", "--all")
    assert workspace.commit_message().markdown == "Add 400 files in data\n"


def test_nothing_staged_and_a_merge_are_refused(shop, workspace):
    shop.write({"shop/refund.py": REFUND})
    with pytest.raises(RequestError, match="Nothing is staged"):
        workspace.commit_message()
    shop.branch("refunds")
    shop.commit("Add refunds", {})
    shop.switch("main")
    shop.git("merge", "--no-ff", "--no-commit", "refunds")
    with pytest.raises(RequestError, match="merge is in progress"):
        workspace.commit_message()


def test_the_command_prints_what_git_takes(shop, cli):
    shop.write({"shop/_gift_[1].py": "def _wrap_(gift):\n    return gift\n"})
    shop.git("add", "--all")
    shop.git("commit", "--file=-", stdin=cli.run("commit-message").stdout.encode())
    assert shop.git("log", "-1", "--format=%B") == "Add _wrap_"


def test_a_new_guard_is_told(staged):
    guarded = taxed("    total =", "    if amount < 0:\n        raise ValueError(amount)\n    total =")
    assert staged(guarded).subject == "Raise ValueError in compute_tax if amount < 0"


def test_an_image_beside_code_is_not_passed_over(staged):
    assert "logo.png" in staged({"shop/refund.py": REFUND, "logo.png": b"\x89PNG\0\0"}).body
