"""Ruby, where visibility, attributes and imports are all method calls."""

import re
from collections.abc import Iterator

from msgspec.structs import replace
from tree_sitter import Node

from repotell.engine.code.outline import Definition, Parameter
from repotell.engine.code.readers.base import Reader, Scope

_HIDING = frozenset({"private", "protected", "private_class_method", "private_constant"})
_DEFINING = frozenset({"attr_reader", "attr_writer", "attr_accessor", "alias_method", "define_method"})
_KINDS = {"splat_parameter": "rest", "forward_parameter": "rest", "hash_splat_parameter": "keywords"}


class RubyReader(Reader):
    hidden_until = 0
    """Where `private def ...` ends."""

    def on_scope(self, node: Node) -> None:
        owner, _, name = self.field(node, "name").strip(":").replace("::", ".").rpartition(".")
        self.define(node, node.type, name, owner=owner)

    def on_singleton(self, node: Node) -> None:
        """`class << self` has labels of its own."""
        if scope := self.scopes[-1] if self.scopes else None:
            self.scopes.append(Scope(scope.index, node.end_byte, scope.definition, scope.local))

    def on_bare(self, node: Node) -> None:
        if self.scopes and not self.local and (word := self.text(node)) in ("private", "protected", "public"):
            self.scopes[-1].hidden_until = node.parent.end_byte if word != "public" and node.parent else 0

    def on_directive(self, node: Node) -> None:
        word = self.field(node, "method")
        if word in ("require", "require_relative", "autoload", "load"):
            if files := re.findall(r"""['"]([^'"#]+)['"]""", self.field(node, "arguments")):
                self.add_import(node, f"./{files[-1]}" if word == "require_relative" else files[-1])
        elif (word in _HIDING or word in _DEFINING) and not self.local:
            listed = node.child_by_field_name("arguments")
            names = [self.text(s)[1:] for s in (listed.named_children if listed else ()) if s.type == "simple_symbol"]
            if word in _HIDING:
                self._hide(names)
                self.hidden_until = node.end_byte
            else:
                for name in names if word.startswith("attr") else names[:1]:
                    self.define(node, "field", name)

    def _hide(self, names: list[str]) -> None:
        parent = self.scopes[-1].index if self.scopes else -1
        for name in names:
            for index in range(len(self.definitions) - 1, parent, -1):
                if (found := self.definitions[index]).parent == parent and found.name == name:
                    self.definitions[index] = replace(found, visible=False, public=False)
                    break

    def names(self, node: Node) -> list[Node]:
        return node.children_by_field_name("left") or super().names(node)

    def body(self, function: Node) -> Node | None:
        return super().body(function) or (function.children[-1] if function.type.endswith("method") else None)

    def bases(self, node: Node) -> Iterator[str]:
        yield from re.findall(r"(\w+)$", self.field(node, "superclass"))
        for line in body.named_children if (body := self.body(node)) else ():
            if line.type == "call" and self.field(line, "method") in ("include", "extend", "prepend"):
                yield from re.findall(r"\w+(?![\w:])", self.field(line, "arguments"))

    def parameter(self, node: Node) -> Iterator[Parameter]:
        if node.type != "block_parameter":
            kind = "keyword" if node.type == "keyword_parameter" else _KINDS.get(node.type, "positional")
            optional = node.type in _KINDS or node.child_by_field_name("value") is not None
            yield Parameter(self.field(node, "name") or self.text(node), "", optional, kind)

    def is_visible(self, node: Node, name: str, scope: Scope | None) -> bool:
        labelled = node.type in ("method", "call", "alias") and scope and node.start_byte < scope.hidden_until
        line = self.source[node.start_byte : node.start_byte + 300].partition(b"\n")[0]
        return not (labelled or node.start_byte < self.hidden_until or b":nodoc:" in line or name.startswith("_"))

    def is_main(self, definition: Definition) -> bool:
        return False

    def finish(self) -> None:
        self.program = self.source.startswith(b"#!") or bool(re.search(rb"__FILE__ == \$|== __FILE__", self.source))


READER = RubyReader
