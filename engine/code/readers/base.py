"""Turns a query's captures into an outline.

A capture named after a kind of definition defines one, `call` and `mention` are references, and any other
capture `x` is handed to the reader's method `on_x`.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import ClassVar

from tree_sitter import Node

from repotell.engine.code.outline import CALLABLE, TYPES, VALUES, Definition, Import, Outline, Parameter, pack
from repotell.engine.code.readers.comments import clean_comment, file_comment

MAX_SIGNATURE = 400
_MAX_COMMENTS = 500  # each step back to a sibling costs a walk over them all
_KINDS = CALLABLE | TYPES | VALUES | {"module", "macro"}
_RECEIVER = re.compile(rb"(?:\s*(?:\.[?&]?|>-\??|::))\s*(\w*)")  # read backwards from the name
_DEFAULTS = ("value", "default_value", "right")


@dataclass(slots=True)
class Scope:
    """A definition that is still open at the place being read."""

    index: int
    end: int
    definition: Definition
    local: bool
    hidden_until: int = 0
    """Where the reach of a label such as `private` ends."""


class Reader:
    wrappers: ClassVar[frozenset[str]] = frozenset()
    """Nodes around a definition that belong to it, such as `export`."""
    base_lists: ClassVar[frozenset[str]] = frozenset()
    parameter_kind: ClassVar[str] = "positional"

    def __init__(self, language: str, source: bytes, root: Node) -> None:
        self.language, self.source, self.root = language, source, root
        self.definitions: list[Definition] = []
        self.imports: list[Import] = []
        self.exports: list[tuple[str, str]] | None = None
        self.scopes: list[Scope] = []
        self.package = ""
        self.program = False

    @staticmethod
    def prepare(source: bytes) -> bytes:
        """The source with what the grammar cannot read blanked out. Lines stay where they are."""
        return source

    def read(self, captures: dict[str, list[Node]]) -> Outline:
        calls, mentions = captures.pop("call", []), captures.pop("mention", [])
        selected = captures.pop("selected", [])
        events = [(node.start_byte, -node.end_byte, name, node) for name, nodes in captures.items() for node in nodes]
        for start, _, name, node in sorted(events, key=lambda event: event[:3]):
            self.move_to(start)
            if name not in _KINDS:
                getattr(self, f"on_{name}")(node)
            elif not (name in VALUES and self.local):
                for name_node in self.names(node):
                    self.define(node, name, self.text(name_node), at=name_node)
        self.finish()
        return Outline(
            self.language,
            self.source.count(b"\n") + (not self.source.endswith(b"\n") and bool(self.source)),
            tuple(self.definitions),
            tuple(dict.fromkeys(self.imports)),
            self._references(calls, mentions, selected),
            self.file_doc(),
            self.package,
            None if self.exports is None else tuple(dict.fromkeys(self.exports)),
            self.program or any(self.is_main(definition) for definition in self.definitions),
            self.root.has_error,
        )

    def move_to(self, place: int) -> None:
        """The next capture starts at this byte."""
        self._close_scopes(place)

    def _close_scopes(self, place: int) -> None:
        while self.scopes and self.scopes[-1].end <= place:
            self.scopes.pop()

    def _references(self, calls: list[Node], mentions: list[Node], selected: list[Node]) -> str:
        source, found = self.source, defaultdict[tuple[str, str, bool], set[int]](set)
        defined = {(definition.line, definition.name) for definition in self.definitions}
        modules, seen = {imported.alias for imported in self.imports}, set[int]()
        for nodes in (calls, mentions, selected):
            for node in nodes:
                start, end = node.byte_range
                if start in seen or not (words := source[start:end].decode(errors="replace").split()):
                    continue
                seen.add(start)
                line, name, receiver = node.start_point[0] + 1, words[0], ""
                if source[start - 1] in b".>:" and (match := _RECEIVER.match(source[max(start - 60, 0) : start][::-1])):
                    receiver = match[1][::-1].decode() or "?"
                if nodes is calls or ((line, name) not in defined and (nodes is mentions or receiver in modules)):
                    found[name, receiver, nodes is calls].add(line)
        return pack(found)

    @property
    def local(self) -> bool:
        """Whether the place being read is inside a function."""
        return bool(self.scopes) and self.scopes[-1].local

    def text(self, node: Node | None) -> str:
        return self.source[node.start_byte : node.end_byte].decode(errors="replace") if node else ""

    def field(self, node: Node, name: str) -> str:
        return self.text(node.child_by_field_name(name))

    def flat(self, start: int, end: int) -> str:
        """A stretch of source on one line."""
        return one_line(self.source[start : min(end, start + 4 * MAX_SIGNATURE)])

    def define(
        self,
        node: Node,
        kind: str,
        name: str,
        *,
        at: Node | None = None,
        function: Node | None = None,
        owner: str = "",
        depth: int | None = None,
    ) -> None:
        """`function` holds the parameters and body if `node` does not. `depth` picks an outer scope as the parent."""
        self._close_scopes(node.start_byte)
        around = self.scopes[:depth]
        scope = around[-1] if around else None
        if not name:
            return
        if kind == "function" and scope and scope.definition.kind not in (*CALLABLE, "module"):
            kind = "method"
        function = function or node
        first, comment, decorators = self.leading(node)
        visible = self.is_visible(node, name, scope)
        parameters = self.parameters(function) if kind in CALLABLE else None
        definition = Definition(
            name,
            ".".join(part for part in (scope.definition.qualified if scope else "", owner, name) if part),
            kind,
            first + 1,
            (at or node).start_point[0] + 1,
            node.end_point[0] + (node.end_point[1] > 0),
            self.signature(node, function, kind),
            self.docstring(node) or comment,
            visible,
            visible and (not scope or (scope.definition.public and not scope.local)),
            scope.index if scope else -1,
            parameters,
            " ".join(self.returns(function).split()),
            tuple(self.bases(node)) if kind in TYPES or kind in ("impl", "module") else (),
            decorators,
            kind in CALLABLE and self.body(function) is None,
        )
        if kind not in VALUES:
            self.scopes.append(Scope(len(self.definitions), node.end_byte, definition, kind in CALLABLE or self.local))
        self.definitions.append(definition)

    def add_import(
        self, node: Node, module: str, names: Iterable[tuple[str, str]] = (), alias: str = "", public: bool = False
    ) -> None:
        scope = self.scopes[-1].definition.qualified if self.scopes else ""
        self.imports.append(Import(module, node.start_point[0] + 1, tuple(names), alias, public, scope))

    def leading(self, node: Node) -> tuple[int, str, tuple[str, ...]]:
        """The row at which a definition starts, the comment above it, and its decorators."""
        decorators = [*self.annotations(node)]
        while self.wrappers and (parent := node.parent) and parent.type in self.wrappers:
            decorators += self.annotations(node := parent)
        return self.above(node, decorators)

    def above(self, node: Node, decorators: list[str]) -> tuple[int, str, tuple[str, ...]]:
        row, before, comments = node.start_point[0], node.prev_sibling, list[str]()
        if before is None and (parent := node.parent):  # the first comment of a block can lie outside it
            before = parent.prev_sibling
        if before and before.end_point[0] == row - 2 and self.source.startswith(b"/*", before.start_byte):
            row -= before.start_point[0] > 0  # a block comment may stand a line off, unless it opens the file
        while before and before.end_point[0] + (before.end_point[1] > 0) >= row and len(comments) < _MAX_COMMENTS:
            if before.type in ("attribute_item", "decorator"):
                decorators.append(self.flat(*before.byte_range))
            elif "comment" in before.type and self._starts_line(before):
                comments.append(self.text(before).rstrip("\n"))
            else:
                break
            row, before = before.start_point[0], before.prev_sibling
        return row, clean_comment("\n".join(reversed(comments))) if comments else "", tuple(decorators)

    def _starts_line(self, node: Node) -> bool:
        return not self.source[node.start_byte - node.start_point[1] : node.start_byte].strip()

    def signature(self, node: Node, function: Node, kind: str) -> str:
        start = self.signature_start(node)
        if body := self.body(function):
            while (before := body.prev_sibling) and "comment" in before.type:
                body = before
            end = body.start_byte
        else:
            end = node.end_byte
            if kind not in CALLABLE and (newline := self.source.find(b"\n", start, end)) >= 0:
                end = newline
        return self.flat(start, end).rstrip(" :;{\\")

    def parameters(self, function: Node) -> tuple[Parameter, ...]:
        listed = function.child_by_field_name("parameters")
        nodes = [node for node in listed.named_children if not node.is_extra] if listed else []
        return tuple(parameter for node in nodes for parameter in self.parameter(node))

    def parameter(self, node: Node) -> Iterator[Parameter]:
        name = self.field(node, "name") or self.field(node, "pattern") or self.field(node, "left") or self.text(node)
        rest = name.startswith("...") or node.type.startswith(("variadic", "spread"))
        optional = node.type == "optional_parameter" or any(node.child_by_field_name(key) for key in _DEFAULTS)
        kind = "rest" if rest else self.parameter_kind
        yield Parameter(name, " ".join(self.field(node, "type").lstrip(":").split()), optional or rest, kind)

    def bases(self, node: Node) -> Iterator[str]:
        for child in node.named_children:
            if child.type in self.base_lists:
                listed = self.text(child)
                while (shorter := re.sub(r"<[^<>]*>|\([^()]*\)", "", listed)) != listed:
                    listed = shorter
                words = re.findall(r"\w+(?![\w.:\\])", listed)
                yield from (w for w in words if w not in ("extends", "implements", "public", "private", "virtual"))

    def on_package(self, node: Node) -> None:
        self.package = self.package or self.text(node)

    def names(self, node: Node) -> list[Node]:
        return [name for name in node.children_by_field_name("name") if name.is_named]

    def body(self, function: Node) -> Node | None:
        return function.child_by_field_name("body")

    def signature_start(self, node: Node) -> int:
        return node.start_byte

    def returns(self, function: Node) -> str:
        return self.field(function, "return_type").lstrip(":")

    def annotations(self, node: Node) -> Iterable[str]:
        return ()

    def is_visible(self, node: Node, name: str, scope: Scope | None) -> bool:
        return True

    def is_main(self, definition: Definition) -> bool:
        return definition.qualified == "main" and definition.kind == "function" and not definition.declaration

    def docstring(self, node: Node) -> str:
        return ""

    def file_doc(self) -> str:
        first = self.definitions[0].start_line if self.definitions else None
        comments = []
        for node in self.root.children[:200]:
            if "comment" in node.type and (first is None or node.start_point[0] + 1 < first):
                comments.append((node.start_point[0], self.text(node).rstrip("\n")))
            elif node.type not in ("php_tag", "hash_bang_line", "inner_attribute_item"):
                break
        return file_comment(comments)

    def finish(self) -> None:
        """Settle what only the whole file shows."""


def one_line(source: bytes) -> str:
    words = source.decode(errors="replace").split()
    return " ".join(words).replace("( ", "(").replace(", )", ")").replace(" )", ")")[:MAX_SIGNATURE]


def value_kind(name: str) -> str:
    return "constant" if name.isupper() else "variable"
