"""The model's part in a handover: the summary, each area's purpose and each decision."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from repotell.engine.documents.handover.facts import HandoverFacts
from repotell.engine.documents.handover.study import Study
from repotell.engine.forges.citations import Source
from repotell.engine.history.reasons import paragraphs
from repotell.engine.prose.evidence import Evidence
from repotell.engine.prose.writer import Writer, instruction
from repotell.engine.text.markdown import Markdown
from repotell.engine.text.templates import counted, percent

SUMMARY = "summary"

_TOP = 3
_APPRAISAL = re.compile(
    r"(?i)\b(?:prolific|(?:un)?productive|talented|skilled|diligent|dedicated|hard-?working|invaluable|valuable|"
    r"impressive|excellent|outstanding|sloppy|careless|lazy|poor(?:ly)?|underperform\w*|"
    r"top (?:performer|contributor))\b"
)
_APPRAISED = "The model judged the person rather than describing the code, and that passage was left out."


@dataclass(frozen=True)
class _Passage:
    key: str
    task: str
    evidence: list[Evidence]
    max_tokens: int


def word(
    study: Study,
    facts: HandoverFacts,
    writer: Writer,
    cite: Callable[[Source], Markdown],
    show: Callable[[dict[str, Markdown]], None],
) -> dict[str, Markdown]:
    """Checked prose under `SUMMARY`, an area's path with a slash, or a decision's commit. `show` sees it grow."""
    prose: dict[str, Markdown] = {}
    for passage in _passages(study, facts) if facts.areas else ():
        if not writer.available:
            break
        if written := _write(passage, writer, cite, lambda key, part: show(prose | {key: part})):
            if _is_appraisal(written, passage):
                study.job.warn(_APPRAISED)
            else:
                prose[passage.key] = written
    return prose


def _write(
    passage: _Passage, writer: Writer, cite: Callable[[Source], Markdown], show: Callable[[str, Markdown], None]
) -> Markdown:
    def citation(number: int) -> Markdown:
        source = passage.evidence[number - 1].source
        return cite(source) if source else Markdown("")

    def grow(part: Markdown) -> None:
        if not _is_appraisal(part, passage):
            show(passage.key, _one_line(part))

    cited = citation if passage.key == SUMMARY else None  # elsewhere the template cites
    return _one_line(
        writer.prose(passage.task, passage.evidence, passage.max_tokens, cite=cited, on_growth=grow).markdown
    )


def _one_line(prose: Markdown) -> Markdown:
    """It goes inside a list item, which a paragraph or a list of its own would break."""
    return Markdown(" ".join(re.sub(r"(?m)^- ", "", prose).split()))


def _is_appraisal(prose: str, passage: _Passage) -> bool:
    given = " ".join(item.text for item in passage.evidence).lower()
    return any(word.lower() not in given for word in _APPRAISAL.findall(prose))


def _passages(study: Study, facts: HandoverFacts) -> Iterator[_Passage]:
    yield _Passage(SUMMARY, instruction("handover_summary"), list(_summary_evidence(study, facts)), 180)
    for area, purpose in zip(facts.main_areas, facts.purposes, strict=True):
        yield _Passage(f"{area.path}/", instruction("handover_area"), list(purpose.evidence), 60)
    by_hash = {commit.sha: commit for commit in study.commits}
    for decision in facts.decisions:
        message = "\n".join([decision.subject, *paragraphs(by_hash[decision.commit].body)])[:1500]
        evidence = [Evidence(message, Source(commit=decision.commit))]
        yield _Passage(decision.commit, instruction("handover_decision"), evidence, 100)


def _summary_evidence(study: Study, facts: HandoverFacts) -> Iterator[Evidence]:
    name = study.person.name
    for area, purpose in zip(facts.main_areas[:_TOP], facts.purposes, strict=False):
        heir = area.successors[0] if area.successors else None
        taken = f"{heir.name} has worked there too." if heir else "Nobody else who is active has worked there."
        text = f"{name} wrote {percent(area.share)} of the lines in the folder {area.path}. {purpose.text} {taken}"
        yield Evidence(text, Source(area.entry_files[0]))
    for risk in facts.top_risks:
        text = f"Only {name} knows this file, which had {counted(risk.changes, 'change')} in the last year."
        yield Evidence(text, Source(risk.path))
    if not facts.risks:
        yield Evidence(f"No file is known to {name} alone.")
    for branch in facts.branches[:_TOP]:
        yield Evidence(f"The branch {branch.name} is not merged: {branch.subject}", Source(commit=branch.commit))
