"""C#."""

import re

from tree_sitter import Node

from repotell.engine.code.outline import Parameter
from repotell.engine.code.readers.modifiers import ModifierReader


class CSharpReader(ModifierReader):
    base_lists = frozenset({"base_list"})

    def on_import(self, node: Node) -> None:
        target, alias = self.text(node.named_children[-1]) if node.named_children else "", self.field(node, "name")
        everywhere = self.text(node).startswith("global")
        if alias or "static" in self.modifiers(node):
            module, _, name = target.rpartition(".")
            self.add_import(node, module, [(name, alias or name)], public=everywhere)
        else:
            self.add_import(node, target, [("*", "*")], public=everywhere)

    def on_program(self, node: Node) -> None:
        self.program = not self.root.has_error

    def parameters(self, function: Node) -> tuple[Parameter, ...]:
        listed = function.child_by_field_name("parameters")
        if not listed:
            return ()
        found = [
            Parameter(self.field(node, "name"), self.field(node, "type"), "=" in self.modifiers(node), "either")
            for node in listed.named_children
            if node.type == "parameter"
        ]
        if re.search(r"\bparams\b", self.text(listed)) and (name := self.field(listed, "name")):
            found.append(Parameter(name, self.field(listed, "type"), True, "rest"))
        return tuple(found)

    def returns(self, function: Node) -> str:
        return self.field(function, "returns") or self.field(function, "type")


READER = CSharpReader
