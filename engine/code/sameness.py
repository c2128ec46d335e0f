"""Whether two versions of a source file do the same: they differ only in comments, layout or hints for tools."""

import ast
import re
import warnings
from collections import deque
from collections.abc import Iterator
from enum import IntEnum
from itertools import zip_longest
from typing import Any

from repotell.engine.text.paths import suffix


class Difference(IntEnum):
    """From the least to the greatest."""

    COMMENTS = 0
    ANNOTATIONS = 1
    CODE = 2


_Pieces = deque[tuple[str, ...]]

_PYTHON = (".py", ".pyw")
_WITH_HASHES = (".rb", ".rake", ".sh", ".bash", ".zsh", ".pl", ".pm", ".r", ".jl", ".ex", ".exs")
_WITH_SLASHES = (
    *(".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts", ".go", ".rs", ".java", ".kt", ".scala", ".swift"),
    *(".c", ".h", ".cc", ".cpp", ".cxx", ".hh", ".hpp", ".m", ".cs", ".php", ".dart", ".proto", ".groovy", ".zig"),
)
_QUOTED = r""""(?:[^"\\]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'|`[^`]*+`"""
_DIRECTIVE = r"//(?:go:| ?\+|export )[^\n]*|\#(?:! ?/| frozen_string_literal)[^\n\[]*|\\."
_HERE_DOCUMENT = r"""<<[~-]?['"]?(?P<end>[A-Z_]+)\b.*?\n\s*(?P=end)\b"""
_FOR_LINTERS = r"\#!?\[(?:allow|warn|deny|expect|doc|rustfmt|cfg_attr\(docsrs)\b[^\]]*\]|@Suppress\w*\([^)]*\)"
_STRETCH = r"""[^\s/\#\\"'`@,<][^/\#\\"'`@,<]*|\S"""
"""Plain code, up to where anything else could begin. Few and long ones are far quicker to find than every token."""
_SLASHED = rf"({_DIRECTIVE}|{_QUOTED})|//[^\n]*|/\*.*?\*/|{_FOR_LINTERS}|,(?=\s*[)\]}}])|({_STRETCH})"
_HASHED = rf"({_DIRECTIVE}|{_HERE_DOCUMENT}|{_QUOTED})|(?<![^\s])\#(?!\{{)[^\n]*|({_STRETCH})"
_TOKEN = re.compile(r"\w+|\S")
_RUST_TESTS = re.compile(r"^#\[cfg\(test\)\]\s*mod \w+ \{.*?^\}", re.MULTILINE | re.DOTALL)
_COMMENT_OR_STRING = (
    r"""\#[^\n]*+|\"{3}(?:[^"\\]++|\\.|"(?!""))*+\"{3}|'{3}(?:[^'\\]++|\\.|'(?!''))*+'{3}"""
    r"""|"(?:[^"\\\n]++|\\.)*+"|'(?:[^'\\\n]++|\\.)*+'"""
)
_INDENTS = ("", "    ")
"""Of definitions at the top, and of methods."""
_TYPING = ("typing", "typing_extensions", "collections.abc", "__future__")


def difference(path: str, old: str, new: str) -> Difference:
    """`CODE` wherever it cannot be told."""
    ending = suffix(path)
    if ending in _PYTHON:
        return _python_difference(old, new)
    if ending not in _WITH_HASHES + _WITH_SLASHES:
        return Difference.CODE
    if ending == ".rs":
        old, new = _RUST_TESTS.sub("", old), _RUST_TESTS.sub("", new)
    pattern = re.compile(_HASHED if ending in _WITH_HASHES else _SLASHED, re.DOTALL)
    before, after = _without_common_ends(*(deque(filter(any, pattern.findall(text))) for text in (old, new)))
    same = all(ours == theirs for ours, theirs in zip_longest(_tokens(before), _tokens(after)))
    return Difference.COMMENTS if same else Difference.CODE


def _without_common_ends(before: _Pieces, after: _Pieces) -> tuple[_Pieces, _Pieces]:
    while before and after and before[0] == after[0]:
        del before[0], after[0]
    while before and after and before[-1] == after[-1]:
        del before[-1], after[-1]
    return before, after


def _tokens(pieces: _Pieces) -> Iterator[tuple[str, str]]:
    """Each is either something kept word for word, such as a string, or a word or sign of plain code."""
    for literal, *_, stretch in pieces:
        if literal:
            yield literal, ""
        for token in _TOKEN.findall(stretch):
            yield "", token


def _python_difference(old: str, new: str) -> Difference:
    try:
        before, after = _statements_apart(*_without_shared_definitions(old, new))
        if _same(before, after, _Undocumented()):
            return Difference.COMMENTS
        return Difference.ANNOTATIONS if _same(before, after, _Unannotated()) else Difference.CODE
    except (SyntaxError, ValueError, RecursionError):
        return Difference.CODE


