"""Swift. A parameter goes by its label, and an extension's members by the type that it extends."""

import re
from collections.abc import Iterable, Iterator

from tree_sitter import Node

from repotell.engine.code.outline import Definition, Parameter
from repotell.engine.code.readers.base import Scope
from repotell.engine.code.readers.closures import ClosureReader
from repotell.engine.code.readers.nodes import after, child

_KINDS = {"actor": "class", "protocol": "interface", "extension": "impl"}
_EMPTY_TUPLE = re.compile(rb"(?:(?<=\w\()|(?<=[:,] ))\(\)(?=[,)])")
_DIAGNOSTIC = re.compile(rb"(?m)^[ \t]*#(?:error|warning)\(.*\)$")
_OPEN = frozenset({"public", "open"})
_CLOSED = frozenset({"private", "fileprivate", "internal", "package"})


def _spelt_out(kind: str) -> str:
    """The name of a type that has a short form."""
    if kind.endswith("?"):
        return "Optional"
    if kind.startswith("["):
        return "Dictionary" if ":" in kind else "Array"
    return kind


class SwiftReader(ClosureReader):
    @staticmethod
    def prepare(source: bytes) -> bytes:
        return _DIAGNOSTIC.sub(b"", _EMPTY_TUPLE.sub(b"Void", source))

    def on_import(self, node: Node) -> None:
        self.add_import(node, self.text(child(node, "identifier")).partition(".")[0], [("*", "*")])

    def on_type_declaration(self, node: Node) -> None:
        word, written = self.field(node, "declaration_kind"), node.child_by_field_name("name")
        owner, _, name = _spelt_out(self.text(written)).partition("<")[0].rpartition(".")
        self.define(node, _KINDS.get(word, word), name, at=written, owner=owner)

    def on_special_method(self, node: Node) -> None:
        if word := child(node, "init", "subscript"):
            self.define(node, "method", word.type, at=word)

    def names(self, node: Node) -> list[Node]:
        """The grammar calls types `name` too."""
        named = node.children_by_field_name("name")
        if node.type == "enum_entry":
            return named
        if node.type.endswith("property_declaration"):
            return [name for pattern in named if (name := pattern.child_by_field_name("bound_identifier"))]
        return named[:1]

    def annotations(self, node: Node) -> Iterable[str]:
        front = child(node, "modifiers")
        return [self.flat(*part.byte_range) for part in front.children if part.type == "attribute"] if front else []

    def signature_start(self, node: Node) -> int:
        return next((p for p in self._front(node) if p.type != "attribute" and not p.is_extra), node).start_byte

    def body(self, function: Node) -> Node | None:
        return function.child_by_field_name("body") or child(function, "computed_property", "willset_didset_block")

    def parameters(self, function: Node) -> tuple[Parameter, ...]:
        operator = not re.match(r"[\w`]", self.field(function, "name") or "_")
        return tuple(self._parameter(node, operator) for node in function.children if node.type == "parameter")

    def _parameter(self, node: Node, operator: bool) -> Parameter:
        label, name = self.field(node, "external_name"), self.field(node, "name")
        rest = child(node, "...") is not None
        optional = rest or (node.next_sibling is not None and node.next_sibling.type == "=")
        kind = " ".join(self.text(node).partition(":")[2].split())
        if label == "_" or operator:
            return Parameter(name, kind, optional, "rest" if rest else "positional")
        return Parameter((label or name).strip("`"), kind, optional, "keyword")

    def returns(self, function: Node) -> str:
        declared = child(function, "type_annotation")
        return self.text(declared).lstrip(": ") if declared else self.text(after(function, "->"))

    def bases(self, node: Node) -> Iterator[str]:
        listed = (base for base in node.children if base.type == "inheritance_specifier")
        return (self.text(base).partition("<")[0] for base in listed)

    def is_visible(self, node: Node, name: str, scope: Scope | None) -> bool:
        """An underscore marks what is public only because the compiler needs it to be."""
        words = self.modifiers(node)
        if words & _CLOSED or name.startswith("_") or any(mark.startswith("@_spi") for mark in self.annotations(node)):
            return False
        if words & _OPEN or "extension" in words or node.type == "enum_entry":
            return True
        around = scope.definition if scope else None
        if around is None or not around.visible:
            return False
        return around.kind == "interface" or around.signature.startswith("public extension")

    def is_main(self, definition: Definition) -> bool:
        return bool({"@main", "@UIApplicationMain", "@NSApplicationMain"}.intersection(definition.decorators))


READER = SwiftReader
