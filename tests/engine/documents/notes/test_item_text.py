import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from repotell.engine.documents.notes.item_text import cited_in, plain_words


@pytest.mark.parametrize(
    "written",
    [
        "Keep the `order` (#12)",
        "Keep the `order`. #12",
        "Keep the `order` (Pull #12)",
        "Keep the `order` (# ([e83beff](https://example.com/commit/e83beff)), closes [#12](https://example.com/12)",
        "Keep the `order` [#12, ada-q]",
        "Keep the ``order``. :issue:`12`",
        "Keep the `order` ([#12])",
        "Keep the ``order`` (`#12 <https://example.com/12>`_, thanks `@ada <https://example.com/ada>`_).",
        "[BUG #12](https://example.com/12): Keep the `order`",
        "Keep the `order`, see #12 (@ada)",
        "Keep the `order` by @ada in https://example.com/shop/web/pull/12",
        "Keep the `order`. [#12](https://example.com/12) by Ada Quill",
        "Keep the [`order`][link] ([#12](https://example.com/12)) ([0a1b2c3](https://example.com/0a1b2c3))",
        "[#12](https://example.com/12): Keep the `order` - [@ada](https://example.com/ada).",
        "[#12](https://example.com/12) [`0a1b2c3`](https://example.com/c) Thanks [@ada](https://example.com/a)! - "
        "Keep the `order`",
    ],
)
def test_citations_and_thanks_are_no_part_of_the_words(written):
    assert (plain_words(written).rstrip("."), cited_in(written)) == ("Keep the `order`", ["#12"])


@pytest.mark.parametrize("written", ["Undo #12 for `@cached` and @types/node", "Allow `a[0]` in @media rules"])
def test_what_the_sentence_needs_stays(written):
    assert plain_words(written) == written


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.sampled_from(["fix it", "#1", "@a", "(", ")", "[", "]", "`", " by ", " ", ",", "\0", "\1"])))
def test_no_marker_is_left(pieces):
    assert not {"\0", "\1"} & set(plain_words("".join(pieces)))


def test_a_hash_of_digits_is_no_issue():
    item = "Add inline queries (#154) ([9162172](https://github.com/shop/till/commit/9162172e039ae67a))"
    assert (cited_in(item), plain_words(item)) == (["#154"], "Add inline queries")


@pytest.mark.parametrize(
    ("written", "words"),
    [
        (":issue:`12`: :func:`shop.total` now rounds", "`shop.total` now rounds"),
        ("`#12 <https://example.com/12>`_: :py:func:`~shop.total` now rounds", "`total` now rounds"),
        ("#12: Keep all ``Node``\\s", "Keep all `Node`s"),
        ("Fix an encoding issue. #12", "Fix an encoding issue"),
        ("Fix an encoding issue by @ada in #12", "Fix an encoding issue"),
        ("Let guests sign in. #12", "Let guests sign in"),
        ("Round the total, fixes #12", "Round the total"),
    ],
)
def test_a_citation_takes_no_neighbouring_word_with_it(written, words):
    assert plain_words(written) == words
