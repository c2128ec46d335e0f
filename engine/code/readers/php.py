"""PHP."""

import re
from collections.abc import Iterator

from msgspec.structs import replace
from tree_sitter import Node

from repotell.engine.code.outline import Parameter
from repotell.engine.code.readers.base import Scope
from repotell.engine.code.readers.modifiers import ModifierReader


class PhpReader(ModifierReader):
    base_lists = frozenset({"base_clause", "class_interface_clause"})

    def on_package(self, node: Node) -> None:
        self.package = self.package or self.text(node).replace("\\", ".")

    def on_import(self, node: Node) -> None:
        path, group = self.text(node.named_children[0]), node.parent
        if group and group.type == "namespace_use_group":
            path = f"{self.text(group.prev_named_sibling)}\\{path}"
        module, _, name = path.strip("\\").replace("\\", ".").rpartition(".")
        self.add_import(node, module, [(name, self.field(node, "alias") or name)])

    def on_include(self, node: Node) -> None:
        if files := re.findall(r"""['"]/?([^'"$]+\.\w+)['"]""", self.text(node)):
            self.add_import(node, files[-1])

    def bases(self, node: Node) -> Iterator[str]:
        yield from super().bases(node)
        for member in body.named_children if (body := self.body(node)) else ():
            if member.type == "use_declaration":
                yield from (
                    self.text(name).rpartition("\\")[2] for name in member.named_children if "name" in name.type
                )

    def parameter(self, node: Node) -> Iterator[Parameter]:
        for found in super().parameter(node):
            nullable = found.type[:1].isalpha() and self.field(node, "default_value").lower() == "null"
            yield replace(found, type=f"?{found.type}") if nullable else found

    def is_visible(self, node: Node, name: str, scope: Scope | None) -> bool:
        return not self.modifiers(node) & {"private", "protected"} or super().is_visible(node, name, scope)


READER = PhpReader
