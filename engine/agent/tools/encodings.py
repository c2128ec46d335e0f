"""A file as text and back, in the encoding that it has."""

import codecs
import re
from contextlib import suppress

from repotell.engine.agent.tools.registry import ToolError

# Python's, Ruby's and Emacs' comment in the first two lines, and the declarations of XML, CSS and HTML.
_DECLARATION = re.compile(
    rb"""(?:\A(?:.*\n)?[ \t]*(?:\#|/[/*]|<\?xml).*?coding[:=]|\A@charset|<meta\b[^>]*charset=)[ \t]*["']?([\w.-]+)"""
)
_UNKNOWN = "ascii"
"""For a file that is not UTF-8 and does not say what it is. Its other bytes are kept, and none can be added."""


def encoding_of(content: bytes) -> str:
    for mark, encoding in ((codecs.BOM_UTF16_LE, "utf-16-le"), (codecs.BOM_UTF16_BE, "utf-16-be")):
        if content.startswith(mark):
            return encoding
    for encoding in filter(None, (_declared(content), "utf-8")):
        with suppress(UnicodeError):
            if content.decode(encoding).encode(encoding) == content:
                return encoding
    return _UNKNOWN


def decoded(content: bytes) -> str:
    return content.decode(encoding_of(content), errors="surrogateescape")


def encoded(path: str, text: str, existing: bytes) -> bytes:
    """The new text of a file, in its encoding unless the text changes the declaration of that."""
    encoding = encoding_of(existing)
    if (declared := _declared(text.encode(errors="replace"))) != _declared(existing) and "16" not in encoding:
        encoding = declared or "utf-8"
    try:
        return text.encode(encoding, errors="surrogateescape")
    except UnicodeEncodeError as error:
        known = "is not UTF-8, and does not say what it is" if encoding == _UNKNOWN else f"is in {encoding}"
        cause = f"{path} {known}, so {text[error.start]!a} cannot be written in it."
        raise ToolError(cause, "Use edit_file, with an escape or an ASCII letter for it.") from None


def mixes_encodings(before: bytes, after: bytes) -> bool:
    """Whether lines of UTF-8 were put into a text file that is in another encoding, and still is."""
    if b"\0" in before or "utf-8" in (encoding_of(before), encoding_of(after)):
        return False
    added = set(after.splitlines()) - set(before.splitlines())
    return any(not line.isascii() and line.decode(errors="ignore").encode() == line for line in added)


def _declared(content: bytes) -> str | None:
    if found := _DECLARATION.search(content[:1024]):
        with suppress(LookupError, UnicodeError):
            if found[0].decode(name := found[1].decode()).encode() == found[0]:  # it can be read in what it names
                return codecs.lookup(name).name.removesuffix("-sig")
    return None
