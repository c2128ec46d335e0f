"""A pull request's title: its leading commit's subject, in the form that the project's titles have."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace

from repotell.engine.documents.commit_message.message import evident_sort, likely_sort, subject_of
from repotell.engine.documents.commit_message.statement import Rank
from repotell.engine.documents.commit_message.summary import Summary
from repotell.engine.documents.notes.footprint import footprint
from repotell.engine.documents.notes.scorer import features, likelihoods
from repotell.engine.documents.pr.items import FEWEST_TO_GROUP, Item, names_a_part
from repotell.engine.documents.pr.net_work import Piece
from repotell.engine.history.convention import Convention, opens_with_verb, sort_named
from repotell.engine.history.subject_forms import form_of, written
from repotell.engine.history.subjects import parse_subject
from repotell.engine.text.paths import Role, classify

_SORT_OF_PURPOSE = {
    "added": "feature",
    "fixed": "fix",
    "security": "fix",
    "performance": "performance",
    "docs": "docs",
    "tests": "test",
    "dependencies": "dependencies",
}
# How much more a line counts if its commit is for users, and not a preparation or an afterthought.
_WORTH = {"breaking": 4, "security": 4, "added": 3, "fixed": 3, "docs": 0.5, "tests": 0.3, "internal": 0.3}
_BESIDE = ("docs", "tests", "dependencies", "internal")
_NAMED_BY_BRANCH = 4
_FIRST = 1.5
_DAMPING = 0.75
_DRAFT = re.compile(r"(?i)^(?:\[(?:wip|draft)\]:?|wip:|draft:) *")


def leading(items: Sequence[Item], summary: Summary, branch: str | None) -> Item | None:
    """The one that the branch was made for. None if it changes code, and no commit speaks for any of that."""
    code = {path for statement in summary.statements if statement.rank is Rank.CODE for path in statement.paths}
    if code and not any(item.piece and item.piece.paths & code for item in items):
        return None
    named, told = _stems(branch or ""), [item for item in items if item.piece]

    def worth(item: Item) -> float:
        assert item.piece
        shared = len(named & _stems(item.text)) / max(len(named), 1)
        size = math.pow(1 + item.piece.weight, _DAMPING) * (_FIRST if item is told[0] else 1)
        return size * _WORTH.get(item.purpose, 1) * (1 + _NAMED_BY_BRANCH * shared)

    return max(told, key=worth, default=None)


def other_work(lead: Item | None, items: Sequence[Item], branch: str | None) -> int:
    """How many changes the lead cannot speak for, if a third of the branch is work on other source files. Else 0."""
    if not (lead and lead.piece) or len(items) < FEWEST_TO_GROUP or _stems(branch or "") & _stems(lead.text):
        return 0
    own = _sources(lead.piece)
    pieces = [item.piece for item in items if item.piece and item.purpose not in _BESIDE]
    apart = [piece for piece in pieces if 2 * len(own & _sources(piece)) < len(_sources(piece))]
    is_much = 3 * sum(piece.weight for piece in apart) > sum(piece.weight for piece in pieces)
    return len(items) - 1 if is_much and len(apart) > 1 else 0


def _sources(piece: Piece) -> set[str]:
    return {path for path in piece.paths if classify(path) is Role.SOURCE}


def _stems(text: str) -> set[str]:
    return {word[:5] for word in re.findall(r"[a-z]{4,}", text.lower()) if not sort_named(word)}


def sort_of(lead: Item | None, summary: Summary, branch: str | None) -> str | None:
    declared = sort_named(form_of(lead.piece.commit.subject).label) if lead and lead.piece else None
    return declared or (lead and _SORT_OF_PURPOSE.get(lead.purpose)) or evident_sort(summary, branch)


def title_of(
    lead: Item | None,
    summary: Summary,
    convention: Convention,
    sort: str | None,
    tickets: Sequence[str],
    *,
    breaks: bool,
    others: int,
) -> str:
    """The project's form supplies what the author's subject lacks, and overrules none of it."""
    opening = convention.opening(sort or _likely_sort(lead, summary), summary.leading_weights, tickets)
    if not (lead and lead.piece):
        return subject_of(summary.statements, convention, opening)[0]
    own = form_of(_DRAFT.sub("", lead.piece.commit.subject))
    text, is_type = _bare(own.text), sort_named(own.label) is not None
    text += f", and {others} other changes" if others else ""
    if own.ticket:
        opening = replace(opening, ticket=own.ticket, layout=convention.layout or own.layout)
    opening = replace(opening, emoji=own.emoji or opening.emoji, breaking=breaks and convention.labels == "types")
    if not own.label:
        return convention.subject(opening, text)
    if convention.labels == "types" and not is_type and sort:
        return convention.subject(replace(opening, scope=own.label), text)
    # Without its type, "fix: crash on exit" would say the opposite.
    if (
        convention.labels is None
        and is_type
        and not names_a_part(own.label)
        and opens_with_verb(text)
        and not own.breaking
    ):
        return convention.subject(opening, text)
    kept = replace(
        opening, label=own.label, scope=own.scope, frame=own.frame, breaking=own.breaking or opening.breaking
    )
    return written(replace(kept, text=text))


def _bare(text: str) -> str:
    """Without marks for tools and trailing tickets, in its author's case."""
    parsed = parse_subject(text)
    is_rest = parsed.text and text.lower().startswith(parsed.text.lower())
    return text[: len(parsed.text)] if is_rest else text.removesuffix(".")


def _likely_sort(lead: Item | None, summary: Summary) -> str:
    """With a subject to read, the model that sorts release notes guesses better than the diff alone."""
    if not (lead and lead.piece):
        return likely_sort(summary)
    chances = likelihoods(features(lead.text, footprint([lead.piece.commit]), {}))
    return _SORT_OF_PURPOSE.get(max(("added", "fixed", "internal"), key=chances.__getitem__), "refactor")
