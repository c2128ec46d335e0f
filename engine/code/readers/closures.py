"""What Kotlin, Scala and Swift share: code outside functions, such as a property's value, that can define things."""

from typing import Any

from tree_sitter import Node

from repotell.engine.code.readers.base import Scope
from repotell.engine.code.readers.modifiers import ModifierReader


class ClosureReader(ModifierReader):
    _skipped_until = 0
    """Where the code of a top-level property ends."""

    def on_anonymous(self, node: Node) -> None:
        """What it defines is nobody's to call."""
        if not self.scopes:
            self._skipped_until = max(self._skipped_until, node.end_byte)
        elif not self.local:
            scope = self.scopes[-1]
            self.scopes.append(Scope(scope.index, node.end_byte, scope.definition, local=True))

    def define(self, node: Node, kind: str, name: str, **details: Any) -> None:
        if node.start_byte >= self._skipped_until:
            super().define(node, kind, name.strip("`"), **details)
