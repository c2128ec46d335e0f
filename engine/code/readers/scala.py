"""Scala 2 and 3. An object counts as a class, and a package object's members as its package's."""

import re
from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace
from tree_sitter import Node

from repotell.engine.code.languages import RECEIVER
from repotell.engine.code.outline import Definition, Parameter
from repotell.engine.code.readers.base import Scope
from repotell.engine.code.readers.closures import ClosureReader
from repotell.engine.code.readers.nodes import child

_ALL = ("*", "*")


class ScalaReader(ClosureReader):
    def on_package(self, node: Node) -> None:
        """Each clause opens its package, and the next one lies within it."""
        self._enter(node, self.text(node))

    def on_package_object(self, node: Node) -> None:
        self._enter(node, self.field(node, "name"))

    def _enter(self, node: Node, name: str) -> None:
        if not self.definitions:
            if self.package:
                self.add_import(node, self.package, [_ALL])
            self.package = f"{self.package}.{name}".lstrip(".")

    def on_import(self, node: Node) -> None:
        path: list[str] = []
        for part in [*node.children[1:], None]:
            if part is None or part.type == ",":
                if path:
                    self.add_import(node, ".".join(path[:-1]), [(path[-1], path[-1])])
                path = []
            elif part.type in ("identifier", "operator_identifier"):
                path += [self.text(part)] if self.text(part) != "_root_" else []
            elif part.is_named and not part.is_extra:
                chosen = part.named_children if part.type == "namespace_selectors" else [part]
                if names := [pair for pair in map(self._selected, chosen) if pair]:
                    for pair in names:
                        self.add_import(node, ".".join(path), [pair])
                path = []

    def _selected(self, node: Node) -> tuple[str, str] | None:
        if node.type == "namespace_wildcard":
            return _ALL
        name = self.field(node, "name") or self.text(node)
        local = self.field(node, "alias") or name
        return None if local == "_" or node.is_extra else (name, local)

    def on_constructor(self, node: Node) -> None:
        """A class's parameters are its constructor's, and many are its fields too."""
        lists = node.children_by_field_name("class_parameters")
        if self.local or not self.scopes or self.scopes[-1].end != node.end_byte:
            return
        owner = self.scopes[-1].definition
        self.define(lists[0], "method", owner.name)
        self.scopes.pop()
        visible = child(node, "access_modifier") is None
        self.definitions[-1] = replace(
            self.definitions[-1],
            signature=owner.name + self.flat(lists[0].start_byte, lists[-1].end_byte),
            parameters=tuple(found for listed in lists for found in self._listed(listed)),
            visible=visible,
            public=visible and owner.public,
            declaration=False,
        )
        for listed in lists:
            for parameter in listed.named_children:
                if child(parameter, "val", "var") or (child(node, "case") and listed == lists[0]):
                    self.define(parameter, "field", self.field(parameter, "name"))

    def define(self, node: Node, kind: str, name: str, **details: Any) -> None:
        super().define(
            node, kind, self.scopes[-1].definition.name if name == "this" and self.scopes else name, **details
        )

    def names(self, node: Node) -> list[Node]:
        pattern = node.child_by_field_name("pattern")
        return [pattern] if pattern and pattern.type == "identifier" else node.children_by_field_name("name")

    def signature(self, node: Node, function: Node, kind: str) -> str:
        return super().signature(node, function, kind).removesuffix(" =")

    def parameters(self, function: Node) -> tuple[Parameter, ...]:
        found = [parameter for listed in function.children for parameter in self._listed(listed)]
        around = function.parent
        if around and around.type == "extension_definition":
            extended = [parameter for listed in around.children for parameter in self._listed(listed)]
            found[:0] = [Parameter(RECEIVER, parameter.type) for parameter in extended[:1]]
        return tuple(found)

    def _listed(self, listed: Node) -> Iterator[Parameter]:
        if listed.type not in ("parameters", "class_parameters"):
            return
        implied = child(listed, "implicit", "using") is not None
        for node in listed.named_children:
            if name := self.field(node, "name"):
                kind = " ".join(self.field(node, "type").split())
                rest = kind.endswith("*")
                optional = implied or rest or node.child_by_field_name("default_value") is not None
                yield Parameter(name, kind, optional, "rest" if rest else "either")

    def returns(self, function: Node) -> str:
        return self.field(function, "return_type") or self.field(function, "type")

    def bases(self, node: Node) -> Iterator[str]:
        clause = node.child_by_field_name("extend")
        for base in clause.children_by_field_name("type") if clause else ():
            if base.is_named and (name := re.match(r"[\w.]+", self.text(base))):
                yield name[0]

    def is_visible(self, node: Node, name: str, scope: Scope | None) -> bool:
        words = self.text(child(node, "modifiers"))
        closed = scope is not None and {"final", "sealed", "object"} & set(scope.definition.signature.split())
        return "private" not in words and not ("protected" in words and closed)

    def is_main(self, definition: Definition) -> bool:
        is_app = definition.signature.startswith("object") and {"App", "IOApp", "ZIOAppDefault"} & set(definition.bases)
        return bool(is_app) or "@main" in definition.decorators or definition.signature.startswith("def main(args")


READER = ScalaReader
