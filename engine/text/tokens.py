"""What a text costs a model to read."""

import re

_TOKEN = re.compile(r"[A-Za-z]{1,5}| {2,4}|[^ ]")


def count_tokens(text: str) -> int:
    """A high estimate for Mistral's tokenizer, which spends a token on each digit and several on a rare letter."""
    return _TOKEN.subn("", text)[1] + (0 if text.isascii() else (len(text.encode(errors="replace")) - len(text)) // 2)


def clip(text: str, tokens: int) -> str:
    """The longest start of `text` within `tokens`, ending at a line where it can."""
    start = text[: max(tokens, 0) * 6]
    while start and (cost := count_tokens(start)) > tokens:
        start = start[: len(start) * tokens // cost]
    return start if start == text else start.rpartition("\n")[0] or start
