"""The main flows through the code, along calls that really are there."""

import math
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace

from repotell.engine.code import purpose
from repotell.engine.code.dispatch.callees import Reached, Way
from repotell.engine.code.dispatch.hierarchy import target_of
from repotell.engine.code.dispatch.sites import Dispatch
from repotell.engine.code.dispatch.syntax import Call, is_constructor, is_on_self, written
from repotell.engine.code.graph import CodeGraph, Symbol
from repotell.engine.code.grouping import grouped
from repotell.engine.code.imports.base import Target
from repotell.engine.code.outlines import outlines_fingerprint
from repotell.engine.documents.overview.entry_points import EntryPoint
from repotell.engine.documents.overview.flow import Flow, FlowStep
from repotell.engine.documents.overview.quotes import summary_of
from repotell.engine.documents.overview.tracing.drawing import draw
from repotell.engine.documents.overview.tracing.promise import by_promise
from repotell.engine.documents.overview.tracing.starts import Starts
from repotell.engine.documents.overview.tracing.steps import Path
from repotell.engine.documents.overview.tracing.usage import examples_in
from repotell.engine.documents.overview.tracing.web import Web
from repotell.engine.documents.overview.tracing.weights import name_weight, words
from repotell.engine.repository import Repository
from repotell.engine.text.descriptions import first_sentence
from repotell.engine.text.paths import ROLE_RULES, within
from repotell.indexes.cache import digest
from repotell.job import Job

_MOST_FLOWS, _LARGE = 3, 10_000  # lines of source
_MAIN_STEPS, _MAIN_STEPS_IF_LARGE, _FEWEST_MAIN_STEPS, _MAIN_TRIES = 12, 14, 3, 3
_FURTHER_STEPS, _FEWEST_FURTHER_STEPS, _FURTHER_TRIES = 10, 6, 8
_MOST_REPEATED, _FURTHER_EVIDENCE, _FURTHER_PROMISE = 0.25, 0.2, 0.15
_PROGRAMS, _SEEN = 3, 0.02
_PROGRAM, _PROGRAM_OF_LIBRARY = 4.0, 0.2  # as evidence, where the function that users call most has 1
_HANDLER, _MOST_HANDLERS = 0.2, 10


_GUIDE = re.compile(r"(?i)\bdocs?/(?:[\w-]+/)?(?:quick.?start|getting.?started|intro(?:duction)?|usage)\.(?:md|rst)$")
_MOST_GUIDES = 3  # which are tried where the README has no example
_MAKERS = (
    "repotell.engine.code",
    "repotell.engine.code.dispatch",
    "repotell.engine.code.imports",
    "repotell.engine.documents.overview.flow",
    "repotell.engine.documents.overview.quotes",
    "repotell.engine.documents.overview.tracing",
    "repotell.engine.text.descriptions",
    "repotell.engine.text.sequence_diagram",
)


def main_flows(
    repository: Repository,
    graph: CodeGraph,
    files: Collection[str],
    entries: Sequence[EntryPoint],
    folder: str,
    job: Job,
) -> list[Flow]:
    """Kept until the working tree changes."""
    stored = repository.cache("flows", list[Flow], outlines_fingerprint(*_MAKERS, *ROLE_RULES))
    key = digest(graph.snapshot.key, sorted(graph.sources.unread), list(files), list(entries), folder)
    if (flows := stored.get(key)) is None:
        stored.put(key, flows := _find_flows(graph, files, entries, folder, job))
        stored.keep_only([key])
    return flows


def _find_flows(
    graph: CodeGraph, files: Collection[str], entries: Sequence[EntryPoint], folder: str, job: Job
) -> list[Flow]:
    """None where no start leads anywhere, and more than one only for a large project."""
    files = dict.fromkeys(path for path in files if path in graph.outlines)
    programs = [entry for entry in entries if entry.kind in ("command", "program")][:_PROGRAMS]
    dispatch = Dispatch(graph, files)
    examples = list(_examples(graph, programs, folder))
    starts = Starts(graph, dispatch, files, examples)
    web = Web(dispatch, _subject(graph, folder), job)
    evidence, is_library = starts.ranked(web.subject), starts.is_shown_as_library()
    if programs and programs[0].kind == "command":  # a server's examples may only show what it serves
        is_library &= any(entry.name.lower() in text.lower() for entry in entries if entry.name for text in examples)
    mains = [
        main for entry in programs if (main := graph.symbol(Target(entry.path, entry.symbol))) and main.path in files
    ]
    for place, main in enumerate(mains):
        evidence[main] = (_PROGRAM_OF_LIBRARY if is_library else _PROGRAM) / math.sqrt(1 + place)
    handlers = [] if is_library else [*starts.routes(), *(starts.commands() if programs else ())]
    for handler in sorted(handlers, key=lambda one: one.definition.line - one.definition.end_line)[:_MOST_HANDLERS]:
        evidence[handler] = max(
            evidence.get(handler, 0), _HANDLER * min(1, name_weight(handler.definition.owner, web.subject))
        )
    if programs and all(entry.kind != "library" for entry in entries):  # what nothing is seen to call is no way in
        evidence = {symbol: strength for symbol, strength in evidence.items() if strength >= _SEEN}
    best = by_promise(web, evidence)
    if mains and not is_library:  # what a program's tests call is no way in, unless its name says that it works
        best = {s: best[s] for s in best if s in (*mains, *handlers) or name_weight(s.definition.name, web.subject) > 1}
    is_large = sum(graph.outlines[file].lines for file in files) >= _LARGE
    room = _MAIN_STEPS_IF_LARGE if is_large else _MAIN_STEPS
    # Where one overload of a start leads nowhere, another may.
    overloads = list(grouped((target_of(start), start) for start in best).values())[:_MAIN_TRIES]
    tried = ((start, *_flow(web, start, starts.maker(start), room)) for same in overloads for start in same)
    if not (found := next((one for one in tried if len(one[1].steps) >= _FEWEST_MAIN_STEPS), None)):
        return []
    start, flow, path = found
    if not is_large:
        return [flow]
    if start in mains and not is_library:  # a program has one way in, and its other flows branch off from that
        others = _tested_branches(web, path, evidence)
    else:
        used = (symbol for symbol in best if evidence[symbol] >= _FURTHER_EVIDENCE)
        others = [symbol for symbol in used if best[symbol] >= _FURTHER_PROMISE * best[start]]
    return _with_further(web, flow, others)


