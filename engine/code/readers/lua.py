"""Lua. The table that a file returns is its module."""

import re
from collections.abc import Iterator

from msgspec.structs import replace
from tree_sitter import Node

from repotell.engine.code.outline import Definition, Parameter
from repotell.engine.code.readers.base import Reader, Scope, value_kind
from repotell.engine.code.readers.nodes import child

_DASHES = re.compile(r"(?m)^[ \t]*--+(?:\[=*\[)? ?|\]=*\]$")
_DOTTED = re.compile(r"[\w.:]+")


class LuaReader(Reader):
    wrappers = frozenset({"variable_declaration"})

    def on_declaration(self, node: Node) -> None:
        self._define(node, "function", self.field(node, "name"), node)

    def on_assignment(self, node: Node) -> None:
        targets, values = child(node, "variable_list"), child(node, "expression_list")
        if not (targets and values):
            return
        for target, value in zip(targets.named_children, values.named_children, strict=False):
            name = self.text(target)
            if value.type == "function_definition":
                self._define(node, "function", name, value)
            elif not (self.scopes or self.text(value).startswith("require")):
                self._define(node, "field" if "." in name else value_kind(name), name, node)

    def _define(self, node: Node, kind: str, written: str, function: Node) -> None:
        if _DOTTED.fullmatch(written):
            owner, _, name = written.replace(":", ".").rpartition(".")
            self.define(node, "method" if kind == "function" and owner else kind, name, function=function, owner=owner)

    def on_require(self, node: Node) -> None:
        if self.field(node, "name") != "require":
            return
        module, value, taken = self.field(node, "arguments").strip("()[]\"' "), node, ""
        if node.parent and node.parent.type == "dot_index_expression":
            value, taken = node.parent, self.field(node.parent, "field")
        statement = value.parent.parent if value.parent and value.parent.type == "expression_list" else None
        local = self.text(child(statement, "variable_list")) if statement else ""
        local = local if local.isidentifier() else ""
        self.add_import(node, module, [(taken, local or taken)] if taken else [], "" if taken else local)

    def on_returned(self, node: Node) -> None:
        if name := re.match(r"(?:setmetatable\()?(\w+)", self.text(node)):
            self.exports = [("default", name[1])]

    def parameter(self, node: Node) -> Iterator[Parameter]:
        yield Parameter(self.text(node), "", True, "rest" if node.type == "vararg_expression" else "positional")

    def body(self, function: Node) -> Node | None:
        return function.child_by_field_name("body") or child(function, "end")

    def above(self, node: Node, decorators: list[str]) -> tuple[int, str, tuple[str, ...]]:
        row, comment, _ = super().above(node, decorators)
        return row, _DASHES.sub("", comment).strip(), ()

    def file_doc(self) -> str:
        return _DASHES.sub("", super().file_doc()).strip()

    def is_visible(self, node: Node, name: str, scope: Scope | None) -> bool:
        local = child(node, "local") or (node.parent and node.parent.type in self.wrappers)
        return not (local or name.startswith("_"))

    def is_main(self, definition: Definition) -> bool:
        return False

    def finish(self) -> None:
        returned = dict(self.exports or ()).get("default")
        self.definitions = [
            replace(found, visible=True, public=True) if found.qualified == returned else found
            for found in self.definitions
        ]


READER = LuaReader
