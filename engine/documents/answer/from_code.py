"""Questions about the code: what a search, the code graph and the history of the lines found can show."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from repotell.engine.documents.answer import provenance, removals
from repotell.engine.documents.answer.findings import AnswerFacts, from_commit, with_patch
from repotell.engine.documents.answer.logic_answers import is_the_subject, logic_facts
from repotell.engine.documents.answer.matching_commits import NEARLY_ALL_WORDS, matching_commits
from repotell.engine.documents.answer.page_answers import page_facts
from repotell.engine.documents.answer.questions import Question, Sort
from repotell.engine.documents.answer.reader import Place, Reader
from repotell.engine.documents.answer.reason_answers import reason_facts
from repotell.engine.documents.answer.topic import Topic, Want
from repotell.engine.documents.answer.typos import without_typos
from repotell.engine.documents.answer.unanswerable import coverage_of_topic
from repotell.engine.documents.answer.value_answers import value_facts
from repotell.engine.retrieval.commits import named_commits
from repotell.engine.text.markdown import Markdown

_COMMITS = 4
_NEAREST = 3


@dataclass(frozen=True)
class Gathered:
    """`stated` facts are the whole answer. `absent` are words that no file has, and `nearest` the best files."""

    facts: AnswerFacts
    stated: bool
    absent: Sequence[str] = ()
    nearest: Sequence[Markdown] = ()
    mended: Mapping[str, str] = field(default_factory=dict)
    """What each mistyped word was taken for."""


def from_code(reader: Reader, asked: Question) -> Gathered:
    reader.job.progress("Searching")
    asked, mended = without_typos(reader, asked)
    return replace(from_topic(Topic(reader, asked)), mended=mended)


def from_topic(topic: Topic) -> Gathered:
    reader, asked = topic.reader, topic.question
    pointed = reader.pointed_at(asked)
    if stated := _from_graph(reader, asked, pointed):
        return Gathered(stated, stated=True)
    if not asked.sort.from_git and (facts := _from_commits(reader, asked)):
        return Gathered(facts, False)
    coverage = coverage_of_topic(topic, pointed)
    if asked.sort.from_git:  # git had nothing on it
        facts = AnswerFacts()
    elif coverage.unanswerable:
        facts = _once_there(reader, asked)
    else:
        facts = _led(topic, pointed)
    if coverage.absent and topic.wants_usage:  # it may be no feature at all
        facts = replace(facts, certain=False)
    if facts.findings:
        return Gathered(facts, False, coverage.absent)
    paths = dict.fromkeys(hit.path for hit in reader.find(asked.subject, 2 * _NEAREST))
    return Gathered(facts, False, coverage.absent, [reader.links.file(path) for path in paths][:_NEAREST])


def _from_graph(reader: Reader, asked: Question, pointed: Place | None) -> AnswerFacts | None:
    if not asked.sort.from_graph:
        return None
    from repotell.engine.documents.answer.usage import usage_facts

    return usage_facts(reader, asked, pointed)


def _from_commits(reader: Reader, asked: Question) -> AnswerFacts | None:
    """For a question that names a commit, or asks why a definition is gone."""
    if named := provenance.load(reader, named_commits(reader.repository, reader.job, asked.subject.text)[:_COMMITS]):
        said = [removals.told(reader, "That is", commit) for commit in named]
        return AnswerFacts(said, [with_patch(reader, commit) for commit in named])
    return removals.of_removed(reader, asked) if asked.sort is Sort.WHY and reader.has_history else None


def _once_there(reader: Reader, asked: Question) -> AnswerFacts:
    """What is gone from the files may still be in the history."""
    commits = matching_commits(reader, asked.subject, _COMMITS, NEARLY_ALL_WORDS)
    said = [Markdown("The files as they are now do not seem to hold the answer, but these commits speak of it.")]
    findings = [from_commit(reader, commit) for commit in commits]
    return AnswerFacts(said if commits else (), findings, certain=asked.sort is Sort.WHY or asked.about_event)


def _led(topic: Topic, pointed: Place | None) -> AnswerFacts:
    if topic.want is Want.REASON:
        return reason_facts(topic, pointed)
    if topic.want is Want.VALUE and (facts := value_facts(topic)):
        return facts
    if topic.question.wants_diagram or (pointed and is_the_subject(topic, pointed) and not topic.wants_usage):
        return logic_facts(topic, pointed)
    return page_facts(topic) or logic_facts(topic, pointed)
