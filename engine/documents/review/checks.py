"""Runs every check on a change."""

from collections.abc import Sequence

from repotell.engine.changes.change_set import ChangeSet, Status
from repotell.engine.changes.past import Past
from repotell.engine.documents.review.arguments import unfit_calls
from repotell.engine.documents.review.code_change import CodeChange, code_changes
from repotell.engine.documents.review.companions import missing_companions
from repotell.engine.documents.review.findings import Finding, in_order
from repotell.engine.documents.review.leftovers import debugging, left_behind
from repotell.engine.documents.review.lost_imports import lost_imports
from repotell.engine.documents.review.lost_names import lost_names
from repotell.engine.documents.review.public_api import api_breaks
from repotell.engine.documents.review.secrets import added_secrets
from repotell.engine.documents.review.untested import untested_logic
from repotell.engine.text.paths import Role
from repotell.engine.text.templates import counted
from repotell.indexes.history import Commit

MOST_CODE_FILES = 1000


def find_faults(change: ChangeSet, commits: Sequence[Commit], past: Past) -> tuple[Finding, ...]:
    job = change.job
    job.progress("Reading the change")
    change.load(file for file in change.files if file.role is not Role.VENDORED)
    _warn_of_unread(change)
    findings = [*added_secrets(change, commits), *left_behind(change), *missing_companions(change, past)]
    for code in code_changes(change):
        findings += debugging(code)
        if len(code.files) > MOST_CODE_FILES:
            limit = f"callers, the public API and tests are checked for up to {MOST_CODE_FILES:,}"
            job.warn(f"{len(code.files):,} files of one language changed, and {limit}. Review it in parts.")
            continue
        job.progress("Following callers")
        findings += [*broken_callers(code), *api_breaks(code), *untested_logic(code)]
        code.mentions.keep()
    return in_order(findings)


def broken_callers(code: CodeChange) -> list[Finding]:
    return [*lost_imports(code), *lost_names(code), *unfit_calls(code)]


def _warn_of_unread(change: ChangeSet) -> None:
    texts = [f for f in change.files if f.status is not Status.DELETED and f.role not in (Role.VENDORED, Role.LOCK)]
    unread = [f.path for f in texts if change.new_text(f) is None and change.role(f) is not Role.BINARY and f.regular]
    if unread:
        others = f" and {counted(len(unread) - 1, 'other file')}" if unread[1:] else ""
        change.job.warn(f"Not checked: {unread[0]}{others} (too large, stored through a filter, or not in this clone).")
