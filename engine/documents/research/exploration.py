"""One round of research in one repository: search, follow the calls from what is found, and read its history."""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from repotell.engine.code.graph import CodeGraph, Symbol, code_graph
from repotell.engine.code.outline import CALLABLE
from repotell.engine.documents.answer import provenance
from repotell.engine.documents.answer.findings import Finding, from_commit, from_place
from repotell.engine.documents.answer.matching_commits import matching_commits
from repotell.engine.documents.answer.reader import Place, Reader, share
from repotell.engine.documents.answer.topic import Topic
from repotell.engine.documents.answer.unanswerable import coverage_of_topic
from repotell.engine.text.markdown import code
from repotell.engine.text.paths import Role
from repotell.engine.text.templates import counted
from repotell.indexes.history import Commit

_SEEDS = 4
_SUPPORTING = 2
_DEPTH = 2
_WIDTH = (10, 14)
_FOLLOWED_SHOWN = 6
_COMMITS = 6
_BLAMERS = 4


@dataclass(frozen=True)
class Trail:
    """Each list is best first."""

    code: Sequence[Finding] = ()
    followed: Sequence[Finding] = ()
    history: Sequence[Finding] = ()
    supporting: Sequence[Finding] = ()
    absent: Sequence[str] = ()


@dataclass(frozen=True)
class _Stop:
    """A place on the way, with the chain of calls that led there from a search hit."""

    place: Place
    symbol: Symbol | None
    route: str
    promise: float
    depth: int = 0


def explore(topic: Topic, step: Callable[[str], None]) -> Trail:
    reader, query = topic.reader, topic.question.subject
    hits, pointed, weights = topic.passages.ranked(12), reader.pointed_at(topic.question), reader.weights(query)
    coverage = coverage_of_topic(topic, pointed)
    hits = [] if coverage.unanswerable else [hit for hit in hits if hit.score > hits[0].score - 4.5]
    places = [Place.of_hit(hit) for hit in hits if reader.role(hit.path) is Role.SOURCE]
    if pointed and pointed.end_line - pointed.start_line <= 120:
        places = [pointed, *(place for place in places if not place.overlaps(pointed))]
    places = places[:_SEEDS] or [Place.of_hit(hit) for hit in hits[:_SEEDS]]
    docs = [] if coverage.unanswerable else topic.passages.best([Role.DOCS], 6)
    others = [Place.of_hit(hit) for hit in [*docs, *hits] if reader.role(hit.path) is not Role.SOURCE]
    others = [place for place in dict.fromkeys(others) if share(weights, reader.passage(place)) >= 0.5][:_SUPPORTING]
    mentions = matching_commits(reader, query, 3) if reader.has_history else []
    counts = counted(len(places), "passage"), counted(len(others), "related page"), counted(len(mentions), "commit")
    step(f"Searched for “{query.text[:120]}”: {', '.join(counts)}")
    stops = _follow(reader, places, weights, step) if places else []
    commits = _history(reader, stops, mentions, weights, step) if reader.has_history else []
    # The code to which a cited commit belongs is shown before other code on the way.
    explained = {stop.place for _, stop in commits if stop}
    followed = sorted((stop for stop in stops if stop.depth), key=lambda s: (s.place not in explained, -s.promise))
    return Trail(
        [from_place(reader, place, weights) for place in places],
        [from_place(reader, stop.place, weights, f"Reached by {stop.route}.") for stop in followed[:_FOLLOWED_SHOWN]],
        [from_commit(reader, commit, _reached(stop)) for commit, stop in commits],
        [from_place(reader, place, weights) for place in others],
        coverage.absent,
    )


def _reached(stop: _Stop | None) -> str:
    if not stop:
        return "Found by its message."
    return f"Changed {code(stop.place.title or stop.place.path)}" + (
        f", reached by {stop.route}." if stop.depth else "."
    )


