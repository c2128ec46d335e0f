"""Each place where one file's code spells a name, comments and strings aside, with the arguments if it is called."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING

from repotell.engine.git.objects import source_text

if TYPE_CHECKING:
    from tree_sitter import Node

_NAME = re.compile(r".*identifier(?:_pattern)?|constant|name")
_QUALIFIED = frozenset(
    {"attribute", "member_expression", "selector_expression", "field_expression", "field_access", "dotted_name"}
    | {"scoped_identifier", "scoped_type_identifier", "qualified_type", "qualified_identifier", "scope_resolution"}
    | {"member_access_expression", "nested_type_identifier", "generic_function", "generic_name"}
)
_IMPORT = re.compile(r"import_(?:\w+_)?(?:statement|declaration)|\w*use_declaration|using_directive|export_clause")
_NAMING_FIELDS = ("name", "declarator", "pattern", "parameter", "alias", "key", "label")
_NAMED_USES = re.compile(r"\w*(?:invocation|call)\w*|generic_type|struct_expression|jsx_\w+")
_ASSIGNING = re.compile(r"assignment\w*|for_\w+|short_var_declaration|range_clause")
_LISTS = frozenset({"expression_list", "pattern_list", "tuple_pattern", "list_pattern", "left_assignment_list"})
_BINDERS = re.compile(r"\w*parameters?(?:_list)?|as_pattern_target|\w+_splat_pattern|(?:array|object|rest)_pattern")
_DEFINING_WORD = re.compile(rb"\b(?:fn|struct|enum|trait|type|const|static|ref|let|mod|define)\s+$")
_TYPED = re.compile(rb":(?!:)")
_RECEIVER = re.compile(rb"(?:\s*\.(?!\.)[?&!]?|>-\??|::)\s*(\w*)")  # read backwards from the name
_SPREAD = re.compile(r"\w*(?:splat|spread|variadic|unpacking)\w*|forward_argument")
_LOOK_BACK = 120


@dataclass(frozen=True)
class Arguments:
    positional: int
    keywords: frozenset[str]
    lone_call: bool
    """Whether its only argument is a call, which in Go can give several values."""


@dataclass(frozen=True)
class Occurrence:
    line: int
    receiver: str
    """The word before the dot, or `?` after any other expression."""
    binds: bool
    """Whether the name is given a meaning here, as a definition, a parameter or a variable."""
    imports: bool
    called: bool
    arguments: Arguments | None
    """None unless it is called with arguments that can be counted."""


class ParsedFile:
    def __init__(self, language: str, content: bytes) -> None:
        from repotell.engine.code.extract import reader_of, syntax_tree

        self._source = reader_of(language).prepare(f"{source_text(content)}\n".encode())
        self._root = syntax_tree(language, self._source)

    def occurrences(self, name: str) -> list[Occurrence]:
        found = []
        for match in re.finditer(re.escape(name.encode()), self._source):
            node = self._root.named_descendant_for_byte_range(*match.span())
            if node and node.byte_range == match.span() and (_NAME.fullmatch(node.type) or _is_command(node)):
                found.append(self._occurrence(node))
        return found

    def is_code(self, line: int, column: int) -> bool:
        """Whether a place, with its column in bytes, is outside comments and strings."""
        node = self._root.descendant_for_point_range((line - 1, column), (line - 1, column + 1))
        return not any(re.search("comment|string|heredoc|regex|jsx_text", around.type) for around in _outwards(node))

    def is_attempted(self, line: int) -> bool:
        """Whether a line is in a `try`, where it may be meant to fail."""
        text = self._source.split(b"\n", line)[line - 1]
        start = (line - 1, len(text) - len(text.lstrip()))
        first = self._root.descendant_for_point_range(start, start)
        return any(node.type == "try_statement" for node in _outwards(first))

    def _occurrence(self, node: Node) -> Occurrence:
        before = self._source[max(node.start_byte - _LOOK_BACK, 0) : node.start_byte]
        dotted = _RECEIVER.match(before[::-1])
        # The full stop that ends a comment on the line above is no dot.
        is_member = dotted and node.prev_sibling and not node.prev_sibling.is_extra
        receiver = (dotted[1][::-1].decode() or "?") if dotted and is_member else ""
        whole = node
        while whole.parent and whole.parent.type in _QUALIFIED and _ends_with(whole.parent, whole):
            whole = whole.parent
        listed = whole.parent.child_by_field_name("arguments") if whole.parent else None
        called = listed is not None and whole.end_byte <= listed.start_byte
        called = called and not self._source.startswith((b".", b"-", b":", b"&", b"?"), whole.end_byte)
        if node.parent and node.parent.type in ("token_tree", "ERROR"):  # only the words around it can tell
            binds = bool(_DEFINING_WORD.search(before) or _TYPED.match(self._source, node.end_byte))
        else:
            binds = not called and _binds(whole)
        return Occurrence(
            node.start_point[0] + 1,
            receiver,
            binds,
            any(_IMPORT.fullmatch(around.type) for around in _outwards(node)),
            called or _is_command(node) or self._source.startswith(b"(", node.end_byte),
            _arguments(listed) if called and listed else None,
        )


def _is_command(node: Node) -> bool:
    return node.parent is not None and node.parent.type == "command_name"


def _outwards(node: Node | None) -> list[Node]:
    found = []
    while node:
        found.append(node)
        node = node.parent
    return found


def _ends_with(outer: Node, inner: Node) -> bool:
    return outer.end_byte == inner.end_byte or (outer.type.startswith("generic") and outer.child(0) == inner)


def _binds(node: Node) -> bool:
    if node.type.endswith("_pattern"):
        return True
    if node.parent and node.parent.type in _LISTS:
        node = node.parent
    if not (parent := node.parent):
        return False
    if _ASSIGNING.fullmatch(parent.type):
        return parent.child_by_field_name("left") == node
    if _NAMED_USES.fullmatch(parent.type):
        return False
    if parent.type.endswith("_specifier") and not parent.child_by_field_name("body"):
        return False
    if any(node in parent.children_by_field_name(field) for field in _NAMING_FIELDS):
        return True
    if parent.type == "literal_element":  # a key of a Go struct
        return parent.next_sibling is not None and parent.next_sibling.type == ":"
    return bool(_BINDERS.fullmatch(parent.type)) and node.type == "identifier" and node not in _values(parent)


def _values(node: Node) -> list[Node]:
    return [*node.children_by_field_name("value"), *node.children_by_field_name("type")]


def _arguments(listed: Node) -> Arguments | None:
    if listed.has_error or listed.type not in ("arguments", "argument_list"):
        return None
    given = [node for node in listed.named_children if not node.is_extra and node.type != "attribute_item"]
    if any(_SPREAD.fullmatch(node.type) or node.type == "pair" for node in given):
        return None
    names = (node.child_by_field_name("name") for node in given if node.type in ("keyword_argument", "argument"))
    keywords = frozenset(name.text.decode(errors="replace") for name in names if name and name.text)
    return Arguments(len(given) - len(keywords), keywords, [node.type for node in given] == ["call_expression"])
