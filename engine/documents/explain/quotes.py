"""The prose of a commit's message as a quotation, with its lists and the line breaks that were meant."""

import re
from itertools import pairwise

from repotell.engine.history.reasons import paragraphs
from repotell.engine.text.markdown import Markdown, text
from repotell.engine.text.sentences import excerpt

_NARROWEST_WRAP = 56
"""A line that would have had room for the next word within this width was ended on purpose."""
_LINE_COST = 40
"""What a line counts for at least, so that a list of short items is cut too."""


def quoted(body: str, characters: int) -> Markdown:
    """Whole paragraphs while they fit, or else whole sentences of the first. Empty if it has no prose."""
    lines: list[str] = []
    was_item = False
    for paragraph in paragraphs(body):
        if len(paragraph) > characters:
            start = "" if lines else text(excerpt(paragraph, characters, sentences=20).removesuffix("…"))
            lines += ["", f"{start} …".strip()]
            break
        characters -= max(len(paragraph), _LINE_COST)
        written = re.search(r"(?m)^ *([-*] +)?(" + r"\s+".join(map(re.escape, paragraph.split())) + ")", body)
        is_item = bool(written and written[1])
        if not (is_item and was_item):
            lines.append("")
        lines += [f"- {text(paragraph)}"] if is_item else _broken(written[2] if written else paragraph)
        was_item = is_item
    return Markdown("\n".join(f"> {line}".rstrip() for line in lines[1:]))


def _broken(paragraph: str) -> list[str]:
    """A backslash at the end of a line keeps the break."""
    rows = [row for row in paragraph.split("\n") if row.strip()]
    lines = [rows[0]]
    for before, row in pairwise(rows):
        if len(before) + 1 + len(row.split()[0]) < _NARROWEST_WRAP:
            lines.append(row)
        else:
            lines[-1] += f" {row}"
    return [*(f"{text(line)}\\" for line in lines[:-1]), text(lines[-1])]
