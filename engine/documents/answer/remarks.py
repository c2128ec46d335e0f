"""The paragraphs that people wrote in a file: its comments and docstrings, or its prose, each with its lines."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from repotell.engine.text.descriptions import plain

_LINE_COMMENT = re.compile(
    r"\s*(?://[/!]?|#:?(?=\s|$)(?!\s*(?:define|include|if|ifn?def|endif|else|undef)\s+[A-Z_<\"d])|--(?=\s))"
)
_BLOCK_START = re.compile(r"""\s*(?:(/\*)[*!]*|[rbu]?(\"\"\"|'''))""")
_MARGIN = re.compile(r"^\s*\*+(?=\s|$)")
_TRAILING = re.compile(r"(?<=\S)\s+(?://|#|/\*) (?!noqa|type:|pragma|eslint|nolint)([^\"']*?)(?:\*/)?\s*$")
_STRING_START = re.compile(r"\"\"\"|'''")
_ITEM = re.compile(r"(?:[-*+]|\d+\.) +|(?=:param |@\w)|\.\. (?:[\w-]+::(?: [\d.]+$)?)? *")
_NOT_PROSE = re.compile(r"#{1,6} |:::|[=~^*#+-]{3,}$|\||>>> |\$ |\[[^\]]*\]: |<!--|\.[A-Z]{2}(?: |$)")
# A role of MyST, and a man page's fonts and escapes.
_MARKUP = re.compile(r"\{[a-z:]+\}(?=`)|\\f[BIRP]|\\(?=-)")
_MOSTLY_WORDS = 0.72
_LONGEST_LINE = 300


@dataclass(frozen=True)
class Remark:
    text: str
    start_line: int
    end_line: int


def remarks(lines: Sequence[str]) -> list[Remark]:
    """`lines` are prose, as of a page or as `split_comments` gives them."""
    found: list[Remark] = []
    paragraph: list[str] = []
    fenced = False
    for number, text in enumerate([*map(str.strip, lines), ""], 1):
        is_fence = text.startswith("```")
        fenced ^= is_fence
        item = _ITEM.match(text)
        skipped = fenced or is_fence or not text or _NOT_PROSE.match(text)
        if paragraph and (skipped or item):
            if _is_words(whole := plain(_MARKUP.sub("", " ".join(paragraph)))):
                found.append(Remark(whole, number - len(paragraph), number - 1))
            paragraph = []
        if not skipped and (text := text[item.end() :] if item else text):
            paragraph.append(text)
    return found


def _is_words(text: str) -> bool:
    prose = re.sub(r"`[^`]*`|https?://\S+", "code", text)
    letters = sum(character.isalpha() or character == " " for character in prose)
    return " " in prose and letters > _MOSTLY_WORDS * len(prose) and not prose.endswith((";", "{"))


def split_comments(lines: Sequence[str]) -> Iterator[tuple[str, str]]:
    """For each line, what of it is code and what is comment. One beside code starts a paragraph, as an item does."""
    closing, is_comment = "", False
    for line in lines:
        if not closing and (start := _BLOCK_START.match(line)):
            closing, is_comment, line = "*/" if start[1] else start[2], True, line[start.end() :]
        if closing:
            text, closed, _ = line.partition(closing)
            if not is_comment:
                yield line, ""
            else:
                yield "", _MARGIN.sub("", text) if closing == "*/" else text
            closing = "" if closed else closing
        elif marker := _LINE_COMMENT.match(line):
            yield "", line[marker.end() :]
        else:
            if len(quotes := _STRING_START.findall(line)) % 2:  # its end must not be taken for a docstring's start
                closing, is_comment = quotes[-1], False
            trailing = _TRAILING.search(line) if len(line) < _LONGEST_LINE else None
            yield (line[: trailing.start()], f"- {trailing[1]}") if trailing else (line, "")
