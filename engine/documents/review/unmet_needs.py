"""Code that asks for a renamed definition without calling it: an interface, or a test that names a fixture."""

import re
from collections.abc import Iterator

from repotell.engine.changes.symbols import SymbolChange
from repotell.engine.documents.review.code_change import CodeChange, fate_of, is_stub
from repotell.engine.documents.review.findings import Fault, Finding


def unmet_needs(code: CodeChange, name: str, symbols: list[SymbolChange]) -> Iterator[Finding]:
    yield from _unimplemented(code, name, symbols)
    yield from _lost_fixture(code, name, symbols[0])


def _unimplemented(code: CodeChange, name: str, symbols: list[SymbolChange]) -> Iterator[Finding]:
    """An interface that still asks for a method, when each one of that name was renamed."""
    renamed = [s for s in symbols if s.change == "renamed" and s.definition.kind == "method"]
    outlines = {path: code.change.after.outline(path) for path in code.mentions.files(name) if not is_stub(path)}
    left = [(path, found) for path, outline in outlines.items() for found in outline.definitions if found.name == name]
    if not renamed or renamed[0].definition.declaration or not all(found.declaration for _, found in left):
        return
    for path, found in left:
        if found.parent >= 0 and outlines[path].definitions[found.parent].kind == "interface":
            text = f"`{found.owner}` still asks for `{name}`, which {fate_of(renamed[0])}."
            yield Finding(Fault.BROKEN_CALLER, path, found.line, text)


def _lost_fixture(code: CodeChange, name: str, symbol: SymbolChange) -> Iterator[Finding]:
    """pytest gives a test the fixture that its parameter names, with no import."""
    if symbol.change != "renamed" or not any("fixture" in mark for mark in symbol.definition.decorators):
        return
    paths = code.mentions.files(name)
    defined = [(path, found) for path in paths for found in code.change.after.outline(path).definitions]
    is_quoted = any(re.search(rf"[\"'][\w, ]*\b{name}\b[\w, ]*[\"']".encode(), code.mentions.content(p)) for p in paths)
    if is_quoted or any(found.name == name for _, found in defined):  # a mark or another fixture may supply it
        return
    for path, found in defined:
        is_injected = found.name.startswith("test") or any("fixture" in mark for mark in found.decorators)
        if is_injected and any(parameter.name == name for parameter in found.parameters or ()):
            yield Finding(Fault.BROKEN_CALLER, path, found.line, f"Asks for `{name}`, which {fate_of(symbol)}.")
