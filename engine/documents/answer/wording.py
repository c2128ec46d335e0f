"""The model's part in an answer: a direct sentence, from the few statements that bear most on the question."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from repotell.engine.documents.answer.findings import Finding
from repotell.engine.documents.answer.questions import Question, Sort
from repotell.engine.documents.answer.statements import PARAMETER, SETTING, sentences, settings
from repotell.engine.history.reasons import has_reason
from repotell.engine.prose.clauses import lexicon, terms_of
from repotell.engine.prose.evidence import Evidence
from repotell.engine.prose.writer import Writer
from repotell.engine.text.markdown import Markdown
from repotell.engine.text.paths import Role, classify
from repotell.engine.text.tokens import clip

_FINDINGS_READ = 5
_QUESTION_TOKENS = 80
_ENOUGH_OF_THE_QUESTION = 0.55
_ASKS_FOR_VALUE = re.compile(r"(?i)\bhow (?:many|much|long|big|large|often)\b|\b(?:default|max|min)(?:imum)?\b")
_ASKS_FOR_PLACE = re.compile(r"(?i)where\b")
_VALUE = re.compile(r"(?i)\d|\bdefaults? (?:to|is) `")
_ASKING_WORDS = "find read store check calculate compute create parse choose detect turn look know tell number"
_LOSS_FOR_EACH_RANK = 0.05


@dataclass(frozen=True)
class Inquiry:
    """A question, how much each of its words tells, and what was found for it, best first."""

    question: Question
    weights: Mapping[str, float]
    findings: Sequence[Finding]

    @cached_property
    def topic(self) -> dict[str, float]:
        """The weights of the words that say what it is about, and do not only frame it."""
        terms = terms_of(self.question.subject.text) - terms_of(_ASKING_WORDS)
        alike = lexicon().alike
        return {term: weight for stem, weight in self.weights.items() if (term := alike.get(stem, stem)) in terms}

    def covered_by(self, text: str) -> float:
        present = terms_of(text)
        return sum(weight for term, weight in self.topic.items() if term in present) / (sum(self.topic.values()) or 1)


def answered(writer: Writer, inquiry: Inquiry, show: Callable[[Markdown], None]) -> Markdown:
    """With a link to the finding that it words. That the model finds no answer words nothing, so it is not shown."""
    if not (chosen := writer.available and _chosen(inquiry)):
        return Markdown("")
    finding, said = chosen
    fact = Evidence(f"{heading(finding)}: {said}", finding.evidence.source)
    question = clip(" ".join(inquiry.question.text.split()), _QUESTION_TOKENS)
    # To repeat a word of the question that the fact lacks would claim that the fact is about it.
    unfounded = terms_of(question) - terms_of(f"{fact.text} {_ASKING_WORDS}")
    return writer.word(
        "answer",
        [fact],
        question,
        accept=lambda sentence: unfounded.isdisjoint(terms_of(sentence)),
        cite=lambda _: Markdown(f"({finding.link})"),
        show=show,
    ).markdown


def heading(finding: Finding) -> str:
    path = finding.evidence.source.path if finding.evidence.source else None
    if not path:
        return "A commit"
    return f"`{finding.title}` in {path}" if finding.title else path


def _chosen(inquiry: Inquiry) -> tuple[Finding, str] | None:
    """One finding and what it states, since a model mixes up two. None if it would have to guess."""
    best, best_fit = None, 0.0
    for rank, finding in enumerate(inquiry.findings[:_FINDINGS_READ]):
        if _ASKS_FOR_PLACE.match(inquiry.question.text) and classify(finding.source.path or "") is Role.DOCS:
            continue  # the place of an example is not the place of the code
        said = _best_statements(finding, inquiry)
        covered = inquiry.covered_by(f"{heading(finding)} {said}")
        fit = covered - rank * _LOSS_FOR_EACH_RANK
        if said and covered >= _ENOUGH_OF_THE_QUESTION and fit > best_fit:
            best, best_fit = (finding, said), fit
    return best


def _could_answer(statement: str, question: Question) -> bool:
    """A "why" needs a reason, and a "how many" a value. A single setting or parameter explains nothing else."""
    if question.sort is Sort.WHY:
        return has_reason(statement)
    if _ASKS_FOR_VALUE.search(question.text):
        return statement.startswith(SETTING) or bool(_VALUE.search(statement))
    return not statement.startswith((PARAMETER, SETTING))


def _best_statements(finding: Finding, inquiry: Inquiry) -> str:
    """The one that holds most of the question, with the one that best completes it."""
    text = finding.evidence.text
    if finding.source.commit:
        body = text.split("\n", 2)[2:]  # after the byline and the subject
        found = [f"{finding.title.rstrip('.')}.", *sentences("".join(body))]
    else:
        values = [line for line in settings(text) if inquiry.covered_by(line) >= _ENOUGH_OF_THE_QUESTION]
        found = [*values, *(said for said in sentences(text) if said != f"{finding.title}.")]
    leading = [statement for statement in found if _could_answer(statement, inquiry.question)]
    if not leading:
        return ""
    first = max(leading, key=inquiry.covered_by)

    def completed(statement: str) -> float:
        return inquiry.covered_by(f"{first} {statement}")

    # Among equals, the next comes first, since a sentence often leads up to it.
    after = [] if first.startswith(SETTING) else found[found.index(first) + 1 :][:1]
    following = [statement for statement in after if not statement.startswith((PARAMETER, SETTING))]
    kept = {first, max([*following, first, *found], key=completed)}
    return " ".join(statement for statement in dict.fromkeys(found) if statement in kept)
