import pytest
from hypothesis import given
from hypothesis import strategies as st

from repotell.engine.documents.commit_message import orders

TAX = "def compute_tax(amount):\n    total = amount * 0.2\n    total += 1\n    return total\n"
REWORKED = TAX.replace("amount * 0.2", "(amount or 0) / 5").replace("+= 1", "-= amount")
PAGE = "# Shop\n\nSee [the guide](https://old.example/guide) in the fourth part.\n\n- [Tea](https://tea.example)\n"
SETTINGS = "server:\n  timeout: 30\n  password: hunter2Xk9fQ\n"


@pytest.fixture
def staged(repo, workspace):
    repo.commit("Add the shop", {"shop/tax.py": TAX, "README.md": PAGE, "settings.yml": SETTINGS})

    def message(files):
        repo.write(files)
        repo.git("add", "--all")
        return workspace.commit_message()

    return message


@pytest.mark.parametrize(
    ("title", "subject"),
    [
        ('"should not retry on 404"', "Do not retry on 404"),
        ('"retries a request and logs the cause"', "Retry a request and log the cause"),
        ('"the cart should be empty after payment"', "Ensure the cart is empty after payment"),
        ("`test_compute_tax_rejects_negative_amounts`", "Ensure `compute_tax` rejects negative amounts"),
        ("`TestCompletionDoesNotMutateArgs`", "Ensure completion does not mutate args"),
        ("`test_panic_in_handler_records_error`", "Ensure panic in handler records error"),
        ("`test_error_when_handler_returns_none`", None),
        ("`test_cart_with_custom_filters_enabled`", None),
        ("`test_empty_cart`", None),
        ("`test_zero_length_writes_to_closed_stream`", None),
        ("`test_cart_with_multiple_returns_pending`", None),
        ('"passes errors to the hook"', "Pass errors to the hook"),
        ('"minify inline styles"', "Minify inline styles"),
        ("`test_a_carts_total_isnt_negative`", "Ensure a cart's total is not negative"),
        ("`test_a_cart_that_was_paid_is_empty`", "Ensure a cart that was paid is empty"),
        ("`test_add_url_rule_class`", None),
        ('"add item to cart"', None),
        ('"passes with a proxy"', None),
        ('"still accepts a plain string"', None),
        ('"works with a proxy"', None),
    ],
)
def test_a_tests_name_is_used_only_if_it_is_a_sentence(title, subject):
    assert orders.from_test(orders.in_words(title, ["compute_tax"]), is_title=title[0] == '"') == subject


@pytest.mark.parametrize(
    ("comment", "subject"),
    [
        ("Skip blank lines, since they hold no rate.", "Skip blank lines"),
        ("Don't round a refund", "Do not round a refund"),
        ("Close it before the unlink", None),
        ("Cache is shared by threads.", None),
        ("Windows refuses to unlink an open file.", None),
    ],
)
def test_a_comment_is_used_only_if_it_is_an_order(comment, subject):
    assert orders.from_comment(comment) == subject


@given(st.lists(st.sampled_from(["should", "not", "it", "skip", "skips", "is", "x", "_", "-", "/", " ", "1", "fix"])))
def test_any_words_give_a_subject_or_none(parts):
    text = "".join(parts)
    for order in (
        orders.from_comment(text),
        orders.from_branch(text),
        *(orders.from_test(orders.in_words(q + text + q, []), is_title=q == '"') for q in '`"'),
        orders.case_of_test(text, ["x"]),
        *orders.from_purpose(text),
    ):
        assert order is None or order[0].isupper()


def test_a_new_test_says_what_an_edit_is_for(staged):
    trial = "def test_compute_tax_accepts_a_missing_amount():\n    pass\n"
    message = staged({"shop/tax.py": REWORKED, "tests/test_tax.py": trial})
    assert message.markdown == "Ensure compute_tax accepts a missing amount\n"


def test_a_test_that_only_names_a_case_says_that_the_edit_handles_it(staged):
    trial = "def test_compute_tax_missing_amount():\n    pass\n"
    assert (
        staged({"shop/tax.py": REWORKED, "tests/test_tax.py": trial}).subject == "Handle missing amount in compute_tax"
    )


