"""Hides the secrets that a tree holds, however a command cuts them out of their files.

`redact` knows a secret by its surroundings, which `tail`, `cut` or a range of lines take away. So the values are learnt
from the whole files, and any piece of one is hidden wherever it appears.
"""

import base64
import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from repotell.engine.git.objects import source_text
from repotell.engine.text.paths import UTF16_MARKS, Role, is_secret, sniff
from repotell.engine.text.redaction import REDACTED, find_secrets, redact

_PIECE = 8
"""This many characters of a secret in a row are recognised, whatever white space parts them."""
_SHORTEST_VALUE = 4
_LONGEST_LINE = 500
_MOST_ENCODED_BYTES = 100_000
_SETTING = re.compile(r"""(?:export )?["']?[\w.@/:-]+?["']?[ \t]*[=:][ \t]*(?![=/]/|=*$)["']?(.*?)["']?,?""")
_RANDOM = re.compile(r"\d[A-Za-z]+\d+[A-Za-z]|[A-Za-z0-9]{24}")


class Secrets:
    def __init__(self) -> None:
        self.any_hidden = False
        """Whether anything that was shown has had a secret hidden."""
        self._pieces: set[str] = set()
        self._short: set[str] = set()
        self._lines: dict[str, str] = {}
        """Each line that holds a secret, and how it is shown."""
        self._open_texts: list[str] = []
        self._encoded_bytes = 0

    def learn(self, path: str, content: bytes) -> None:
        """Call this for every file before anything is hidden."""
        is_secret_file = is_secret(path) or sniff(content, path) is Role.SECRET
        if b"\0" in content[:8000] and not content.startswith(UTF16_MARKS):
            if is_secret_file:
                self._learn_encoded(content)
            return
        text = source_text(content)
        spans = [(secret.start, secret.end) for secret in find_secrets(text, path)]
        for start, end in [*spans, *(_values(text) if is_secret_file else ())]:
            self._learn_value(text[start:end])
            self._learn_line(text, start, end)
        if not is_secret_file:
            self._open_texts.append(_masked(text, spans))

    def found_in(self, content: bytes) -> bool:
        text = source_text(content)
        return self._hidden(text) != text

    def hide(self, value: Any) -> Any:
        """Text with as many lines as before, or a tool's result with each text in it hidden."""
        if isinstance(value, dict):
            return {key: self.hide(item) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return [self.hide(item) for item in value]
        if isinstance(value, bytes):
            value = value.decode(errors="replace")
        if not isinstance(value, str):
            return value
        hidden = self._hidden(value)
        self.any_hidden |= hidden != value
        return hidden

    def _hidden(self, text: str) -> str:
        for line in filter(text.__contains__, self._lines):
            text = self._lines[line].join(re.split(rf"{re.escape(line)}(?!\w)", text))
        spans = list(self._runs(text))
        for value in filter(text.__contains__, self._short):
            spans += [found.span() for found in re.finditer(rf"(?<!\w){re.escape(value)}(?!\w)", text)]
        ordinary = set(filter(self._is_ordinary, {text[start:end] for start, end in spans}))
        return redact(_masked(text, [(start, end) for start, end in spans if text[start:end] not in ordinary]))

    def _runs(self, text: str) -> Iterator[tuple[int, int]]:
        """The longest stretches of the text that are made of pieces of secrets."""
        if not self._pieces:
            return
        places = [at for at, letter in enumerate(text) if not letter.isspace()]
        squeezed = "".join(text.split())
        start = end = 0
        for at in range(len(squeezed)):
            if squeezed[at : at + _PIECE] in self._pieces:
                if at >= end:
                    if end:
                        yield places[start], places[end - 1] + 1
                    start = at
                end = at + _PIECE
        if end:
            yield places[start], places[end - 1] + 1

    def _is_ordinary(self, text: str) -> bool:
        """A word such as `localhost` may be part of a secret, but the tree also has it in the open."""
        return not _RANDOM.search(text) and text in self._open_text

    @cached_property
    def _open_text(self) -> str:
        return "\n".join(self._open_texts)

    def _learn_value(self, value: str) -> None:
        value = re.sub(r"-----(?:BEGIN|END) [A-Z ]+-----", "", value)
        self._short.update(line for line in map(str.strip, value.split("\n")) if _SHORTEST_VALUE <= len(line) < _PIECE)
        self._learn_pieces(value)
        self._learn_encoded(value.strip().encode())

    def _learn_line(self, text: str, start: int, end: int) -> None:
        """In its own line, even a short or everyday value is known for a secret."""
        nearby = text[max(start - _LONGEST_LINE, 0) : start]
        before, value = nearby.rpartition("\n")[2].lstrip(), text[start:end]
        after = text[end : end + 1].strip()
        if re.search(r"\w", before) and "\n" not in value:
            self._lines[before + value + after] = before + REDACTED + after

    def _learn_encoded(self, data: bytes) -> None:
        """As `base64` and `xxd` print it."""
        if len(data) >= _PIECE and self._encoded_bytes < _MOST_ENCODED_BYTES:
            data = data[:_MOST_ENCODED_BYTES]
            self._encoded_bytes += len(data)
            self._learn_pieces(data.hex())
            for offset in range(3):
                self._learn_pieces(base64.b64encode(data[offset:]).decode())

    def _learn_pieces(self, value: str) -> None:
        squeezed = "".join(value.split())
        pieces = (squeezed[at : at + _PIECE] for at in range(len(squeezed) - _PIECE + 1))
        self._pieces.update(piece for piece in pieces if len(set(piece)) > 2)  # not a rule of dashes or zeros


def _values(text: str) -> Iterator[tuple[int, int]]:
    """In a file of secrets: the value of each setting, and each other line but for comments and headings."""
    for line in re.finditer(r"(?m)^[ \t]*(#[ \t]*)?(\S(?:.*\S)?)", text):
        if setting := _SETTING.fullmatch(text, *line.span(2)):
            if re.search(r"\w", setting[1]):
                yield setting.span(1)
        elif not line[1] and not line[2].startswith("[") and not line[2].endswith(":"):
            yield line.span(2)


def _masked(text: str, spans: list[tuple[int, int]]) -> str:
    parts, done = [], 0
    for start, end in sorted(spans):
        if end > done:
            parts += [text[done:start], re.sub(r"\S(?:.*\S)?", REDACTED, text[max(start, done) : end])]
            done = end
    return "".join(parts) + text[done:]
