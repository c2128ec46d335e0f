"""Edited lines that have been hard to get right. That is context for a reader, and no fault of the change."""

from collections.abc import Iterable
from dataclasses import dataclass

from repotell.engine.changes.line_history import EditedLines
from repotell.engine.history.change_kinds import is_fix
from repotell.engine.history.reverts import is_revert
from repotell.engine.text.paths import Role

_MOST = 5
_FEWEST_FIXES = 2


@dataclass(frozen=True)
class Repair:
    commit: str
    subject: str
    reverts: bool


@dataclass(frozen=True)
class Caution:
    """`repairs` are the fixes and reverts that wrote the lines replaced here, the newest first."""

    path: str
    line: int
    repairs: tuple[Repair, ...]


def cautions(edits: Iterable[EditedLines]) -> tuple[Caution, ...]:
    found = []
    for edit in edits:
        repairs = tuple(Repair(c.sha, c.subject, is_revert(c)) for c in edit.commits if is_revert(c) or is_fix(c))
        is_troubled = len(repairs) >= _FEWEST_FIXES or any(repair.reverts for repair in repairs)
        if is_troubled and edit.file.role is Role.SOURCE and edit.file.new_blob:
            found.append(Caution(edit.file.path, edit.hunk.new_start, repairs))
    kept: list[Caution] = []
    for caution in sorted(found, key=lambda caution: -len(caution.repairs)):
        if not any(set(caution.repairs) <= set(other.repairs) for other in kept):
            kept.append(caution)
    return tuple(kept[:_MOST])
