import re
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from repotell import RequestError
from repotell.engine.saved.instructions import Evidence, Instruction, clauses, edit_asked
from repotell.engine.saved.revising.carrying import carried_over
from repotell.engine.saved.revising.edits import Edit
from repotell.engine.saved.revising.outline import Outline
from repotell.engine.saved.revisions import Text

TEXT = """\
# Spring

It is a small release.

## Added

- Add gift vouchers (`a1b2c3d`)
  - They last a year
- Add wish lists ([#12](https://example.com/pull/12))

## Fixed

- Round the totals (`b2c3d4e`)

```sh
# not a heading

- not an entry
```

## Risk

| File | Lines |
|---|--:|
| `cart.py` | 40 |
| `tax.py` | 9 |

**First actions**

1. Name an owner
2. Rotate the keys
3. Archive the branch

## Dependencies

These moved:

- `click` from 8.1 to 8.2

*Not listed above: 1 merge commit.*
"""


def after(*messages, text=TEXT, selection=""):
    for message in messages:
        known = Text(text, TEXT)
        text = known.revised(edit_asked(message, known, selection))[0]
    return text


def headings(text):
    return [section.text for section in Outline(text).sections]


def under(text, heading):
    outline = Outline(text)
    return [part.text for part in outline.entries if part.section.text == heading]


@pytest.mark.parametrize(
    ("message", "left"),
    [
        ("Drop the dependencies section", "Added, Fixed, Risk, First actions"),
        ("could you get rid of the deps and the bug fixes, please?", "Added, Risk, First actions"),
        ("hide the click entry", "Added, Fixed, Risk, First actions"),
        ("keep only Fixed and Added", "Added, Fixed"),
        ("remove everything except the first actions", "Risk, First actions"),
        ("rename Added to New things to try", "New things to try, Fixed, Risk, First actions, Dependencies"),
        ("move dependencies to the top", "Dependencies, Added, Fixed, Risk, First actions"),
        ("put the fixes after Risk", "Added, Risk, First actions, Fixed, Dependencies"),
        ("I'd rather not list the dependencies", "Added, Fixed, Risk, First actions"),
        ("swap Added and Dependencies", "Dependencies, Fixed, Risk, First actions, Added"),
        ("Fixed should come first", "Fixed, Added, Risk, First actions, Dependencies"),
        ("move Added down", "Fixed, Added, Risk, First actions, Dependencies"),
        (
            "move the wish lists entry to a new section called Later",
            "Added, Fixed, Risk, First actions, Dependencies, Later",
        ),
    ],
)
def test_sections_are_dropped_kept_renamed_and_moved(message, left):
    text = after(message)
    assert ", ".join(headings(text)) == left
    assert text.startswith("# Spring\n\nIt is a small release.\n\n") and "\n\n\n" not in text
    assert text.endswith("commit.*\n") != message.startswith(("keep", "remove everything"))


def test_an_entry_is_reworded_and_moved_with_its_citation_and_details():
    text = after('reword the vouchers entry to "Vouchers, <b>at last</b>"', "move the vouchers entry to Fixed")
    assert "totals (`b2c3d4e`)\n- Vouchers, \\<b>at last\\</b> (`a1b2c3d`)\n  - They last a year\n\n```sh" in text


def test_numbers_and_tables_stay_whole():
    assert "1. Archive the branch\n2. Name an owner\n\n" in after("hide the second action", "move the archive entry up")
    assert "## Risk\n\n**First actions**" in after("hide the cart row", "hide the tax row")


def test_what_was_dropped_comes_back_where_it_was():
    assert after("drop Fixed", "bring back the fixed section") == TEXT
    assert after("hide the wish lists entry", "put the wish lists entry back") == TEXT


def test_the_selection_is_this_entry():
    assert "wish" not in after("hide this entry", selection="wish li")
    assert "Added" not in headings(after("drop this section", selection="wish li"))


def test_replacing_spares_addresses():
    assert "([#12](https://example.com/pull/12))" in after('replace "wish" with "pull"', 'replace "pull" with "gift"')


@pytest.mark.parametrize(
    "message",
    [
        "remove unused dependencies",
        "drop the click dependency",
        "remove the dependencies section from README.md",
        "remove the click entry from pyproject.toml",
        "remove gift vouchers",
        "remove the dependencies that nothing imports",
        "fix the bugs",
        "round the totals",
        "rename cart.py to basket.py",
        "move tax.py into billing/",
        "rename it to compute_levy",
        "make the cart function shorter",
        "delete the cache entry when a user logs out",
        "hide the password field",
        "keep only the last ten log files",
        'replace "colour" with "color"',
    ],
)
def test_a_change_to_the_code_is_no_edit(message):
    assert Instruction(message, Text(TEXT, TEXT), "", Evidence.HEADING).edit() is None


