"""Each place where a definition's name is written, and whether it means that definition."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import PurePosixPath

from tree_sitter import Node

from repotell.engine.agent.edits.wording import is_code_like
from repotell.engine.agent.tools.encodings import decoded
from repotell.engine.code.extract import syntax_tree
from repotell.engine.code.graph import CodeGraph, Symbol
from repotell.engine.code.imports.base import Target
from repotell.engine.code.languages import family_of, language_of, traits_of
from repotell.engine.text.paths import NOT_AUTHORED, Role
from repotell.job import Job

_RECEIVER = re.compile(r"(?:([\w$]+(?:(?:\.|::)[\w$]+)*)|[^.\s])\s*(?:\??\.|->|::)\s*\Z")
_RECEIVER_CHARACTERS = 200
_SELF = ("self", "this", "$this", "cls")
_LABELLED = {"keyword_argument": "name", "pair": "key", "named_argument": "name"}
"""Nodes with a label that is no use of a name, and the field that holds it."""


class Meaning(Enum):
    USE = auto()
    LIKELY = auto()
    """A member of an object whose type is not declared, where the name leaves little doubt."""
    TALK = auto()
    """A comment or a document speaks of it."""
    TEXT = auto()
    """In a string, a setting or prose, where it may or may not be meant."""
    OTHER = auto()
    UNCLEAR = auto()
    """Code that the graph cannot resolve."""


@dataclass(frozen=True)
class Mention:
    path: str
    line: int
    start: int
    """In the file's decoded text."""
    meaning: Meaning


def whole_word(name: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![\w$]){re.escape(name)}(?![\w$])")


