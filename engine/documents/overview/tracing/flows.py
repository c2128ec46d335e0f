"""One main flow through the code, along calls that really are there."""

import math
import re
from collections.abc import Collection, Iterator, Sequence

from repotell.engine.code.graph import CodeGraph, Link, Symbol
from repotell.engine.code.imports.base import Target
from repotell.engine.code.outline import CALLABLE
from repotell.engine.code.repo_map import leading_definitions
from repotell.engine.documents.overview.entry_points import EntryPoint
from repotell.engine.documents.overview.flow import Flow, FlowStep
from repotell.engine.documents.overview.tracing.drawing import draw
from repotell.engine.text.descriptions import first_sentence
from repotell.job import Job

_MAX_DEPTH, _MAX_BRANCHES, _MAX_STEPS = 9, 3, 20
_LOOK_AHEAD, _MAX_REACH = 6, 250
_HELPER_USERS = 12
_FADING, _PREPARING, _WORKING = 0.85, 0.3, 2.5  # factors of a step's reach
_PROGRAM, _SERVER_DOOR, _FRONT_DOOR = 8, 6, 1.5  # how good a start each is, where any public function is 1
_FIRST_FEW = 3
_SERVER_DOORS = frozenset({"__call__", "ServeHTTP", "call"})
"""How a server enters a web framework in Python, Go, and Rust or Ruby."""

_FRONT_DOORS = frozenset({"handle", "serve", "run", "Run", "dispatch", "execute", "main"})
_SIDE_ISSUES = re.compile(
    r"abort|assert|clean(up)?|clone|close|debug|deprecate|destroy|die|dump|err(or)?|exception|fail|fallback|fatal|free|help"
    r"|infof|errorf|log|panic|printf?|redirect|report|exit|teardown|test|trace|usage|validate|version|warn(ing)?"
)
_PREPARING_WORDS = frozenset({"arg", "config", "init", "option", "parse", "post", "prepare", "remove", "setup"})
_WORKING_WORDS = frozenset({"call", "dispatch", "execute", "main", "perform", "process", "run", "transfer"})


def _words(symbol: Symbol) -> set[str]:
    return {re.sub(r"(?<!s)s$", "", word.lower()) for word in re.findall(r"[A-Z]?[a-z]+", symbol.definition.name)}


class _Tracer:
    def __init__(self, graph: CodeGraph, files: Collection[str], job: Job) -> None:
        self._graph, self._files, self._job = graph, files, job
        self._calls: dict[Symbol, list[tuple[Link, Symbol]]] = {}

    def calls(self, symbol: Symbol) -> list[tuple[Link, Symbol]]:
        """Without logging, error handling and the helpers that everything uses."""
        if symbol not in self._calls:
            self._job.check()
            self._calls[symbol] = [
                (link, target)
                for link in self._graph.callees(symbol)
                if (target := link.target) and target.definition.kind in CALLABLE and target.path in self._files
                if self._graph.used_names.get(target.path, {}).get(target.definition.qualified, 0) < _HELPER_USERS
                or target.definition.end_line - target.definition.line > 40
                or len(self._graph.callees(target)) > 1
                if not any(map(_SIDE_ISSUES.fullmatch, _words(target))) and not target.definition.declaration
            ]
        return self._calls[symbol]

    def reach(self, start: Symbol, avoiding: Collection[Symbol] = ()) -> float:
        """How much code it sets going, with what is further away counting for less."""
        seen, level, total = {start, *avoiding}, [start], 0.0
        for depth in range(_LOOK_AHEAD):
            total += _FADING**depth * sum(math.sqrt(1 + s.definition.end_line - s.definition.line) for s in level)
            level = list({target: None for s in level for _, target in self.calls(s) if target not in seen})
            level = level[: max(0, _MAX_REACH - len(seen))]
            seen.update(level)
        words = _words(start)
        if words & _PREPARING_WORDS:
            return total * _PREPARING
        return total * _WORKING if words & _WORKING_WORDS else total

    def familiarity(self, symbol: Symbol) -> float:
        return 1 + math.log1p(self._graph.used_names.get(symbol.path, {}).get(symbol.definition.qualified, 0))

    def trace(self, symbol: Symbol, depth: int, line: int | None, shown: set[Symbol]) -> Iterator[FlowStep]:
        """The main calls of each step in their order, going deeper only into the one that leads furthest."""
        yield _step(symbol, depth, line)
        ahead = [call for call in self.calls(symbol) if call[1] not in shown] if depth < _MAX_DEPTH else []
        weights = {target: self.reach(target, shown) * self.familiarity(target) ** 0.2 for _, target in ahead}
        room = max(1, min(_MAX_BRANCHES, _MAX_STEPS - len(shown) - (_MAX_DEPTH - depth)))
        chosen = sorted(weights, key=lambda target: -weights[target])[:room]
        shown.update(chosen)
        for link, target in ahead:
            if target == chosen[0]:
                yield from self.trace(target, depth + 1, link.line, shown)
            elif target in chosen:
                yield _step(target, depth + 1, link.line)


def _step(symbol: Symbol, depth: int, called_at: int | None) -> FlowStep:
    own = symbol.definition
    return FlowStep(depth, own.qualified, symbol.path, own.line, first_sentence(own.doc, 120), called_at)


def main_flows(
    graph: CodeGraph, files: Collection[str], entries: Sequence[EntryPoint], key_files: Sequence[str], job: Job
) -> list[Flow]:
    """From a program's start or a key module's front door, whichever sets most of the project going."""
    starts: dict[Symbol, float] = {}
    fronts = [entry.path for entry in entries if entry.kind == "library" and entry.path in key_files][:1]
    for place, path in enumerate(dict.fromkeys([*fronts, *key_files])):
        public = [d for _, d in leading_definitions(graph, path) if d.kind in CALLABLE and d.public]
        lateness = 1 + place / 4
        starts |= {Symbol(path, found): 1 / lateness for found in public[:4]}
        for found in (d for d in graph.outlines[path].definitions if d.kind in CALLABLE and d.public):
            if found.name in _SERVER_DOORS and place < _FIRST_FEW:
                starts[Symbol(path, found)] = _SERVER_DOOR / lateness
            elif found.name in _FRONT_DOORS:
                starts[Symbol(path, found)] = _FRONT_DOOR / lateness
    for place, entry in enumerate([entry for entry in entries if entry.kind in ("command", "program")][:_FIRST_FEW]):
        if symbol := graph.symbol(Target(entry.path, entry.symbol)):
            starts[symbol] = _PROGRAM / (1 + place)
    tracer = _Tracer(graph, files, job)
    start = max(
        filter(tracer.calls, starts),
        key=lambda symbol: starts[symbol] * (tracer.reach(symbol) * tracer.familiarity(symbol)) ** 0.7,
        default=None,
    )
    steps = tuple(tracer.trace(start, 0, None, {start})) if start else ()
    return [Flow(steps[0].symbol, steps, draw(steps))] if steps else []
