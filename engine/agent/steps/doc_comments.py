"""Finds the symbols that lack a docstring or doc comment, and inserts one without touching the code."""

import ast
import re
import textwrap
import warnings
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from repotell.engine.agent.tools.editing import BOM, in_style_of, margin_of
from repotell.engine.agent.tools.registry import ToolError
from repotell.engine.code.extract import extract
from repotell.engine.code.languages import families, language_of, languages
from repotell.engine.code.outline import CALLABLE, TYPES
from repotell.engine.text.markdown import printable

_WIDTH = 79
_Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef


@dataclass(frozen=True)
class Gap:
    name: str
    public: bool
    source: str
    line: int
    """The comment goes before this line, counted from 0."""
    margin: str
    column: int = 0
    """Where a body starts that shares the line with its `def`."""


def gaps(path: str, source: str) -> list[Gap]:
    lines = _lines(source)
    if (language := language_of(path) or "") == "python":
        return list(_python_gaps(_parsed(path, source), lines, "", public=True))
    definitions, found = extract(language, source.encode(errors="replace")).definitions, dict[int, Gap]()
    for symbol in definitions:
        local = symbol.parent >= 0 and definitions[symbol.parent].kind in CALLABLE
        shares_line = symbol.parent >= 0 and definitions[symbol.parent].line == symbol.start_line
        continued = symbol.start_line > 1 and lines[symbol.start_line - 2].rstrip().endswith("\\")
        if symbol.kind in CALLABLE | TYPES and not (symbol.doc or local or shares_line or continued):
            text = "\n".join(lines[symbol.start_line - 1 : symbol.end_line])
            if not text.lstrip().startswith(("<?", "#!")):
                gap = Gap(symbol.qualified, symbol.public, text, symbol.start_line - 1, margin_of(text))
                found.setdefault(gap.line, gap)
    return list(found.values())


def parses_whole(path: str, source: str) -> bool:
    """If not, `gaps` may have missed some. For Python it raises instead."""
    language = language_of(path) or ""
    return language == "python" or not extract(language, source.encode(errors="replace")).broken


def with_comments(path: str, source: str, comments: Mapping[Gap, str]) -> str:
    language, lines = language_of(path) or "", _lines(source)
    ending = in_style_of(source, "\n").removeprefix(BOM).removesuffix("\n")
    for gap in sorted(comments, key=lambda gap: -gap.line):
        added = [f"{gap.margin}{line}".rstrip() + ending for line in _comment(language, comments[gap], gap.margin)]
        if gap.column:
            head, body = lines[gap.line][: gap.column], lines[gap.line][gap.column :]
            lines[gap.line : gap.line + 1] = [head.rstrip() + ending, *added, gap.margin + body]
        else:
            lines[gap.line : gap.line] = added
    changed = (BOM if source.startswith(BOM) else "") + "\n".join(lines)
    if language == "python" and _code(path, changed) != _code(path, source):
        raise ToolError(f"A docstring would have changed the code of {path}.")
    return changed


def _lines(source: str) -> list[str]:
    return source.removeprefix(BOM).split("\n")


def _comment(language: str, text: str, margin: str) -> list[str]:
    text = re.sub("[\u2028\u2029]", " ", printable(text))
    if language == "python":
        text = text.replace("\\", "\\\\").replace('"""', "'''")
    else:  # these would end the comment, or be read before it is, as `\u000a` is in Java
        text = text.replace("*/", "* /").replace("/*", "/ *").replace("\\u", "\\ u").replace("?>", "? >")
    width = max(_WIDTH - len(margin.expandtabs(4)) - 4, 40)
    lines = [
        wrapped
        for line in text.split("\n")
        for wrapped in textwrap.wrap(line, width, subsequent_indent=margin_of(line), break_long_words=False) or [""]
    ]
    if language == "python":
        if len(lines) == 1 and not lines[0].endswith('"') and len(lines[0]) <= width - 2:
            return [f'"""{lines[0]}"""']
        return [f'"""{lines[0]}', *lines[1:], '"""']
    family = families()[languages()[language].family]
    if family.doc_in_xml:
        lines = ["<summary>", *(line.replace("&", "&amp;").replace("<", "&lt;") for line in lines), "</summary>"]
    if mark := family.doc_mark:
        return [f"{mark} {line}" for line in lines]
    return [f"/** {lines[0]} */"] if len(lines) == 1 else ["/**", *(f" * {line}" for line in lines), " */"]


def _parsed(path: str, source: str) -> ast.Module:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source.removeprefix(BOM))
    except (SyntaxError, ValueError, RecursionError) as error:
        raise ToolError(f"{path} was left alone, because it does not parse: {error}.") from None


def _python_gaps(node: ast.AST, lines: list[str], prefix: str, *, public: bool) -> Iterator[Gap]:
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, _Definition):
            if not isinstance(child, ast.expr):
                yield from _python_gaps(child, lines, prefix, public=public)
            continue
        visible = public and (not child.name.startswith("_") or child.name.endswith("__"))
        shares_doc = any(ast.unparse(d).endswith(("overload", ".setter", ".deleter")) for d in child.decorator_list)
        if ast.get_docstring(child) is None and not shares_doc:
            yield _python_gap(child, lines, prefix + child.name, visible)
        if isinstance(child, ast.ClassDef):
            yield from _python_gaps(child, lines, f"{prefix}{child.name}.", public=visible)


def _python_gap(node: _Definition, lines: list[str], name: str, public: bool) -> Gap:
    def start(statement: ast.stmt) -> int:
        return min(part.lineno for part in [statement, *getattr(statement, "decorator_list", ())]) - 1

    source, line = "\n".join(lines[start(node) : node.end_lineno]), start(node.body[0])
    before = lines[line].encode(errors="surrogateescape")[: node.body[0].col_offset].decode(errors="replace")
    if before.strip():
        own = margin_of(lines[node.lineno - 1])
        return Gap(name, public, source, line, own + ("\t" if "\t" in own else "    "), len(before))
    while lines[line - 1].strip()[:1] in ("", "#"):
        line -= 1
    return Gap(name, public, source, line, before)


def _code(path: str, source: str) -> str:
    """The program without its docstrings."""
    tree = _parsed(path, source)
    for node in ast.walk(tree):
        if isinstance(node, _Definition) and ast.get_docstring(node) is not None:
            node.body = node.body[1:]
    return ast.dump(tree)
