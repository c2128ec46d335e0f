"""The decisions that someone explained in their commits, and questions about the large changes that they did not."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TypeVar

from repotell.engine.documents.handover.study import WORKING_CODE, Study
from repotell.engine.documents.handover.symbols import outlines_at_head, written_in
from repotell.engine.history.change_kinds import is_cosmetic, is_fix, is_reshuffle
from repotell.engine.history.reasons import paragraphs, reason, reasoning
from repotell.engine.ownership.team import YEAR
from repotell.indexes.history import Commit

T = TypeVar("T")

_DECISIONS = 6
_QUESTIONS = 5
_LONGEST_QUOTE = 420
_EXPLAINED_WORDS = 12
_LARGE = 30
_HALF_LIFE = 4 * YEAR
_SHORTLIST = 600


@dataclass(frozen=True)
class Decision:
    commit: str
    time: int
    subject: str
    path: str | None
    reason: str


@dataclass(frozen=True)
class Question:
    """`lines` of the commit survive in `path`, within the `symbols`, which `later_fix` has changed since."""

    commit: str
    time: int
    subject: str
    path: str
    line: int
    lines: int
    symbols: tuple[str, ...]
    imported: bool
    later_fix: str | None
    later_subject: str | None


def decisions(study: Study) -> list[Decision]:
    """Changes that still stand, or that removed something, and whose commits say why."""
    standing = []
    for commit in study.commits:
        size, path = _legacy(study, commit)
        if commit.body and (size or any(change.status == "D" for change in commit.changes)):
            damped = 0.3 if is_reshuffle(commit) else 1
            if is_cosmetic(commit):
                damped = 0.1
            standing.append((math.log2(size + 2) ** 2 * _freshness(study, commit) * damped, path, commit))
    scored, openings = [], set[str]()
    for weight, path, commit in sorted(standing, key=lambda entry: -entry[0])[:_SHORTLIST]:
        prose = " ".join(paragraphs(commit.body))
        signs, words = reasoning(commit), len(prose.split())
        if (signs >= 1 or words >= _EXPLAINED_WORDS or (signs and words > 5)) and prose[:100] not in openings:
            openings.add(prose[:100])
            scored.append((weight * (signs + 0.15) * math.sqrt(min(words, 80)), path, (commit, path)))
    best = max((score for score, _, _ in scored), default=0)
    chosen = _varied([entry for entry in scored if entry[0] >= best / 20], _DECISIONS, repeats=2)
    return [
        Decision(commit.sha, commit.authored, commit.subject, path, quote)
        for commit, path in sorted(chosen, key=lambda pair: -pair[0].authored)
        if (quote := reason(commit, _LONGEST_QUOTE))
    ]


def questions(study: Study) -> list[Question]:
    scored = []
    for commit in study.commits:
        size, path = _legacy(study, commit)
        if (
            not path
            or study.surviving[commit.sha][path] < _LARGE
            or study.weight(path) < WORKING_CODE
            or is_cosmetic(commit)
        ):
            continue
        if not reasoning(commit) and len(" ".join(paragraphs(commit.body)).split()) < _EXPLAINED_WORDS:
            damped = 0.1 if is_reshuffle(commit) else 1
            scored.append((size * damped * _freshness(study, commit), path, (commit, path)))
    return list(_questions(study, _varied(scored, _QUESTIONS, repeats=1)))


def _legacy(study: Study, commit: Commit) -> tuple[float, str | None]:
    """How much of a commit is still there, and the file that has most of it."""
    weights = {path: lines * study.weight(path) for path, lines in study.surviving.get(commit.sha, {}).items()}
    if not weights or commit.sha in study.ignored:
        return 0, None
    path = max(weights, key=lambda path: weights[path] * study.weight(path))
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
        definitions = written_in(outlines.get(path), [stake])[:2]
        lines = [line for definition in definitions for line in range(definition.line, definition.end_line + 1)]
        inside = {other.commit for other in study.knowledge.stakes[path] if any(map(other.covers, lines))}
        later = (other for other in study.trails[path] if other.sha in inside and other.authored > commit.authored)
        fix = next((other for other in later if is_fix(other) and study.is_focused(other)), None)
        yield Question(
            commit=commit.sha,
            time=commit.authored,
            subject=commit.subject,
            path=path,
            line=definitions[0].line if definitions else max(stake.hunks, key=lambda hunk: hunk[1])[0],
            lines=stake.lines,
            symbols=tuple(definition.qualified for definition in definitions),
            imported=commit.sha in study.knowledge.imports,
            later_fix=fix.sha if fix else None,
            later_subject=fix.subject if fix else None,
        )
