"""What a thinking model says to itself, which is never shown."""

import re
from collections.abc import Iterable, Iterator

_OPENING_TAG = re.compile(r"\s*(?:<(?:think|thinking|thought|reasoning)>|\[THINK\])")
CLOSING_TAG = re.compile(r"</(?:think|thinking|thought|reasoning)>|\[/THINK\]")
_LONGEST_TAG = len("<reasoning>")
_ALOUD = re.compile(
    r"(?i)^(?:okay|ok|alright|hmm+|wait|well|so),|\blet(?: me|['’]s)\b"
    r"|\bthe user (?:wants|asks|asked|is asking|has asked)\b"
    r"|\b(?:I|we) (?:need to|have to|should|must|think)\b|\bI(?:['’]ll|['’]m| will| am)\b"
)


def is_reasoning(sentence: str) -> bool:
    """For reasoning that comes with no tags."""
    return bool(_ALOUD.search(sentence))


def without_reasoning(chunks: Iterable[str]) -> Iterator[str]:
    """A reply without the tagged block that it opens with. If the block never closes, that is nothing."""
    stream, start = iter(chunks), ""
    for chunk in stream:
        start += chunk
        if _OPENING_TAG.match(start):
            if end := CLOSING_TAG.search(start):
                start = start[end.end() :]
                break
        elif len(text := start.lstrip()) >= _LONGEST_TAG or text[:1] not in ("", "<", "["):
            break
    if not _OPENING_TAG.match(start):
        yield start
        yield from stream
