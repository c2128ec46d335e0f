"""The bodies of definitions. Outlines do not keep them, so a file is parsed again when one is first needed."""

import re
from bisect import bisect
from functools import lru_cache
from itertools import accumulate

from tree_sitter import Node

from repotell.engine.code.dispatch.body_reader import BodyReader
from repotell.engine.code.dispatch.syntax import Body
from repotell.engine.code.extract import prepared, syntax_tree
from repotell.engine.code.graph import CodeGraph, Symbol
from repotell.engine.code.grouping import grouped
from repotell.engine.code.languages import traits_of
from repotell.engine.code.outline import CALLABLE, TYPES, Definition

_OPEN_FILES = 200


class _File:
    def __init__(self, graph: CodeGraph, path: str) -> None:
        outline = graph.outlines[path]
        self.source = prepared(outline.language, (graph.snapshot.read(path) or "").encode())
        self.root = syntax_tree(outline.language, self.source)
        self.starts = [0, *accumulate(len(line) + 1 for line in self.source.split(b"\n"))]
        self.ending_at = grouped((d.end_line, d) for d in outline.definitions if d.kind in CALLABLE or d.kind in TYPES)

    def node(self, definition: Definition) -> Node | None:
        """The largest within its lines. None if the file has shrunk since it was outlined."""
        if definition.line >= len(self.starts):
            return None
        start, end = self.starts[definition.line - 1 : definition.line + 1]
        line = self.source[start:end]
        at = start + max(line.find(definition.name.encode()), len(line) - len(line.lstrip()))
        node = self.root.descendant_for_byte_range(at, at + 1)
        while node and (parent := node.parent) and parent != self.root:
            last = parent.end_point[0] + (parent.end_point[1] > 0)
            if parent.start_point[0] + 1 < definition.start_line or last > definition.end_line:
                break
            node = parent
        return node


class Bodies:
    def __init__(self, graph: CodeGraph) -> None:
        self._graph = graph
        self._file = lru_cache(_OPEN_FILES)(lambda path: _File(graph, path))
        self._read: dict[Symbol, Body] = {}

    def of(self, symbol: Symbol) -> Body:
        if symbol not in self._read:
            file = self._file(symbol.path)
            reader = BodyReader(file.source, traits_of(symbol.path), symbol.definition, file.ending_at)
            try:
                self._read[symbol] = reader.read(node) if (node := file.node(symbol.definition)) else Body()
            except RecursionError:
                self._read[symbol] = Body()
        return self._read[symbol]

    def is_on_class(self, method: Symbol) -> bool:
        """Whether it is Ruby's `def self.name`, or stands in `class << self`."""
        file, own = self._file(method.path), method.definition
        node = file.node(own)
        while node and node.type != "singleton_class":
            node = node.parent
        return node is not None or own.signature.startswith("def self.")

    def assigning(self, path: str, name: str) -> list[Symbol]:
        """The definitions of a file that seem to give a value or a type to this name."""
        file = self._file(path)
        pattern = (
            re.escape(name.encode()) + rb"(?:\[[^\]\n]*\])?[?!]?(?: *(?::|<<|[|?]*=(?!=))|\.(?:add|app|push|ins|set))"
        )
        lines = {bisect(file.starts, match.start()) for match in re.finditer(pattern, file.source)}
        return list(dict.fromkeys(filter(None, (self._graph.symbol_at(path, line) for line in sorted(lines)))))
