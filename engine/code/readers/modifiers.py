"""What Java, C# and PHP share: modifiers and annotations in front of a declaration."""

from collections.abc import Iterable

from tree_sitter import Node

from repotell.engine.code.outline import Definition
from repotell.engine.code.readers.base import Reader, Scope

_ANNOTATIONS = frozenset({"annotation", "marker_annotation", "attribute_list"})
_NAMED_INSIDE = frozenset({"variable_declaration", "variable_declarator", "const_element", "property_element"})


class ModifierReader(Reader):
    def _front(self, node: Node) -> list[Node]:
        return [part for child in node.children for part in (child.children if child.type == "modifiers" else [child])]

    def modifiers(self, node: Node) -> set[str]:
        return {self.text(part) for part in self._front(node) if "modifier" in part.type or not part.is_named}

    def annotations(self, node: Node) -> Iterable[str]:
        return (self.flat(*part.byte_range) for part in self._front(node) if part.type in _ANNOTATIONS)

    def signature_start(self, node: Node) -> int:
        parts = (part for part in self._front(node) if part.type not in _ANNOTATIONS and not part.is_extra)
        return next(parts, node).start_byte

    def names(self, node: Node) -> list[Node]:
        if node.type == "const_element":
            return node.named_children[:1]
        inner = (child for child in node.named_children if child.type in _NAMED_INSIDE)
        return super().names(node) or [name for child in inner for name in self.names(child)]

    def is_visible(self, node: Node, name: str, scope: Scope | None) -> bool:
        words = self.modifiers(node)
        if "private" in words:
            return False
        if "protected" in words:  # nobody can inherit it from a closed class
            return not (scope and {"final", "sealed"} & set(scope.definition.signature.split()))
        implied = node.type in ("enum_constant", "enum_member_declaration")
        return "public" in words or implied or (scope is not None and scope.definition.kind == "interface")

    def is_main(self, definition: Definition) -> bool:
        return definition.name in ("main", "Main") and "static " in definition.signature
