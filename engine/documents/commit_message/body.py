"""What a message says below its subject."""

import re
import textwrap
from collections.abc import Iterator, Sequence

from repotell.engine.documents.commit_message.statement import Rank, Statement, is_vague
from repotell.engine.documents.commit_message.summary import Summary

WIDTH = 72
_MOST_ITEMS = 8
_MOST_TESTS = 5
_ALIKE_WEIGHT = 0.25
_RIVAL_WEIGHT = 0.5


def worth_telling(
    rest: Sequence[Statement], summary: Summary, claims: Sequence[str], *, tests_told: bool
) -> Iterator[str]:
    """What the subject leaves out, less what git's own list of the files shows and what only serves the rest.

    `claims` are the new tests that are sentences.
    """
    for statement in rest:
        if statement.sort == "test" and statement.text.startswith("Add") and set(statement.paths) == set(summary.tests):
            if 0 < len(claims) <= _MOST_TESTS:
                yield from (f"Test that {claim}" for claim in claims)
            elif not tests_told:
                yield statement.text
        elif _stands_out(statement, summary.statements[0]):
            yield statement.text


def _stands_out(statement: Statement, first: Statement) -> bool:
    share = statement.weight / max(first.weight, 1) if statement.rank is first.rank else 0
    if (statement.minor and not first.minor) or (statement.quiet and share < _RIVAL_WEIGHT and statement is not first):
        return False
    if is_vague(statement.text) or statement.text.startswith("Reformat"):
        is_elsewhere = statement.rank is Rank.CODE and not set(statement.paths) <= set(first.paths)
        return is_elsewhere and share >= _ALIKE_WEIGHT and not statement.only_paths and " more" not in statement.text
    return statement.rank < Rank.FOLLOWING


def is_spoken_for(statement: Statement, first: Statement) -> bool:
    """Whether it adds nothing to a subject in the author's own words: it names a place, or quotes the line."""
    if statement is not first:
        return is_vague(statement.text) and statement.rank is Rank.CODE
    return (
        is_vague(statement.text)
        or re.fullmatch(r"(?:Add|Call|Pass `\w+` to) `[^`]*` in `[^`]*`", statement.text) is not None
    )


def listing(items: Sequence[str]) -> str:
    texts = list(dict.fromkeys(items))
    if len(texts) == 1:
        return wrapped(f"{texts[0]}.")
    if len(texts) > _MOST_ITEMS:
        texts[_MOST_ITEMS - 1 :] = [f"And {len(texts) - _MOST_ITEMS + 1:,} smaller changes"]
    return "\n".join(wrapped(text, "- ") for text in texts)


def wrapped(text: str, mark: str = "") -> str:
    """git takes a line that opens with `#` for a comment, so a number stays with the word before it."""
    text = text.replace(" #", "\0#").replace(" ", "\0", 1)  # and no verb stands alone before a long name
    indent = " " * len(mark)
    lines = textwrap.fill(
        text, WIDTH, initial_indent=mark, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False
    )
    return lines.replace("\0", " ")
