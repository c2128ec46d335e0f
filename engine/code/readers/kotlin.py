"""Kotlin. A companion's members count as its class's, and an extension's receiver as its first parameter."""

import re
from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace
from tree_sitter import Node

from repotell.engine.code.languages import RECEIVER
from repotell.engine.code.outline import VALUES, Definition, Parameter
from repotell.engine.code.readers.base import Scope, one_line
from repotell.engine.code.readers.closures import ClosureReader
from repotell.engine.code.readers.comments import clean_comment
from repotell.engine.code.readers.nodes import after, child

_TEXT = rb'""".*?"""|"(?:\\.|[^"\\\n])*+"|\'(?:\\.|[^\'\\\n])++\''
_BRACKETS = rb"\((?:%s|[^()\"]|\((?:%s|[^()\"]|\([^()]*+\))*+\))*+\)" % (_TEXT, _TEXT)
_ANNOTATION = rb"@(?:\w++:)?[\w.]++(?:%s)?+" % _BRACKETS
_ANNOTATION_LINE = rb"(?<![\w`])%s(?:[ \t]++%s)*+(?=[ \t]*(?:\n|//))" % (_ANNOTATION, _ANNOTATION)
_LEXEME = re.compile(rb"//[^\n]*|/\*.*?(?:\*/|\Z)|`[^`\n]*`|%s|(%s)" % (_TEXT, _ANNOTATION_LINE), re.DOTALL)
_ONE_LINE_BODY = re.compile(rb"(?m)^([\w \t]*\b(?:class|object|interface)\b[^{}\n]*\{.*[^\s{;])([ \t]*\})[ \t]*$")
_TAKEN_FOR_KEYWORD = re.compile(
    rb"(?m)^([ \t]+)(in[\d_]\w*(?=\.)|get(?=\(\w)|(?:set|get|open|data|value|actual)(?= [-+]?= ))"
)
_CONSTRUCTOR_BELOW = re.compile(
    rb"(\bclass \w+(?:<[^\n]*>)?)(\n(?:\s|/\*(?:[^*]|\*(?!/))*+\*/|//[^\n]*)*+)(?=(?:\w+ ){0,2}constructor\b)"
)
_MISLEADING_MARKS = re.compile(rb"(?m)^([ \t]*)(?:%s )++(?=[gs]et\(|(?:\w+ )?annotation class)" % _ANNOTATION)
_MOST_COMMENTED = 8000  # bytes of a declaration that are read for its signature
_BODIES = frozenset({"function_body", "class_body", "enum_class_body", "block"})
_EXTENDABLE = frozenset({"open", "abstract", "sealed"})


def _as_comment(lexeme: re.Match[bytes]) -> bytes:
    return b"/*%s*/" % lexeme[1].replace(b"*", b"_") if lexeme[1] else lexeme[0]


def _joined(found: re.Match[bytes]) -> bytes:
    """A line break before a constructor would end the class, unless it is inside a comment."""
    return b"%s /*%s*/" % (found[1], b"\n" * found[2].count(b"\n"))


def _without_comment(lexeme: re.Match[bytes]) -> bytes:
    return b"" if lexeme[0].startswith(b"/") else lexeme[0]


