"""Changed functions to which no chain of names leads from a test. Where a chain cannot be followed, one is assumed."""

import re
from collections.abc import Iterator

from repotell.engine.changes.symbols import SymbolChange
from repotell.engine.code.grouping import grouped
from repotell.engine.code.outline import CALLABLE, Definition, Outline
from repotell.engine.documents.review.code_change import CodeChange
from repotell.engine.documents.review.findings import Fault, Finding
from repotell.engine.text.paths import Role, is_tooling

_MOST_STEPS = 25
_MOST_NAMED = 4
_STARTED_UNNAMED = ("main", "init", "default", "_", "__getattr__", "__dir__")
_DOC_TEST = re.compile(r"```|>>> ")
_INLINE_TEST = re.compile(r"#\[.*\btest\b")
_INERT_DECORATORS = re.compile(
    r"@(?:staticmethod|classmethod|(?:\w+\.)?(?:cached_)?property)$|#\[(?:inline|must_use|allow)"
)
_NO_LOGIC = re.compile(r'(?s)""".*?"""|/\*.*?\*/|(?://|#)[^\n]*|"(?:\\.|[^"\\\n])*"|\'(?:\\.|[^\'\\\n])*\'|[\s,;]+')
_TEST_MARK = b"#[cfg(test)]"


def untested_logic(code: CodeChange) -> Iterator[Finding]:
    """One finding a file."""
    edited = [symbol for symbol in code.symbols if _is_shipped_function(code, symbol) and _changes_logic(code, symbol)]
    if not edited or not _has_tests(code):
        return
    reach = _Reach(code)
    unreached = ((s.path, s.definition) for s in edited if not reach.may_reach(s.path, s.definition))
    for path, functions in grouped(unreached).items():
        names = ", ".join(f"`{function.qualified}`" for function in functions[:_MOST_NAMED])
        more = f" and {len(functions) - _MOST_NAMED} more" if functions[_MOST_NAMED:] else ""
        text = f"No test names {names}{more}, or any code that uses {'them' if functions[1:] else 'it'}."
        yield Finding(Fault.UNTESTED, path, functions[0].line, text)


def _is_shipped_function(code: CodeChange, symbol: SymbolChange) -> bool:
    """An inner function is a part of the one around it."""
    file, function = code.change.after.files.get(symbol.path), symbol.new
    if not (file and function) or function.kind not in CALLABLE or function.declaration:
        return False
    is_inner = any(outer.kind in CALLABLE for outer in _around(code.change.after.outline(file.path), function)[1:])
    return file.role is Role.SOURCE and not (is_inner or is_tooling(file.path) or file.path.startswith("bin/"))


def _has_tests(code: CodeChange) -> bool:
    """Where nothing is tested, saying so of one function tells nobody anything."""
    files = code.change.after.files
    if any(files[path].role is Role.TEST for path in code.change.after.of_family(code.family)):
        return True
    return any(_TEST_MARK in content for content in code.mentions.contents.values())


def _changes_logic(code: CodeChange, symbol: SymbolChange) -> bool:
    """Comments, wording, layout and the signature's annotations are no logic."""
    if not symbol.old or not symbol.new or symbol.change != "changed":
        return symbol.change == "added"
    file = code.by_path[symbol.path]
    old, new = _logic(code.change.old_text(file), symbol.old), _logic(code.change.new_text(file), symbol.new)
    return old != new


def _logic(text: str | None, definition: Definition) -> str:
    whole = _NO_LOGIC.sub("", "\n".join((text or "").split("\n")[definition.line - 1 : definition.end_line]))
    return whole.replace(_NO_LOGIC.sub("", definition.signature), "", 1)


def _around(outline: Outline, definition: Definition) -> list[Definition]:
    """Itself, and each definition that encloses it."""
    chain = [definition]
    while chain[-1].parent >= 0:
        chain.append(outline.definitions[chain[-1].parent])
    return chain


def _has_alias(outline: Outline, name: str) -> bool:
    imported = {local for item in outline.imports for taken, local in item.names if taken == name}
    exported = {outer for outer, local in outline.exports or () if local == name}
    return bool((imported | exported) - {name, ""})


class _Reach:
    """Goes from a function to whatever spells its name, and on from there, until it meets a test."""

    def __init__(self, code: CodeChange) -> None:
        self._code, self._sources = code, code.change.after
        self._reached: set[str] = set()

    def may_reach(self, path: str, definition: Definition) -> bool:
        waiting, seen = [(path, definition)], set[str]()
        for path, user in waiting:
            if (names := self._ways_in(path, user)) is None or len(seen) > _MOST_STEPS:
                break
            fresh = [name for name in names if name not in seen]
            seen.update(fresh)
            users = [self._users(name) for name in fresh]
            if None in users:
                break
            waiting += [pair for found in users for pair in found or ()]
        else:
            return any(map(self._code.mentions.outside_code, seen))
        self._reached.add(definition.name)
        return True

    def _ways_in(self, path: str, definition: Definition) -> list[str] | None:
        """The names through which it is used. None if it is a test, or may be started without being named."""
        outline = self._sources.outline(path)
        chain = _around(outline, definition)
        marks = [mark for outer in chain for mark in outer.decorators]
        is_registered = any(not _INERT_DECORATORS.match(mark) for mark in definition.decorators)
        if is_registered or any(map(_INLINE_TEST.match, marks)) or definition.qualified in _STARTED_UNNAMED:
            return None
        if outline.program or _DOC_TEST.search(definition.doc):
            return None
        if any(outer.kind == "impl" and outer.bases for outer in chain):
            return None
        names = [outer.name for outer in chain if outer is definition or outer.kind in CALLABLE][-1:]
        if definition.owner:
            # An override, a constructor or a method of an interface is called by whoever has the object.
            is_special = definition.name.startswith("__") or definition.name in ("constructor", "initialize")
            is_special = is_special or any(not outer.visible for outer in chain[1:])
            is_duck = self._code.traits.resolver == "go" and definition.visible
            if is_special or is_duck or any(outer.bases for outer in chain):
                names.append(definition.owner.rpartition(".")[2])
        return names

    def _users(self, name: str) -> list[tuple[str, Definition]] | None:
        """The definitions that spell it. None if a test does, or code that runs as its file is loaded."""
        mentions, files = self._code.mentions, self._sources.files
        if name in self._reached or any(files[path].role is Role.TEST for path in mentions.files(name)):
            return None
        self._sources.load(paths := [path for path in mentions.files(name) if files[path].role is Role.SOURCE])
        users = []
        for path in paths:
            outline = self._sources.outline(path)
            around = {line: outline.enclosing(line) for line in mentions.lines(path, name)}
            users += [(path, user) for user in dict.fromkeys(around.values()) if user and user.name != name]
            if _has_alias(outline, name):
                return None
            if None in around.values():
                uses = (use for use in mentions.occurrences(path, name) if not use.imports and not use.binds)
                if any(around.get(use.line) is None for use in uses):
                    return None
        return users
