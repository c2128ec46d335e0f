"""Comments as plain prose."""

import re
from collections.abc import Iterable

MAX_DOC = 1200
_MARKS = re.compile(r"^[ \t]*(?:/\*+!?|\*+/|\*+|//[/!]?|#+) ?|[ \t]*\*+/[ \t]*$|</?summary>", re.MULTILINE)
_BOILERPLATE = re.compile(
    r"copyright|licen[cs]e|SPDX-|\(c\) \d|^!|-\*-"
    r"|^(?:go:|\+build|eslint|@ts-|frozen_string|<reference|typed:|encoding:)",
    re.IGNORECASE,
)


def clean_comment(comment: str) -> str:
    text = _MARKS.sub("", comment[: 2 * MAX_DOC]).strip()[:MAX_DOC]
    return "" if "Copyright" in text or "SPDX-" in text else text


def file_comment(comments: Iterable[tuple[int, str]]) -> str:
    """The first run of a file's opening comments, each given with its row, that is no licence or directive."""
    runs: list[list[str]] = []
    next_row = -1
    for row, comment in comments:
        if row != next_row:
            runs.append([])
        runs[-1].append(comment)
        next_row = row + comment.count("\n") + 1
    texts = (clean_comment("\n".join(run)) for run in runs)
    return next((text for text in texts if text and not _BOILERPLATE.search(text[:300])), "")
