"""Secrets known by where they are kept: a file of secrets, a Kubernetes Secret or a JSON web key."""

from collections.abc import Iterator

from repotell.engine.text.secrets.rules import Span, compiled
from repotell.engine.text.secrets.values import Look, look_of

_SHORTEST = 8
# The last field of a line, or the whole of it, so that the names of settings stay.
_LAST_FIELD = (
    r"""(?m)^(?:[^\n=]{1,200}=(?=[^=\n])|[^\n]{1,200}:|[+-])?[ \t]*["']?([^\s"']+)["',]*(?:[ \t]+#.*|[ \t\r]*)$"""
)
_KIND = r"(?m)^[+ -]?[ \t]{0,20}kind: *Secret\b"
_DATA = r"(?m)^[+-]?( {0,20})(?:data|stringData):[ \t\r]*\n((?:[+-]?\1 .*\n?)+)"
_ENTRY = r"""(?m)^[+-]? +[\w.-]+: +["']?([^\s"']+)["']?[ \t\r]*$"""
_PRIVATE_PART = r"""\b(?:[kdpq]|dp|dq|qi)\\?["']?: ?\\?["']([\w=-]{20,})"""


def file_secrets(text: str) -> Iterator[Span]:
    """In a file of secrets, whatever is not plainly something else."""
    for found in compiled(_LAST_FIELD).finditer(text):
        if len(found[1]) >= _SHORTEST and look_of(found[1]) >= Look.MIXED:
            yield Span(*found.span(1), "credential")


def manifest_secrets(text: str) -> Iterator[Span]:
    if "kind: Secret" not in text:
        return
    start = 0
    for document in text.split("\n---"):
        if compiled(_KIND).search(document):
            for data in compiled(_DATA).finditer(document):
                for entry in compiled(_ENTRY).finditer(document, *data.span(2)):
                    if look_of(entry[1]) >= Look.MIXED:
                        yield Span(start + entry.start(1), start + entry.end(1), "credential")
        start += len(document) + len("\n---")


def web_key_secrets(text: str) -> Iterator[Span]:
    if "kty" in text:
        for found in compiled(_PRIVATE_PART).finditer(text):
            yield Span(*found.span(1), "private key")
