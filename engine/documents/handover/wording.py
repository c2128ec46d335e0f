"""The model's part in a handover: their main recent work."""

import re
from collections import Counter
from collections.abc import Callable

from repotell.engine.documents.handover.reasons import is_carrier
from repotell.engine.documents.handover.study import WORKING_CODE, Study
from repotell.engine.forges.citations import Source
from repotell.engine.history.change_kinds import is_cosmetic, is_reshuffle
from repotell.engine.history.reverts import is_revert
from repotell.engine.history.subjects import parse_subject, tidy
from repotell.engine.prose.clauses import terms_of
from repotell.engine.prose.evidence import Evidence
from repotell.engine.prose.writer import Writer
from repotell.engine.text.markdown import Markdown
from repotell.indexes.history import Commit

_RECENT_COMMITS, _MOST_FACTS, _FEWEST_FACTS = 60, 3, 2
_FEWEST_TERMS = 2
_APPRAISAL = re.compile(
    r"(?i)\b(?:prolific|(?:un)?productive|talented|skilled|diligent|dedicated|hard-?working|invaluable|valuable|"
    r"impressive|excellent|outstanding|sloppy|careless|lazy|poor(?:ly)?|underperform\w*|"
    r"top (?:performer|contributor))\b"
)


def summary(
    study: Study, writer: Writer, cite: Callable[[Source], Markdown], show: Callable[[Markdown], None]
) -> Markdown:
    """Checked prose, which `show` sees grow."""
    work = _main_work(study)
    if len(work) < _FEWEST_FACTS:
        return Markdown("")
    commits, facts = list(work), [Evidence(subject) for subject in work.values()]
    given = " ".join(work.values()).lower()
    return writer.word(
        "handover-summary",
        facts,
        accept=lambda sentence: all(word.lower() in given for word in _APPRAISAL.findall(sentence)),
        cite=lambda at: cite(Source(commit=commits[at])),
        show=show,
    ).markdown


def _main_work(study: Study) -> dict[str, str]:
    """The subjects, by hash, of those recent commits that left the most working code and say what it is."""
    scored = []
    for commit in study.commits[:_RECENT_COMMITS]:
        left = study.surviving.get(commit.sha, Counter[str]())
        code = [path for path in left if study.weight(path) >= WORKING_CODE and study.shows_knowledge(commit, path)]
        text = tidy(parse_subject(commit.subject).text)
        if code and _tells_of_work(commit) and len(terms_of(text)) >= _FEWEST_TERMS:
            scored.append((sum(left[path] * study.weight(path) for path in code), commit.sha, text))
    return {sha: text for _, sha, text in sorted(scored, key=lambda item: -item[0])[:_MOST_FACTS]}


def _tells_of_work(commit: Commit) -> bool:
    return not (is_carrier(commit) or is_cosmetic(commit) or is_reshuffle(commit) or is_revert(commit))
