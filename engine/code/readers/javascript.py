"""JavaScript and TypeScript, with both ES modules and CommonJS."""

import re
from collections import deque
from collections.abc import Iterator

from msgspec.structs import replace
from tree_sitter import Node

from repotell.engine.code.outline import Definition, Parameter
from repotell.engine.code.readers.base import Reader, Scope, value_kind

_FUNCTIONS = frozenset({"arrow_function", "function_expression", "generator_function"})
_NAMING = frozenset(
    {
        "variable_declarator",
        "assignment_expression",
        "pair",
        "export_statement",
        "field_definition",
        "public_field_definition",
    }
)
_EXPORTS = ("module.exports", "exports")
_ARGUMENTS = re.compile(rb"arguments(?:\.length|\[|\)|, )")
_ALL = [("*", "*")]


class JavaScriptReader(Reader):
    wrappers = frozenset(
        {
            "export_statement",
            "lexical_declaration",
            "variable_declaration",
            "expression_statement",
            "ambient_declaration",
        }
    )
    base_lists = frozenset({"class_heritage", "extends_type_clause"})

    def __init__(self, language: str, source: bytes, root: Node) -> None:
        super().__init__(language, source, root)
        self._ahead: deque[tuple[int, Scope]] = deque()
        """An object's functions are defined with it, but each opens only when the reading gets to its start."""

    def move_to(self, place: int) -> None:
        super().move_to(place)
        while self._ahead and self._ahead[0][0] <= place:
            if (scope := self._ahead.popleft()[1]).end > place:
                self.scopes.append(scope)

    def _open_later(self, item: Node) -> None:
        if self.scopes and self.scopes[-1].end == item.end_byte:
            self._ahead.append((item.start_byte, self.scopes.pop()))

    @staticmethod
    def prepare(source: bytes) -> bytes:
        return source.replace(b"export type * ", b"export * ")

    def _export(self, name: str, local: str) -> None:
        if self.exports is None:
            self.exports = []
        self.exports.append((name, local))

    def _specifiers(self, node: Node) -> list[tuple[str, str]]:
        items = (item for item in node.named_children if not item.is_extra)
        return [(self.field(item, "name"), self.field(item, "alias") or self.field(item, "name")) for item in items]

    def on_import(self, node: Node) -> None:
        names, alias, source = list[tuple[str, str]](), "", self.field(node, "source")
        for clause in node.named_children:
            source = source or self.field(clause, "source")
            for part in clause.named_children if clause.type.startswith("import_") else ():
                if part.type == "identifier":
                    names.append(("default", alias := self.text(part)))
                elif part.type == "namespace_import":
                    alias = self.text(part.children[-1])
                elif part.type == "named_imports":
                    names += self._specifiers(part)
        self.add_import(node, source[1:-1], names, alias)

    def on_export(self, node: Node) -> None:
        if self.scopes:
            return
        parts = {child.type: child for child in node.children}
        pairs = self._specifiers(parts["export_clause"]) if "export_clause" in parts else None
        if source := self.field(node, "source")[1:-1]:
            alias = self.text(parts["namespace_export"].children[-1]) if "namespace_export" in parts else ""
            names = _ALL if pairs is None else pairs
            self.add_import(node, source, () if alias else names, alias, public=True)
        elif declared := node.child_by_field_name("declaration"):
            if declared.type == "ambient_declaration" and declared.named_children:
                declared = declared.named_children[0]
            for item in declared.named_children if declared.type in self.wrappers else [declared]:
                if pattern := item.child_by_field_name("name"):
                    for _, local in self._bound(pattern):
                        self._export("default" if "default" in parts else local, local)
        elif pairs is not None:
            for local, name in pairs:
                self._export(name, local)
        elif value := node.child_by_field_name("value") or ("=" in parts and parts["="].next_named_sibling):
            self._export_value(node, "default", value)

    def _bound(self, pattern: Node) -> list[tuple[str, str]]:
        """The keys that a pattern takes apart, each with the name that it binds."""
        if pattern.type != "object_pattern":
            return [(self.text(pattern), self.text(pattern))]
        items = (item for item in pattern.named_children if not item.is_extra)
        return [(self.field(i, "key") or self.text(i), self.field(i, "value") or self.text(i)) for i in items]

    def _required(self, value: Node) -> str | None:
        arguments = value.child_by_field_name("arguments") if value.type == "call_expression" else None
        if arguments and self.field(value, "function") in ("require", "import"):
            return self.text(arguments).strip("() \n")[1:-1]
        return None

    def _export_value(self, node: Node, name: str, value: Node) -> None:
        if value.type in ("identifier", "shorthand_property_identifier"):
            self._export(name, self.text(value))
        elif (module := self._required(value)) is not None:
            self.add_import(value, module, [("default", name), *(_ALL if name == "default" else ())], public=True)
        elif name == "default" and value.type == "object" and node.type != "export_statement":
            for item in value.named_children:
                if item.type == "spread_element" and (module := self._required(item.children[-1])):
                    self.add_import(item, module, _ALL, public=True)
                elif not item.is_extra and item.type != "spread_element":
                    key = self.field(item, "key") or self.field(item, "name") or self.text(item)
                    self._export_value(item, key.strip("'\""), item.child_by_field_name("value") or item)
                    self._open_later(item)
        else:
            local = self.field(value, "name") if name == "default" else ""
            self._export(name, local or name)
            self._define_value(node, local or name, value)

    def _define_value(self, node: Node, name: str, value: Node | None, owner: str = "") -> None:
        if value and (value.type in _FUNCTIONS or value.type == "method_definition"):
            self.define(node, "method" if owner else "function", name, function=value, owner=owner)
        elif value and value.type == "class":
            self.define(node, "class", name, function=value, owner=owner)
        else:
            member = owner or node.type.endswith("field_definition")
            self.define(node, "field" if member else value_kind(name), name, owner=owner)
            for item in value.named_children if value and value.type == "object" and not member else ():
                function = item.child_by_field_name("value") or item
                if function.type in _FUNCTIONS or function.type == "method_definition":
                    self._define_value(item, self.field(item, "key") or self.field(item, "name"), function, name)
                    self._open_later(item)

    def on_require(self, node: Node) -> None:
        module = self._required(node)
        if module is None or (self.imports and (self.imports[-1].module, self.imports[-1].public) == (module, True)):
            return
        parent, member = node.parent, ""
        if parent and parent.type in ("member_expression", "await_expression"):
            member = self.field(parent, "property")
            parent = parent.parent
        target = parent.child_by_field_name("name") if parent and parent.type == "variable_declarator" else None
        if target and target.type == "identifier":
            self.add_import(
                node, module, [(member or "default", self.text(target))], "" if member else self.text(target)
            )
        else:
            self.add_import(node, module, self._bound(target) if target else ())

    def on_declarator(self, node: Node) -> None:
        name, value = node.child_by_field_name("name"), node.child_by_field_name("value")
        if not name or name.type != "identifier":
            return
        if value and value.type in _FUNCTIONS:
            self._define_value(node, self.text(name), value)
        elif self._is_outermost(node) and not (value and self.source.startswith(b"require(", value.start_byte)):
            while value and value.type == "assignment_expression":
                if self.field(value, "left") == "module.exports":
                    self._export("default", self.text(name))
                value = value.child_by_field_name("right")
            self._define_value(node, self.text(name), value)

    def _is_outermost(self, node: Node) -> bool:
        parent = None if self.local else node.parent
        while parent and (parent.type in self.wrappers or parent.type == "assignment_expression"):
            parent = parent.parent
        if parent and parent.type == "statement_block":
            parent = parent.parent
        return parent is not None and parent.type in ("program", "internal_module")

    def on_named_function(self, node: Node) -> None:
        """One that is passed or returned. One that is assigned has been defined already, under that name."""
        if not (
            self.scopes
            and self.scopes[-1].definition.end_line == node.end_point[0] + 1
            and node.parent
            and node.parent.type in _NAMING
        ):
            self.define(node, "function", self.field(node, "name"))

    def on_member(self, node: Node) -> None:
        name = self.field(node, "name") or self.field(node, "property")
        self._define_value(node, name, node.child_by_field_name("value"))

    def on_assignment(self, node: Node) -> None:
        if self.scopes and self.scopes[-1].end == node.end_byte:  # the next link of `a.x = a.y = function () {}`
            self.scopes.pop()
        value = node.child_by_field_name("right")
        if not self._is_outermost(node) or not re.fullmatch(r"[\w$.]+", target := self.field(node, "left")):
            return
        while value and value.type == "assignment_expression":
            value = value.child_by_field_name("right")
        owner, _, name = target.replace(".prototype.", ".").rpartition(".")
        if value and target == "module.exports":
            self._export_value(node, "default", value)
        elif value and owner in _EXPORTS:
            self._export_value(node, name, value)
        elif name != "prototype":
            self._define_value(node, name, value, owner)

    def names(self, node: Node) -> list[Node]:
        return [node] if node.type == "property_identifier" else super().names(node)

    def parameters(self, function: Node) -> tuple[Parameter, ...]:
        if only := self.field(function, "parameter"):
            return (Parameter(only),)
        listed = tuple(parameter for parameter in super().parameters(function) if parameter.name != "this")
        if self.language == "javascript" and _ARGUMENTS.search(self.source, function.start_byte, function.end_byte):
            return (*(replace(parameter, optional=True) for parameter in listed), Parameter("...", "", True, "rest"))
        return listed

    def bases(self, node: Node) -> Iterator[str]:
        return super().bases(node.child_by_field_name("value") or node.child_by_field_name("right") or node)

    def is_visible(self, node: Node, name: str, scope: Scope | None) -> bool:
        if scope and scope.definition.kind == "module":
            return b"export " in self.source[node.start_byte - node.start_point[1] : node.start_byte]
        hidden = any(part.type == "accessibility_modifier" and self.text(part) == "private" for part in node.children)
        return not hidden and not name.startswith(("#", "_"))

    def is_main(self, definition: Definition) -> bool:
        return False

    def finish(self) -> None:
        self.program = self.source.startswith(b"#!") or b"require.main === module" in self.source
        exported = {local for _, local in self.exports or ()}
        self.definitions = [
            replace(found, public=False) if found.qualified.partition(".")[0] not in exported else found
            for found in self.definitions
        ]


READER = JavaScriptReader
