"""The body of a reply from Ollama, cut off if a line of it never ends."""

import time
from collections.abc import Iterator

import httpx

from repotell.errors import Action, ModelError

MAX_LINE_BYTES = 32_000_000
"""The longest real line is a batch of embeddings, of a few megabytes."""


class BoundedReply(httpx.SyncByteStream):
    """A read timeout is not enough: any byte at all resets it."""

    def __init__(self, response: httpx.Response, silence: float) -> None:
        assert isinstance(response.stream, httpx.SyncByteStream)
        self._body = response.stream
        self._by_line = response.is_success  # a refusal is read whole
        self._silence = silence

    def __iter__(self) -> Iterator[bytes]:
        size, since, blank = 0, time.monotonic(), True
        for block in self._body:
            size += len(block)
            blank = blank and block.isspace()
            if size > MAX_LINE_BYTES:
                raise ModelError("Ollama sent a reply with no end.", action=Action("restart_ollama"))
            ends_line = self._by_line and not blank and b"\n" in block
            if not ends_line and time.monotonic() - since > self._silence:
                raise httpx.ReadTimeout("no whole line")
            yield block
            if ends_line:
                rest = block.rpartition(b"\n")[2]
                size, since, blank = len(rest), time.monotonic(), not rest.strip()

    def close(self) -> None:
        self._body.close()
