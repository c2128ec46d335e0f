"""Elixir, where every definition is written as a call. A module counts as a class, under its full name."""

import re
import textwrap
from collections.abc import Iterator

from tree_sitter import Node

from repotell.engine.code.outline import Definition, Parameter
from repotell.engine.code.readers.base import Reader, Scope
from repotell.engine.code.readers.comments import MAX_DOC
from repotell.engine.code.readers.nodes import child

_MODULES = {"defmodule": "class", "defprotocol": "interface"}
_FUNCTIONS = frozenset({"def", "defp", "defmacro", "defmacrop", "defguard", "defguardp", "defdelegate"})
_ABOUT_A_FUNCTION = re.compile(r"@(?:doc|spec|impl|deprecated)\b")
_NO_DOC = re.compile(r"@(?:module)?doc false\b")
_ALL = [("*", "*")]


def _first_argument(node: Node) -> Node | None:
    listed = child(node, "arguments")
    return listed.named_child(0) if listed and listed.named_child_count else None


def _head(node: Node) -> Node | None:
    """A function's name and parameters, without its guard."""
    head = _first_argument(node)
    while head and head.type == "binary_operator" and child(head, "when"):
        head = head.child_by_field_name("left")
    return head


class ElixirReader(Reader):
    def __init__(self, language: str, source: bytes, root: Node) -> None:
        super().__init__(language, source, root)
        self._used: set[str] = set()
        self._aliases: dict[str, str] = {}
        self._not_calls: set[int] = set()
        """Where the words that define things stand, and the names that they define."""
        self._named_until = 0

    def on_form(self, node: Node) -> None:
        word, first = self.field(node, "target"), _first_argument(node)
        if not first:
            return
        if word in _MODULES and first.type == "alias":
            owner, _, name = self.text(first).rpartition(".")
            if self.scopes:  # a nested module is known by its short name
                outermost = self.text(first).partition(".")[0]
                self._aliases[outermost] = f"{self.scopes[-1].definition.qualified}.{outermost}"
            self.define(node, _MODULES[word], name, owner=owner)
            self._named_until = first.end_byte
        elif word == "defimpl":
            self.define(node, "impl", self.text(first).rpartition(".")[2])
        elif word in _FUNCTIONS and (head := _head(node)):
            name = self.field(head, "target") or self.text(head)
            self._not_calls.add(head.start_byte)
            if re.fullmatch(r"\w+[?!]?", name) and name != "unquote":
                self.define(node, "function", name)
        elif word in ("alias", "import", "use", "require"):
            self._directive(node, word, first)
        else:
            if word in ("spec", "callback", "type", "typep") and node.parent and node.parent.type == "unary_operator":
                self._not_calls.update((node.start_byte, first.start_byte))
            return
        self._not_calls.add(node.start_byte)

    def _directive(self, node: Node, word: str, first: Node) -> None:
        prefix, _, listed = "".join(self.text(first).split()).partition("{")
        renamed = re.search(r"\bas: *(\w+)", self.text(node))
        for ending in listed.rstrip("}").split(","):
            module = self._in_full(prefix + ending)
            if word == "import":
                self.add_import(node, module, _ALL)
                continue
            local = renamed[1] if renamed else module.rpartition(".")[2]
            if word == "alias" or renamed:
                self._aliases[local] = module
            self.add_import(node, module, alias=local)
        self._named_until = node.end_byte if word == "alias" else first.end_byte

    def on_alias(self, node: Node) -> None:
        """A module needs no import, so each use of one counts as an import under the last part of its name."""
        written = self.text(node)
        if node.start_byte >= self._named_until and written not in self._aliases:
            module = self._in_full(written)
            if module not in self._used:
                self._used.add(module)
                self.add_import(node, module, alias=written.rpartition(".")[2])

    def _in_full(self, written: str) -> str:
        first, dot, rest = written.partition(".")
        modules = [scope.definition.qualified for scope in self.scopes if scope.definition.kind == "class"]
        if first == "__MODULE__" and modules:
            return modules[-1] + dot + rest
        return self._aliases.get(first, first) + dot + rest

    def _references(self, calls: list[Node], mentions: list[Node], selected: list[Node]) -> str:
        real = [
            node
            for node in calls
            if node.start_byte not in self._not_calls and self.source[node.start_byte - 1] != ord("@")
        ]
        return super()._references(real, mentions, selected)

    def _attributes(self, node: Node) -> list[Node]:
        """Those that describe a module from within, or a function from above, the nearest first."""
        if self.field(node, "target") in _MODULES:
            block = child(node, "do_block")
            return [p for p in block.named_children[:9] if self.text(p).startswith("@moduledoc")] if block else []
        found, before = [], node.prev_named_sibling
        while before and (before.is_extra or _ABOUT_A_FUNCTION.match(self.text(before))):
            found += [] if before.is_extra else [before]
            before = before.prev_named_sibling
        return found

    def leading(self, node: Node) -> tuple[int, str, tuple[str, ...]]:
        attributes = [found for found in self._attributes(node) if found.start_byte < node.start_byte]
        row, comment, _ = self.above(attributes[-1] if attributes else node, [])
        marks = (self.flat(*found.byte_range) for found in attributes if not self.text(found).startswith("@doc"))
        return row, comment, tuple(marks)

    def docstring(self, node: Node) -> str:
        for attribute in self._attributes(node):
            if text := re.fullmatch(r'(?s)@(?:module)?doc (?:~[sS])?("""|")(.*)\1', self.text(attribute)):
                return textwrap.dedent(text[2]).strip()[:MAX_DOC]
        return ""

    def file_doc(self) -> str:
        return self.definitions[0].doc if self.definitions else ""

    def body(self, function: Node) -> Node | None:
        listed = child(function, "arguments")
        return child(function, "do_block") or (listed and child(listed, "keywords"))

    def signature(self, node: Node, function: Node, kind: str) -> str:
        return super().signature(node, function, kind).rstrip(",")

    def parameters(self, function: Node) -> tuple[Parameter, ...]:
        head = _head(function)
        listed = child(head, "arguments") if head else None
        return tuple(self._parameters(listed)) if listed else ()

    def _parameters(self, listed: Node) -> Iterator[Parameter]:
        for node in listed.named_children:
            if not node.is_extra:
                pattern, has_default, _ = self.text(node).partition("\\\\")
                name = re.search(r"(?:^|= *)([a-z_]\w*)\s*$", pattern)
                yield Parameter(name[1] if name else "", optional=bool(has_default))

    def is_visible(self, node: Node, name: str, scope: Scope | None) -> bool:
        """`@doc false` on a function's first clause hides them all."""
        last = self.definitions[-1] if self.definitions else None
        if last and scope and last.name == name and last.parent == scope.index and not self._attributes(node):
            return last.visible and not self.field(node, "target").endswith("p")
        hidden = name.startswith("_") or any(_NO_DOC.match(self.text(found)) for found in self._attributes(node))
        return not (hidden or self.field(node, "target") in ("defp", "defmacrop", "defguardp", "defimpl"))

    def is_main(self, definition: Definition) -> bool:
        return False


READER = ElixirReader
