"""The decisions that someone explained in their commits, and questions about large changes that they did not."""

import math
import re
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from itertools import pairwise, takewhile
from typing import TypeVar

from repotell.engine.code.outline import CALLABLE, Outline
from repotell.engine.documents.handover.copied import under_foreign_copyright
from repotell.engine.documents.handover.study import WORKING_CODE, Study, is_tidying
from repotell.engine.documents.handover.symbols import outlines_at_head, written_in
from repotell.engine.git.objects import tree_files
from repotell.engine.history.change_kinds import is_fix, is_reshuffle, is_upkeep
from repotell.engine.history.copies import bare_title
from repotell.engine.history.reasons import has_reason, paragraphs, reasoning
from repotell.engine.history.subjects import parse_subject
from repotell.engine.history.trailers import is_trailer
from repotell.engine.ownership.team import DAY, YEAR
from repotell.engine.prose.clauses import terms_of
from repotell.engine.text.paths import Role, classify
from repotell.engine.text.sentences import split_sentences
from repotell.indexes.history import Commit

T = TypeVar("T")

_DECISIONS = 5
_QUESTIONS = 4
_LONGEST_QUOTE = 600
_SETTINGS = 0.2
"""The `weight` of configuration, the least in which a decision can lie."""
_ABOUT_TESTS = re.compile(r"(?i)^tests?\b|^(?:\S+: )?(?:add|more|fix|improve|update)\w* (?:\S+ ){0,3}(?:doc)?tests?\b")
_ABOUT_A_REVIEW = re.compile(r"(?i)\b(?:per|from|after|address\w*|apply\w*)\b.*\b(?:reviews?|feedback)\b")
_ABOUT_PROCESS = re.compile(
    r"(?i)\b(?:rebas(?:e|ed|ing)|merge conflicts?|(?:initial|my|last|other) (?:PR|pull request))\b"
)
_CARRIER = re.compile(
    r"(?i)(?:merge (?:commit|branch|pull request|remote|from|tag)|squashed commit|wip\W*$|"
    r"(?:(?:prepare )?(?:release|version) )?v?\d+\.\d[\w.-]*(?: \(#\d+\))?$)"
)
_HINTED_WORDS = 18
"""A shorter text with only a hint of a reason, such as "instead", says what was done and not why."""
_LARGE, _FEWEST_NEW = 30, 15
_HALF_LIFE = 4 * YEAR
_SHORTLIST, _CHECKED = 600, 24
_STANDING = 0.6
"""With less of what a commit wrote left in its main file, its reason may no longer hold."""
_SECOND_THOUGHTS = 30 * DAY
_SAME_MATTER = 2
"""Terms that two subjects share."""


@dataclass(frozen=True)
class Decision:
    """`lines` of the commit survive in `path`."""

    commit: str
    time: int
    subject: str
    path: str
    reason: str
    lines: int


@dataclass(frozen=True)
class Question:
    """`lines` of the commit survive in `path`, within the `symbols`."""

    commit: str
    time: int
    subject: str
    path: str
    line: int
    lines: int
    symbols: tuple[str, ...]
    imported: bool


def decisions(study: Study) -> list[Decision]:
    """Changes to working code that mostly still stand, and whose commits say why."""
    standing = []
    for commit in study.commits:
        size, path = _legacy(study, commit)
        if commit.body and path and _is_decisive(study, commit, path):
            damped = 0.3 if is_reshuffle(commit) or is_fix(commit) else 1
            standing.append((math.log2(size + 2) ** 2 * _freshness(study, commit) * damped, path, commit))
    scored, quoted = [], set[str]()
    for weight, path, commit in sorted(standing, key=lambda entry: -entry[0])[:_SHORTLIST]:
        quote = _whole_reason(commit)
        is_telling = reasoning(commit) >= 1 or len(quote.split()) >= _HINTED_WORDS
        is_apt = is_telling and quote not in quoted and not (_ABOUT_PROCESS.search(quote) or _ABOUT_TESTS.search(quote))
        if quote and is_apt and not _was_undone(study, commit, quote):
            quoted.add(quote)
            lines = study.surviving[commit.sha][path]
            scored.append(
                (weight * reasoning(commit), Decision(commit.sha, commit.authored, commit.subject, path, quote, lines))
            )
    least = max((score for score, _ in scored), default=0) / 20
    best = [decision for score, decision in sorted(scored, key=lambda pair: -pair[0]) if score >= least][:_CHECKED]
    edits = {decision: edit for decision in best if (edit := study.edit(decision.commit, decision.path))}
    study.novelty.load(edits.values(), (study.files[decision.path].blob for decision in edits))
    stand = (one for one in edits if _still_stands(study, one.path, *edits[one]))
    return sorted(_varied(((one.path, one) for one in stand), _DECISIONS, repeats=2), key=lambda one: -one.time)


def _is_decisive(study: Study, commit: Commit, path: str) -> bool:
    """Work on tests, answering a review, tidying and raising versions decide nothing."""
    is_chore = is_tidying(commit) or is_upkeep(commit) or _is_on_tests(commit) or _ABOUT_A_REVIEW.search(commit.subject)
    return not is_chore and study.weight(path) >= _SETTINGS


def _is_on_tests(commit: Commit) -> bool:
    is_mostly_tests = 2 * sum(classify(change.path) is Role.TEST for change in commit.changes) > len(commit.changes)
    return bool(_ABOUT_TESTS.search(commit.subject)) or (is_mostly_tests and "test" in commit.subject.lower())


