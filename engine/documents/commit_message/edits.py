"""What some changed lines come to: only layout, only comments, or one word put for another."""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Literal

from repotell.engine.changes.hunks import Hunk
from repotell.engine.code.languages import language_of

Depth = Literal["layout", "comments", "logic"]

_LONGEST_WORD = 40
_WORDS = re.compile(r"\w+(?:[.-]\w+)*|\S")
_STRING = r'"(?:\\.|[^"\\\n])*"|' r"'(?:\\.|[^'\\\n])*'"
_LONG_STRING = r'"""(?:\\.|[^\\])*?"""|' r"'''(?:\\.|[^\\])*?'''"
_COMMENT_LINE = re.compile(r'#(?: |$)|//|/\*|\*(?: |/|$)|""".*"""$')
_CALLED = re.compile(r"(?:\w|!)$(?<!\breturn)(?<!\byield)(?<!\bin)")
# These comments are read by a compiler or an interpreter.
_DIRECTIVE = re.compile(r"#!|//go:|// ?\+build|/// ?<reference|# ?frozen_string|/\* ?[#@]__")


@cache
def _tokens(language: str) -> re.Pattern[str]:
    if language in ("python", "ruby"):
        comment, string = r"#[^\n]*", f"{_LONG_STRING}|{_STRING}"
    else:
        comment, string = r"//[^\n]*|/\*.*?\*/", rf"{_LONG_STRING}|{_STRING}|`(?:\\.|[^`\\])*`"
    if language == "rust":  # its strings span lines, and an apostrophe may open a lifetime
        string = r'r(#+)".*?"\2|"(?:\\.|[^"\\])*"|' r"'(?:\\.|[^'\\])'"
    return re.compile(rf"(?P<comment>{comment})|{string}|\w+|(?P<line>\n[ \t]*)|[-+&|<>=]+|\S", re.DOTALL)


def depth_of(path: str, old: str, new: str) -> Depth:
    """How deep the difference between two texts goes. When in doubt, it is logic."""
    language = language_of(path)
    if not language:
        same = [line.rstrip() for line in old.strip().split("\n")] == [
            line.rstrip() for line in new.strip().split("\n")
        ]
        return "layout" if same else "logic"
    (old_code, old_comments), (new_code, new_comments) = _parted(language, old), _parted(language, new)
    if old_code != new_code:
        return "logic"
    return "layout" if old_comments == new_comments else "comments"


def _parted(language: str, text: str) -> tuple[list[str], list[str]]:
    """The tokens of its code, and the words of its comments. In Python, the indent of a statement is code."""
    code, comments = list[str](), list[str]()
    # For each open bracket: whether a comma before its end is only layout. In `(x,)` it makes a tuple.
    indent, brackets = "", list[bool]()
    text = f"\n{text}"  # so that the first line has its indent too
    for match in _tokens(language).finditer(text):
        token = match[0]
        is_wrapped = text[match.start() - 1] in " \t\n"
        is_docstring = language == "python" and indent and token.startswith(('"""', "'''"))
        if match["line"]:
            indent = token if language == "python" and not brackets else ""
        elif (match["comment"] and not _DIRECTIVE.match(token)) or is_docstring:
            comments += token.split()
        else:
            if token in ("(", "[", "{"):
                brackets.append(token != "(" or bool(code and _CALLED.search(code[-1])))
            elif token in (")", "]", "}") and brackets and brackets.pop() and code[-1] == "," and is_wrapped:
                code.pop()
            code.append(indent + token if language == "python" else token)
            indent = ""
    return code, comments


def code_lines(lines: Sequence[str]) -> list[str]:
    """Without their indents, blank lines and the lines that are plainly comments."""
    return [text for text in map(str.strip, lines) if text and not _COMMENT_LINE.match(text)]


def word_pairs(hunks: Iterable[Hunk]) -> set[tuple[str, str]]:
    """Each old word with its new one, if the hunks do nothing but put words for words."""
    pairs: set[tuple[str, str]] = set()
    for hunk in hunks:
        old, new = _WORDS.findall("\n".join(hunk.removed)), _WORDS.findall("\n".join(hunk.added))
        if len(old) != len(new):
            return set()
        pairs.update(pair for pair in zip(old, new, strict=True) if pair[0] != pair[1])
    return pairs


def substitution(hunks: Iterable[Hunk]) -> tuple[str, str] | None:
    """The old word and the new, if every hunk does nothing but put the one for the other."""
    pairs = word_pairs(hunks)
    if len(pairs) > 1:
        pairs = {_differing(*pair) for pair in pairs}
    if len(pairs) != 1:
        return None
    pair = pairs.pop()
    return pair if all(re.fullmatch(rf"\d|\w[\w.-]{{1,{_LONGEST_WORD}}}", word) for word in pair) else None


def _differing(old: str, new: str) -> tuple[str, str]:
    """Of `self.rate` and `self.tax`, the last parts. A version stays whole."""
    olds, news = old.split("."), new.split(".")
    if len(olds) == len(news) and all(part.isidentifier() for part in (*olds, *news)):
        parts = [pair for pair in zip(olds, news, strict=True) if pair[0] != pair[1]]
        return parts[0] if len(parts) == 1 else (old, new)
    return old, new


def size_of(hunks: Iterable[Hunk]) -> int:
    """In lines, where a rewritten line is one."""
    return sum(max(len(hunk.removed), len(hunk.added)) for hunk in hunks)


def code_size(hunks: Iterable[Hunk]) -> int:
    """As `size_of`, without comments and blank lines."""
    return sum(max(len(code_lines(hunk.removed)), len(code_lines(hunk.added))) for hunk in hunks)