def _examples(graph: CodeGraph, programs: Sequence[EntryPoint], folder: str) -> Iterator[str]:
    """A command that is a script with no `main` uses the project as an example does."""
    if programs and programs[0].kind == "command" and not programs[0].symbol:
        yield graph.snapshot.read(programs[0].path) or ""
    guides = sorted((path for path in graph.snapshot.files if within(path, folder) and _GUIDE.search(path)), key=len)
    for page in filter(None, [purpose.readme(graph.sources, folder), *guides[:_MOST_GUIDES]]):
        if examples := list(examples_in(graph.snapshot.read(page) or "")):
            yield from examples
            return


def _subject(graph: CodeGraph, folder: str) -> frozenset[str]:
    """The words in which the project describes itself, also without their endings."""
    said = words(first_sentence(purpose.introduction(graph.sources, folder, "").text))
    return said | {word[:length] for word in said for length in range(3, len(word))}


def _tested_branches(web: Web, path: Path, evidence: Mapping[Symbol, float]) -> list[Symbol]:
    """The large calls that a program's main flow left out, by how much the tests call what they lead to."""
    least = _FURTHER_PROMISE * web.work(web.reach(path.start))
    tested = {
        web.symbols[branch]: sum(evidence.get(web.symbols[function], 0) * reach[function] for function in reach)
        for branch, reach in path.left_out().items()
        if web.work(reach) >= least and name_weight(web.symbols[branch].definition.name, web.subject) > 1
    }
    return sorted((branch for branch in tested if tested[branch] >= _FURTHER_EVIDENCE), key=lambda one: -tested[one])


def _with_further(web: Web, main: Flow, starts: Sequence[Symbol]) -> list[Flow]:
    """Steps are compared by name, so that an asynchronous twin is not told again."""
    flows = [main]
    for start in starts[:_FURTHER_TRIES]:
        told = {step.symbol.rpartition(".")[2] for flow in flows for step in flow.steps}
        if len(flows) < _MOST_FLOWS and start.definition.name not in told:
            flow, _ = _flow(web, start, None, _FURTHER_STEPS)
            repeated = sum(step.symbol.rpartition(".")[2] in told for step in flow.steps)
            if len(flow.steps) >= _FEWEST_FURTHER_STEPS and repeated <= _MOST_REPEATED * len(flow.steps):
                flows.append(flow)
    return flows


def _flow(web: Web, start: Symbol, maker: Symbol | None, room: int) -> tuple[Flow, Path]:
    steps = [_step(Reached(symbol), 0) for symbol in (maker, start) if symbol]
    name = steps[-1].symbol
    path = Path(web, web.number(start), room + 1 - len(steps))
    steps += (_step(edge.reached, depth, edge.call) for depth, edge in path.steps())
    types = [_type_of(web, symbol) for symbol in (maker, start) if symbol]
    above = types[-1:]
    for depth, edge in path.steps():
        own, called = _type_of(web, edge.reached.symbol), edge.reached.symbol.definition
        is_same_object = edge.reached.way is Way.DIRECT and is_on_self(edge.call) and not is_constructor(called)
        if own and is_same_object:  # an inherited method is drawn on the object that has it
            own = above[depth - 1] or own
        above[depth:] = [own]
        types.append(own)
    return Flow(name, tuple(steps), draw(steps, types)), path


def _type_of(web: Web, symbol: Symbol) -> str:
    owner = web.dispatch.types.owner(symbol)
    if (block := web.dispatch.types.enclosing(symbol)) and block.kind == "impl" and block.bases:
        parameters = block.signature.partition(" for ")[0]
        if re.search(rf"(^impl<|, ){re.escape(block.name)}[:,>]", parameters):  # `T` alone says nothing
            return f"impl {block.bases[0]} for {block.name}"
    return owner.name.rpartition(".")[2].removeprefix("default") if owner else ""


def _step(reached: Reached, depth: int, call: Call | None = None) -> FlowStep:
    path, own = reached.symbol.path, reached.symbol.definition
    name = own.qualified.removeprefix("default.")  # the members of an exported object that has no name
    if name == "default" and call and reached.way is Way.DIRECT:  # it has only the name that its caller gave it
        reached = replace(reached, through=written(call))
    called_at = call.line if call else None
    return FlowStep(depth, name, path, own.line, summary_of(own), called_at, reached.through, reached.way.value)
