"""Text from repositories, users and models, made to stay text in Markdown."""

import re
from collections.abc import Iterable
from urllib.parse import quote

from repotell.engine.text.redaction import redact

# Terminal escapes, and the marks that reorder text on screen.
_CONTROLS = re.compile(
    r"\x1b\[[0-9;?]{0,30}[A-Za-z]|[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ufeff\ud800-\udfff]"
)
CODE_SPAN = re.compile(r"(?<!`)(`{1,3})(?!`)(.{1,400}?)(?<!`)\1(?!`)")
_SPECIAL = re.compile(r"[\\`*\[\]|~$]|<(?!=? )|&(?=#?\w+;)|(?<![^\W_])_+|_+(?![^\W_])")
# Forges find mentions after rendering, so a backslash does not stop one. Only code does.
_MENTION = re.compile(r"(?<![^\W_])(?<![^\W_]/)(@[A-Za-z0-9_](?:[\w./@-]*\w)?)")
_BLOCK_START = re.compile(r"^(?:[#+=>-]|\d{1,9}(?=[.)](?:\s|$)))")
_PLAIN = re.compile(r"[A-Za-z][A-Za-z0-9 ,.'()/-]*")


class Markdown(str):
    """Text that is already safe Markdown, which templates leave as it is."""

    __slots__ = ()


def printable(text: str) -> str:
    """Without control characters, so that it can go to a terminal."""
    return text if text.isprintable() else _CONTROLS.sub("", text)


def _line(value: object) -> str:
    return " ".join(printable(redact(str(value))).split())


def text(value: object) -> Markdown:
    """One line of plain text. Its `code spans` stay code; nothing else in it is markup."""
    if isinstance(value, Markdown):
        return value
    line = _line(value)
    if _PLAIN.fullmatch(line):
        return Markdown(line)
    parts = CODE_SPAN.split(line)
    escaped = [_prose(parts[0])]
    for at in range(1, len(parts), 3):
        # Two spans that touch would read as one.
        before = " " if escaped[-1].endswith("`") and not escaped[-1].endswith("\\`") else ""
        after = " " if _MENTION.match(parts[at + 2]) else ""
        escaped += [before + _span(parts[at + 1].strip() or " ") + after, _prose(parts[at + 2])]
    opening = _BLOCK_START.sub(
        lambda start: f"{start[0]}\\" if start[0].isdigit() else f"\\{start[0]}", "".join(escaped)
    )
    # A link may follow, which a last `!` would turn into an image.
    return Markdown(f"{opening[:-1]}\\!" if opening.endswith("!") else opening)


def _prose(plain: str) -> str:
    """Escaped, with each `@word` as code so that it mentions nobody."""
    if "@" not in plain:
        return _escape(plain)
    return "".join(_span(part) if at % 2 else _escape(part) for at, part in enumerate(_MENTION.split(plain)))


def _escape(plain: str) -> str:
    return _SPECIAL.sub(lambda special: "".join(f"\\{character}" for character in special[0]), plain)


def _fence(content: str, shortest: int) -> str:
    return "`" * max(shortest, max(map(len, re.findall("`+", content)), default=0) + 1)


def _span(content: str) -> str:
    fence, padding = _fence(content, 1), " " if "`" in content else ""
    return f"{fence}{padding}{content}{padding}{fence}"


def code(value: object) -> Markdown:
    return Markdown(_span(_line(value) or " "))


def cell(value: object) -> Markdown:
    """For a table, where a bar ends the cell even inside a code span."""
    return Markdown(re.sub(r"(?<!\\)\|", r"\\|", text(value)))


def code_block(content: str, language: str = "") -> Markdown:
    content = printable(redact(content)).strip("\n")
    fence = _fence(content, 3)
    return Markdown(f"{fence}{re.sub(r'[^A-Za-z0-9+#-]', '', language)}\n{content}\n{fence}")


def quotation(content: str) -> Markdown:
    paragraphs = filter(None, map(text, re.split(r"\n\s*\n", redact(content))))
    return Markdown("\n>\n".join(f"> {paragraph}" for paragraph in paragraphs))


def link(label: object, url: str) -> Markdown:
    return Markdown(f"[{text(label)}]({quote(url, safe='/:#?=&%@+,;~')})")


def join(values: Iterable[object], separator: str = ", ") -> Markdown:
    return Markdown(separator.join(map(text, values)))
