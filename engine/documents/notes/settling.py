"""From the drafts of a release to its entries."""

from dataclasses import replace
from functools import partial

from repotell.engine.documents.notes.accounting import Account
from repotell.engine.documents.notes.follow_ups import with_follow_ups_folded
from repotell.engine.documents.notes.sorting import Evidence, settled
from repotell.engine.documents.notes.withdrawals import withdrawn
from repotell.engine.git.grep import lines_with
from repotell.engine.git.runner import Git
from repotell.engine.history.ranges import Span
from repotell.job import Job


def settle(git: Git, span: Span, accounted: Account, evidence: Evidence, job: Job) -> Account:
    drafts = settled(accounted.drafts, evidence)
    gone = withdrawn(drafts, span.target, partial(lines_with, git, job=job))
    reasons = {**accounted.reasons, **{sha: "reverted" for at in gone for sha in drafts[at].entry.commits}}
    drafts = [draft for at, draft in enumerate(drafts) if at not in gone]
    # In a first release everything is new, and folding would leave little.
    return replace(accounted, drafts=with_follow_ups_folded(drafts) if span.base else drafts, reasons=reasons)
