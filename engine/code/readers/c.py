"""C and C++: declarators, prototypes, `static` and access labels."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from repotell.engine.code.outline import Parameter
from repotell.engine.code.readers.base import Reader, Scope

_EXPORT_MACRO = re.compile(
    rb"(\n[ \t]*(?:(?:template ?<.*> )?(?:class|struct|extern|static|inline) )?)(?:[A-Z][A-Z0-9_]*)?"
    rb"(?:EXTERN|EXPORT|API|PUBLIC|INLINE|NORETURN|NODISCARD|CONSTEXPR\d*|UNITTEST)(?= +[A-Za-z_]|\n)"
)
_NAMES = ("identifier", "operator_name", "destructor_name", "template_function", "primitive_type")


def _unwrap(declarator: Node | None) -> tuple[Node | None, Node | None]:
    """The name inside a declarator, and the part with its parameters if it names a function."""
    function = None
    while declarator and not declarator.type.endswith(_NAMES):
        if declarator.type == "function_declarator":
            function = declarator
        elif declarator.type == "pointer_declarator":
            function = None  # a pointer to a function is a variable
        inner = declarator.child_by_field_name("declarator")
        if not inner and declarator.type in ("reference_declarator", "parenthesized_declarator"):
            inner = declarator.named_children[-1] if declarator.named_child_count else None
        declarator = inner
    return declarator, function


class CReader(Reader):
    wrappers = frozenset({"template_declaration", "type_definition"})
    base_lists = frozenset({"base_class_clause"})

    @staticmethod
    def prepare(source: bytes) -> bytes:
        """Macros such as `LIB_EXPORT` in front of a declaration would be read as its type."""
        return _EXPORT_MACRO.sub(rb"\1", source)

    def on_import(self, node: Node) -> None:
        path = self.field(node, "path")
        self.add_import(node, path[1:-1] if path.startswith('"') else path)

    def on_declared(self, node: Node) -> None:
        if self.local and node.type != "function_definition":
            return
        for declarator in node.children_by_field_name("declarator"):
            name, function = _unwrap(declarator)
            owner, _, plain = re.sub(r"<[^()]*>", "", self.text(name)).replace("::", ".").rpartition(".")
            if function and plain not in ("if", "while", "for", "switch"):
                self.scopes = [scope for scope in self.scopes if not scope.local]  # `#if` can hide a closing brace
                self.define(node, "method" if owner else "function", plain, at=name, owner=owner)
            elif not function and node.type != "function_definition":
                self.define(
                    node, "field" if node.type == "field_declaration" else "variable", plain, at=name, owner=owner
                )

    def on_typedef(self, node: Node) -> None:
        name = self.text(_unwrap(node.child_by_field_name("declarator"))[0])
        shape = node.child_by_field_name("type")
        if shape and self.body(shape) and not self.field(shape, "name"):
            self.define(node, "enum" if shape.type == "enum_specifier" else "struct", name)
        elif not (shape and self.body(shape) and self.field(shape, "name") == name):
            self.define(node, "type", name)
            del self.scopes[-1 if name else len(self.scopes) :]  # a struct with its own name is not inside the alias

    def on_namespace(self, node: Node) -> None:
        owner, _, name = self.field(node, "name").replace("::", ".").rpartition(".")
        self.define(node, "module", name or "(anonymous)", owner=owner)

    def on_access(self, node: Node) -> None:
        if self.scopes and self.source.startswith(b":", node.end_byte):
            self.scopes[-1].hidden_until = self.scopes[-1].end if self.text(node) == "private" else -1

    def parameters(self, function: Node) -> tuple[Parameter, ...]:
        declarator = _unwrap(function.child_by_field_name("declarator"))[1]
        return super().parameters(declarator) if declarator else ()

    def parameter(self, node: Node) -> Iterator[Parameter]:
        name = _unwrap(node.child_by_field_name("declarator"))[0]
        default = node.child_by_field_name("default_value")
        end = default.start_byte if default else node.end_byte
        kind = self.flat(node.start_byte, name.start_byte if name else end) + (
            self.flat(name.end_byte, end) if name else ""
        )
        if kind != "void" or name:
            rest = node.type.startswith("variadic")
            yield Parameter(self.text(name), kind.rstrip(" ="), rest or bool(default), "rest" if rest else "positional")

    def returns(self, function: Node) -> str:
        kind, declarator = function.child_by_field_name("type"), function.child_by_field_name("declarator")
        if not kind or not declarator or self.body(kind):
            return ""
        return f"{self.text(kind)}*" if declarator.type == "pointer_declarator" else self.text(kind)

    def is_visible(self, node: Node, name: str, scope: Scope | None) -> bool:
        if name.startswith("_") or name in ("(anonymous)", "detail", "details", "internal", "impl"):
            return False
        if self.source.endswith(b"= delete;", 0, node.end_byte):
            return False
        if scope and scope.definition.kind in ("class", "struct"):
            return node.start_byte >= scope.hidden_until and (
                scope.definition.kind == "struct" or scope.hidden_until < 0
            )
        front = self.source[node.start_byte : node.start_byte + 24]
        return not front.startswith(b"static") or b"inline" in front


READER = CReader