@pytest.mark.parametrize(
    ("message", "cause"),
    [
        ("drop the security section", "Its sections are “Added”, “Fixed”"),
        ("hide the add entry", "fits “Add gift vouchers” and “Add wish lists”"),
        ("move Added to the top", "already first"),
        ("move the cart row to Added", "only be moved within a table"),
    ],
)
def test_an_edit_that_cannot_be_made_says_why(message, cause):
    with pytest.raises(RequestError, match=cause):
        after(message)


def test_a_message_is_cut_only_between_instructions():
    assert clauses('drop Added and Fixed, and call it "Hide and move on"') == [
        "drop Added and Fixed",
        'call it "Hide and move on"',
    ]


def test_shortening_again_and_again_keeps_the_total_and_the_users_own_lines():
    written = "# T\n\n## Security\n\n- a\n- b\n- c\n- d\n\n## Fixed\n\n" + "".join(f"- Fix {n}\n" for n in range(30))
    text = written + "- Mine\n"
    for shown in (5, 3, 2):
        text = Text(text, written).revised(Edit("shorten"))[0]
        assert (len(under(text, "Fixed")), len(under(text, "Security"))) == (shown, 4)
        assert text.endswith(f"- Mine\n\n*And {31 - shown} more.*\n")


def test_shortening_counts_what_a_table_already_left_out():
    text = "# T\n\n## Risk\n\n| A |\n|---|\n" + "| x |\n" * 8 + "\nThere are 49 more such files, 15 of them code.\n"
    assert Text(text, text).revised(Edit("shorten"))[0].endswith("| x |\n\n*And 53 more.*\n")


def test_new_entries_find_their_sections_after_any_edit():
    ours = after("rename Added to News", "move News to the end", "hide the click entry", "hide the wish lists entry")
    theirs = TEXT.replace("12))\n", "12))\n- Add returns (`c3d4e5f`)\n").replace("a year", "two years")
    text = carried_over(TEXT, ours, theirs.replace("8.2\n", "8.3\n- `rich` added\n"))
    assert under(text, "News") == ["Add gift vouchers (a1b2c3d)", "Add returns (c3d4e5f)"]
    assert under(text, "Dependencies") == ["rich added"] and "two years" in text


def test_a_heading_goes_with_its_entries_unless_the_user_wrote_it():
    theirs = after("drop Added", "drop Dependencies")
    ours = after("rename Added to Ours")
    assert headings(carried_over(TEXT, ours, theirs)) == ["Ours", "Fixed", "Risk", "First actions"]


def test_an_entry_that_is_filed_anew_follows_unless_the_user_hid_it():
    theirs = after("move the vouchers entry to Dependencies", "move the wish lists entry to Dependencies")
    text = carried_over(TEXT, after("drop Dependencies", "hide the vouchers entry"), theirs)
    assert under(text, "Dependencies") == ["Add wish lists (#12)"]
    assert "Added" not in headings(text) and "vouchers" not in text


def test_a_new_list_comes_with_its_lead_in():
    base = after("drop Dependencies")
    assert "These moved:\n\n- `click`" in carried_over(base, base.replace("small", "fine"), TEXT)


BLOCKS = ["# T", "## A", "### B", "**C**", "- a", "- b\n  - c", "1. d", "Words:", ""]
BLOCKS += ["| x |\n|---|\n| 1 |", "```\n- e\n```", "---", "*End.*"]
TEXTS = st.builds(str.join, st.sampled_from(["\n", "\n\n"]), st.lists(st.sampled_from(BLOCKS), min_size=1, max_size=12))


@given(TEXTS, st.data())
def test_moving_and_rewording_lose_no_other_entry(text, data):
    outline = Outline(text)
    if not outline.parts:
        return
    part, target = (data.draw(st.sampled_from(outline.parts)) for _ in range(2))
    edit = Edit(
        "move", (part.start,), target=target.start, place=data.draw(st.sampled_from(["before", "after", "into"]))
    )
    with suppress(RequestError):
        moved = Text(text, text).revised(edit)[0]
        assert sorted(re.findall(r"\b[a-e]\b", moved)) == sorted(re.findall(r"\b[a-e]\b", text))
    for other in (Edit("shorten"), Edit("keep", (part.start,)), Edit("reword", (part.start,), "z")):
        with suppress(RequestError):
            Text(text, text).revised(other)


@given(TEXTS, TEXTS, st.integers(0, 12))
def test_carrying_over_keeps_what_the_user_wrote(base, theirs, at):
    lines = base.split("\n")
    assert "My own words" in carried_over(base, "\n".join([*lines[:at], "My own words", *lines[at:]]), theirs)
