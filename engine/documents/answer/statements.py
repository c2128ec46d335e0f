"""What a passage states in so many words: its comments or prose as sentences, and the values that it sets."""

import re
from collections.abc import Iterator

from repotell.engine.text.descriptions import opening
from repotell.engine.text.markdown import CODE_SPAN
from repotell.engine.text.sentences import split_sentences

PARAMETER, SETTING = "Its parameter", "It sets"

_COMMENT = re.compile(r"""\s*(?:#:?(?=\s|$)|//[/!]?|/\*+|\*(?=[\s/]|$)/?|[rb]?(?:\"\"\"|'''))\s*""")
_COMMENT_END = re.compile(r"""\s*(?:\*/|\"\"\"|''')\s*$""")
_FENCED = re.compile(r"(?ms)^\s*```.*?(?:^\s*```|\Z)")
_FIELD = re.compile(r"(?::param|@param(?: \{.*?\})?) +\[?([\w.]+)\]?:?(?: -)? *")
_NEW_PARAGRAPH = re.compile(r"[-*] |\d+\. |[:@]\w+ |\.\. ")
_CODE = re.compile(
    r"[={}]|\w\(|[;(\[]$|^(?:def|class|func|function|return|import|end|if|else)\b.*(?:(?<![.,\w])|^end)$"
)
_SETTING = re.compile(
    r"""(?:(?:export|const|let|var|static|final) )*["']?[@\w.]+["']?(?:: [\w\[\] |.]+?)? *(?::?=|:|=>) *"""
    r"""[^=]*?(?<![\w.])(?:\d[\d_.]*|[Tt]rue|[Ff]alse|"[^"]*"|'[^']*')[^={(\[]*"""
)
_FEWEST_WORDS = 4
_LONGEST = 240
_LONGEST_SETTING = 90


def sentences(passage: str) -> Iterator[str]:
    """Whole ones only: a passage may start or end in the middle of one, and code has none."""
    for paragraph in _paragraphs(passage):
        field = _FIELD.match(paragraph)
        text = opening(paragraph[field.end() :] if field else paragraph)
        for at, sentence in enumerate(split_sentences(text)):
            opens = sentence[0].isupper() or sentence[0] == "`" or re.match(r"[a-z]+[A-Z]", sentence)
            is_whole = (opens or (field and not at)) and not sentence.endswith((":", ","))
            if is_whole and len(sentence.split()) >= _FEWEST_WORDS and len(sentence) <= _LONGEST:
                ended = sentence if sentence.endswith((".", "?", "!")) else f"{sentence}."
                yield f"{PARAMETER} `{field[1]}`: {ended}" if field else ended


def settings(passage: str) -> Iterator[str]:
    """Lines that give a name a literal value, which need no reading of logic to be put into words."""
    for line in map(str.strip, passage.splitlines()):
        if len(line) <= _LONGEST_SETTING and "`" not in line and _SETTING.fullmatch(line):
            yield f"{SETTING} `{line.rstrip(',;')}`."


def _paragraphs(passage: str) -> Iterator[str]:
    lines: list[str] = []
    was_marked = False
    for line in [*_FENCED.sub("\n", passage).splitlines(), ""]:
        marker = _COMMENT.match(line)
        text = _COMMENT_END.sub("", line[marker.end() :] if marker else line).strip()
        is_code = not marker and (was_marked or _CODE.search(CODE_SPAN.sub("code", text.replace("``", "`"))))
        if lines and (is_code or not text or _NEW_PARAGRAPH.match(text) or (marker and not was_marked)):
            yield " ".join(lines)
            lines = []
        if text and not is_code:
            lines.append(re.sub(r"^(?:[-*]|\d+\.) ", "", text))
        if lines and _COMMENT_END.search(line):
            yield " ".join(lines)
            lines = []
        # The lines of a docstring after its first have no mark of their own.
        was_marked = bool(marker) and line.lstrip()[0] in "#/*"
