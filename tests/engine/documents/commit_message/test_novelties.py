"""Edits that no pattern tells whole are told by what their lines begin to do."""

import pytest

from repotell.engine.documents.commit_message import orders
from repotell.engine.documents.commit_message.edits import depth_of

SENDING = "    done = send(line, order)\n"
PAY = f"def pay(order, bank):\n    line = bank.open(order)\n{SENDING}    line.close()\n    return done\n"


@pytest.fixture
def edited(repo, workspace):
    def message(before, after):
        repo.commit("Start", before)
        repo.write(after)
        repo.git("add", "--all")
        return workspace.commit_message()

    return message


@pytest.mark.parametrize(
    ("new", "subject"),
    [
        (
            PAY.replace(SENDING, f"    try:\n    {SENDING}    finally:\n    "),
            "Call line.close in a finally block in pay",
        ),
        (
            PAY.replace("return done", "if not done:\n        order = None\n        raise Refused\n    return 1"),
            "Raise Refused in pay",
        ),
        (
            PAY.replace(
                SENDING,
                "    done = 0\n    if order.total > 0 and not bank.frozen:\n        done += send(line, order)\n",
            ),
            "Check total and frozen in pay",
        ),
        (
            PAY.replace(SENDING, "    wait = 2 * order\n    done = send(line, order, timeout=wait)\n"),
            "Pass timeout to send in pay",
        ),
        (
            "from pool import Pool\n" + PAY.replace(SENDING, "    done = Pool(order)\n" + "    done += line\n" * 10),
            "Use Pool in pay",
        ),
        (PAY.replace("send(line, order)", "send(\n        line,\n        order,\n    )"), "Reformat pay"),
    ],
)
def test_an_edit_is_told_by_what_it_begins_to_do(edited, new, subject):
    assert edited({"pay.py": PAY}, {"pay.py": new}).subject == subject


@pytest.mark.parametrize(
    ("old", "new"), [("x = (a)", "x = (\n a,\n)"), ("return (a)", "return (\n a,\n)"), ("x[a]", "x[a,]")]
)
def test_a_comma_that_makes_a_tuple_is_no_layout(old, new):
    assert depth_of("pay.py", old, new) == "logic"


def test_files_that_take_up_one_name(edited):
    old = {f"tools/step{n}.py": f"run(['git', {n}], check=True)\n" for n in range(5)}
    new = {path: f"from harness import git\ngit({n})\n" for n, path in enumerate(old)}
    assert edited(old, new).subject == "Use git in 5 files in tools"


def test_imports_in_another_order(edited):
    message = edited({"pay.py": f"import sys\nimport os\n{PAY}"}, {"pay.py": f"import os\nimport sys\n{PAY}"})
    assert message.subject == "Reorder imports in pay.py"


def test_a_stray_file_does_not_hide_where_the_change_is(edited):
    paths = [*(f"shop/pay/step{n}.py" for n in range(6)), "shop/cart.py"]
    old = {path: f"def step{n}(x):\n    return x\n" for n, path in enumerate(paths)}
    new = {path: text.replace("return x", f"x *= {n}\n    return -x") for n, (path, text) in enumerate(old.items())}
    assert edited(old, new).subject == "Update 7 files, most in shop/pay"


def test_the_sentence_that_the_manual_gains_is_the_body(edited):
    page, sentence = "# Paying\n\nThe bank takes each order.\n", "An order is sent twice at most."
    after = {"pay.py": PAY.replace(SENDING, SENDING * 2), "docs/pay.md": f"{page}\n{sentence}\n"}
    assert edited({"pay.py": PAY, "docs/pay.md": page}, after).body.startswith(sentence)


def test_two_pages_are_not_named_after_one(edited):
    page = "# Paying\n\n## Banks\n\nOne line\nand another\n"
    after = {"a.md": page.replace("One line", "Something else (all new)"), "b.md": "# Paying\n\nLess\n## Cards\n"}
    assert edited({"a.md": page, "b.md": page}, after).subject == "Update a.md and b.md"


def test_a_whole_sentence_is_nothing_to_add():
    assert orders.from_purpose("A request to draw is answered with a diagram.") == []
    assert orders.from_purpose("A cache of pages that are read often.") == ["Add a cache of pages that are read often"]


def test_a_comment_above_a_field_is_no_logic():
    assert depth_of("pay.py", "    rate = 2", "    # In per cent\n    rate = 2") == "comments"


def test_a_method_named_should_makes_no_sentence():
    assert orders.claim_of_test("logger should with nil writer") is None
    assert orders.claim_of_test("a method named should makes no sentence") is None


def test_a_type_with_its_constructor_is_named_and_not_its_file(edited):
    code = "package shop\n\ntype Till struct {\n\tsum int\n}\n\nfunc NewTill() *Till {\n\treturn &Till{}\n}\n"
    assert edited({"shop.go": "package shop\n"}, {"till.go": code}).subject == "Add Till and NewTill"


def test_a_long_new_block_is_told_by_its_condition(edited):
    block = "    if order in bank:\n" + "        order += line\n" * 10
    assert (
        edited({"pay.py": PAY}, {"pay.py": PAY.replace(SENDING, block + SENDING)}).subject
        == "Check order in bank in pay"
    )


def test_an_entry_among_nameless_ones_changes_none_of_them(edited):
    entry = '[[sponsors]]\ntitle = "{0}"\nimg = "{0}.svg"\n'.format
    message = edited({"site.toml": entry("a") + entry("c")}, {"site.toml": entry("a") + entry("b") + entry("c")})
    assert message.markdown == "Add an entry to sponsors in site.toml\n"


def test_a_step_with_a_new_name_is_not_added_and_removed(edited):
    step = "      - name: Ruby {0}\n        uses: ruby/setup@v1\n        with:\n          ruby: {0}\n"
    flow = f"jobs:\n  lint:\n    steps:\n{step}".format
    message = edited({"ci.yml": flow(3)}, {"ci.yml": flow(4)})
    assert message.markdown == 'Set ruby to 4 in ci.yml\n\nRename the step "Ruby 3" to "Ruby 4" in ci.yml.\n'


@pytest.mark.parametrize(("more", "ending"), [("", ""), ("    log(done)\n", " and edit it")])
def test_a_rename_does_not_hide_an_edit(edited, more, ending):
    new = PAY.replace("def pay", "def settle").replace(SENDING, SENDING + more)
    assert edited({"pay.py": PAY}, {"pay.py": new}).subject == f"Rename pay to settle{ending}"


def test_a_move_that_makes_room_for_new_code_does_not_name_the_change(edited):
    helper = "def _count(x):\n" + "".join(f"    x += {n}\n" for n in range(22))
    before = {"shop/pay.py": PAY, "shop/cart.py": "def cart(x):\n    return x\n"}
    after = {"shop/pay.py": None, "bank/pay.py": PAY, "shop/cart.py": f"def cart(x):\n    return _count(x)\n{helper}"}
    message = edited(before, after)
    assert not message.subject.startswith("Move") and "Move shop/pay.py to bank/pay.py" in message.body


def test_one_new_page_does_not_name_a_change_of_many(edited):
    old = {f"docs/page{n}.md": f"Old {n}\n" for n in range(24)}
    new = {path: f"{n} is quite new\n" for n, path in enumerate(old)} | {"docs/long.md": "A line\n" * 7}
    assert edited(old, new).subject == "Update 25 files in docs"
