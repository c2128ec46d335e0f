"""Go: capital letters, receivers and embedding."""

import re
from collections.abc import Iterator

from msgspec.structs import replace
from tree_sitter import Node

from repotell.engine.code.outline import Definition, Parameter
from repotell.engine.code.readers.base import Reader, Scope


class GoReader(Reader):
    wrappers = frozenset({"type_declaration", "const_declaration", "var_declaration"})

    def on_import(self, node: Node) -> None:
        module = self.field(node, "path")[1:-1]
        usual = re.sub(r"[./]v\d+$", "", module).rpartition("/")[2].removeprefix("go-")
        self.add_import(node, module, alias=self.field(node, "name") or usual)

    def on_receiver_method(self, node: Node) -> None:
        receiver = re.findall(r"\w+", self.field(node, "receiver").partition("[")[0])
        self.define(node, "method", self.field(node, "name"), owner=receiver[-1] if receiver else "")

    def on_type_spec(self, node: Node) -> None:
        shape = node.child_by_field_name("type")
        kind = {"struct_type": "struct", "interface_type": "interface"}.get(shape.type if shape else "", "type")
        self.define(node, kind, self.field(node, "name"))

    def leading(self, node: Node) -> tuple[int, str, tuple[str, ...]]:
        if node.parent and node.parent.type in self.wrappers and node.parent.start_point[0] != node.start_point[0]:
            return self.above(node, [])  # one of a group in brackets
        return super().leading(node)

    def signature_start(self, node: Node) -> int:
        keyword = node.prev_sibling
        return keyword.start_byte if keyword and keyword.type in ("type", "const", "var") else node.start_byte

    def bases(self, node: Node) -> Iterator[str]:
        shape = node.child_by_field_name("type")
        if shape and shape.type == "struct_type":
            fields = (field for field in shape.children[-1].named_children if field.type == "field_declaration")
            yield from (self.field(f, "type").partition("[")[0] for f in fields if not f.child_by_field_name("name"))
        elif shape and shape.type == "interface_type":
            yield from (self.text(part) for part in shape.named_children if part.type == "type_elem")
        elif node.type == "type_alias":
            yield self.text(shape)

    def parameter(self, node: Node) -> Iterator[Parameter]:
        rest, kind = node.type.startswith("variadic"), " ".join(self.field(node, "type").split())
        for name in [self.text(name) for name in self.names(node)] or [""]:
            yield Parameter(name, kind, rest, "rest" if rest else "positional")

    def returns(self, function: Node) -> str:
        result = function.child_by_field_name("result")
        if result and result.type == "parameter_list":
            return ", ".join(
                p.type for node in result.named_children if not node.is_extra for p in self.parameter(node)
            )
        return self.text(result) if function.type != "field_declaration" else self.field(function, "type")

    def is_visible(self, node: Node, name: str, scope: Scope | None) -> bool:
        return name[0].isupper()

    def is_main(self, definition: Definition) -> bool:
        return self.package == "main" and super().is_main(definition)

    def finish(self) -> None:
        self.definitions = [d if d.qualified[0].isupper() else replace(d, public=False) for d in self.definitions]


READER = GoReader
