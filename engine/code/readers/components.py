"""The code in a Vue or Svelte file, as TypeScript in which every byte keeps its place."""

import re
from collections.abc import Iterator

_BLOCK = re.compile(
    rb"""<!--.*?(?:-->|\Z)|<(script|style)\b(?:"[^"]*+"|'[^']*+'|[^"'<>])*+>(.*?)(?:</\1\s*>|\Z)""", re.DOTALL
)
_EXPRESSION = re.compile(rb"""\s(?:v-|[:@#])[\w:.\[\]-]*+="([^"]*+)"|\{((?:[^{}]|\{[^{}]*+\})*+)\}|<([A-Z][\w.]*+)""")
_NAME = re.compile(
    rb"""'[^'\n]*'|"[^"\n]*"|(?<![\w$.#:/@-])([A-Za-z_$][\w$]*+(?:\.[A-Za-z_][\w$]*+)*+)(?!:|[^\0-\x7f])"""
)
_KEYWORDS = re.compile(
    rb"(?:as|async|await|break|case|catch|class|const|continue|debugger|default|delete|do|else|enum|export|extends"
    rb"|finally|for|function|if|import|in|instanceof|let|new|of|return|switch|throw|try|typeof|var|void|while|with"
    rb"|abstract|declare|interface|module|namespace|satisfies|type|using|yield)\b"
)
_NOT_A_NEWLINE = bytes(byte if byte == ord("\n") else ord(" ") for byte in range(256))


def scripts_only(source: bytes) -> bytes:
    """The script blocks, and of the markup only the names that it uses, each as a statement."""
    code, markup_start = bytearray(source.translate(_NOT_A_NEWLINE)), 0
    for block in [*_BLOCK.finditer(source), None]:
        for start, end in _names(source, markup_start, block.start() if block else len(source)):
            code[start:end] = source[start:end]
            if code[end : end + 1] == b" ":
                code[end] = ord(";")
        if block:
            markup_start = block.end()
            if block[1] == b"script" and b"json" not in source[block.start() : block.start(2)]:
                code[block.start(2) : block.end(2)] = block[2]
                code[block.start()] = ord(";")
    return bytes(code)


def _names(source: bytes, start: int, end: int) -> Iterator[tuple[int, int]]:
    for expression in _EXPRESSION.finditer(source, start, end):
        for name in _NAME.finditer(source, *expression.span(expression.lastindex or 0)):
            if name[1] and not _KEYWORDS.match(name[1]):
                yield name.span(1)
