"""The answer to "why": the reason in its author's words, with the code and the commits behind it."""

from collections.abc import Sequence
from dataclasses import replace

from repotell.engine.documents.answer import leads
from repotell.engine.documents.answer.findings import AnswerFacts, Finding, author, distinct, from_commit, from_place
from repotell.engine.documents.answer.leads import Quoted
from repotell.engine.documents.answer.logic import spot_of, spots
from repotell.engine.documents.answer.logic_answers import is_the_subject
from repotell.engine.documents.answer.reader import Place
from repotell.engine.documents.answer.reasons import LINES_EXPLAINED, Quote, quotes, speaker
from repotell.engine.documents.answer.signs import Candidate
from repotell.engine.documents.answer.topic import Topic
from repotell.engine.forges.citations import Source
from repotell.engine.text.markdown import Markdown, code
from repotell.engine.text.templates import day

_QUOTES = 4
_SCORE_GAP, _NEARLY_AS_GOOD = 4.0, 2.0
_FITS, _FITS_AT_ALL = 0.6, 0.3
_ROOM_FOR_QUOTES = 750
_NO_REASON = Markdown("No comment, page or commit message was found that gives a reason.")


def reason_facts(topic: Topic, pointed: Place | None) -> AnswerFacts:
    reader = topic.reader
    pointed = pointed if pointed and is_the_subject(topic, pointed) else None
    about = [spot_of(topic, pointed)] if pointed else [candidate.item for candidate in spots(topic)[:2]]
    places = [spot.place for spot in about]
    constants = reader.constants(places[0])[:2] if places else []
    if reader.has_history:
        reader.repository.history.warn_if_incomplete(reader.job)
        reader.job.progress("Reading the history of those lines")
    every = quotes(topic, [*places, *constants], pointed)
    if topic.question.location:  # the words of a path and a line number say nothing
        every = [candidate for candidate in every if candidate.signs["named"]]
    ranked = [c for c in every if c.score > every[0].score - _SCORE_GAP and _bears_on_it(c)][:_QUOTES]
    # The message of a commit that wrote those very lines may explain them in other words than the question's.
    blamed = [candidate for candidate in every if candidate.item.changed]
    blamed = sorted(blamed, key=lambda c: (c.item.is_subject, -c.signs["blamed"]))[:1]
    reasons = [_finding(topic, candidate.item, is_guess=not pointed) for candidate in [*ranked, *blamed]]
    shown = [from_place(reader, spot.place, topic.weights, line=spot.line) for spot in about[:1]]
    shown += [from_place(reader, place, topic.weights) for place in constants]
    if not ranked:
        return AnswerFacts([_NO_REASON] if shown else [], distinct([*shown, *reasons]), certain=False)
    lead = _quoted(topic, ranked[0])
    sentences = [leads.sentences(lead, reader.links), *_further(topic, ranked)]
    if not (gives_reason := lead.sure or any(map(_may_be_a_reason, ranked[: len(sentences)]))):
        sentences[0] = Markdown(f"{_NO_REASON} {sentences[0]}")
    # A comment is shown with its own code, which is a better guess than the search's.
    is_explained = lead.source.path and not reader.is_prose(lead.source.path) and not pointed
    findings = reasons if is_explained else [reasons[0], *shown[:1], *reasons[1:], *shown[1:]]
    return AnswerFacts(sentences, distinct(findings), certain=gives_reason, lead=lead if gives_reason else None)


def _bears_on_it(candidate: Candidate[Quote]) -> bool:
    return bool(candidate.signs["context"] >= _FITS_AT_ALL or candidate.signs["named"])


def _may_be_a_reason(candidate: Candidate[Quote]) -> bool:
    """A remark within the code, or the body of its commit, is there to explain, however it is worded."""
    signs = candidate.signs
    is_aside = (signs.get("comment") and not signs.get("summary")) or (
        signs.get("blamed") and not candidate.item.is_subject
    )
    return bool(signs["cue"] or signs.get("rationale") or (is_aside and signs["context"] >= _FITS))


def _further(topic: Topic, ranked: Sequence[Candidate[Quote]]) -> list[Markdown]:
    """Other reasons that fit nearly as well, while there is room."""
    said, length = [], len(ranked[0].item.text)
    for candidate in ranked[1:3]:
        length += len(candidate.item.text)
        if candidate.score > ranked[0].score - _NEARLY_AS_GOOD and length <= _ROOM_FOR_QUOTES:
            said.append(leads.also_said(_quoted(topic, candidate), topic.reader.links))
    return said


def _quoted(topic: Topic, candidate: Candidate[Quote]) -> Quoted:
    quote, signs = candidate.item, candidate.signs
    explains_it = signs["named"] == 1 and signs["adds"] >= _FITS_AT_ALL and not signs.get("summary")
    sure = bool((signs["context"] >= _FITS and signs["cue"]) or (explains_it and not quote.text.startswith((":", "@"))))
    if isinstance(origin := quote.origin, Place):
        source = Source(origin.path, origin.start_line, origin.end_line)
        return Quoted(quote.text, speaker(topic.reader, origin), source, sure)
    who = f"{author(topic.reader, origin)}'s commit of {day(origin.authored)}"
    subject = "" if quote.is_subject else origin.subject
    return Quoted(quote.text, who, Source(commit=origin.sha), sure, subject)


def _finding(topic: Topic, quote: Quote, *, is_guess: bool) -> Finding:
    reader, origin = topic.reader, quote.origin
    if isinstance(origin, Place):
        below = 0 if reader.is_prose(origin.path) else LINES_EXPLAINED
        place = replace(origin, end_line=min(origin.end_line + below, reader.whole(origin.path).end_line))
        return from_place(reader, place, topic.weights)
    if not quote.changed:
        return from_commit(reader, origin, "Found by its message.")
    doubt = ", which was found by search" if is_guess else ""
    return from_commit(reader, origin, f"Changed {code(quote.changed.title or quote.changed.path)}{doubt}.")
