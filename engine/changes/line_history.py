"""The recent commits that wrote the lines which a change edits."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from repotell.engine.changes.change_set import ChangeSet, FileChange
from repotell.engine.changes.hunks import Hunk, kept_lines, lines_of
from repotell.engine.changes.past import Past
from repotell.engine.git.objects import read_blobs, source_text
from repotell.engine.text.paths import NOT_AUTHORED, Role
from repotell.indexes.cache import digest
from repotell.indexes.fingerprint import fingerprint
from repotell.indexes.history import Commit

_MOST_FILES = 20
_MOST_VERSIONS = 12

_Written = list[list[int]]
"""For each of a file's commits, the lines of its latest version that stand where that commit wrote."""


@dataclass(frozen=True)
class EditedLines:
    """`commits` wrote the lines that the hunk replaces, or their forerunners: the newest first."""

    file: FileChange
    hunk: Hunk
    commits: tuple[Commit, ...]


def line_history(change: ChangeSet, past: Past) -> list[EditedLines]:
    """Much as `git log -L` would tell, from the few versions that the index names, in a fraction of blame's time."""
    files = [f for f in change.files if f.old_path in past.by_path and f.old_blob and f.old_blob != f.new_blob]
    files = [file for file in files if file.role not in (*NOT_AUTHORED, Role.CHANGELOG)]
    files = sorted(files, key=lambda file: file.role is not Role.SOURCE)[:_MOST_FILES]
    change.load(files)
    commits = {file: past.by_path[file.old_path or ""][:_MOST_VERSIONS] for file in files}
    keys = {file: digest(file.old_blob, file.old_path, [commit.sha for commit in commits[file]]) for file in files}
    stored = change.repository.cache("line-history", _Written, fingerprint(__name__, "repotell.engine.changes.hunks"))
    known, fresh, edited = stored.get_many(keys.values()), {}, []
    for file in files:
        if not change.hunks(file):
            continue
        if (written := known.get(keys[file])) is None:
            fresh[keys[file]] = written = _trace(change, file, commits[file])
        by_commit = list(zip(commits[file], map(set, written), strict=False))
        for hunk in change.hunks(file):
            found = tuple(commit for commit, lines in by_commit if not lines.isdisjoint(hunk.old_lines))
            edited += [EditedLines(file, hunk, found)] if found else []
    if not change.repository.history.partial:
        stored.put_many(fresh)
    return edited


def _trace(change: ChangeSet, file: FileChange, commits: Sequence[Commit]) -> _Written:
    steps = [next(step for step in commit.changes if step.path == file.old_path) for commit in commits]
    blobs = [blob for step in steps for blob in (step.new_blob, step.old_blob) if blob]
    texts: dict[str | None, list[str]] = {None: [], file.old_blob: _bare(change.old_text(file) or "")}
    for blob, content in read_blobs(change.repository.git, [blob for blob in blobs if blob not in texts], change.job):
        texts[blob] = _bare(source_text(content))
    at = file.old_blob
    places = {number + 1: number for number, line in enumerate(texts[at]) if any(map(str.isalnum, line))}
    written = []
    for step in steps:
        if step.new_blob not in texts or step.old_blob not in texts:
            break
        if step.new_blob != at:  # a merge stands between the two
            kept = {new: old for old, new in kept_lines(texts[step.new_blob], texts[at])}
            places = {line: kept[place] for line, place in places.items() if place in kept}
        places, changed = _step_back(places, texts[step.old_blob], texts[step.new_blob])
        written.append(changed)
        at = step.old_blob
    return written


def _bare(text: str) -> list[str]:
    """Indenting a line does not write it."""
    return list(map(str.strip, lines_of(text)))


def _step_back(places: Mapping[int, int], old: list[str], new: list[str]) -> tuple[dict[int, int], list[int]]:
    """Where each line stood before, and which were written. A rewritten line follows the one that it replaced."""
    earlier, rewritten, old_at, new_at = dict[int, int](), set[int](), 0, 0
    for old_kept, new_kept in (*kept_lines(old, new), (len(old), len(new))):
        if new_kept != new_at:
            rewritten.update(range(new_at, new_kept))
            earlier.update(zip(range(new_at, new_kept), range(old_at, old_kept), strict=False))
        earlier[new_kept] = old_kept
        old_at, new_at = old_kept + 1, new_kept + 1
    moved = {line: earlier[place] for line, place in places.items() if place in earlier}
    return moved, [line for line, place in places.items() if place in rewritten]
