"""The decisions that someone explained in their commits, and questions about the large changes that they did not."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TypeVar

from repotell.engine.code.outline import CALLABLE, TYPES
from repotell.engine.documents.handover.messages import excerpt, is_cosmetic, is_fix, paragraphs, reason
from repotell.engine.documents.handover.purposes import outlines_at_head
from repotell.engine.documents.handover.study import Study
from repotell.engine.ownership.team import YEAR
from repotell.indexes.history import Commit

T = TypeVar("T")

_DECISIONS = 6
_QUESTIONS = 5
_LONGEST_QUOTE = 380
_EXPLAINED_WORDS = 12
_LARGE = 30
_HALF_LIFE = 4 * YEAR
_MOVES_CODE = re.compile(r"(?i)\b(?:mov(?:e[ds]?|ing)|renam\w+|split\w*|extract\w*|reorder\w*|reorgani[sz]\w+)\b")


@dataclass(frozen=True)
class Decision:
    commit: str
    time: int
    subject: str
    path: str | None
    reason: str


@dataclass(frozen=True)
class Question:
    """`lines` of the commit survive in `path`, within the definitions named by `symbols`."""

    commit: str
    time: int
    subject: str
    path: str
    line: int
    lines: int
    symbols: tuple[str, ...]
    imported: bool
    later_fix: str | None


def decisions(study: Study) -> list[Decision]:
    scored = []
    for commit in study.commits:
        size, path = _legacy(study, commit)
        if not commit.body or (not size and any(change.status != "D" for change in commit.changes)):
            continue
        signs, passage = reason(commit)
        if signs or len(passage.split()) >= _EXPLAINED_WORDS:
            score = (min(signs, 4) or 0.2) * math.sqrt(size + 2) * _freshness(study, commit)
            found = Decision(commit.sha, commit.authored, commit.subject, path, excerpt(passage, _LONGEST_QUOTE))
            scored.append((score * (0.1 if is_cosmetic(commit) else 1), path, found))
    best = max((score for score, _, _ in scored), default=0)
    chosen = _varied([entry for entry in scored if entry[0] >= best / 12], _DECISIONS, repeats=2)
    return sorted(chosen, key=lambda decision: -decision.time)


def questions(study: Study) -> list[Question]:
    scored = []
    for commit in study.commits:
        size, path = _legacy(study, commit)
        if not path or study.surviving[commit.sha][path] < _LARGE or study.weight(path) < 0.4 or is_cosmetic(commit):
            continue
        signs = reason(commit)[0]
        if not signs and len(" ".join(paragraphs(commit.body)).split()) < _EXPLAINED_WORDS:
            moved = 0.15 if _MOVES_CODE.search(commit.subject) else 1
            scored.append((size * moved * _freshness(study, commit), path, (commit, path)))
    chosen = _varied(scored, _QUESTIONS, repeats=1)
    return list(_questions(study, chosen))


def _legacy(study: Study, commit: Commit) -> tuple[float, str | None]:
    """How much of a commit is still there, and the file that has most of it."""
    weights = {path: lines * study.weight(path) for path, lines in study.surviving.get(commit.sha, {}).items()}
    if not weights or commit.sha in study.ignored:
        return 0, None
    path = max(weights, key=weights.__getitem__)
    # A sweep is as large as its largest part.
    return (sum(weights.values()) if study.is_focused(commit) else weights[path]), path


def _freshness(study: Study, commit: Commit) -> float:
    return math.pow(0.5, max(study.commits[0].authored - commit.authored, 0) / _HALF_LIFE)


def _varied(scored: Iterable[tuple[float, str | None, T]], count: int, *, repeats: int) -> list[T]:
    """The best few, with at most `repeats` about one file."""
    seen, chosen = Counter[str | None](), []
    for _, path, item in sorted(scored, key=lambda entry: -entry[0]):
        seen[path] += 1
        if seen[path] <= repeats:
            chosen.append(item)
    return chosen[:count]


def _questions(study: Study, chosen: list[tuple[Commit, str]]) -> Iterator[Question]:
    outlines = outlines_at_head(study, [path for _, path in chosen])
    for commit, path in chosen:
        stake = next(stake for stake in study.stakes(path) if stake.commit == commit.sha)
        inside = Counter[str]()
        for definition in outlines[path].definitions if path in outlines else ():
            local = definition.parent >= 0 and outlines[path].definitions[definition.parent].kind in CALLABLE
            if definition.kind in CALLABLE | TYPES and not local:
                first, last = definition.line, definition.end_line + 1
                lines = sum(max(min(start + n, last) - max(start, first), 0) for start, n in stake.hunks)
                inside[definition.qualified] = lines if lines * 3 >= last - first else 0
        names = [name for name, lines in inside.most_common() if lines > 2 and not inside[name.rpartition(".")[0]]]
        fixes = (later.sha for later in study.trails[path] if later.authored > commit.authored and is_fix(later))
        yield Question(
            commit=commit.sha,
            time=commit.authored,
            subject=commit.subject,
            path=path,
            line=max(stake.hunks, key=lambda hunk: hunk[1])[0],
            lines=stake.lines,
            symbols=tuple(names[:2]),
            imported=commit.sha in study.knowledge.imports,
            later_fix=next(fixes, None),
        )
