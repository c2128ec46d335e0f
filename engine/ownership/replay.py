"""Blames files with a plain history together. For a small file, starting git costs more than the blame itself."""

from collections.abc import Mapping, Sequence
from itertools import groupby

from repotell.engine.git.blame import Hunk
from repotell.engine.git.blob_diffs import Edit, edits_between
from repotell.engine.git.runner import Checkout
from repotell.engine.ownership.inventory import AuthoredFile
from repotell.engine.ownership.lineage import Version
from repotell.job import Job

_NONE = 0
"""In place of the number of a line that is not being followed."""


def replay(checkout: Checkout, histories: Mapping[AuthoredFile, Sequence[Version]], job: Job) -> dict[str, list[Hunk]]:
    """Each file comes with its versions, the newest first."""
    pairs = {
        (parent.blob, version.blob): None
        for versions in histories.values()
        for version in versions
        for parent in version.parents
        if parent.blob != version.blob
    }
    edits = dict(zip(pairs, edits_between(checkout, list(pairs), job), strict=True))
    return {file.path: _hunks(_origins(versions[0], file.length, edits)) for file, versions in histories.items()}


def _origins(newest: Version, length: int, edits: Mapping[tuple[bytes, bytes], list[Edit]]) -> list[str]:
    """Each line goes to the first parent that has it, and stays with the version that has no such parent."""
    origins = [""] * length
    pending = [(newest, list(range(1, length + 1)))]
    while pending:
        version, lines = pending.pop()
        for parent in version.parents:
            inherited, lines = _divide(lines, edits.get((parent.blob, version.blob), ()))
            if any(inherited):
                pending.append((parent, inherited))
        for line in filter(None, lines):
            origins[line - 1] = version.commit
    return origins


def _divide(lines: list[int], edits: Sequence[Edit]) -> tuple[list[int], list[int]]:
    """`lines` holds today's number of each line of a version. Gives the same for its parent, and for what it added."""
    inherited, own, done = list[int](), [_NONE] * len(lines), 0
    for kept, added, removed in edits:
        inherited += lines[done:kept] + [_NONE] * removed
        done = kept + added
        own[kept:done] = lines[kept:done]
    return inherited + lines[done:], own


def _hunks(origins: Sequence[str]) -> list[Hunk]:
    hunks, start = [], 1
    for commit, run in groupby(origins):
        hunks.append(Hunk(commit, start, len(list(run))))
        start += hunks[-1].lines
    return hunks
