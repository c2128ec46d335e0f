"""The answer to "what is the default?" and "how many?": the value, and where it is set."""

from collections.abc import Sequence

from repotell.engine.documents.answer import leads
from repotell.engine.documents.answer.assignments import RETURNED
from repotell.engine.documents.answer.findings import AnswerFacts, Finding, distinct, from_place
from repotell.engine.documents.answer.leads import Named, Quoted, Value
from repotell.engine.documents.answer.reader import Place
from repotell.engine.documents.answer.reasons import speaker
from repotell.engine.documents.answer.topic import Topic
from repotell.engine.documents.answer.values import Claim, Setting, claims, confirms, description, settings
from repotell.engine.forges.citations import Source
from repotell.engine.text.sentences import excerpt

_SETTINGS = 3
_SCORE_GAP = 1.8
_CLEAR_LEAD = 1.0
_FITS, _FITS_AT_ALL = 0.5, 0.3
_CLAIM_FITS = 0.55
_DOC = 200
_LINES_AROUND = 2


def value_facts(topic: Topic) -> AnswerFacts | None:
    """None if neither the code nor its documentation gives a value that fits."""
    links, said = topic.reader.links, claims(topic)
    ranked = settings(topic, said)
    ranked = [c for c in ranked if c.score > ranked[0].score - _SCORE_GAP and c.signs["context"] >= _FITS_AT_ALL]
    claim = next((claim for claim in said[:1] if claim.fit >= _CLAIM_FITS), None)
    if not ranked:
        if not claim:
            return None
        quoted = _quoted(topic, claim)
        return AnswerFacts([leads.sentences(quoted, links)], [_of_claim(topic, claim)], lead=quoted)
    best = ranked[0]
    rivals = [c for c in ranked if c.item.origin.assignment.value != best.item.origin.assignment.value]
    rivals = [rival for rival in rivals if rival.signs["mistyped"] <= best.signs["mistyped"]]
    is_ahead = not rivals or best.score - rivals[0].score >= _CLEAR_LEAD
    lead = _value(topic, best.item, sure=is_ahead and best.signs["described"] >= _FITS)
    sentences = [leads.sentences(lead, links)]
    if others := [_value(topic, rival.item, sure=True) for rival in rivals[: _SETTINGS - 1]]:
        sentences.append(leads.other_values(others, links))
    # The documentation may speak of something else, or be right where the search of the code was not.
    if claim and not confirms(claim, best.item) and claim.sentence not in lead.doc:
        sentences.append(leads.sentences(_quoted(topic, claim), links))
    shown = [best.item, *(rival.item for rival in rivals[: _SETTINGS - 1])]
    findings = _of_settings(topic, [step for setting in shown for step in (setting.origin, setting)])
    claim = next((other for other in said[:10] if other.fit >= _FITS and confirms(other, best.item)), claim)
    return AnswerFacts(sentences, distinct([*findings, *([_of_claim(topic, claim)] if claim else [])]), lead=lead)


def _value(topic: Topic, setting: Setting, *, sure: bool) -> Value:
    origin, owner = setting.origin, setting.owner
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
        owner=owner.qualified if owner and owner.name != setting.name else "",
        verb=verb,
        constant=Named(origin.name, _source(origin)) if setting.through else None,
        doc=excerpt(description(topic.reader, setting) or description(topic.reader, origin), _DOC, 2),
    )


def _source(setting: Setting) -> Source:
    return Source(setting.path, setting.assignment.line, setting.assignment.line)


def _quoted(topic: Topic, claim: Claim) -> Quoted:
    place = claim.place
    text = claim.remark.text if len(claim.remark.text) <= _DOC else claim.sentence
    return Quoted(text, speaker(topic.reader, place), Source(place.path, place.start_line, place.end_line), sure=True)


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