class KotlinReader(ClosureReader):
    _closed_until = 0
    """Where a private companion ends."""

    @staticmethod
    def prepare(source: bytes) -> bytes:
        """The grammar takes many annotated declarations for expressions, so lines of annotations become comments."""
        source = _ONE_LINE_BODY.sub(rb"\1;\2", _LEXEME.sub(_as_comment, source))
        source = _MISLEADING_MARKS.sub(rb"\1", _CONSTRUCTOR_BELOW.sub(_joined, source))
        return _TAKEN_FOR_KEYWORD.sub(rb"\1`\2`", source)

    def signature(self, node: Node, function: Node, kind: str) -> str:
        """Without comments, which a constructor's properties often have."""
        body = self.body(node) or child(node, "constructor_delegation_call", "getter", "setter")
        text = self.source[self.signature_start(node) : body.start_byte if body else node.end_byte]
        text = _LEXEME.sub(_without_comment, text[:_MOST_COMMENTED])
        if kind in VALUES:
            text = text.partition(b"\n")[0]
        if node.type == "primary_constructor" and text.startswith(b"("):
            text = b"constructor" + text
        return one_line(text).rstrip(" :;{=(")

    def leading(self, node: Node) -> tuple[int, str, tuple[str, ...]]:
        """Read from the text, since the tree leaves a comment inside whatever came before it."""
        row, start, doc, marks = node.start_point[0], node.start_byte, list[str](), list[str]()
        while start and (last := self._comment_before(start)) and last.end_point[0] >= row - 1:
            if self.text(last).startswith("/*@"):
                marks.append(" ".join(self.text(last)[2:-2].split()))
            elif self._starts_line(last):
                doc.append(self.text(last))
            else:
                break
            row, start = last.start_point[0], last.start_byte
        return row, clean_comment("\n".join(reversed(doc))), (*reversed(marks), *self.annotations(node))

    def _comment_before(self, start: int) -> Node | None:
        while start and self.source[start - 1] in b" \t\n":
            start -= 1
        found = self.root.descendant_for_byte_range(start - 1, start) if start else None
        return found if found and "comment" in found.type else None

    def file_doc(self) -> str:
        return "" if (doc := super().file_doc()).startswith("@") else doc

    def on_import(self, node: Node) -> None:
        path = self.text(child(node, "qualified_identifier")).replace("`", "").replace(".Companion.", ".")
        module, _, name = path.rpartition(".")
        if child(node, "*"):
            self.add_import(node, path, [("*", "*")])
        else:
            self.add_import(node, module, [(name, self.text(after(node, "as")) or name)])

    def on_type_declaration(self, node: Node) -> None:
        words = self.modifiers(node)
        kind = next((word for word in ("interface", "enum") if word in words), "class")
        self.define(node, kind, self.field(node, "name"), at=node.child_by_field_name("name"))

    def on_companion(self, node: Node) -> None:
        if self.modifiers(node) & {"private", "internal"}:
            self._closed_until = node.end_byte

    def on_constructor(self, node: Node) -> None:
        if not self.scopes or self.local:
            return
        self.define(node, "method", self.scopes[-1].definition.name)
        self.definitions[-1] = replace(self.definitions[-1], declaration=False)
        if listed := child(node, "class_parameters"):
            self.scopes.pop()
            for parameter in listed.named_children:
                if child(parameter, "val", "var"):
                    self.define(parameter, "field", self.text(child(parameter, "identifier")))

    def define(self, node: Node, kind: str, name: str, **details: Any) -> None:
        constant = kind in VALUES and "const" in self.modifiers(node)
        super().define(node, "constant" if constant else kind, name, **details)

    def names(self, node: Node) -> list[Node]:
        holder = child(node, "variable_declaration") or node
        name = node.child_by_field_name("name") or child(holder, "identifier")
        return [name] if name else []

    def body(self, function: Node) -> Node | None:
        return child(function, *_BODIES)

    def parameters(self, function: Node) -> tuple[Parameter, ...]:
        listed = child(function, "function_value_parameters", "class_parameters")
        dot = child(function, ".")
        receiver = [Parameter(RECEIVER, self.text(dot.prev_named_sibling))] if dot else []
        return (*receiver, *(self._listed(listed) if listed else ()))

    def _listed(self, listed: Node) -> Iterator[Parameter]:
        parts = [part for part in listed.children if not part.is_extra]
        for before, part, following in zip(parts, parts[1:], parts[2:], strict=False):
            if part.type in ("parameter", "class_parameter"):
                rest = "vararg" in (*self.text(before).split(), *self.modifiers(part))
                optional = rest or following.type == "=" or child(part, "=") is not None
                name = self.text(child(part, "identifier"))
                yield Parameter(name, self.returns(part), optional, "rest" if rest else "either")

    def returns(self, function: Node) -> str:
        if function.type in ("class_declaration", "object_declaration", "secondary_constructor"):
            return ""
        written = after(child(function, "variable_declaration") or function, ":")
        return self.flat(*written.byte_range) if written else ""

    def bases(self, node: Node) -> Iterator[str]:
        listed = child(node, "delegation_specifiers")
        for base in listed.named_children if listed else ():
            if name := re.match(r"[\w.]+", self.text(base)):
                yield name[0]

    def is_visible(self, node: Node, name: str, scope: Scope | None) -> bool:
        words = self.modifiers(node)
        if words & {"private", "internal"} or node.start_byte < self._closed_until:
            return False
        return "protected" not in words or not (scope and _EXTENDABLE.isdisjoint(scope.definition.signature.split()))

    def is_main(self, definition: Definition) -> bool:
        if any(parameter.name == RECEIVER for parameter in definition.parameters or ()):
            return False
        return definition.name == "main" and (definition.parent < 0 or "@JvmStatic" in definition.decorators)


READER = KotlinReader
