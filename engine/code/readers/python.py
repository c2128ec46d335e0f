"""Python: underscores, `__all__`, docstrings and five kinds of parameter."""

import inspect
import re
from collections.abc import Iterable, Iterator

from msgspec.structs import replace
from tree_sitter import Node

from repotell.engine.code.outline import Definition, Parameter
from repotell.engine.code.readers.base import Reader, Scope, value_kind
from repotell.engine.code.readers.comments import MAX_DOC


class PythonReader(Reader):
    wrappers = frozenset({"decorated_definition", "expression_statement"})
    script_end = 0
    """Where the block that runs only as a script ends."""

    def on_import(self, node: Node) -> None:
        names = [
            (self.field(item, "name"), self.field(item, "alias"))
            if item.type == "aliased_import"
            else (self.text(item), "")
            for item in node.children_by_field_name("name")
        ]
        if node.type == "import_statement":
            for name, alias in names:
                self.add_import(node, name, alias=alias or name)
            return
        if any(child.type == "wildcard_import" for child in node.children):
            names = [("*", "")]
        # `import x as x` is how a module says that it means to pass a name on.
        explicit = all(name == alias for name, alias in names)
        pairs = [(name, alias or name) for name, alias in names]
        self.add_import(node, "".join(self.field(node, "module_name").split()), pairs, public=explicit)

    def on_assignment(self, node: Node) -> None:
        if self.local and not (len(self.scopes) > 1 and self.scopes[-1].definition.name.endswith("init__")):
            return
        left = node.child_by_field_name("left")
        for target in left.named_children if left and left.type.endswith(("_list", "_pattern")) else [left]:
            name = self.text(target)
            if self.local:
                if re.fullmatch(r"self\.\w+", name):
                    self.define(node, "field", name[5:], depth=-1)
            elif name == "__all__":
                self._export(node.child_by_field_name("right"))
            elif node.type == "assignment" and name.isidentifier() and node.start_byte >= self.script_end:
                self.define(node, "field" if self.scopes else value_kind(name), name)

    def on_statement(self, node: Node) -> None:
        if self.field(node, "function") in ("__all__.extend", "__all__.append"):
            self._export(node.child_by_field_name("arguments"))

    def _export(self, listed: Node | None) -> None:
        text = re.sub(r"#.*", "", self.text(listed))
        if " for " not in text:  # a computed list says nothing that can be read
            self.exports = [*(self.exports or ()), *((name, name) for name in re.findall(r"[\"'](\w+)[\"']", text))]

    def on_alias(self, node: Node) -> None:
        self.define(node, "type", self.field(node, "left").partition("[")[0])

    def on_guard(self, node: Node) -> None:
        if "__main__" in (test := self.text(node)) and "==" in test and node.parent:
            self.program, self.script_end = True, node.parent.end_byte

    def is_visible(self, node: Node, name: str, scope: Scope | None) -> bool:
        special = scope is not None and name.startswith("__") and name.endswith("__")
        return (special or not name.startswith("_")) and node.start_byte >= self.script_end

    def is_main(self, definition: Definition) -> bool:
        return False

    def annotations(self, node: Node) -> Iterable[str]:
        return (self.flat(*child.byte_range) for child in node.children if child.type == "decorator")

    def bases(self, node: Node) -> Iterator[str]:
        listed = node.child_by_field_name("superclasses")
        for base in listed.named_children if listed else ():
            if base.type in ("identifier", "attribute", "subscript"):
                yield self.text(base).partition("[")[0]

    def parameters(self, function: Node) -> tuple[Parameter, ...]:
        listed = function.child_by_field_name("parameters")
        found, kind = list[Parameter](), "either"
        for node in listed.named_children if listed else ():
            if node.type == "positional_separator":
                found = [replace(parameter, kind="positional") for parameter in found]
            elif node.type == "keyword_separator":
                kind = "keyword"
            elif not node.is_extra:
                name = self.field(node, "name") or self.text(node).partition(":")[0].strip()
                if name.startswith("*"):
                    found.append(Parameter(name, "", True, "keywords" if name.startswith("**") else "rest"))
                    kind = "keyword"
                else:
                    found.append(Parameter(name, self.field(node, "type")[:80], "default" in node.type, kind))
        return tuple(found)

    def docstring(self, node: Node) -> str:
        body = node if node.type == "module" else node.child_by_field_name("body")
        first = body.named_child(0) if body and body.named_child_count else None
        while first and first.is_extra:
            first = first.next_named_sibling
        if first and first.type == "expression_statement" and (string := first.child(0)).type == "string":
            return inspect.cleandoc("".join(map(self.text, string.children[1:-1]))[: 2 * MAX_DOC]).strip()[:MAX_DOC]
        return ""

    def file_doc(self) -> str:
        return self.docstring(self.root)


READER = PythonReader
