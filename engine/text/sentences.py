"""Cuts a streaming reply into sentences and code blocks, and tells prose from noise."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from repotell.engine.text.markdown import CODE_SPAN

_END = re.compile(r"""[.!?]["'”)*]*(?: ?\[\d[\d, -]*\]\.?)*(?= +[^\sa-z\[])|[。！？]|\n""")
_ABBREVIATION = re.compile(r"(?:\b(?:e\.g|i\.e|vs|cf|Mr|Ms|Dr|St)|(?<![\w.`])[A-Z]|^\s*\d+)\.$")
_MARKER = re.compile(r"\s*(?:[-*+•]|\d{1,2}[.)])\s+")
_EMPHASIS = re.compile(r"\*\*(?=\S)([^*]+)\*\*")
_BLOCK = re.compile(r"\s*```([^\n`]*)\n(.*?)\n?[ \t]*```", re.DOTALL)
_NOISE = re.compile(r"""^\W*[{}<]|"\s*:\s*["\[{]|\b(\w+)(?:\W+\1\b){2}|<\|.*\|>|\[/?INST\]|\ufffd|(\S)\2{9}""")


@dataclass(frozen=True)
class Piece:
    """`kind` says how it joins what came before."""

    kind: Literal["sentence", "paragraph", "item", "code"]
    text: str
    language: str = ""


def pieces(chunks: Iterable[str]) -> Iterator[Piece]:
    """Each piece once it is whole. If `chunks` raises, the unfinished rest is never given."""
    buffer, new_line = "", True
    for chunk in _then_end(chunks):
        buffer += chunk
        while True:
            if buffer.lstrip().startswith("```"):
                if not (block := _BLOCK.match(buffer)):
                    break
                yield Piece("code", block[2], block[1].strip())
                buffer, new_line = buffer[block.end() :], True
                continue
            if (end := _sentence_end(buffer)) is None:
                break
            sentence, buffer = buffer[:end], buffer[end:]
            if sentence.strip():
                yield _piece(sentence, new_line)
            new_line = sentence.endswith("\n")


def _then_end(chunks: Iterable[str]) -> Iterator[str]:
    yield from chunks
    yield "\n"


def _sentence_end(buffer: str) -> int | None:
    for end in _END.finditer(buffer):
        start = buffer[: end.end()]
        if end[0] == "\n" or not (_ABBREVIATION.search(start) or start.count("`") % 2):
            return end.end()
    return None


def _piece(sentence: str, new_line: bool) -> Piece:
    sentence = _EMPHASIS.sub(r"\1", sentence)
    if new_line and (marker := _MARKER.match(sentence)):
        return Piece("item", sentence[marker.end() :].strip())
    return Piece("paragraph" if new_line else "sentence", sentence.strip())


def is_prose(sentence: str) -> bool:
    """False for data, template debris and a model that is stuck on one word."""
    plain = CODE_SPAN.sub(lambda span: f"code{span.start()}", sentence)
    letters = sum(character.isalpha() for character in plain)
    return letters >= 2 and letters > 0.4 * len(plain) and not _NOISE.search(plain)