def _follow(
    reader: Reader, places: Sequence[Place], weights: Mapping[str, float], step: Callable[[str], None]
) -> list[_Stop]:
    """The hits, and the most promising of what lies within two calls of them, either way."""
    graph = code_graph(reader.repository, reader.job)
    stops = [
        _Stop(place, _symbol(graph, place), code(place.title.rpartition(".")[2] or place.path), 1 / (1 + order / 2))
        for order, place in enumerate(places)
    ]
    for depth in range(1, _DEPTH + 1):
        reached: dict[Place, _Stop] = {}
        for stop in (stop for stop in stops if stop.depth == depth - 1):
            reader.job.check()
            for onward in _neighbours(reader, graph, stop, weights):
                known = reached.get(onward.place)
                if not (known and known.promise >= onward.promise) and not any(
                    onward.place.overlaps(s.place) for s in stops
                ):
                    reached[onward.place] = onward
        if chosen := sorted(reached.values(), key=lambda stop: -stop.promise)[: _WIDTH[depth - 1]]:
            names = ", ".join(dict.fromkeys(stop.place.name for stop in chosen[:5]))
            more = f" and {len(chosen) - 5} more" if len(chosen) > 5 else ""
            step(f"Followed callers and callees{' once more' * (depth > 1)}: {names}{more}")
        stops += chosen
    values = {
        place: _Stop(place, None, f"{stop.route} → {code(place.title)}", stop.promise * 0.8, stop.depth + 1)
        for stop in reversed(stops)
        for place in reader.constants(stop.place)[:2]
        if not any(place.overlaps(other.place) for other in stops)
    }
    return stops + sorted(values.values(), key=lambda stop: -stop.promise)[:6]


def _symbol(graph: CodeGraph, place: Place) -> Symbol | None:
    symbol = graph.symbol_at(place.path, (place.start_line + place.end_line) // 2)
    return next(
        (s for s in graph.definitions(place.title) if Place.of_definition(s.path, s.definition).overlaps(place)), symbol
    )


def _neighbours(reader: Reader, graph: CodeGraph, stop: _Stop, weights: Mapping[str, float]) -> list[_Stop]:
    if not stop.symbol:
        return []
    # A hit on the head of a class does not stand for all of its methods.
    is_callable, lines = stop.symbol.definition.kind in CALLABLE, range(stop.place.start_line, stop.place.end_line + 1)
    callees = [
        link.target for link in graph.callees(stop.symbol) if link.target and (is_callable or link.line in lines)
    ]
    callers = [
        link.source for link in graph.callers(stop.symbol) if link.source and link.source.definition.kind in CALLABLE
    ]
    found = []
    for arrow, symbols, pull in (("→", callees, 1.0), ("←", callers, 0.8)):
        own = [symbol for symbol in dict.fromkeys(symbols) if reader.role(symbol.path) is Role.SOURCE][:30]
        for symbol in own:
            place = Place.of_definition(symbol.path, symbol.definition)
            # One call among many says less than the only one, and a helper that every file uses says least.
            users = graph.used_names.get(symbol.path, {}).get(symbol.definition.qualified, 0)
            fit = (0.6 + share(weights, reader.passage(place)[:8000])) / (len(own) ** 0.3 * (1 + users) ** 0.2)
            fit *= 0.5 if symbol.definition.kind == "macro" else 1
            onward = symbol if symbol.definition.kind in CALLABLE else None
            route = f"{stop.route} {arrow} {code(place.name)}"
            found.append(_Stop(place, onward, route, stop.promise * pull * min(fit, 1), stop.depth + 1))
    return found


def _history(
    reader: Reader,
    stops: Sequence[_Stop],
    mentions: Sequence[Commit],
    weights: Mapping[str, float],
    step: Callable[[str], None],
) -> list[tuple[Commit, _Stop | None]]:
    scored: dict[str, tuple[float, Commit, _Stop | None]] = {}
    with ThreadPoolExecutor(_BLAMERS) as pool:
        blamed = pool.map(lambda stop: provenance.explanations(reader, stop.place, weights), stops)
        for done, (stop, commits) in enumerate(zip(stops, blamed, strict=True)):
            reader.job.progress("Reading the history of that code", done, len(stops))
            for commit, _ in commits:
                score = provenance.explains(commit, weights) + 1.5 * stop.promise
                if commit.sha not in scored or scored[commit.sha][0] < score:
                    scored[commit.sha] = score, commit, stop
    if stops:
        step(f"Read the {counted(len(scored), 'commit')} behind {counted(len(stops), 'passage')}")
    for commit in mentions:
        scored.setdefault(commit.sha, (provenance.explains(commit, weights) + 0.5, commit, None))
    ranked = [(commit, stop) for _, commit, stop in sorted(scored.values(), key=lambda item: -item[0])]
    # Commits far from the hits share few words with the question, so each distance keeps places of its own.
    far = [pair for pair in ranked if pair[1] and pair[1].depth >= _DEPTH][:2]
    between = [pair for pair in ranked if pair[1] and pair[1].depth == 1][:1]
    kept = {commit.sha for commit, _ in far + between}
    kept |= {commit.sha for commit, _ in [pair for pair in ranked if pair[0].sha not in kept][: _COMMITS - len(kept)]}
    return [pair for pair in ranked if pair[0].sha in kept]
