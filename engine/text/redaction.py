"""Keeps keys and credentials out of prompts, documents, transcripts and indexes."""

from collections.abc import Iterator
from dataclasses import dataclass
from operator import itemgetter

from repotell.engine.text import paths
from repotell.engine.text.secrets import evident, named, rules, stores
from repotell.indexes.fingerprint import fingerprint

REDACTED = "[redacted]"

_SHORTEST_TEXT = 9
_CONTEXT_LINES = 110  # as many as the longest private key has
_DIFF_HEADER = r'(?m)^diff --git .{1,1000} "?b/([^"\r\n]+)'
_SETTINGS = frozenset({".cfg", ".cnf", ".conf", ".env", ".ini", ".properties", ".yaml", ".yml"})


@dataclass(frozen=True, order=True)
class Secret:
    """`text[start:end]` is the secret. `kind` names it for a reader, as in "private key"."""

    start: int
    end: int
    kind: str


def find_secrets(text: str, path: str = "") -> list[Secret]:
    """The secrets in the text, in order and without overlaps. `path` names the file that it came from, if any."""
    if len(text) < _SHORTEST_TEXT:
        return []
    spans = _by_file(text, path) if "diff --git " in text else _spans(text, path)
    apart: list[Secret] = []
    for start, end, kind in sorted(spans, key=itemgetter(0)):
        if apart and start < apart[-1].end:
            apart[-1] = Secret(apart[-1].start, max(apart[-1].end, end), apart[-1].kind)
        else:
            apart.append(Secret(start, end, kind))
    return apart


def redact(text: str, path: str = "") -> str:
    """The text with each secret replaced, and with as many lines as before."""
    pieces, done = [], 0
    for secret in find_secrets(text, path):
        pieces += [text[done : secret.start], REDACTED, "\n" * text.count("\n", secret.start, secret.end)]
        done = secret.end
    return "".join(pieces) + text[done:]


def redact_lines(text: str, start_line: int, end_line: int, path: str = "") -> str:
    """Those lines, counted from 1. The lines around them are read too, since they may be what shows a secret."""
    first, last = max(0, start_line - 1 - _CONTEXT_LINES), end_line + _CONTEXT_LINES
    around = "\n".join(text.split("\n", last)[first:last])
    return "\n".join(redact(around, path).split("\n")[max(0, start_line - 1) - first : end_line - first])


def edition() -> str:
    """Changes whenever the rules do. What another edition redacted may hold secrets that this one would hide."""
    return fingerprint(__name__, "repotell.engine.text.secrets", rules.FILE, *paths.ROLE_RULES)


def _by_file(text: str, path: str) -> Iterator[rules.Span]:
    """A diff names its own files, and each part of it is judged as that file is."""
    headers = list(rules.compiled(_DIFF_HEADER).finditer(text))
    starts = [0, *(header.start() for header in headers)]
    names = [path, *(header[1] for header in headers)]
    for start, end, name in zip(starts, [*starts[1:], len(text)], names, strict=True):
        for span in _spans(text[start:end], name):
            yield rules.Span(start + span.start, start + span.end, span.kind)


def _spans(text: str, path: str) -> Iterator[rules.Span]:
    """Those that know their kind best come first."""
    narrow = text.encode("ascii", "replace")  # a byte a character, so that places are the same in both
    lowered = narrow.lower().decode()
    of_secrets = bool(path) and paths.is_secret(path)
    yield from evident.private_keys(text)
    yield from evident.keys_cut_by_a_diff(text)
    yield from evident.issued_tokens(text, narrow)
    yield from evident.address_secrets(text)
    settings = of_secrets or (bool(path) and paths.suffix(path) in _SETTINGS)
    yield from named.named_secrets(text, lowered, settings=settings)
    yield from named.option_secrets(text, lowered)
    yield from stores.manifest_secrets(text)
    yield from stores.web_key_secrets(text)
    if of_secrets:
        yield from stores.file_secrets(text)
