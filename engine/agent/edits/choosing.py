"""Which draft a place calls for, if any."""

import re
from pathlib import PurePosixPath

from repotell.engine.agent.edits.drafts import Addition, Draft, Rewrite, RewriteFile
from repotell.engine.agent.edits.new_test import NewTest
from repotell.engine.agent.edits.places import Place
from repotell.engine.agent.edits.source_file import SourceFile
from repotell.engine.agent.edits.wording import is_code_like
from repotell.engine.agent.tools.encodings import decoded
from repotell.engine.agent.tools.registry import ToolError
from repotell.engine.agent.tools.workbench import Workbench
from repotell.engine.code.graph import CodeGraph, Symbol
from repotell.engine.code.languages import family_of, traits_of
from repotell.engine.text.paths import Role


def draft_for(bench: Workbench, place: Place, task: str) -> Draft | None:
    try:
        if place.intent == "test" and place.symbol:
            return _new_test(bench, place.graph, place.path, place.symbol, task)
        file = _read(bench, place.path)
    except ToolError:
        return None
    if place.intent == "add":
        addition = Addition(file, task, place.new, place.symbol.definition.qualified if place.symbol else "")
        return addition if addition.neighbours else None
    if not place.symbol:
        return RewriteFile(file, task) if file.lines else None
    definition = file.defined(place.symbol.definition.qualified)
    if not definition or not file.has_lines_of_its_own(definition):
        return None
    named = _other_signatures(place.graph, task, place.symbol)
    return Rewrite(file, task, definition, named, is_used=bool(place.graph.callers(place.symbol)))


def _other_signatures(graph: CodeGraph, task: str, edited: Symbol) -> list[str]:
    words = filter(is_code_like, dict.fromkeys(re.findall(r"\w+(?:\.\w+)*", task)))
    found = (symbols[0] for word in words if len(symbols := graph.definitions(word)) == 1)
    return [f"{symbol.path}: {symbol.definition.signature}" for symbol in found if symbol != edited]


def _read(bench: Workbench, path: str) -> SourceFile:
    return SourceFile(path, decoded(bench.read(path)))


def _new_test(bench: Workbench, graph: CodeGraph, path: str, symbol: Symbol, task: str) -> NewTest | None:
    is_new = not bench.scratch.locate(path, writing=True)[1].exists()
    if not traits_of(path).tests_stand_alone or family_of(path) != family_of(symbol.path):
        return None
    source = _read(bench, symbol.path)
    if not (tested := source.defined(symbol.definition.qualified)):
        return None
    file = SourceFile(path, "") if is_new else _read(bench, path)
    sample = file if file.text.strip() else _nearest_test_file(bench, graph, path)
    return NewTest(file, task, source, tested, sample, _python_import(graph, symbol))


def _nearest_test_file(bench: Workbench, graph: CodeGraph, path: str) -> SourceFile | None:
    """The shortest in the same folder."""
    folder = PurePosixPath(path).parent
    near = [
        other
        for other, outline in graph.outlines.items()
        if graph.snapshot.files[other].role is Role.TEST and PurePosixPath(other).parent == folder
        if outline.imports and family_of(other) == family_of(path) and not other.endswith("conftest.py")
    ]
    return _read(bench, min(near, key=lambda other: (graph.outlines[other].lines, other))) if near else None


def _python_import(graph: CodeGraph, symbol: Symbol) -> str:
    """A module's name starts at the outermost folder that is a package."""
    if traits_of(symbol.path).resolver != "python":
        return ""
    file = PurePosixPath(symbol.path)
    packages = [folder for folder in file.parents if folder.name and f"{folder}/__init__.py" in graph.snapshot.files]
    if not packages and file.parent.name not in ("", "src"):
        return ""
    module = file.relative_to(packages[-1].parent if packages else file.parent).with_suffix("")
    name = symbol.definition.qualified.partition(".")[0]
    return f"from {'.'.join(module.parts).removesuffix('.__init__')} import {name}"
