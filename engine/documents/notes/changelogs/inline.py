"""Markdown as a changelog's own markup has it, and wrapped as its lines are."""

import re
import textwrap

from repotell.engine.documents.notes.changelogs.outline import Markup
from repotell.engine.documents.notes.draft import parser

_UNBROKEN = re.compile(r"(?:(`+).+?\1|\[[^\]]*\]\([^)]*\)|\S)+")
_OPENS_BLOCK = re.compile(r"(?:[-+*o.]|#+|\d+[.)]|[-=~]{2,}|\.\.)$|[>|]|<\w|```|~~~")
_RST_SPECIAL = re.compile(r"[\\*`|]|_(?![^\W_])|:(?=:$)")
_CROWDED = re.compile(r"(?<=[^\s(\[{'\"/:<-])\x00|\x01(?=[^\s)\]}'\".,:;!?/>-])")
"""NUL and SOH stand for where a piece of markup starts and ends."""
_RST_SIGNS = {"strong": "**", "em": "*"}


def converted(markdown: str, markup: Markup) -> str:
    """One line."""
    if markup is Markup.MARKDOWN:
        return markdown
    rst = markup is Markup.RST
    # reStructuredText cannot nest markup, so each piece is words and at most one way of marking them.
    pieces: list[str] = []
    words, opener, url = "", "", ""
    for token in parser().parseInline(markdown)[0].children or ():
        kind, _, edge = token.type.partition("_")
        if edge == "open" and not opener:
            opener, words, url = kind, "", str(token.attrs.get("href", ""))
        elif edge == "close" and kind == opener:
            pieces.append(_marked(words, opener, url) if rst else _unmarked(words, url))
            opener = ""
        elif opener:
            words += token.content
        elif kind == "code":
            pieces.append(f"\0``{token.content}``\1" if rst else f"`{token.content}`")
        else:
            pieces.append(_escaped(token.content) if rst else token.content)
    # Its markup is only seen beside a space or punctuation. An escaped space is not shown.
    text = _CROWDED.sub(r"\\ ", "".join(pieces))
    return text.replace("\0", "").replace("\1", "")


def _escaped(text: str) -> str:
    return _RST_SPECIAL.sub(r"\\\g<0>", text)


def _marked(words: str, kind: str, url: str) -> str:
    if kind == "link":
        label = _escaped(words).replace("<", r"\<")
        return f"\0`{label} <{url}>`__\1"
    return f"\0{_RST_SIGNS[kind]}{_escaped(words)}{_RST_SIGNS[kind]}\1"


def _unmarked(words: str, url: str) -> str:
    return f"{words} <{url}>" if url and url != words else words


def wrapped(text: str, first: str, rest: str, width: int | None) -> list[str]:
    """Code and links stay whole, and no line starts with what would open a list or a heading."""
    if width is None:
        return [first + text]
    lines: list[str] = []
    for found in _UNBROKEN.finditer(text):
        word = found[0]
        if not lines:
            lines.append(first + word)
        elif len(f"{lines[-1]} {word}".expandtabs()) <= width or _OPENS_BLOCK.match(word) or lines[-1].endswith("\\"):
            lines[-1] += f" {word}"
        else:
            lines.append(rest + word)
    return lines


def block(markdown: str, markup: Markup, width: int | None) -> list[str]:
    """A paragraph or fenced code."""
    tokens = parser().parse(markdown)
    if markup is Markup.MARKDOWN and (width is None or not tokens or tokens[0].type != "paragraph_open"):
        return markdown.split("\n")
    if tokens and tokens[0].type in ("fence", "code_block"):
        code = textwrap.indent(tokens[0].content.rstrip("\n"), "    ").split("\n")
        return ["::", "", *code] if markup is Markup.RST else code
    return wrapped(converted(" ".join(markdown.split()), markup), "", "", width)
