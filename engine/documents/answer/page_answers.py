"""The answer where other files than source hold it: documentation, tests, settings, or a file that is named."""

from collections.abc import Sequence

from repotell.engine.documents.answer import leads
from repotell.engine.documents.answer.findings import AnswerFacts, distinct, from_place
from repotell.engine.documents.answer.leads import Lead, Logic, Named, Quoted
from repotell.engine.documents.answer.reader import Place
from repotell.engine.documents.answer.reasons import speaker
from repotell.engine.documents.answer.topic import Topic
from repotell.engine.forges.citations import Source
from repotell.engine.retrieval.scoring import named_files
from repotell.engine.text.markdown import Markdown
from repotell.engine.text.paths import Role
from repotell.engine.text.sentences import excerpt

_PAGES = 5
_QUOTE = 400
_LITTLE, _MOST_OF_IT, _NEARLY_ALL = 0.35, 0.6, 0.75
_FAR_BETTER = 0.3
_NO_CODE = Markdown("No code for this was found.")


def page_facts(topic: Topic) -> AnswerFacts | None:
    """None if source is what answers it."""
    reader, asked_for = topic.reader, _asked_for(topic)
    places = asked_for or _better_than_source(topic)
    if not places or reader.role(places[0].path) is Role.SOURCE:
        return None
    findings = distinct(from_place(reader, place, topic.weights) for place in places)
    lead: Lead = Logic(Named(places[0].title, findings[0].source), sure=False)
    if quoted := _quoted(topic, places[0]):
        lead, fit = quoted
        if not asked_for and fit < _NEARLY_ALL:
            return AnswerFacts([_NO_CODE, leads.sentences(lead, reader.links)], findings, certain=False)
    said = [leads.sentences(lead, reader.links)]
    if others := [Named(finding.title, finding.source) for finding in findings[1:3] if finding.title]:
        said.append(leads.see_also(others, reader.links))
    return AnswerFacts(said, findings, lead=lead)


def _asked_for(topic: Topic) -> list[Place]:
    """Someone who asks how to use it wants the manual, if that covers it."""
    reader, query = topic.reader, topic.query
    if topic.wants_usage and not query.roles:
        pages = [page for page in _best(topic, [Role.DOCS], 2) if _covered(topic, page) >= _MOST_OF_IT]
        if pages:
            return [*pages, *_best(topic, [Role.SOURCE], 2)]
    if query.roles or topic.wants_usage or named_files(reader.files, query.text):
        return [Place.of_hit(hit) for hit in reader.find(query, _PAGES)]
    return []


def _better_than_source(topic: Topic) -> list[Place]:
    source, pages = _best(topic, [Role.SOURCE], 2 * _PAGES), _best(topic, topic.page_roles, 2)
    in_source = max((_covered(topic, place) for place in source), default=0)
    if pages and (not source or (in_source < _LITTLE and _covered(topic, pages[0]) > in_source + _FAR_BETTER)):
        return [*pages, *source[:2]]
    return []


def _best(topic: Topic, roles: Sequence[Role], limit: int) -> list[Place]:
    return [Place.of_hit(hit) for hit in topic.passages.best(roles, limit)]


def _covered(topic: Topic, place: Place) -> float:
    return topic.share(place.path, topic.reader.passage(place))


def _quoted(topic: Topic, page: Place) -> tuple[Quoted, float] | None:
    """The paragraph that fits best, and how well."""
    reader = topic.reader
    if not (remarks := reader.remarks(page) if reader.is_prose(page.path) else []):
        return None
    remark = max(remarks, key=lambda remark: topic.share(remark.text))
    source, fit = Source(page.path, remark.start_line, remark.end_line), topic.share(page.title, remark.text)
    return Quoted(excerpt(remark.text, _QUOTE), speaker(reader, page), source, fit >= _MOST_OF_IT), fit
