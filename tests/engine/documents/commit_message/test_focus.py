"""What a message is named after, and the edits that it tells in a few words."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from repotell.engine.changes.hunks import find_hunks
from repotell.engine.documents.commit_message import orders
from repotell.engine.documents.commit_message.flow import flow_patterns
from repotell.engine.documents.commit_message.swaps import swap_patterns

STEPS = "    net = sum(item.price for item in items)\n    net -= max(rebates(items))\n    net += shipping(items)\n"
BILL = f"import os\n\n\ndef bill(items):\n{STEPS}    return net\n"
WORKFLOW = "jobs:\n  test:\n    steps:\n      - uses: actions/checkout@v4\n      - name: Run tests\n        run: make\n"
CI = ".github/workflows/ci.yml"
LOCK = '[[package]]\nname = "httpx"\nversion = "0.27.0"\n'
CRATE = '[package]\nname = "till"\nversion = "0.4.1"\n\n[dependencies.log]\nversion = "0.3.0"\n'


@pytest.fixture
def staged(repo, workspace):
    files = {"shop/bill.py": BILL, CI: WORKFLOW, "uv.lock": LOCK, "till/Cargo.toml": CRATE}
    repo.commit("Add the shop", files | {"CHANGELOG.md": "# Changes\n\n## Unreleased\n\n## 1.0.0\n\n- First\n"})

    def message(files):
        repo.write(files)
        repo.git("add", "--all")
        return workspace.commit_message()

    return message


@pytest.mark.parametrize(
    ("files", "message"),
    [
        (
            {
                "shop/bill.py": BILL.replace(STEPS, "    net = _net(items)\n")
                + f"def _net(items):\n{STEPS}    return net\n"
            },
            "Extract _net from bill",
        ),
        (
            {"shop/bill.py": BILL.replace("return net", "return _cents(net)") + "def _cents(x):\n    return x // 1\n"},
            "Add _cents and use it in bill",
        ),
        (
            {"shop/bill.py": f"{BILL}_FEE = 2\ndef fee(x):\n    return x * _FEE\ndef refund(x):\n    return fee(x)\n"},
            "Add refund",
        ),
        (
            {"shop/links.py": '"""Finds dead links in pages."""\ndef find(page):\n    pass\n'},
            "Find dead links in pages",
        ),
        (
            {"shop/gifts/wrap.py": "def wrap():\n    pass\n", "shop/gifts/card.py": "def card():\n    pass\n"},
            "Add shop/gifts",
        ),
        ({"shop/bill.py": BILL.replace("import os\n", "")}, "Remove the unused import os from shop/bill.py"),
        ({CI: f"{WORKFLOW}      - name: Sign it\n        run: make sign\n"}, f'Add the step "Sign it" to {CI}'),
        ({CI: f"{WORKFLOW}  lint:\n    runs-on: linux\n"}, f"Add the job lint to {CI}"),
        ({CI: f"{WORKFLOW}  lint: [\n    - {{\n"}, f"Update {CI}"),
        ({"uv.lock": LOCK.replace("0.27.0", "0.28.1")}, "Update httpx from 0.27.0 to 0.28.1 in uv.lock"),
        ({"till/Cargo.toml": CRATE.replace("0.4.1", "0.5.0")}, "Change the version of till from 0.4.1 to 0.5.0"),
        ({"till/Cargo.toml": CRATE.replace("0.3.0", "0.3.1")}, "Update log from 0.3.0 to 0.3.1"),
    ],
)
def test_the_subject_is_what_the_rest_serves(staged, files, message):
    assert staged(files).markdown == f"{message}\n"


def test_a_broad_change_is_not_named_after_a_small_part(repo, staged):
    old = {f"shop/part{n}.py": f"def part{n}(x):\n" + "    x += 1\n" * 12 + "    return x\n" for n in range(5)}
    repo.commit("Add the parts", old)
    new = {path: text.replace("x += 1", f"x = max(x, {n}) * 2") for n, (path, text) in enumerate(old.items())}
    message = staged(new | {"shop/bill.py": BILL.replace("bill(items)", "bill(items, gift=False)")})
    assert message.markdown == "Update 6 files in shop\n\nAdd gift parameter to bill.\n"


def test_a_long_changelog_line_is_cut_for_the_subject_and_whole_in_the_body(staged):
    line = "Fixed rebates on mixed orders, which were taken off twice when an order held a gift."
    log = f"# Changes\n\n## Unreleased\n\n- {line}\n\n## 1.0.0\n\n- First\n"
    message = staged({"shop/bill.py": BILL.replace("-= max(", "*= 1 - min("), "CHANGELOG.md": log})
    assert message.subject == "Fix rebates on mixed orders"
    assert message.body.replace("\n", " ").startswith(line)


@pytest.mark.parametrize(
    "sentence",
    [
        "Gifts are never taxed, unless they are sold",
        "If an order is empty, it is free",
        "Fix a crash when an order, once paid, is edited",
        "Orders may hold tea, milk and rice",
    ],
)
def test_a_sentence_is_not_cut_where_its_start_would_mislead(sentence):
    assert list(orders.clauses(sentence)) == [sentence]


def test_settings_whose_aliases_multiply_are_only_named(staged):
    levels = "".join(f"l{n + 1}: &l{n + 1} [{', '.join([f'*l{n}'] * 9)}]\n" for n in range(12))
    assert staged({CI: f"{WORKFLOW}l0: &l0 [a, b]\n{levels}"}).subject == f"Update {CI}"


@pytest.mark.parametrize(
    ("old", "new", "told"),
    [
        ('fail("could not recieve it")', 'fail("could not receive it")', "Fix a typo in {}"),
        ("now = ctime(at)", "now = time(at)", "Replace `ctime` with `time` in {}"),
        ("safe = /^(GET|HEAD)$/", "safe = /^(GET|HEAD|OPTIONS)$/", "Add `OPTIONS` to {}"),
        ('kinds = ["tea", "rice"]', 'kinds = ["tea"]', "Remove `rice` from {}"),
        ("send(order)", "send(order, retry)", "Add `retry` in {}"),
        ("link.href = '#'", "link.href = 'top'", "Change `link.href` from '#' to 'top' in {}"),
        ("var size = 25", "const size = 25", "Replace `var` with `const` in {}"),
        ("x = base", "x = None if given else base", None),
    ],
)
def test_the_words_that_differ(old, new, told):
    assert next(iter(swap_patterns(find_hunks(old, new), is_prose=False)), None) == told


PIECES = st.lists(
    st.sampled_from(["if ", "(", ")", "[", "]", "a", "bc", ",", "|", " && ", '"', "\n", " = ", "{", ":", "`"])
)


@given(PIECES, PIECES, st.booleans())
def test_any_edit_gives_patterns_with_one_place(old_pieces, new_pieces, is_prose):
    old, new = "".join(old_pieces), "".join(new_pieces)
    hunks = find_hunks(old, new)
    for pattern in (*swap_patterns(hunks, is_prose=is_prose), *flow_patterns(old, new, hunks)):
        assert pattern.count("{}") == 1 and pattern.count("`") % 2 == 0 and "\n" not in pattern


def test_what_a_doc_comment_now_promises_is_what_the_edit_is_for(repo, staged):
    code = 'def bill(items):\n    """Add the prices up.{}"""\n{}    return sum(items)\n'
    repo.commit("Simplify", {"shop/bill.py": code.format("", "")})
    edit = "    items = [item or 0 for item in items]\n    items.sort()\n"
    message = staged({"shop/bill.py": code.format(" Items without a price are free.", edit)})
    assert message.subject == "Ensure items without a price are free"


def test_code_that_moves_and_changes_is_not_called_extracted(staged):
    helper = f"def _net(items):\n{STEPS}    net = max(net, minimum(items))\n    return net\n"
    message = staged({"shop/bill.py": BILL.replace(STEPS, "    net = _net(items)\n") + helper})
    assert message.subject == "Add _net and use it in bill"


def test_a_small_edit_beside_an_upgrade_only_adapts_to_it(staged):
    files = {
        "till/Cargo.toml": CRATE.replace("0.3.0", "0.4.0"),
        "shop/bill.py": BILL.replace("net -= ", "net = 1 + net - "),
    }
    assert staged(files).subject == "Update log from 0.3.0 to 0.4.0"


def test_a_typo_in_a_tests_comment(repo, staged):
    trial = "def test_bill():\n    bill([])  # it {} be free\n"
    repo.commit("Test bills", {"tests/test_bill.py": trial.format("sahould")})
    assert staged({"tests/test_bill.py": trial.format("should")}).subject == "Fix a typo in tests/test_bill.py"


def test_a_constructor_is_not_used_by_another_that_calls_its_base(repo, staged):
    start = "    def __init__(self):\n        super().__init__()\n"
    repo.commit(
        "Add tills",
        {
            "shop/a.py": "class A(Till):\n    x = 1\n",
            "shop/b.py": "class B(Till):\n    def __init__(self):\n        pass\n",
        },
    )
    message = staged({"shop/a.py": f"class A(Till):\n    x = 1\n{start}", "shop/b.py": f"class B(Till):\n{start}"})
    assert message.subject == "Add __init__ to A"
