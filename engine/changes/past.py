"""The commits that came before a change in the files that it touches."""

from dataclasses import dataclass

from repotell.engine.changes.change_set import ChangeSet
from repotell.engine.code.grouping import grouped
from repotell.indexes.cache import digest
from repotell.indexes.fingerprint import fingerprint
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
    """`by_path` has the change's own files. The commits are kept in one piece while a branch has the same start."""
    if not change.start:
        return Past([], {}, is_cut_short=False)
    history, key = change.repository.history, digest(change.start, change.repository.history.shape(), RECENT_COMMITS)
    stored = change.repository.cache("recent-commits", list[Commit], fingerprint("repotell.indexes.history"))
    if (recent := stored.get(key)) is None:
        shas = history.rev_list([change.start], limit=RECENT_COMMITS, merges=False, job=change.job)
        stored.put(key, recent := history.commits(shas, change.job))
        stored.keep_only([key])
    # The commit at which a shallow clone is cut only seems to add everything.
    cut_at = history.shallow
    commits = [commit for commit in recent if commit.sha not in cut_at]
    own = {path for file in change.files for path in (file.path, file.old_path)}
    by_path = grouped((file.path, commit) for commit in commits for file in commit.changes if file.path in own)
    return Past(commits, by_path, len(recent) == RECENT_COMMITS)
