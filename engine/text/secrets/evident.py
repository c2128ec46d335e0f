"""Secrets that show what they are: private keys, providers' tokens, and credentials in addresses."""

from collections.abc import Iterator

from repotell.engine.text.secrets.names import places
from repotell.engine.text.secrets.rules import Span, compiled, rules
from repotell.engine.text.secrets.values import Look, look_of

_LONG_WORD = b"x" * 20
_IN_TOKEN = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.~:/+=$,\\"
_MASK = bytes(ord("x" if byte in _IN_TOKEN else " ") for byte in range(256))

# Most providers' tokens, listed or not: a short prefix, then random letters of both cases. Not a path, or a digest.
_PREFIXED = r"(?<![\w/+.-])(?!sha\d|md5|pk_)[a-z][a-z0-9]{1,9}[_-]([\w-]{32,200})(?![\w/+-]|\.\w)"

_KEY_MARK = r"-{4,5} ?(?:(?P<begin>BEGIN)|END) [A-Z0-9 ]{0,30}PRIVATE KEY[A-Z ]{0,10}-{4,5}"
_LONGEST_KEY = 14_000
_KEY_LINE = r"(?<![A-Za-z0-9+/])(?![Xx]{16})(?=[A-Za-z]{0,39}[0-9+/]|[A-Za-z]{40})[A-Za-z0-9+/]{16,}=*"
_LONGEST_GAP = 120  # between the lines of a key: quotes, line numbers or a header
_HUNK_START = r"(?m)^@@ -[\d,]+ \+[\d,]+ @@(.*(?:\n[-+ ].*)*)"
_FULL_KEY_LINE = r"""[-+\s"'#]*(?=\S*[a-z])(?=\S*[A-Z])([A-Za-z0-9+/]{60,76})(?:\\[rn]|[-+\s"',\\])*"""

_USER = r"""[^\s/:@'"<>`]{0,200}(?:@[\w.-]{1,100}(?=:))?"""
_CREDENTIALS = rf"""://({_USER})(?::(?!\d+[?#])([^\s/'"<>`]{{1,500}}))?@(?=[\w\[$%{{])"""
_GO_ADDRESS = r"""[\w.-]{1,64}:([^\s/'"]{1,200})$"""
_WEBHOOK = r"(?:hooks\.slack\.com/(?:services|workflows|triggers)|/api/webhooks|\.office\.com/webhookb2)/([\w/@-]{20,})"


def private_keys(text: str) -> Iterator[Span]:
    """Whole, or with one end cut off. The marks alone, as in a program that reads keys, are none."""
    if "PRIVATE KEY" not in text:
        return
    marks = list(compiled(_KEY_MARK).finditer(text))
    for before, mark, after in zip([None, *marks], marks, [*marks[1:], None], strict=False):
        if mark["begin"]:
            limit = min(after.start() if after else len(text), mark.end() + _LONGEST_KEY)
            lines = [line.span() for line in compiled(_KEY_LINE).finditer(text, mark.end(), limit)]
            if after and not after["begin"] and limit == after.start() and _fills(lines, mark.end(), limit):
                yield Span(mark.start(), after.end(), "private key")
            elif (end := _reach(mark.end(), lines)) > mark.end():
                yield Span(mark.start(), end, "private key")
        elif not (before and before["begin"]):
            limit = max(before.end() if before else 0, mark.start() - _LONGEST_KEY)
            lines = [line.span() for line in compiled(_KEY_LINE).finditer(text, limit, mark.start())]
            backwards = [(-end, -start) for start, end in reversed(lines)]
            if (start := -_reach(-mark.start(), backwards)) < mark.start():
                yield Span(start, mark.end(), "private key")


def keys_cut_by_a_diff(text: str) -> Iterator[Span]:
    """A hunk may start deep inside a key, with neither mark in sight. Git also copies a line into its header."""
    if "@@ -" not in text:
        return
    for hunk in compiled(_HUNK_START).finditer(text):
        start = hunk.start(1)
        for number, line in enumerate(hunk[1].split("\n")):
            if len(line) <= 2 * _LONGEST_GAP and (found := compiled(_FULL_KEY_LINE).fullmatch(line)):
                yield Span(start + found.start(1), start + found.end(1), "private key")
            elif number:
                break
            start += len(line) + 1


def _fills(lines: list[tuple[int, int]], start: int, end: int) -> bool:
    return 4 * sum(last - first for first, last in lines) > end - start


def _reach(at: int, lines: list[tuple[int, int]]) -> int:
    """The end of the lines that follow one another from here."""
    for start, end in lines:
        if start - at > _LONGEST_GAP:
            break
        at = end
    return at


def issued_tokens(text: str, narrow: bytes) -> Iterator[Span]:
    """Only long words are looked at, which a search through bytes finds far faster than a pattern would."""
    mask = narrow.translate(_MASK) + b" "
    start = mask.find(_LONG_WORD)
    while start >= 0:
        end = mask.find(b" ", start)
        yield from _tokens_in(text[start:end], start)
        start = mask.find(_LONG_WORD, end)


def _tokens_in(word: str, offset: int) -> Iterator[Span]:
    if not compiled(r"\d|[A-Za-z]{20}|[a-z][A-Z]").search(word):
        return
    # An escape, of Markdown or of a line end, is replaced with as many characters, so that places stay true.
    word = word.replace("\\n", "  ")
    plain = word.replace("\\_", "_")
    for found in compiled(rules().issued).finditer(plain):
        start, end = found.span() if len(plain) == len(word) else (0, len(word))
        yield Span(offset + start, offset + end, rules().issued_kinds[(found.lastindex or 1) - 1])
    for found in compiled(_PREFIXED).finditer(word):
        body = found[1]
        if look_of(body) is Look.RANDOM and min(sum(map(case, body)) for case in (str.islower, str.isupper)) >= 5:
            yield Span(offset + found.start(), offset + found.end(), "token")


def address_secrets(text: str) -> Iterator[Span]:
    if "hook" in text:
        for found in compiled(_WEBHOOK).finditer(text):
            if look_of(found[1].rpartition("/")[2]) >= Look.MIXED:
                yield Span(*found.span(1), "webhook")
    if "@" not in text:
        return
    if "://" in text:
        for found in compiled(_CREDENTIALS).finditer(text):
            if look_of((found[2] or "").partition(";")[0]) or (
                len(found[1]) >= 20 and look_of(found[1]) is Look.RANDOM
            ):
                yield Span(found.start(1), found.end() - 1, "credential")
    for at in places("@tcp(", text):
        if (address := compiled(_GO_ADDRESS).search(text, max(0, at - 100), at)) and look_of(address[1]):
            yield Span(*address.span(1), "password")
