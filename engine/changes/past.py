"""The commits that came before a change in the files that it touches."""

from dataclasses import dataclass

from repotell.engine.changes.change_set import ChangeSet
from repotell.engine.code.grouping import grouped
from repotell.indexes.history import Commit

RECENT_COMMITS = 1500
"""How far back a change's past is read. Habits and people from before that have mostly moved on."""


@dataclass(frozen=True)
class Past:
    """Newest first, and without merges."""

    commits: list[Commit]
    by_path: dict[str, list[Commit]]
    is_cut_short: bool
    """Whether there are older commits than these."""


def recent_past(change: ChangeSet) -> Past:
    history = change.repository.history
    shas = history.rev_list([change.start], limit=RECENT_COMMITS, merges=False, job=change.job) if change.start else []
    # The commit at which a shallow clone is cut only seems to add everything.
    cut_at = history.shallow
    commits = history.commits([sha for sha in shas if sha not in cut_at], change.job)
    by_path = grouped((file.path, commit) for commit in commits for file in commit.changes)
    return Past(commits, by_path, len(shas) == RECENT_COMMITS)
