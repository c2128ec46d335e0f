"""Cuts text into sentences, whole or as it streams in, and tells prose from noise."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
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


def split_sentences(paragraph: str) -> Iterator[str]:
    """The sentences of one line of prose."""
    has_spans = paragraph.count("`") % 2 == 0  # a stray backtick opens no code span
    while paragraph := paragraph.strip():
        end = _sentence_end(paragraph, has_spans=has_spans) or len(paragraph)
        yield paragraph[:end]
        paragraph = paragraph[end:]


def excerpt(paragraph: str, characters: int, sentences: int = 4) -> str:
    """The first whole sentences that fit, or else the start of the first."""
    kept = ""
    for sentence in islice(split_sentences(paragraph), sentences):
        if len(kept) + len(sentence) > characters:
            return kept or _shortened(sentence, characters)
        kept = f"{kept} {sentence}".strip()
    return kept


def _shortened(sentence: str, characters: int) -> str:
    """Cut between words, and not inside a code span."""
    start = sentence[:characters].rpartition(" ")[0] or sentence[:characters]
    if start.count("`") % 2:
        start = start.rpartition("`")[0] or start
    return f"{start.rstrip(' ,;')}…"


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


def _sentence_end(buffer: str, *, has_spans: bool = True) -> int | None:
    for end in _END.finditer(buffer):
        start = buffer[: end.end()]
        in_code = has_spans and start.count("`") % 2
        if end[0] == "\n" or not (in_code or _ABBREVIATION.search(start)):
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
