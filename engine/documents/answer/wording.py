"""The model's part in an answer: a direct sentence or two, from the few lines that bear most on the question."""

import re
from collections.abc import Callable, Sequence

from repotell.engine.documents.answer.findings import Finding
from repotell.engine.prose.clauses import terms_of
from repotell.engine.prose.evidence import Evidence
from repotell.engine.prose.writer import Writer
from repotell.engine.text.markdown import Markdown
from repotell.engine.text.tokens import clip

_MOST_FINDINGS = 3
_MOST_LINES = 8
_FACT_TOKENS, _QUESTION_TOKENS = 150, 80


def answered(writer: Writer, question: str, findings: Sequence[Finding], show: Callable[[Markdown], None]) -> Markdown:
    """Each sentence links the findings that it words. One that says that they hold no answer words none of them."""
    question = clip(" ".join(question.split()), _QUESTION_TOKENS)
    asked, chosen = terms_of(question), findings[:_MOST_FINDINGS]
    return writer.word(
        "answer",
        [_fact(finding, asked) for finding in chosen],
        question,
        on_page=(),
        cite=lambda at: Markdown(f"({chosen[at].link})"),
        show=show,
    ).markdown


def heading(finding: Finding) -> str:
    path = finding.evidence.source.path if finding.evidence.source else None
    if not path:
        return "A commit"
    return f"`{finding.title}` in {path}" if finding.title else path


def _fact(finding: Finding, asked: frozenset[str]) -> Evidence:
    lines = [line.strip() for line in finding.evidence.text.splitlines() if re.search(r"\w", line)]
    starts = range(max(len(lines) - _MOST_LINES, 0) + 1)
    start = max(starts, key=lambda at: len(asked & terms_of("\n".join(lines[at : at + _MOST_LINES]))))
    text = clip("\n".join(lines[start : start + _MOST_LINES]), _FACT_TOKENS)
    return Evidence(f"{heading(finding)}: {text}", finding.evidence.source)
