"""A file's text with its outline, and the edits that whole lines allow."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from tree_sitter import Node

from repotell.engine.agent.tools.editing import BOM, in_style_of
from repotell.engine.code.extract import extract, syntax_tree
from repotell.engine.code.languages import language_of
from repotell.engine.code.outline import Definition, Outline

_COMMENT = re.compile(r"\s*(?:#(?!\[)|//|/\*|\*|$)|.*\*/\s*$")
_PREAMBLE = re.compile(r"comment|package|php_tag|hash_bang|inner_attribute")


@dataclass(frozen=True)
class SourceFile:
    """Lines count from 1, and a range includes its end. Each edit returns the new text."""

    path: str
    text: str

    @cached_property
    def lines(self) -> list[str]:
        text = self.text.removeprefix(BOM).replace("\r\n", "\n")
        return text.removesuffix("\n").split("\n") if text else []

    @cached_property
    def outline(self) -> Outline:
        language = language_of(self.path)
        return extract(language, self._bytes) if language else Outline("")

    @cached_property
    def root(self) -> Node:
        return syntax_tree(self.outline.language, self._bytes)

    @cached_property
    def _bytes(self) -> bytes:
        return "".join(f"{line}\n" for line in self.lines).encode(errors="replace")

    def defined(self, qualified: str) -> Definition | None:
        found = (d for d in self.outline.definitions if d.qualified == qualified and d.kind != "impl")
        return next((definition for definition in found if not definition.declaration), None)

    def span(self, definition: Definition) -> tuple[int, int]:
        """With its decorators, and without the comment above it."""
        first = definition.line
        while first > definition.start_line and not _COMMENT.match(self.lines[first - 2]):
            first -= 1
        return first, definition.end_line

    def has_lines_of_its_own(self, definition: Definition) -> bool:
        """Whether it is all that its lines hold, which is not so for `a, b = 1, 2`."""
        inside = f"{definition.qualified}."
        others = (d for d in self.outline.definitions if d != definition and not d.qualified.startswith(inside))
        first, last = self.span(definition)
        if any(first <= other.line <= last for other in others if other.kind != "field" or other.line == first):
            return False
        point = (definition.line - 1, len(self.margin(definition.line)))
        node = self.root.descendant_for_point_range(point, point)
        while node and node.parent and node.parent.start_point == node.start_point and _last_line(node) <= last:
            following = node.next_named_sibling
            if following and following.start_point[0] < last and _is_statement(node) and not following.is_extra:
                return False
            node = node.parent
        return True

    def margin(self, line: int) -> str:
        text = self.lines[line - 1]
        return text[: len(text) - len(text.lstrip())]

    def excerpt(self, first: int, last: int) -> list[str]:
        """Moved left by the first line's indentation. A string's own lines stay where they are."""
        margin, fixed = self.margin(first), self._string_lines
        numbered = enumerate(self.lines[first - 1 : last], first)
        return [line if number in fixed else line.removeprefix(margin) for number, line in numbered]

    def indented(self, lines: Sequence[str], margin: str) -> list[str]:
        """The reverse of `excerpt`, in this file's own steps of indentation."""
        piece = SourceFile(self.path, "\n".join(lines))
        fixed, given, own = piece._string_lines, piece._step, self._step
        moved = []
        for number, line in enumerate(lines, 1):
            if number in fixed or not line.strip():
                moved.append(line if number in fixed else "")
            elif given and own:
                depth = (len(line) - len(line.lstrip(given))) // len(given)
                moved.append(margin + own * depth + line[depth * len(given) :])
            else:
                moved.append(margin + line)
        return moved

    @cached_property
    def _step(self) -> str:
        """What a line usually adds to the indentation of one that opens a block."""
        steps = Counter(
            self.margin(number + 1).removeprefix(self.margin(number))
            for number, line in enumerate(self.lines[:-1], 1)
            if line.rstrip().endswith((":", "{")) and len(self.margin(number + 1)) > len(self.margin(number))
        )
        return steps.most_common(1)[0][0] if steps else ""

    @cached_property
    def _string_lines(self) -> set[int]:
        """Those that start inside a string, docstrings aside."""
        found, waiting = set[int](), [self.root] if self.outline.language else []
        while waiting:
            node = waiting.pop()
            if not re.search(r"(?<!concatenated_)string|heredoc_body|text_block", node.type):
                waiting += [child for child in node.children if child.end_point[0] > child.start_point[0]]
            elif not _is_docstring(node):
                found.update(range(node.start_point[0] + 2, node.end_point[0] + 2))
        return found

    def docstring_span(self, definition: Definition) -> tuple[int, int] | None:
        """Of a docstring inside the body, if it has lines of its own."""
        first = self.first_statement(definition)
        if first and first.child_count == 1 and _is_docstring(first.children[0]):
            return first.start_point[0] + 1, first.end_point[0] + 1
        return None

    def first_statement(self, definition: Definition) -> Node | None:
        """Of its body, if that starts a line."""
        point = (definition.line - 1, len(self.margin(definition.line)))
        node = self.root.descendant_for_point_range(point, point)
        body = node.parent.child_by_field_name("body") if node and node.parent else None
        first = next((child for child in body.named_children if not child.is_extra), None) if body else None
        return first if first and first.start_point[1] == len(self.margin(first.start_point[0] + 1)) else None

    @cached_property
    def import_statements(self) -> list[Node]:
        """Those at the top level."""
        lines = {found.line for found in self.outline.imports if not found.scope}
        return [
            node
            for node in self.root.named_children
            if re.search(r"import|use|using|include", node.type) or _is_require(node)
            if any(node.start_point[0] < line <= node.end_point[0] + 1 for line in lines)
        ]

    def statement(self, node: Node) -> list[str]:
        return self.lines[node.start_point[0] : _last_line(node)]

    def with_imports(self, lines: Sequence[str]) -> str:
        """After those that open the file."""
        after, has_imports = 0, False
        for node in self.root.named_children:
            if node in self.import_statements:
                after, has_imports = _last_line(node), True
            elif not (_PREAMBLE.search(node.type) or (node.child_count and _is_docstring(node.children[0]))):
                break
            elif not has_imports and not any(d.start_line <= _last_line(node) for d in self.outline.definitions):
                after = _last_line(node)
        if not has_imports:
            lines = ["", *lines] if after else [*lines, ""]
        return self.replaced(after + 1, after, lines)

    def replaced(self, first: int, last: int, lines: Sequence[str]) -> str:
        """Other lines keep their own endings. With `last` before `first`, this inserts."""
        mark = BOM if self.text.startswith(BOM) else ""
        old = re.findall(r"[^\n]*\n|[^\n]+", self.text.removeprefix(BOM))
        head, body = "".join(old[: first - 1]), "".join(f"{line}\n" for line in lines)
        if head and not head.endswith("\n"):
            body = f"\n{body}"
        return mark + head + in_style_of(self.text.removeprefix(BOM), body) + "".join(old[last:])

    def without(self, definition: Definition) -> str:
        """It takes the narrower of the gaps around it along."""
        first, last = definition.start_line, definition.end_line
        above, below = _blank_run(self.lines[: first - 1][::-1]), _blank_run(self.lines[last:])
        is_last = last + below == len(self.lines) or len(self.margin(last + below + 1)) < len(self.margin(first))
        if is_last or (0 < above < below):
            return self.replaced(first - above, last, [])
        return self.replaced(first, last + below, [])

    def gap(self, margin: str) -> list[str]:
        """The blank lines that this file puts between definitions at a depth."""
        starts = [d.start_line for d in self.outline.definitions if d.parameters is not None or d.kind == "class"]
        runs = [_blank_run(self.lines[: start - 1][::-1]) for start in starts if self.margin(start) == margin]
        return [""] * min(max([1, *runs]), 2)


def _blank_run(lines: Sequence[str]) -> int:
    return next((count for count, line in enumerate(lines) if line.strip()), len(lines))


def _last_line(node: Node) -> int:
    return node.end_point[0] + (node.end_point[1] > 0)


def _is_statement(node: Node) -> bool:
    return node.type.endswith(("statement", "declaration", "definition", "_item")) and node.type != "attribute_item"


def _is_docstring(node: Node) -> bool:
    return node.type == "string" and node.parent is not None and node.parent.type == "expression_statement"


def _is_require(node: Node) -> bool:
    return bool(re.match(rb"(?s)(?:(?:const|let|var) [^=]+= *)?require(?:_relative)?\b", node.text or b""))
