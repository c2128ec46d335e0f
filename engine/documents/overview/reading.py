"""An order in which to read a project."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import islice, pairwise

from repotell.engine.code.graph import CodeGraph
from repotell.engine.code.purpose import readme
from repotell.engine.code.sources import folder_of, join
from repotell.engine.documents.overview.entry_points import EntryPoint
from repotell.engine.documents.overview.flow import FlowStep
from repotell.engine.text.paths import Role
from repotell.engine.text.templates import counted

_GUIDES = {
    "ARCHITECTURE.md": "notes on the design",
    "DESIGN.md": "notes on the design",
    "INTERNALS.md": "notes on the design",
    "CONTRIBUTING.md": "how changes are made here",
    "CONTRIBUTING.rst": "how changes are made here",
}
_MAX_SOURCES = 8


@dataclass(frozen=True)
class Reading:
    path: str
    reason: str


def reading_order(
    graph: CodeGraph,
    path: str | None,
    entries: Sequence[EntryPoint],
    flow: Sequence[FlowStep],
    key_files: Sequence[str],
    used_by: Mapping[str, int],
) -> list[Reading]:
    """From the outside in: the README, the way in, the main flow, what it rests on, and a test that shows it in use."""
    sources: dict[str, str] = {}
    if library := next((entry for entry in entries if entry.kind == "library" and not entry.guessed), None):
        sources[library.path] = "what users of the library get"
    for step, deeper in pairwise(flow):
        if deeper.depth > step.depth and (step.depth < 3 or step.path in key_files) and len(sources) < _MAX_SOURCES - 3:
            where = "continues" if step.depth else "starts"
            sources.setdefault(step.path, f"the main flow {where} in `{step.symbol}`")
    for file in key_files:
        if len(sources) < _MAX_SOURCES:
            uses = f"used by {counted(used_by[file], 'other file')}" if used_by[file] else "used by no other file"
            sources.setdefault(file, uses)
    opening = {first: "what it is for"} if (first := readme(graph.sources, path or "")) else {}
    known = {file.lower(): file for file in graph.snapshot.files if file.count("/") < 2}
    guides = {
        known[wanted]: reason
        for name, reason in _GUIDES.items()
        for folder in ("", "docs", ".github")
        if not path and (wanted := join(folder, name).lower()) in known
    }
    tested = ((test, f"shows `{file}` in use") for file in key_files if (test := _test_of(graph, file)))
    tests = dict(islice(tested, 1))
    return [Reading(file, reason) for file, reason in (opening | sources | tests | guides).items()]


def _test_of(graph: CodeGraph, path: str) -> str | None:
    """Of the tests that are named after the file, the one that uses most of it."""
    stem = re.escape(path.rpartition("/")[2].partition(".")[0])
    named = re.compile(rf"(?i)(?:^|/)(?:test_{stem}|{stem}[._]?(?:tests?|spec)|tests?/{stem})\.\w+$")
    users = (file for file, uses in graph.uses.items() if path in uses)
    tests = [file for file in users if graph.snapshot.files[file].role is Role.TEST and named.search(file)]
    return max(tests, key=lambda file: (folder_of(file) == folder_of(path), graph.uses[file][path]), default=None)
