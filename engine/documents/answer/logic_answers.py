"""The answer to "how" and "where": the definition, what its documentation says, what it calls and what calls it."""

from collections.abc import Sequence
from dataclasses import replace

from repotell.engine.code.graph import CodeGraph, Symbol, code_graph
from repotell.engine.code.outline import CALLABLE
from repotell.engine.documents.answer import leads
from repotell.engine.documents.answer.findings import AnswerFacts, Finding, distinct, from_place
from repotell.engine.documents.answer.leads import Logic, Named
from repotell.engine.documents.answer.logic import Spot, calls, spot_of, spots
from repotell.engine.documents.answer.reader import Place
from repotell.engine.documents.answer.signs import Candidate
from repotell.engine.documents.answer.topic import Topic, Want
from repotell.engine.forges.citations import Source
from repotell.engine.text.descriptions import first_sentence, opening
from repotell.engine.text.markdown import Markdown, code
from repotell.engine.text.paths import Role
from repotell.engine.text.sentences import excerpt

_SPOTS = 6
_SEE_ALSO = 4
_SCORE_GAP = 3.5
_CALLS, _CALLERS = 5, 2
_DOC = 220
_LONG_DEFINITION = 120
_CLEAR_LEAD, _MOST_OF_IT = 2.0, 0.6
_HALF = 0.5
_BEARS_ON_IT = 0.35
_NAMED_OUTRIGHT = 0.6
_NO_VALUE = Markdown("No value that fits was found.")
_TOO_LITTLE = Markdown("The question has no word to search by, so this is a guess.")


def logic_facts(topic: Topic, pointed: Place | None) -> AnswerFacts:
    """Empty if no source file bears on it. For a question that wanted a value, this is only what is nearest."""
    reader, ranked = topic.reader, spots(topic)
    found = [candidate.item for candidate in ranked if candidate.score > ranked[0].score - _SCORE_GAP]
    pointed = pointed if pointed and is_the_subject(topic, pointed) else None
    if pointed:
        own = spot_of(topic, pointed)
        found = [own, *(spot for spot in found if (spot.symbol or spot.place) != (own.symbol or own.place))]
    if not found:
        return AnswerFacts()
    first, others = found[0], found[1:_SPOTS]
    lead, step = _lead(topic, first, others)
    lead = replace(lead, sure=bool(pointed) or _is_sure(ranked), is_named=bool(pointed))
    said = [leads.sentences(lead, reader.links)]
    mentioned = {named.source for named in (lead.definition, *lead.calls, *lead.callers)}
    rest = [_named(spot) for spot in others if spot.definition]
    rest = [named for named in rest if named.source not in mentioned]
    rest = list({(named.name, named.source.path): named for named in rest[::-1]}.values())[::-1]  # overloads
    if rest and not pointed:
        said.append(leads.see_also(rest[:_SEE_ALSO], reader.links))
    findings = [_finding(topic, first)]
    if step:
        findings.append(_finding(topic, step, f"Called by {code(lead.definition.name)}."))
    findings += [from_place(reader, place, topic.weights) for place in reader.constants(first.place)[:2]]
    findings += [*(_finding(topic, spot) for spot in others[:_SEE_ALSO]), *_documented(topic)]
    if topic.want is Want.VALUE and not (pointed and topic.share(first.place.title) >= _NAMED_OUTRIGHT):
        return AnswerFacts([Markdown(f"{_NO_VALUE} {said[0]}"), *said[1:]], distinct(findings), certain=False)
    if not (pointed or topic.has_subject or lead.sure):
        return AnswerFacts([Markdown(f"{_TOO_LITTLE} {said[0]}"), *said[1:]], distinct(findings), certain=False)
    return AnswerFacts(said, distinct(findings), lead=lead)


def is_the_subject(topic: Topic, pointed: Place) -> bool:
    """As in "how does `send` work?", and not where a class is named only to ask about one thing that it does."""
    if topic.question.location:
        return True
    if topic.share(pointed.title, pointed.path) >= _NAMED_OUTRIGHT:
        return not topic.query.roles
    definition = spot_of(topic, pointed).definition
    is_short = pointed.end_line - pointed.start_line <= _LONG_DEFINITION
    is_logic = bool(definition and definition.kind in CALLABLE)
    return is_short and is_logic and topic.want is not Want.PLACE and pointed.name in topic.query.names


