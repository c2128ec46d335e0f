import pytest
from hypothesis import given
from hypothesis import strategies as st

from repotell.engine.history.convention import convention_of
from repotell.engine.history.subject_forms import form_of, written
from repotell.indexes.history import Change, Commit, Identity

ADA, BOT = Identity("Ada Quill", "ada@example.com"), Identity("renovate[bot]", "bot@example.com")


def commit(subject, path="shop/tax.py", author=ADA, body=""):
    return Commit(subject, (), author, 0, 0, subject, body, (Change("M", path, None, "a", "b"),))


def subject_after(commits, sort="feature", paths=("shop/tax.py",), tickets=("SHOP-41",)):
    convention = convention_of(commits)
    opening = convention.opening(sort, dict.fromkeys(paths, 1), tickets)
    return convention.subject(opening, convention.tensed("Add refunds"))


@pytest.mark.parametrize(
    ("past", "expected"),
    [
        ("Add rate {}", "Add refunds"),
        ("add rate {}", "add refunds"),
        ("Added rate {}.", "Added refunds."),
        ("Adds rate {} (#1{})", "Adds refunds"),
        ("feat: add rate {}", "feat: add refunds"),
        ("fix(tax): Round rate {}", "feat(tax): Add refunds"),
        ("ENH: add rate {}", "ENH: add refunds"),
        ("[Feature] Add rate {}", "[Feature] Add refunds"),
        ("tax: add rate {}", "tax: add refunds"),
        ("[billing] Add rate {}", "[billing] Add refunds"),
        ("🐛 Fix rate {}", "✨ Add refunds"),
        (":bug: Fix rate {}", ":sparkles: Add refunds"),
        ("SHOP-{} Add a rate", "SHOP-41 Add refunds"),
        ("[SHOP-{}] feat: add a rate", "[SHOP-41] feat: add refunds"),
        ("feat(SHOP-{}): add a rate", "feat(SHOP-41): add refunds"),
        ("feat: SHOP-{} add a rate", "feat: SHOP-41 add refunds"),
        ("Add a rate (SHOP-{})", "Add refunds (SHOP-41)"),
        ("OPS-{}: Add a rate", "Add refunds"),
    ],
)
def test_a_subject_has_the_form_of_the_log(past, expected):
    assert subject_after([commit(past.format(n, n)) for n in range(1, 20)]) == expected


def test_bots_reverts_and_old_habits_have_no_vote():
    log = [commit(f"chore(deps): bump x to {n}", author=BOT) for n in range(80)]
    log += [commit(f'Revert "feat: rate {n}"') for n in range(80)]
    log += [commit(f"Add rate {n}") for n in range(40)] + [commit(f"feat: add rate {n}") for n in range(300)]
    assert subject_after(log) == "Add refunds"


@pytest.mark.parametrize(
    ("paths", "component"),
    [
        (["lib/websocket.c", "tests/test_9.c"], "ws"),
        (["lib/cookie.c"], "cookie"),
        (["lib/new_one.c"], "new_one"),
        (["lib/a.c", "lib/b.c", "lib/c.c"], "lib"),
    ],
)
def test_a_component_is_the_logs_or_else_follows_its_rule(paths, component):
    names = {"ws": "websocket", "cookie": "cookie", "url": "url"}
    log = [commit(f"{name}: mend case {n}", f"lib/{file}.c") for name, file in names.items() for n in range(5)]
    assert subject_after(log, paths=paths) == f"{component}: add refunds"


def test_a_files_past_docs_do_not_name_a_change_of_its_code():
    log = [commit(f"doc: explain flag {n}", "core/flags.rs") for n in range(4)]
    log += [commit(f"search: mend case {n}", "search/walk.rs") for n in range(9)]
    assert subject_after(log, paths=["core/flags.rs"]) == "core: add refunds"


def test_one_files_scope_is_not_given_to_its_neighbour():
    log = [commit(f"chore(renovate): tune rule {n}", ".github/renovate.json") for n in range(9)]
    assert subject_after(log, "chore", [".github/labels.json"]) == "chore: add refunds"


@given(
    st.lists(st.sampled_from(["feat", "(", ")", ": ", "[", "] ", "AB-1", "#2", "!", "✨", " ", "x", "{}"]), max_size=9)
)
def test_reading_a_subject_and_writing_it_keeps_its_words(parts):
    form = form_of("".join(parts))
    assert form.text in written(form) and form.ticket in written(form) and form.label in written(form)
