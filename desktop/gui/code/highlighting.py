"""Colours for code, as names of the theme's colours. Slow enough to belong in a worker."""

from collections.abc import Iterator
from functools import cache

from pygments import token
from pygments.lexer import Lexer
from pygments.lexers import get_lexer_by_name, get_lexer_for_filename
from pygments.util import ClassNotFound

from repotell.job import Job

Span = tuple[int, int, str]
"""Start and length in UTF-16 units, as Qt counts, and a colour."""

_LONGEST = 600_000
_COLOURS = (
    (token.Comment.Preproc, "keyword"),
    (token.Comment, "muted"),
    (token.Keyword, "keyword"),
    (token.Operator.Word, "keyword"),
    (token.String, "string"),
    (token.Number, "caution"),
    (token.Name.Function, "name"),
    (token.Name.Class, "name"),
    (token.Name.Tag, "name"),
    (token.Name.Decorator, "caution"),
    (token.Generic.Heading, "name"),
    (token.Generic.Subheading, "name"),
    (token.Generic.Inserted, "good"),
    (token.Generic.Deleted, "bad"),
)


@cache
def _colour(kind: "token._TokenType") -> str:
    return next((colour for family, colour in _COLOURS if kind[: len(family)] == family), "")


def _lexer(language: str, path: str) -> Lexer | None:
    try:
        return get_lexer_for_filename(path, stripnl=False) if path else get_lexer_by_name(language, stripnl=False)
    except ClassNotFound:
        return None


def coloured(code: str, *, language: str = "", path: str = "") -> Iterator[tuple[str, str]]:
    """Each piece of the code with its colour, if it has one."""
    if (language or path) and len(code) < _LONGEST and (lexer := _lexer(language, path)):
        yield from ((text, _colour(kind)) for _, kind, text in lexer.get_tokens_unprocessed(code))
    else:
        yield code, ""


def spans_by_line(code: str, path: str, job: Job) -> list[list[Span]]:
    lines: list[list[Span]] = [[]]
    column = 0
    for text, colour in coloured(code + "\n", path=path):
        for index, piece in enumerate(text.split("\n")):
            if index:
                job.check()
                lines.append([])
                column = 0
            length = len(piece.encode("utf-16-le", "replace")) // 2
            if colour and length:
                lines[-1].append((column, length, colour))
            column += length
    return lines
