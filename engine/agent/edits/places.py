"""From a reading of the task to the one place in the repository that it means."""

import re
from dataclasses import dataclass
from pathlib import PurePosixPath

from repotell.engine.agent.edits.wording import Intent, Reading, readings
from repotell.engine.code.graph import CodeGraph, Symbol, code_graph
from repotell.engine.code.languages import language_of
from repotell.engine.code.outline import CALLABLE, TYPES, VALUES
from repotell.engine.repository import Repository
from repotell.engine.text.paths import NOT_AUTHORED, Role, classify
from repotell.job import Job


@dataclass(frozen=True)
class Place:
    graph: CodeGraph
    intent: Intent
    path: str
    """The file to edit."""
    symbol: Symbol | None = None
    """What is changed, added to or tested. Without one, it is the file."""
    new: str = ""


def find_place(repository: Repository, job: Job, task: str) -> Place | None:
    if not (possible := readings(task)):
        return None
    graph = code_graph(repository, job)
    place = next(filter(None, (_place(graph, reading) for reading in possible)), None)
    return None if not place or _names_another_file(place, task) else place


def _names_another_file(place: Place, task: str) -> bool:
    own = {place.path, place.symbol.path if place.symbol else ""}
    named = (_files(place.graph, word) for word in re.findall(r"[\w./-]+\.\w+", task))
    return any(files and own.isdisjoint(files) for files in named)


def _place(graph: CodeGraph, reading: Reading) -> Place | None:
    if reading.intent == "add":
        return _place_to_add(graph, reading)
    if reading.intent == "test":
        symbol = _symbol(graph, reading.name, "")
        path = _test_file(graph, symbol, reading.holder) if symbol else None
        return Place(graph, "test", path, symbol) if path else None
    if files := _files(graph, reading.name):
        return Place(graph, "change", files[0]) if reading.intent == "change" and len(files) == 1 else None
    symbol = _constant(graph, reading.name) if " " in reading.name else _symbol(graph, reading.name, reading.holder)
    return Place(graph, reading.intent, symbol.path, symbol, reading.new.rpartition(".")[2]) if symbol else None


def _place_to_add(graph: CodeGraph, reading: Reading) -> Place | None:
    owner, files = _symbol(graph, reading.holder, ""), _modules(graph, reading.holder)
    if owner and owner.definition.kind in TYPES:
        place, qualified = (
            Place(graph, "add", owner.path, owner, reading.new),
            f"{owner.definition.qualified}.{reading.new}",
        )
    elif len(files) == 1 and not owner:
        place, qualified = Place(graph, "add", files[0], None, reading.new), reading.new
    else:
        return None
    is_taken = any(found.qualified == qualified for found in graph.outlines[place.path].definitions)
    return None if is_taken or not reading.new.isidentifier() else place


def _symbol(graph: CodeGraph, name: str, holder: str) -> Symbol | None:
    """The only one of that name, or else the only one in the project's source."""
    found = [symbol for symbol in graph.definitions(name) if _is_authored(graph, symbol.path)]
    if holder:
        files = _modules(graph, holder)
        found = [s for s in found if s.path in files or f".{s.definition.owner}".endswith(f".{holder}")]
    found = [symbol for symbol in found if not symbol.definition.declaration]
    found = [symbol for symbol in found if graph.snapshot.files[symbol.path].role is Role.SOURCE] or found
    return found[0] if len(found) == 1 and found[0].definition.kind in CALLABLE | TYPES | VALUES else None


def _constant(graph: CodeGraph, words: str) -> Symbol | None:
    """The words "tax rate" are `TAX_RATE`, `tax_rate` or `taxRate`."""
    first, *rest = parts = words.lower().split()
    spellings = ("_".join(parts), "_".join(parts).upper(), first + "".join(word.title() for word in rest))
    found = [symbol for spelling in spellings for symbol in graph.definitions(spelling)]
    is_value = len(found) == 1 and found[0].definition.kind in ("constant", "variable")
    return found[0] if is_value and _is_authored(graph, found[0].path) else None


def _files(graph: CodeGraph, written: str) -> list[str]:
    """By its path, or the end of that."""
    wanted = written.replace("\\", "/").removeprefix("./")
    found = [path for path in graph.snapshot.files if f"/{path}".endswith(f"/{wanted}") and _is_authored(graph, path)]
    return [wanted] if wanted in found else found


def _modules(graph: CodeGraph, written: str) -> list[str]:
    """Source files, which may be named without their suffix."""
    ending = "/" + written.replace(".", "/")
    found = _files(graph, written) or [p for p in graph.outlines if f"/{p.rpartition('.')[0]}".endswith(ending)]
    return [path for path in found if path in graph.outlines and _is_authored(graph, path)]


def _test_file(graph: CodeGraph, symbol: Symbol, written: str) -> str | None:
    """The one that the task names, which may be new, or else the one named after the symbol's file."""
    if written:
        written = written.strip("`'\"")
        found = _files(graph, written) or ([written] if "/" in written else [])
    else:
        stem = re.escape(PurePosixPath(symbol.path).stem.lstrip("_"))
        namesake = re.compile(rf"test_{stem}|{stem}[._-](?:test|spec)|{stem}")
        found = [path for path in graph.outlines if namesake.fullmatch(PurePosixPath(path).stem)]
    found = [path for path in found if classify(path) is Role.TEST and language_of(path)]
    return found[0] if len(found) == 1 else None


def _is_authored(graph: CodeGraph, path: str) -> bool:
    return graph.snapshot.files[path].role not in NOT_AUTHORED
