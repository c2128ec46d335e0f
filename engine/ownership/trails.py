"""Follows files through renames: which commits touched each, and which files can hold someone's lines."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress

from repotell.engine.git.diffs import resolved_paths
from repotell.engine.repository import Repository
from repotell.errors import GitError
from repotell.indexes.cache import digest
from repotell.indexes.history import Commit
from repotell.job import Job


def trails_of(commits: Iterable[Commit], paths: Collection[str], *, moves: bool = False) -> dict[str, list[Commit]]:
    """The commits that changed the text of each of today's paths, or with `moves` anything. Both are newest first."""
    trails: dict[str, list[Commit]] = {path: [] for path in paths}
    by_name = dict(trails)
    for commit in commits:
        renamed = {}
        for status, path, old_path, old_blob, new_blob in commit.changes:
            trail = by_name.get(path)
            counts = moves or (old_blob != new_blob and status != "D")
            if trail is not None and counts and not (trail and trail[-1] is commit):
                trail.append(commit)
            if old_path:
                renamed[old_path] = [] if trail is None else trail
        by_name.update(renamed)
    return trails


def reachable_paths(commits: Iterable[Commit], touched: Iterable[str]) -> set[str]:
    """Every path that lines written at the `touched` paths may have moved to. It errs on the side of more.

    Blame seeks a new file's former name among all that its commit removed, and may choose another than the log did.
    """
    heirs: dict[str, list[Sequence[str]]] = defaultdict(list)
    seen, born = set[str](), set[str]()
    for commit in commits:
        moved = [change for change in commit.changes if change.status != "M"]
        seen.update(change.path for change in commit.changes)
        if not moved:
            continue
        removed = [change for change in moved if change.status in "DR"]
        copies = Counter(change.old_blob for change in removed)
        unsure = []
        for change in (change for change in moved if change.status in "ART"):
            born.add(change.path)
            if change.old_path and change.old_blob == change.new_blob and copies[change.old_blob] == 1:
                heirs[change.old_path].append([change.path])
            else:
                unsure.append(change.path)
        for change in removed:
            seen.add(change.old_path or change.path)
            heirs[change.old_path or change.path].append(unsure)
    # A path that no ordinary commit created came from a merge, and so from anywhere.
    reached, followed = set(touched) | (seen - born), set[int]()
    pending = list(reached)
    while pending:
        for paths in heirs.get(pending.pop(), ()):
            if id(paths) not in followed:
                followed.add(id(paths))
                pending += [path for path in paths if path not in reached]
                reached.update(paths)
    return reached


def resolved_in(repository: Repository, merges: Sequence[str], job: Job) -> list[str]:
    """The paths in which these merges differ from every parent, and so can have lines of their own."""
    if merges:
        with suppress(GitError):  # a partial clone may lack their trees, and then blame cannot reach them either
            stored, key = repository.cache("resolved-paths", list[str]), digest(merges, repository.history.shape())
            return stored.fetch(key, lambda: resolved_paths(repository.git, merges, job))
    return []
