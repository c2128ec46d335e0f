"""Rust: `pub`, `impl` blocks, `mod` and trees of `use`."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from repotell.engine.code.outline import Parameter
from repotell.engine.code.readers.base import Reader, Scope


class RustReader(Reader):
    @staticmethod
    def prepare(source: bytes) -> bytes:
        """Items inside macros such as `cfg_net! { ... }` are ordinary items, so the macro is dropped."""
        for _ in range(3):
            if b"cfg_" in source:
                source = re.sub(rb"(?m)^( *)cfg_(?!if)\w+! \{(\n(?:(?:\1[ \t].*)?\n)*+)\1\}$", rb"\2", source)
        return source

    def _is_pub(self, node: Node) -> bool:
        return node.child_count > 0 and self.text(node.child(0)) == "pub"

    def on_mod(self, node: Node) -> None:
        name = self.field(node, "name")
        if not self.body(node):
            moved = re.search(r'path\s*=\s*"([^"]+)"', " ".join(self.leading(node)[2]))
            self.add_import(node, f"./{moved[1]}" if moved else f"self::{name}", alias=name)
        self.define(node, "module", name)

    def on_implementation(self, node: Node) -> None:
        words = re.findall(r"\w+", self.field(node, "type").partition("<")[0])
        self.define(node, "impl", words[-1] if words else "impl")

    def on_import(self, node: Node) -> None:
        if argument := node.child_by_field_name("argument"):
            for path, alias in self._leaves(argument, []):
                *module, name = path[:-1] if path[-1] == "self" and len(path) > 1 else path
                self.add_import(node, "::".join(module), [(name, alias or name)], public=self._is_pub(node))

    def on_extern_crate(self, node: Node) -> None:
        name = self.field(node, "name")
        if name != "self":
            self.add_import(node, "", [(name, self.field(node, "alias") or name)], public=self._is_pub(node))

    def _leaves(self, node: Node, prefix: list[str]) -> Iterator[tuple[list[str], str]]:
        path = prefix + re.findall(r"[\w#]+|\*", self.field(node, "path"))
        if node.type == "use_list":
            for item in node.named_children:
                yield from () if item.is_extra else self._leaves(item, prefix)
        elif listed := node.child_by_field_name("list"):
            yield from self._leaves(listed, path)
        elif node.type == "use_as_clause" and path:
            yield path, self.field(node, "alias")
        elif words := re.findall(r"[\w#]+|\*", self.text(node)):
            yield prefix + words, ""

    def on_inline_path(self, node: Node) -> None:
        while (parent := node.parent) and parent.type in ("scoped_identifier", "scoped_type_identifier"):
            node = parent
        if parent and "use_" not in parent.type and parent.type != "visibility_modifier":
            module, _, name = self.text(node).rpartition("::")
            self.add_import(node, module, [(name, "")])

    def bases(self, node: Node) -> Iterator[str]:
        if trait := self.field(node, "trait"):
            yield trait.partition("<")[0].rpartition("::")[2]

    def parameter(self, node: Node) -> Iterator[Parameter]:
        if node.type == "self_parameter":
            yield Parameter("self", self.text(node) if self.text(node).startswith("&") else "self")
        elif node.type != "attribute_item":
            yield from super().parameter(node)

    def is_visible(self, node: Node, name: str, scope: Scope | None) -> bool:
        if node.type == "macro_definition":
            return any("macro_export" in attribute for attribute in self.leading(node)[2])
        if scope and (scope.definition.kind in ("interface", "enum") or scope.definition.bases):
            return True
        return node.type == "impl_item" or self._is_pub(node)


READER = RustReader
