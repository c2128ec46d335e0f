import pytest

from repotell import Workspace
from support.repos import BRUNO

POOL = '''from shop.limits import DEFAULT_LINGER

def open_pool(address, max_sockets=12, linger=DEFAULT_LINGER):
    """Connect to the warehouse.

    :param max_sockets: How many sockets may be open at once.
    """
    attempts = 0
    return address, max_sockets, linger, attempts
'''
COUPONS = '''class Coupon:
    """A coupon, which may expire."""

def set_coupon_expiry(coupon, day):
    """Set the day on which a coupon expires."""
    coupon.last_day = day

def redeem(coupon, today):
    """Refuse a coupon that has expired."""
    if is_past(coupon.last_day, today) or coupon.used:
        raise ValueError(coupon)

def is_past(day, today):
    """Whether the day on which it expires is over."""
    return day < today

def checkout(cart):
    # Round the total down, because the tax office rejects fractions of a cent.
    total = int(cart.total)
    redeem(cart.coupon, cart.day)
    return total
'''


@pytest.fixture
def ask(shop):
    limits = "# Seconds for which an idle socket is kept.\nDEFAULT_LINGER = 45\n"
    shop.commit("Add more", {"shop/pool.py": POOL, "shop/limits.py": limits, "shop/coupons.py": COUPONS})
    with Workspace(shop.path, None) as workspace:
        yield workspace.answer


def opening(answer):
    return answer.markdown.partition("\n")[0]


def test_a_value_leads_with_where_it_is_set(ask):
    answer = ask("how many sockets does the pool open by default?")
    assert opening(answer).startswith("`max_sockets` in `open_pool` defaults to `12` ([`shop/pool.py:3`]")
    assert "“How many sockets may be open at once.”" in opening(answer) and "\n### Evidence\n" in answer.markdown
    followed = opening(ask("what is the default linger of the pool?"))
    assert "defaults to `45`" in followed and "the value of `DEFAULT_LINGER` ([`shop/limits.py:2`]" in followed
    assert opening(ask("what is DEFAULT_LINGER?")).startswith("`DEFAULT_LINGER` is set to `45`")


def test_a_value_that_only_the_manual_gives_is_quoted(shop, ask):
    shop.write({"docs/parcels.md": "# Parcels\n\nBy default a parcel is held for 14 days.\n"})
    answer = ask("how long is a parcel held by default?")
    assert opening(answer).startswith("The documentation (") and "held for 14 days.”" in opening(answer)


def test_no_value_is_said_to_be_none(ask):
    answer = ask("what is the default coupon expiry?")
    assert not answer.found and opening(answer).startswith("No value that fits was found.")


def test_a_secret_is_no_answer(shop, ask):
    shop.write({"shop/vault.py": 'DEFAULT_VAULT_PASSWORD = "q7Zr1mXw9Lk2Vb8Tn4Yc"\n'})
    assert "q7Zr1m" not in ask("what is the default vault password?").markdown


def test_how_finds_the_logic_and_follows_a_call(ask):
    answer = ask("how does the shop decide that a coupon has expired?")
    said = opening(answer)
    assert "`redeem` ([`shop/coupons.py:8`]" in said and "“Refuse a coupon that has expired.”" in said
    assert "It calls `is_past`. It is called by `checkout`." in said
    assert "decide" not in answer.markdown and "Called by `redeem`" in answer.markdown


def test_a_named_definition_is_no_guess(ask):
    assert opening(ask("where is is_past defined?")).startswith("`is_past` is defined at [`shop/coupons.py:13`]")


def test_why_quotes_a_comment_a_changelog_or_a_commit(shop, ask):
    assert "“Round the total down, because the tax office" in opening(ask("why is the total rounded down?"))
    shop.write({"CHANGELOG.md": "# 2.0\n\n- Gift wrap is gone, because the paper jammed the sorter.\n"})
    assert opening(ask("why is there no gift wrap?")).startswith("The changelog (")
    message = "Open fewer sockets\n\nThe warehouse bans clients that open more."
    sha = shop.commit(message, {"shop/pool.py": POOL.replace("12", "8")}, author=BRUNO)
    said = opening(ask("why is shop/pool.py:3 like that?"))
    assert said.startswith("Bruno Vale's commit") and sha[:7] in said and "bans clients that open more.”" in said


def test_a_description_is_not_passed_off_as_a_reason(ask):
    answer = ask("why do we connect to the warehouse?")
    assert not answer.found and "was found that gives a reason" in opening(answer)


def test_how_to_is_answered_by_the_manual(shop, ask):
    shop.write({"docs/coupons.md": "# Coupons\n\nTo redeem a coupon, type its code at the checkout.\n"})
    assert "type its code at the checkout.”" in opening(ask("how do I redeem a coupon?"))


@pytest.mark.parametrize(
    "question", ["how does it manage to refuse a coupon?", "where is a coupon like XMAS24 refused?"]
)
def test_asking_words_and_examples_are_never_missing(ask, question):
    answer = ask(question)
    assert answer.found and "`redeem`" in opening(answer) and "mentions" not in answer.markdown


def test_a_thing_that_is_lacking_is_named(ask):
    answer = ask("how does the circuit breaker decide to close the pool?")
    assert not answer.found and "mentions `circuit` or `breaker`." in answer.markdown
