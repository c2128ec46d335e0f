"""A fix to something that is new in the same release is part of it: users never met the fault."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

from repotell.engine.documents.notes.entries import Draft

_FOLLOWING = ("fixed", "changed", "performance")
_BLAMED = re.compile(
    r"(?i)\b(?:follow.?up (?:to|for|of|on)|regress\w+ (?:in|from|by)|(?:introduced|added|broken|caused) (?:in|by)|"
    r"fix.?up (?:for|of|to)|fixes:) +(?:PR |commit )?(#\d+|[0-9a-f]{7,40})\b"
)
_SHORT_HASH = 7
_MOST_REWRITTEN = 0.4
"""Work that removes more lines than this, for each that it adds, may have moved old faults into its new lines."""


def with_follow_ups_folded(drafts: Sequence[Draft]) -> list[Draft]:
    """`drafts` come oldest first. One that the changelog lists by itself stays so."""
    kept: list[Draft] = []
    features: dict[object, int] = {}
    for draft in drafts:
        follows = draft.entry.section in _FOLLOWING and not draft.note
        if follows and (at := _followed(draft, features)) is not None and kept[at].work is not draft.work:
            kept[at] = kept[at].joined(draft)
            features |= dict.fromkeys(draft.patch.added if draft.patch else (), at)
            continue
        if draft.entry.section == "added":
            features |= dict.fromkeys(_marks(draft), len(kept))
        kept.append(draft)
    return kept


def _marks(feature: Draft) -> list[object]:
    """What points to it: its numbers and hashes, and the files and lines that it brought."""
    marks: list[object] = [*feature.entry.requests, *(sha[:_SHORT_HASH] for sha in feature.entry.commits)]
    patch = feature.patch
    if patch and len(patch.removed) <= _MOST_REWRITTEN * len(patch.added):
        marks += patch.added
        marks += [("file", change.path) for change in feature.files.shipped if change.status == "A"]
    return marks


def _followed(draft: Draft, features: Mapping[object, int]) -> int | None:
    if not features:
        return None
    for named in _BLAMED.findall(f"{draft.work.title}\n{draft.work.body}"):
        if (at := features.get(named if named.startswith("#") else named[:_SHORT_HASH])) is not None:
            return at
    files = [features.get(("file", change.path)) for change in draft.files.shipped]
    lines = [features.get(line) for line in draft.patch.removed] if draft.patch else []
    if draft.patch and len(draft.patch.added) > 3 * len(lines) + 3:
        lines = []  # most of it is elsewhere
    for owners in (files, lines):
        if owners and None not in owners:
            return Counter(owners).most_common(1)[0][0]
    return None
