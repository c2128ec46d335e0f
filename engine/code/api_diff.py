"""Public symbols that were added, removed or changed incompatibly between two commits."""

from repotell.engine.code.api.change import ApiChange
from repotell.engine.code.changed_files import INCOMPLETE, changed_files
from repotell.engine.code.grouping import grouped
from repotell.engine.code.languages import family_of
from repotell.engine.code.outlines import outlines_fingerprint
from repotell.engine.code.snapshot import commit_snapshot
from repotell.engine.code.sources import Sources
from repotell.engine.git.attributes import roles
from repotell.engine.repository import Repository
from repotell.engine.text.paths import ROLE_RULES, Role, classify, within
from repotell.indexes.cache import digest
from repotell.job import Job

__all__ = ["ApiChange", "api_changes", "api_changes_between"]

_MAKERS = ("repotell.engine.code", "repotell.engine.code.api", "repotell.engine.code.imports")
_ORDER = ("removed", "signature", "added")


def api_changes(
    repository: Repository, old_commit: str, new_commit: str, job: Job, path: str | None = None
) -> list[ApiChange]:
    """What breaks callers comes first. Only the changed files, and those that export them, are parsed."""
    files = changed_files(repository, old_commit, new_commit, job)
    paths = [f.path for f in files if family_of(f.path) and within(f.path, path) and classify(f.path) is Role.SOURCE]
    if not paths:
        return []
    commits = [repository.history.resolve(commit) for commit in (old_commit, new_commit)]
    made_by = outlines_fingerprint(*_MAKERS, *ROLE_RULES)
    stored, key = repository.cache("api-changes", list[ApiChange], made_by), digest(commits, path)
    if (changes := stored.get(key)) is not None:
        return changes
    job.progress("Comparing public symbols")
    found = roles(repository.git, paths, new_commit, job)
    old, new = (
        Sources(repository, commit_snapshot(repository, commit, job, attributes=False), job)
        for commit in (old_commit, new_commit)
    )
    changes = api_changes_between(old, new, [file for file, role in found.items() if role is Role.SOURCE])
    if old.unread or new.unread:
        too_large = f"{min(old.unread | new.unread)} is too large to be read, so changes of the API may be missing."
        job.warn(INCOMPLETE if repository.history.partial else too_large)
    else:
        stored.put(key, changes)
    return changes


def api_changes_between(old: Sources, new: Sources, paths: list[str]) -> list[ApiChange]:
    """`paths` are the source files that differ, a renamed one under both of its names."""
    from repotell.engine.code.api.compare import family_changes

    changed = grouped((family, path) for path in paths if (family := family_of(path)))
    changes = [change for family, listed in changed.items() for change in family_changes(family, listed, old, new)]
    distinct = {(change.symbol, change.change, change.before, change.after): change for change in changes}
    return sorted(distinct.values(), key=lambda change: (_ORDER.index(change.change), change.symbol, change.path))
