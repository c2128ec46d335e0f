"""The answer to "what is the default?" and "how many?": the value, and where it is set."""

from collections.abc import Sequence

from repotell.engine.documents.answer import leads
from repotell.engine.documents.answer.assignments import RETURNED
from repotell.engine.documents.answer.findings import AnswerFacts, Finding, distinct, from_place
from repotell.engine.documents.answer.leads import Named, Quoted, Value
from repotell.engine.documents.answer.reader import Place
from repotell.engine.documents.answer.reasons import speaker
from repotell.engine.documents.answer.signs import Candidate
from repotell.engine.documents.answer.topic import Topic
from repotell.engine.documents.answer.values import Claim, Setting, claims, confirms, description, settings
from repotell.engine.forges.citations import Source
from repotell.engine.text.sentences import excerpt

_RIVALS = 2
_HALF_ITS_NAME = 0.5
_SCORE_GAP = 1.8
_CLEAR_LEAD = 1.0
_FITS, _FITS_IF_AHEAD, _FITS_AT_ALL = 0.65, 0.5, 0.25
_NEARLY_ALL = 0.85
_CLAIM_FITS = 0.5
_DOC = 200
_LINES_AROUND = 2


def value_facts(topic: Topic) -> AnswerFacts | None:
    """None if neither the code nor its documentation gives a value that fits."""
    links, said = topic.reader.links, claims(topic)
    ranked = [candidate for candidate in settings(topic, said) if candidate.signs["context"] >= _FITS_AT_ALL]
    claim = next((claim for claim in said[:1] if claim.fit >= _CLAIM_FITS), None)
    rivals = _rivals(ranked)
    shown = [_plainest(topic, candidate.item) for candidate in [*ranked[:1], *rivals]]
    sure = bool(ranked) and _is_sure(topic, ranked[0], rivals)
    values = [_value(topic, setting, sure=sure) for setting in shown]
    findings = _of_settings(topic, [step for setting in shown for step in (setting.origin, setting)])
    agreeing = [other for other in said[:10] if shown and other.fit >= _FITS_IF_AHEAD and confirms(other, shown[0])]
    if claim and not (sure or agreeing):  # what the documentation states beats a guess at the code
        quoted = _quoted(topic, claim)
        sentences = [leads.sentences(quoted, links), *([leads.other_values(values[:1], links)] if values else [])]
        return AnswerFacts(sentences, distinct([_of_claim(topic, claim), *findings]), lead=quoted)
    if not values:
        return None
    sentences = [leads.sentences(values[0], links), *([leads.other_values(values[1:], links)] if rivals else [])]
    if claim and not agreeing and claim.sentence not in values[0].doc:
        sentences.append(leads.also_said(_quoted(topic, claim), links))
    documented = [_of_claim(topic, other) for other in agreeing[:1] or filter(None, [claim])]
    return AnswerFacts(sentences, distinct([*findings, *documented]), lead=values[0])


def _rivals(ranked: Sequence[Candidate[Setting]]) -> list[Candidate[Setting]]:
    """Other values that fit nearly as well as the first."""
    return [
        candidate
        for candidate in ranked[1:]
        if candidate.score > ranked[0].score - _SCORE_GAP
        and candidate.signs["mistyped"] <= ranked[0].signs["mistyped"]
        and not _is_part_of(candidate.item.origin, ranked[0].item.origin)
    ][:_RIVALS]


def _is_part_of(setting: Setting, other: Setting) -> bool:
    value, whole = setting.assignment.value, other.assignment.value
    return value == whole or (setting.path == other.path and setting.name in whole and value in whole)


def _is_sure(topic: Topic, best: Candidate[Setting], rivals: Sequence[Candidate[Setting]]) -> bool:
    signs, is_ahead = best.signs, not rivals or best.score - rivals[0].score >= _CLEAR_LEAD
    is_of_the_sort = not signs["mistyped"] and (signs["timed"] or not topic.wants_time)
    is_so_named = signs["spelled"] >= _HALF_ITS_NAME and (signs["declared"] or signs["default"])
    is_so_named = is_so_named and (not signs["aside"] or signs["described"] >= _NEARLY_ALL)
    return bool(is_of_the_sort and is_so_named and signs["described"] >= (_FITS_IF_AHEAD if is_ahead else _FITS))


def _plainest(topic: Topic, setting: Setting) -> Setting:
    """The constant itself, unless this use of it has more of the question."""
    return setting.origin if topic.share(setting.origin.name) >= topic.share(setting.name, setting.within) else setting


def _value(topic: Topic, setting: Setting, *, sure: bool) -> Value:
    origin = setting.origin
    verb = "is set to"
    if setting.assignment.name == RETURNED:
        verb = "returns"
    elif setting.is_parameter or setting.assignment.is_fallback:
        verb = "defaults to"
    return Value(
        setting.name,
        origin.assignment.value,
        _source(setting),
        sure,
        owner=setting.within,
        verb=verb,
        constant=Named(origin.name, _source(origin)) if setting.through else None,
        doc=excerpt(description(topic.reader, setting) or description(topic.reader, origin), _DOC, 2),
    )


def _source(setting: Setting) -> Source:
    return Source(setting.path, setting.assignment.line, setting.assignment.line)


def _quoted(topic: Topic, claim: Claim) -> Quoted:
    place = claim.place
    text = claim.remark.text if len(claim.remark.text) <= _DOC else claim.sentence
    source = Source(place.path, place.start_line, place.end_line)
    return Quoted(text, speaker(topic.reader, place), source, sure=claim.fit >= _FITS)


def _of_settings(topic: Topic, shown: Sequence[Setting]) -> list[Finding]:
    """Each with the lines around it, unless it is among another's."""
    places: list[Place] = []
    for setting in shown:
        path, line = setting.path, setting.assignment.line
        if not any(Place(path, line, line).overlaps(place) for place in places):
            last = min(line + _LINES_AROUND, topic.reader.whole(path).end_line)
            places.append(
                Place(path, max(line - _LINES_AROUND, 1), last, setting.owner.qualified if setting.owner else "")
            )
    return [from_place(topic.reader, place, topic.weights) for place in places]


def _of_claim(topic: Topic, claim: Claim) -> Finding:
    return from_place(topic.reader, claim.place, topic.weights)