def _was_undone(study: Study, commit: Commit, quote: str) -> bool:
    """Whether the reason is about a file that the commit added and that is gone, whatever else of it survives."""
    added = (change.path.rpartition("/")[2] for change in commit.changes if change.status == "A")
    named = [name for name in added if "." in name and name in quote]
    if not named:
        return False
    present = {file.path.rpartition("/")[2] for file in tree_files(study.repository.git, study.head, study.job)}
    return not present.issuperset(named)


def _still_stands(study: Study, path: str, commit: Commit, blob: str) -> bool:
    today = study.files[path].blob
    names = re.findall(r"\w+", " ".join(re.findall(r"`([^`]+)`", commit.subject)))
    return (
        study.novelty.standing(commit, blob, today) >= _STANDING
        and not any(study.novelty.has_lost(blob, today, name) for name in names)
        and not _was_thought_better_of(study, commit)
    )


def _was_thought_better_of(study: Study, commit: Commit) -> bool:
    """Whether a commit on the same matter soon took out lines that it wrote. One line can turn a decision round."""
    matter = terms_of(parse_subject(commit.subject).text)
    for path in study.surviving[commit.sha].keys() | {change.path for change in commit.changes}:
        if path not in study.files or study.weight(path) < WORKING_CODE or not (edit := study.edit(commit.sha, path)):
            continue
        for later in takewhile(lambda other: other.sha != commit.sha, study.trails[path]):
            is_soon = later.committed - commit.committed < _SECOND_THOUGHTS
            is_related = is_soon and len(matter & terms_of(parse_subject(later.subject).text)) >= _SAME_MATTER
            if is_related and (revision := study.edit(later.sha, path)):
                study.novelty.load([edit, revision])
                if study.novelty.written(*edit) & study.novelty.removed(*revision):
                    return True
    return False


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
                return _quoted(kept, body) if is_given else ""
            is_caption = " " not in sentence and not sentence.endswith(".")  # of code, which has been left out
            if not (is_broken_off or is_caption or sentence == bare_title(commit)):
                kept.append(sentence)
                is_given = is_given or has_reason(sentence)
        if is_given:
            return _quoted(kept, body)
    return ""


def _quoted(sentences: list[str], body: str) -> str:
    """With an ellipsis wherever something lay between two of them, be it only the end of an item."""
    whole, quote = " ".join(body.split()), sentences[0]
    for before, sentence in pairwise(sentences):
        is_closed = before.rstrip("\"')”*").endswith((".", "!", "?", ":"))
        quote += f" {sentence}" if is_closed and f"{before} {sentence}" in whole else f" … {sentence}"
    return f"{quote} …" if quote.endswith(":") else quote


def questions(study: Study) -> list[Question]:
    """Large pieces of new code whose commits have only a subject."""
    scored = []
    for commit in study.commits:
        size, path = _legacy(study, commit)
        if not path or study.surviving[commit.sha][path] < _LARGE or study.weight(path) < WORKING_CODE:
            continue
        is_bare = all(is_trailer(line) for line in commit.body.split("\n") if line.strip())
        if is_bare and not (
            has_reason(commit.subject) or is_tidying(commit) or is_upkeep(commit) or is_reshuffle(commit)
        ):
            scored.append((size * _freshness(study, commit), commit.sha, path))
    best = sorted(scored, key=lambda entry: -entry[0])[:_CHECKED]
    edits = [(path, edit) for _, sha, path in best if (edit := study.edit(sha, path))]
    study.novelty.load(edit for _, edit in edits)
    new = [
        (path, commit)
        for path, (commit, blob) in edits
        if len(study.novelty.written(commit, blob)) >= _FEWEST_NEW and not study.novelty.is_moved(commit, blob)
    ]
    outlines = outlines_at_head(study, list(dict(new)))
    foreign = under_foreign_copyright(study.repository, study.files, dict(new), study.own_names, study.job)
    asked = ((path, _question(study, commit, path, outlines.get(path), foreign)) for path, commit in new)
    return _varied(((path, question) for path, question in asked if question), _QUESTIONS, repeats=1)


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


def _varied(ranked: Iterable[tuple[str, T]], count: int, *, repeats: int) -> list[T]:
    """The first few, with at most `repeats` about one file."""
    seen, chosen = Counter[str](), []
    for path, item in ranked:
        seen[path] += 1
        if seen[path] <= repeats:
            chosen.append(item)
    return chosen[:count]


def _question(
    study: Study, commit: Commit, path: str, outline: Outline | None, foreign: Collection[str]
) -> Question | None:
    """None if its lines are strewn over the definitions of other commits, or lie in tests."""
    stake = next(stake for stake in study.stakes(path) if stake.commit == commit.sha)
    definitions = written_in(outline, [stake])[:2]
    if outline and not definitions and any(one.kind in CALLABLE for one in outline.definitions):
        return None
    return Question(
        commit=commit.sha,
        time=commit.authored,
        subject=commit.subject,
        path=path,
        line=definitions[0].line if definitions else max(stake.hunks, key=lambda hunk: hunk[1])[0],
        lines=stake.lines,
        symbols=tuple(definition.qualified for definition in definitions),
        imported=commit.sha in study.knowledge.imports or path in foreign,
    )
