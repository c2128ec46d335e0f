"""Java."""

from collections.abc import Iterator

from tree_sitter import Node

from repotell.engine.code.outline import Parameter
from repotell.engine.code.readers.base import Scope
from repotell.engine.code.readers.modifiers import ModifierReader


class JavaReader(ModifierReader):
    base_lists = frozenset({"superclass", "super_interfaces", "extends_interfaces"})

    def on_import(self, node: Node) -> None:
        path = [self.text(part) for part in node.named_children if not part.is_extra]
        module, _, name = ".".join(path).rpartition(".")
        self.add_import(node, module, [(name, name)])

    def on_anonymous(self, node: Node) -> None:
        """The members of an anonymous class are nobody's to call."""
        if scope := self.scopes[-1] if self.scopes else None:
            self.scopes.append(Scope(scope.index, node.end_byte, scope.definition, local=True))

    def parameter(self, node: Node) -> Iterator[Parameter]:
        if node.type == "spread_parameter":
            kind = next(part for part in node.named_children if part.type != "modifiers")
            yield Parameter(self.text(node.children[-1]), self.text(kind), True, "rest")
        else:
            yield from super().parameter(node)

    def returns(self, function: Node) -> str:
        return self.field(function, "type")


READER = JavaReader