class Mentions:
    def __init__(self, graph: CodeGraph, symbol: Symbol) -> None:
        self._graph = graph
        self._symbol = symbol
        self._name = name = symbol.definition.name
        self._target = Target(symbol.path, symbol.definition.qualified)
        self._namesakes = [other for other in graph.definitions(name) if not self._is_same(other)]
        self._links = [link for link in graph.references(name) if link.target]
        self._is_only_one = is_code_like(name) and not self._namesakes

    def find(self, job: Job) -> Iterator[Mention]:
        """Changelogs tell of the past, and vendored code is another project's."""
        snapshot, word = self._graph.snapshot, whole_word(self._name)
        paths = [path for path, file in snapshot.files.items() if file.role not in (*NOT_AUTHORED, Role.CHANGELOG)]
        for path, content in snapshot.contents(paths, job):
            if self._name not in (text := decoded(content)):
                continue
            job.check()
            language = language_of(path) if path in self._graph.outlines else None
            root = syntax_tree(language, text.encode(errors="replace")) if language else None
            line, byte, previous = 1, 0, 0
            for found in word.finditer(text):
                passed, previous = text[previous : found.start()], found.start()
                line, byte = line + passed.count("\n"), byte + len(passed.encode(errors="replace"))
                before = text[max(found.start() - _RECEIVER_CHARACTERS, 0) : found.start()]
                if root and (node := root.descendant_for_byte_range(byte, byte + len(self._name.encode()))):
                    meaning = self._in_source(path, line, node, before)
                else:
                    meaning = self._in_prose(before) if snapshot.files[path].role is Role.DOCS else Meaning.TEXT
                yield Mention(path, line, found.start(), meaning)

    def _is_same(self, other: Symbol) -> bool:
        """Overloads and prototypes are one thing with their definition."""
        is_near = other.path == self._symbol.path or other.definition.declaration
        return is_near and other.definition.qualified == self._symbol.definition.qualified

    def _in_prose(self, before: str) -> Meaning:
        is_quoted = before.endswith("`") and not self._namesakes
        return Meaning.TALK if self._is_only_one or is_quoted else Meaning.TEXT

    def _in_source(self, path: str, line: int, node: Node, before: str) -> Meaning:
        if _is_comment(node):
            return self._in_prose(before)
        if not node.type.endswith(("identifier", "identifier_pattern", "constant", "name")):
            return self._in_string(path, node, before)
        if family_of(path) != family_of(self._symbol.path):
            return Meaning.TEXT
        if node.parent and node.parent.child_by_field_name(_LABELLED.get(node.parent.type, "")) == node:
            is_key = node.parent.type == "pair" or self._symbol.definition.kind == "field"
            return Meaning.UNCLEAR if is_key else Meaning.OTHER
        return self._in_code(path, line, node, before)

    def _in_string(self, path: str, node: Node, before: str) -> Meaning:
        """Two kinds of string are code: an entry in a list of exports, and a dotted path such as mocks take."""
        is_alone = node.text == self._name.encode()
        if is_alone and self._is_exported_by(path) and self._bare_meaning(path) is Meaning.USE:
            line = before.rpartition("\n")[2]
            return Meaning.USE if "__all__" in line or not line.strip(" \t'\"") else Meaning.TEXT
        owner = self._symbol.definition.owner or PurePosixPath(self._symbol.path).stem
        is_dotted_path = re.search(rf"""['"](?:\w+\.)*{re.escape(owner)}\.\Z""", before)
        return Meaning.USE if is_dotted_path else Meaning.TEXT

    def _in_code(self, path: str, line: int, node: Node, before: str) -> Meaning:
        outline = self._graph.outlines[path]
        for defined in outline.definitions:
            if defined.name == self._name and defined.line == line:
                return Meaning.USE if self._is_same(Symbol(path, defined)) else self._namesake_meaning()
        if receiver := _RECEIVER.search(before):
            meaning = self._member_meaning(path, (receiver[1] or "").replace("::", "."))
        elif any(p.name == self._name for defined in outline.definitions for p in defined.parameters or ()):
            return Meaning.OTHER if self._is_out_of_reach(path) else Meaning.UNCLEAR
        elif node.type == "shorthand_property_identifier" and not self._is_exported_by(path):
            return Meaning.UNCLEAR  # it is a key too
        else:
            meaning = self._bare_meaning(path)
        if meaning is not Meaning.UNCLEAR:
            return meaning
        is_sure = not receiver or receiver[1] in _SELF
        linked = {self._is_same(k.target) for k in self._links if k.target and (k.path, k.line) == (path, line)}
        if len(linked) == 1:
            if not linked.pop():
                return self._namesake_meaning()
            return Meaning.USE if is_sure or not self._symbol.definition.owner else Meaning.LIKELY
        if receiver:
            return Meaning.LIKELY if self._is_only_one and self._symbol.definition.owner else Meaning.UNCLEAR
        return Meaning.OTHER if self._is_out_of_reach(path) and not self._is_only_one else Meaning.UNCLEAR

    def _namesake_meaning(self) -> Meaning:
        """A member of the same name may override this one, or stand in for it."""
        return Meaning.UNCLEAR if self._symbol.definition.owner else Meaning.OTHER

    def _bare_meaning(self, path: str) -> Meaning:
        resolver = self._graph.resolvers.of(path)
        if target := resolver.lookup(path, self._name):
            return self._meaning_of(target)
        bound = [b for b in resolver.all_bindings(path) if self._name in (b.local, b.target and b.target.name)]
        if any(resolver.follow(binding.target) == self._target for binding in bound):
            return Meaning.USE  # imported under another name
        if self._symbol.definition.owner and not traits_of(path).implicit_self and path != self._symbol.path:
            return Meaning.OTHER
        return Meaning.UNCLEAR

    def _member_meaning(self, path: str, receiver: str) -> Meaning:
        resolver = self._graph.resolvers.of(path)
        if target := resolver.dotted(path, f"{receiver}.{self._name}"):
            return self._meaning_of(target)
        bound = resolver.bindings(path).get(receiver.partition(".")[0], ())
        is_foreign = bound and not any(binding.target for binding in bound)
        # An import that was not resolved may still lead to a function here, but hardly to a method.
        may_lead_here = self._is_only_one and not self._symbol.definition.owner
        return Meaning.OTHER if is_foreign and not may_lead_here else Meaning.UNCLEAR

    def _meaning_of(self, target: Target) -> Meaning:
        symbol = self._graph.symbol(target)
        return Meaning.USE if symbol and self._is_same(symbol) else Meaning.OTHER

    def _is_out_of_reach(self, path: str) -> bool:
        """Whether a bare name in this file cannot mean it."""
        is_seen = path == self._symbol.path or self._symbol.path in self._graph.uses.get(path, ())
        return not is_seen and self._bare_meaning(path) is not Meaning.USE

    def _is_exported_by(self, path: str) -> bool:
        return any(self._name in pair for pair in self._graph.outlines[path].exports or ())


def _is_comment(node: Node) -> bool:
    """Python's docstrings are comments too."""
    string = node.parent if node.type == "string_content" else None
    if string and string.parent and string.parent.type == "expression_statement":
        return True
    return "comment" in node.type
