"""The change made by a branch, by a branch and its uncommitted work, by what is staged, or by one commit."""

from collections.abc import Container
from dataclasses import replace

from repotell.engine.changes.branch import Branch
from repotell.engine.changes.change_set import ChangeSet, FileChange, Status
from repotell.engine.changes.hunks import lines_of
from repotell.engine.changes.uncommitted import uncommitted
from repotell.engine.git.attributes import roles
from repotell.engine.git.comparisons import Comparison, Entry, compare_commits, compare_index, empty_tree
from repotell.engine.repository import Repository
from repotell.errors import RequestError
from repotell.indexes.history import Commit
from repotell.job import Job

_MOST_RENAME_PAIRS = 2500
_RENAME_LIKENESS = 0.5  # as git's


def branch_change(repository: Repository, job: Job, branch: Branch) -> ChangeSet:
    """What its commits change."""
    return change_between(repository, job, branch.start, branch.head.commit or empty_tree(repository.git))


def commit_change(repository: Repository, job: Job, commit: Commit) -> ChangeSet:
    """Against its first parent, so a merge gives all that it brought in."""
    return change_between(repository, job, commit.parents[0] if commit.parents else None, commit.sha)


def change_between(repository: Repository, job: Job, start: str | None, end: str) -> ChangeSet:
    return _change_set(repository, job, start, _committed(repository, job, start, end))


def staged_change(repository: Repository, job: Job) -> ChangeSet:
    """Against HEAD. Called from a hook of `git commit -a`, it sees what that commit will hold."""
    if repository.checkout.bare:
        raise RequestError("This is a bare repository, in which nothing can be staged.", "Choose a working clone.")
    head, partial = repository.history.resolve("HEAD"), repository.history.partial
    found = compare_index(repository.checkout, head or empty_tree(repository.git), job, partial=partial)
    if found.unmerged:
        raise RequestError(f"{found.unmerged[0]} has a conflict.", "Resolve it, and stage it with `git add`.")
    return _change_set(repository, job, head, found)


def working_change(repository: Repository, job: Job, branch: Branch | None = None) -> ChangeSet:
    """Staged, unstaged and untracked work; with a `branch`, on top of what its commits change."""
    history = repository.history
    start = head = branch.head.commit if branch else history.resolve("HEAD")
    if branch and branch.base and head:
        start = branch.start
        if branch.head.merging:  # what the merge brings from the base is not the branch's work
            fork = history.merge_base(branch.base.commit, head, branch.head.merging)
            start = start if fork == branch.base.fork else fork
    tip = head or empty_tree(repository.git)
    found = _committed(repository, job, start, tip)
    if repository.checkout.bare:
        return _change_set(repository, job, start, found)
    edits = uncommitted(repository, tip, job)
    committed = {*found.old, *found.new}
    found.old.update({path: entry for path, entry in edits.old.items() if path not in committed})
    for path in edits.old:
        found.new.pop(path, None)
    found.new.update(edits.new)
    deleted = {entry: path for path, entry in edits.old.items() if path not in edits.new}
    for path, entry in edits.new.items():
        if path not in found.old and (source := deleted.pop(entry, None)):  # moved since HEAD, and not edited
            found.renames[path] = found.renames.pop(source, source)
    return _with_moves_on_disk(_change_set(repository, job, start, found, {*edits.old, *edits.new}))


def _committed(repository: Repository, job: Job, start: str | None, end: str) -> Comparison:
    if start == end:
        return Comparison({}, {}, {}, [])
    git = repository.git
    return compare_commits(git, start or empty_tree(git), end, job, partial=repository.history.partial)


def _change_set(
    repository: Repository, job: Job, start: str | None, found: Comparison, on_disk: Container[str] = ()
) -> ChangeSet:
    old, new = found.old, found.new
    renames = {path: was for path, was in found.renames.items() if path in new and was in old and was not in new}
    paths = {path for path in {*old, *new} if old.get(path) != new.get(path)}.difference(renames.values())
    files = []
    for path, role in roles(repository.git, paths, job=job).items():
        if path in renames:
            status, old_path = Status.RENAMED, renames[path]
        elif path in old:
            status, old_path = Status.MODIFIED if path in new else Status.DELETED, path
        else:
            status, old_path = Status.ADDED, None
        blobs = _blob(old.get(old_path or path)), _blob(new.get(path))
        regular = (new.get(path) or old[path]).is_file
        files.append(FileChange(path, status, role, old_path, *blobs, path in on_disk, regular))
    return ChangeSet(repository, job, start, files)


def _blob(entry: Entry | None) -> str | None:
    return entry.id if entry and entry.is_file and entry.is_hashed else None


def _with_moves_on_disk(change: ChangeSet) -> ChangeSet:
    """Pairs deleted files with uncommitted ones that are much like them, which git cannot do without storing them."""
    deleted = [file for file in change.files if file.status is Status.DELETED and file.old_blob]
    added = [file for file in change.files if file.status is Status.ADDED and file.new_blob and file.uncommitted]
    if not 0 < len(deleted) * len(added) <= _MOST_RENAME_PAIRS:
        return change
    change.load([*deleted, *added])
    before = {file: _distinct_lines(change.old_text(file)) for file in deleted}
    after = {file: _distinct_lines(change.new_text(file)) for file in added}
    pairs = [(_likeness(before[old], after[new]), old, new) for old in deleted for new in added]
    files = {file.path: file for file in change.files}
    for likeness, old, new in sorted(pairs, key=lambda pair: -pair[0]):
        if likeness >= _RENAME_LIKENESS and old.path in files and files[new.path] is new:
            del files[old.path]
            files[new.path] = replace(new, status=Status.RENAMED, old_path=old.path, old_blob=old.old_blob)
    return ChangeSet(change.repository, change.job, change.start, files.values())


def _distinct_lines(text: str | None) -> set[str]:
    return {line for line in lines_of(text or "") if line.strip()}


def _likeness(old: set[str], new: set[str]) -> float:
    return len(old & new) / max(len(old), len(new), 1)
