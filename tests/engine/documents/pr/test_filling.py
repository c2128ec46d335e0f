import pytest
from hypothesis import given
from hypothesis import strategies as st

from repotell.engine.documents.pr.filling import Template

BLOCKS = [
    "## Summary",
    "**Why**",
    "## Tests",
    "## Checklist",
    "- [ ] I ran it",
    "<!-- a\n\n## Summary\n-->",
    "```\n## Summary\n```",
    "Describe your change here.",
    "Fixes #",
    "---",
    "[guide]: https://example.com",
]


@given(st.lists(st.sampled_from(BLOCKS), max_size=8))
def test_the_description_is_there_once_and_no_box_or_code_changes(blocks):
    text = "\n\n".join(blocks)
    filled = Template(text).filled({"tests": "TESTS"}, "DESCRIPTION")
    assert filled.count("DESCRIPTION") == 1 and "[x]" not in filled
    for kept in ("- [ ] I ran it", "```\n## Summary\n```", "## Checklist", "[guide]:"):
        assert filled.count(kept) == text.count(kept)


@pytest.mark.parametrize(
    ("text", "heading"),
    [
        ("**What is the new behavior?** (if any)", "**What is the new behavior?** (if any)"),
        ("## Summary\n*Replace this text with what you did.*", "## Summary"),
        ("## What this does / Which issues it fixes", "## What this does / Which issues it fixes"),
    ],
)
def test_ways_to_ask_what_changes(text, heading):
    assert Template(text).filled({}, "It rounds.") == f"{heading}\n\nIt rounds."


def test_a_closing_blank_takes_no_ticket_that_is_only_related():
    template = Template("Resolves: #issue-number-here\n\n<!-- Fixes #<number> -->")
    assert template.fill_ticket_blank([], ["#3"]) == ()
    assert template.fill_ticket_blank(["#4"], ["#3"]) == ["#4"]
    assert template.filled({}, "") == "Resolves: #4\n\n<!-- Fixes #<number> -->"