def _is_sure(ranked: Sequence[Candidate[Spot]]) -> bool:
    is_ahead = len(ranked) < 2 or ranked[0].score - ranked[1].score >= _CLEAR_LEAD
    return is_ahead and ranked[0].signs["whole"] >= _HALF


def _lead(topic: Topic, spot: Spot, others: Sequence[Spot]) -> tuple[Logic, Spot | None]:
    """Also the callee that bears most on the question, if one does."""
    graph = code_graph(topic.reader.repository, topic.reader.job)
    matches = {other.symbol for other in others}
    links = [link for link in calls(graph, spot) if link.target and topic.reader.role(link.target.path) is Role.SOURCE]
    distances = {link.target: abs(link.line - spot.line) for link in links if link.target}
    fits = {callee: _fit(topic, callee, spot) + (callee in matches) for callee in distances}
    # A constructor or a macro that has nothing of the question says little of how the work is done.
    best = [callee for callee in fits if fits[callee] or callee.definition.kind in ("function", "method")]
    best.sort(key=lambda callee: -fits[callee] - 1 / (5 + distances[callee]))
    best = best[: _CALLS if topic.want is Want.LOGIC else _CALLS // 2]
    step = next((c for c in best if fits[c] >= _BEARS_ON_IT and c.definition.kind in CALLABLE), None)
    lead = Logic(
        _named(spot),
        sure=False,
        calls=tuple(_of_callee(callee) for callee in fits if callee in best),
        more_calls=len(fits) > len(best),
        step=_of_callee(step) if step and topic.want is Want.LOGIC else None,
        callers=tuple(map(_of_symbol, _callers(topic, graph, spot))),
    )
    return lead, spot_of(topic, Place.of_definition(step.path, step.definition)) if step else None


def _fit(topic: Topic, callee: Symbol, caller: Spot) -> float:
    """Words of the question count for half where the caller's own name has them already."""
    said, known = (callee.definition.name, opening(callee.definition.doc)), caller.place.title
    return (topic.share(*said) + topic.share(known, *said) - topic.share(known)) / 2


def _callers(topic: Topic, graph: CodeGraph, spot: Spot) -> list[Symbol]:
    """Only if they are few enough to name them all, since many say nothing of the mechanism."""
    if not spot.symbol or spot.symbol.definition.kind not in CALLABLE:
        return []
    links = [link for link in graph.callers(spot.symbol) if topic.reader.is_source(link.path, link.line)]
    callers = [s for s in dict.fromkeys(link.source for link in links) if s and s.definition.kind in CALLABLE]
    callers = [caller for caller in callers if caller != spot.symbol]
    return callers if len(callers) <= _CALLERS else []


def _named(spot: Spot) -> Named:
    if not (definition := spot.definition):
        return Named("", Source(spot.place.path, spot.line, spot.line))
    doc = excerpt(opening(definition.doc), _DOC, 2) if first_sentence(definition.doc) else ""
    return Named(definition.qualified, Source(spot.place.path, definition.line, definition.line), doc)


def _of_symbol(symbol: Symbol) -> Named:
    own = symbol.definition
    return Named(own.qualified, Source(symbol.path, own.line, own.line), first_sentence(own.doc))


def _of_callee(symbol: Symbol) -> Named:
    """By its own name alone, as the call spells it: whose method it is may be a guess."""
    return replace(_of_symbol(symbol), name=symbol.definition.name)


def _finding(topic: Topic, spot: Spot, note: str = "") -> Finding:
    return from_place(topic.reader, spot.place, topic.weights, note, spot.line)


def _documented(topic: Topic) -> list[Finding]:
    places = [Place.of_hit(hit) for hit in topic.passages.best([Role.DOCS], 1)]
    fitting = [place for place in places if topic.share(topic.reader.passage(place)) >= _MOST_OF_IT]
    return [from_place(topic.reader, place, topic.weights) for place in fitting]