def test_a_test_by_itself_claims_no_change_of_behaviour(staged):
    trial = "def test_a_refund_is_never_taxed():\n    pass\n"
    assert staged({"tests/test_tax.py": trial}).markdown == "Test that a refund is never taxed\n"


def test_of_several_tests_one_that_guards_old_behaviour_is_not_the_subject(staged):
    trials = "def test_gaps():\n    pass\n\n\ndef test_keeps_the_total_amount():\n    pass\n"
    assert staged({"shop/tax.py": REWORKED, "tests/test_tax.py": trials}).subject == "Update compute_tax"


def test_a_branch_names_only_its_first_commit_and_only_work_that_it_fits(repo, staged):
    repo.branch("fix/slow-search-page")
    assert staged({"shop/tax.py": REWORKED}).subject == "Update compute_tax"
    repo.git("branch", "--move", "ana/SHOP-12-allow-a-missing-amount")
    assert staged({}).subject == "Allow a missing amount"
    repo.commit("Allow a missing amount", {"shop/tax.py": REWORKED})
    assert staged({"shop/tax.py": TAX}).subject == "Update compute_tax"


def test_a_new_module_of_many_names_is_told_by_its_own_name_and_purpose(staged):
    code = '"""Works out what each region charges."""\n' + "".join(f"def rate_{n}():\n    pass\n" for n in range(5))
    message = staged({"shop/regions.py": code})
    assert message.markdown == "Add shop/regions.py\n\nregions.py: Works out what each region charges.\n"


def before_the_return(*lines):
    return {"shop/tax.py": TAX.replace("    return", "".join(f"    {line}\n" for line in lines) + "    return")}


@pytest.mark.parametrize(
    ("files", "message"),
    [
        (
            before_the_return("# Drop the cents, since banks refuse them.", "total //= 1"),
            "Drop the cents in compute_tax\n\nDrop the cents, since banks refuse them.",
        ),
        (before_the_return("# Banks refuse cents.", "total //= 1"), "Update compute_tax\n\nBanks refuse cents."),
        ({"shop/tax.py": TAX.replace("def ", "async def ")}, "Make compute_tax async"),
        ({"shop/tax.py": f"{TAX}parser.add_argument('--gross')\n"}, "Add the --gross option"),
        ({"shop/tax.py": f"{TAX}warn('rates are out of date')\n"}, 'Warn "rates are out of date" in shop/tax.py'),
        ({"README.md": PAGE.replace("old.example/guide", "new.example/a?b")}, "Change a link in README.md"),
        (
            {"README.md": PAGE.replace("the fourth part", "part 4")},
            'Replace "the fourth part" with "part 4" in README.md',
        ),
        ({"README.md": f"{PAGE}- [Coffee](https://coffee.example)\n"}, "Add Coffee to README.md"),
        ({"README.md": f"{PAGE}\nWith `--gross`, tax is included.\n"}, "Mention --gross in README.md"),
        ({"settings.yml": SETTINGS.replace("30", "-1")}, "Set timeout to -1 in settings.yml"),
        ({"settings.yml": f"{SETTINGS}  - eu-west\n  - 'eu-north'\n"}, "Add eu-west and eu-north to settings.yml"),
        ({"settings.yml": SETTINGS.replace("timeout", "deadline")}, "Replace timeout with deadline in settings.yml"),
        ({"README.md": f"{PAGE}\nGifts are never taxed.\n"}, "Document that gifts are never taxed"),
        ({"README.md": f"{PAGE}\nIt is never taxed.\n"}, "Update README.md"),
        ({"README.md": f"{PAGE}\n## Tax\n\n### Rates\n\n### Gifts\n"}, 'Add "Tax" to README.md'),
        ({"settings.yml": f"{SETTINGS}cache:\n  size: 5\n"}, "Add cache to settings.yml"),
        ({"settings.yml": SETTINGS.replace("hunter2Xk9fQ", "Zq8rT2mWx7Lp")}, "Update settings.yml"),
    ],
)
def test_what_the_changed_lines_say(staged, files, message):
    assert staged(files).markdown == f"{message}\n"