def _without_shared_definitions(old: str, new: str) -> tuple[str, str]:
    """Parsing is most of the cost, so each definition that both have is cut down to a name for it."""
    for indent in _INDENTS:
        ours, theirs = _pieces(old, indent), _pieces(new, indent)
        shared = {
            piece: f"{indent}_{number}.shared_{len(indent)}\n"
            for number, piece in enumerate(set(ours[1:]).intersection(theirs[1:]))
            if piece and not re.search(rf"\n(?!{indent}|\n|\Z)", piece)  # or else it runs on past its block
        }
        old, new = ("".join([shared.get(piece, piece) for piece in pieces]) for pieces in (ours, theirs))
    return old, new


def _pieces(source: str, indent: str) -> list[str]:
    """All but the first begin with a definition or its decorators. Comments and strings hold none."""
    definition = rf"\n{indent}(?:@\w|(?:def|class|async def) )"
    return re.findall(rf"""(?s)(?:[^\#"'\n]++|\n(?!{definition})|{_COMMENT_OR_STRING}|["'])*+\n{{0,2}}""", source)


def _statements_apart(old: str, new: str) -> tuple[ast.Module, ast.Module]:
    """Definitions that both have word for word are cut down to their text, since walking trees is slow."""
    with warnings.catch_warnings(action="ignore"):
        before, after = ast.parse(old), ast.parse(new)
    ours, theirs = _definitions(before.body, old), _definitions(after.body, new)
    shared = {text for text, _, _ in ours} & {text for text, _, _ in theirs}
    for text, body, at in (*ours, *theirs):
        if text in shared:
            body[at] = ast.Global([text])
    return before, after


def _definitions(top: list[ast.stmt], source: str) -> list[tuple[str, list[ast.stmt], int]]:
    """Each class and function, methods too: its text, the list that holds it and its place there."""
    lines, found, bodies = re.split(r"\r\n?|\n", source), [], [top]
    for body in bodies:
        for at, node in enumerate(body):
            if isinstance(node, ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef):
                first = node.decorator_list[0].lineno if node.decorator_list else node.lineno
                found.append(("\n".join(lines[first - 1 : node.end_lineno]), body, at))
                bodies.append(node.body)
    return found


def _same(before: ast.AST, after: ast.AST, plainer: ast.NodeTransformer) -> bool:
    return _equal(plainer.visit(before), plainer.visit(after))


def _equal(ours: object, theirs: object) -> bool:
    """Stops at the first difference. 1, 1.0 and True differ."""
    if type(ours) is not type(theirs):
        return False
    if isinstance(ours, ast.AST):
        return all(_equal(getattr(ours, name, None), getattr(theirs, name, None)) for name in ours._fields)
    if isinstance(ours, list) and isinstance(theirs, list):
        return len(ours) == len(theirs) and all(map(_equal, ours, theirs))
    return ours == theirs


class _OfStatements(ast.NodeTransformer):
    def visit(self, node: ast.AST) -> Any:
        """Most nodes are within expressions, which hold no statement."""
        return node if isinstance(node, ast.expr | ast.arguments) else super().visit(node)


class _Undocumented(_OfStatements):
    def visit_Expr(self, node: ast.Expr) -> ast.AST | None:
        return None if isinstance(node.value, ast.Constant) else node

    def visit_Pass(self, node: ast.Pass) -> None:
        return None

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        """A command's docstring is its help."""
        is_command = any("command" in ast.dump(mark) for mark in node.decorator_list)
        return node if is_command else self.generic_visit(node)


class _Unannotated(_OfStatements):
    """Annotations stay where programs act on them: on a class's fields, and on functions given to a framework."""

    def __init__(self) -> None:
        self._in_class = False

    def _within(self, node: ast.AST, *, in_class: bool) -> ast.AST:
        outer, self._in_class = self._in_class, in_class
        self.generic_visit(node)
        self._in_class = outer
        return node

    def visit_ClassDef(self, node: ast.ClassDef) -> ast.AST:
        return self._within(node, in_class=True)

    def visit_FunctionDef(self, node: ast.FunctionDef | ast.AsyncFunctionDef) -> ast.AST:
        if not any(isinstance(mark, ast.Call) for mark in node.decorator_list):
            node.returns = None
            for argument in ast.walk(node.args):
                if isinstance(argument, ast.arg):
                    argument.annotation = None
        return self._within(node, in_class=False)

    def visit_AsyncFunctionDef(self, node: ast.AsyncFunctionDef) -> ast.AST:
        return self.visit_FunctionDef(node)

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST | None:
        if self._in_class:
            return node
        return ast.Assign([node.target], node.value) if node.value else None

    def visit_Import(self, node: ast.Import) -> ast.AST | None:
        return None if all(alias.name in _TYPING for alias in node.names) else node

    def visit_ImportFrom(self, node: ast.ImportFrom) -> ast.AST | None:
        return None if node.module in _TYPING else node

    def visit_If(self, node: ast.If) -> ast.AST | None:
        for_checkers = ast.unparse(node.test).rpartition(".")[2] == "TYPE_CHECKING" and not node.orelse
        return None if for_checkers else self.generic_visit(node)
