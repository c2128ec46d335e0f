"""The decisions that someone explained in their commits, and questions about the large changes that they did not."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TypeVar

from repotell.engine.documents.handover.study import WORKING_CODE, Study
from repotell.engine.documents.handover.symbols import outlines_at_head, written_in
from repotell.engine.git.objects import tree_files
from repotell.engine.history.change_kinds import is_cosmetic, is_fix, is_reshuffle, is_upkeep
from repotell.engine.history.reasons import gives_reason, has_reason, paragraphs, reasoning
from repotell.engine.ownership.team import YEAR
from repotell.engine.text.paths import Role, classify
from repotell.engine.text.sentences import split_sentences
from repotell.indexes.history import Commit

T = TypeVar("T")

_DECISIONS = 6
_QUESTIONS = 4
_LONGEST_QUOTE = 600
_SETTINGS = 0.2
"""The `weight` of configuration, the least in which a decision can lie."""
_ABOUT_TESTS = re.compile(r"(?i)^tests?\b|^(?:\S+: )?(?:add|more|fix|improve)\w* (?:\S+ ){0,3}tests?\b")
_CARRIER = re.compile(
    r"(?i)(?:merge (?:commit|branch|pull request|remote|from|tag)|squashed commit|wip\W*$|"
    r"(?:(?:prepare )?(?:release|version) )?v?\d+\.\d[\w.-]*(?: \(#\d+\))?$)"
)
_EXPLAINED_WORDS = 12
_HINTED_WORDS = 18
"""A shorter text with only a hint of a reason, such as "instead", says what was done and not why."""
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
    """Changes to working code that still stand, or that removed some, and whose commits say why."""
    standing = []
    for commit in study.commits:
        size, path = _legacy(study, commit)
        if commit.body and _is_decisive(study, commit, path):
            damped = 0.3 if is_reshuffle(commit) or is_fix(commit) else 1
            standing.append((math.log2(size + 2) ** 2 * _freshness(study, commit) * damped, path, commit))
    scored, quoted = [], set[str]()
    for weight, path, commit in sorted(standing, key=lambda entry: -entry[0])[:_SHORTLIST]:
        quote = _whole_reason(commit)
        is_telling = reasoning(commit) >= 1 or len(quote.split()) >= _HINTED_WORDS
        if quote and is_telling and quote not in quoted and not _was_undone(study, commit, quote):
            quoted.add(quote)
            decision = Decision(commit.sha, commit.authored, commit.subject, path, quote)
            scored.append((weight * reasoning(commit), path, decision))
    best = max((score for score, _, _ in scored), default=0)
    chosen = _varied([entry for entry in scored if entry[0] >= best / 20], _DECISIONS, repeats=2)
    return sorted(chosen, key=lambda decision: -decision.time)


def _is_decisive(study: Study, commit: Commit, path: str | None) -> bool:
    """Adding tests, tidying and raising versions decide nothing."""
    if is_cosmetic(commit) or is_upkeep(commit) or _ABOUT_TESTS.search(commit.subject):
        return False
    if path and study.weight(path) >= _SETTINGS:
        return True
    return any(change.status == "D" and classify(change.path) is Role.SOURCE for change in commit.changes)


def _was_undone(study: Study, commit: Commit, quote: str) -> bool:
    """Whether the reason is about a file that the commit added and that is gone, whatever else of it survives."""
    added = (change.path.rpartition("/")[2] for change in commit.changes if change.status == "A")
    named = [name for name in added if "." in name and name in quote]
    if not named:
        return False
    present = {file.path.rpartition("/")[2] for file in tree_files(study.repository.git, study.head, study.job)}
    return not present.issuperset(named)


def is_carrier(commit: Commit) -> bool:
    """Whether its subject tells only how the work arrived, as in "Merge commit from fork" or "Release 2.1"."""
    return bool(_CARRIER.match(commit.subject))


def _whole_reason(commit: Commit) -> str:
    """The body from its start to the end of the paragraph that gives a reason, or to that sentence if it is long.

    Empty if the reason comes too late to be about the change as a whole.
    """
    kept, is_given = list[str](), False
    # In a squash's list, the later commits are corrections along the way.
    is_squash = commit.body.startswith("* ") or commit.body.count("\n\n* ") > 1
    body = commit.body.partition("\n\n* ")[0] if is_squash else commit.body
    for paragraph in paragraphs(body):
        for sentence in split_sentences(paragraph):
            # What a colon introduces has been left out, so the quotation must end before it.
            is_broken_off = sentence.endswith(":") and not has_reason(sentence)
            if sum(map(len, kept)) + len(sentence) > _LONGEST_QUOTE or (is_broken_off and is_given):
                return " ".join(kept) if is_given else ""
            is_caption = " " not in sentence and not sentence.endswith(".")  # of code, which has been left out
            if not (is_broken_off or is_caption):
                is_closed = sentence.rstrip("\"')”*").endswith((".", "!", "?"))
                kept.append(sentence if is_closed else f"{sentence.rstrip(':;,')}.")
                is_given = is_given or has_reason(sentence)
        if is_given:
            return " ".join(kept)
    return ""


def questions(study: Study) -> list[Question]:
    scored = []
    for commit in study.commits:
        size, path = _legacy(study, commit)
        if (
            not path
            or study.surviving[commit.sha][path] < _LARGE
            or study.weight(path) < WORKING_CODE
            or is_cosmetic(commit)
            or is_upkeep(commit)
        ):
            continue
        if not gives_reason(commit) and len(" ".join(paragraphs(commit.body)).split()) < _EXPLAINED_WORDS:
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
