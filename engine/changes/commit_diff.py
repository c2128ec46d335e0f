"""A commit as a reader is shown it: its files at once, and each file's lines when they are wanted."""

import re
from collections import Counter
from dataclasses import dataclass

from repotell.engine.changes.change_set import FileChange, Status
from repotell.engine.changes.diff_lines import DiffLine, FileDiff, mode_note, read_patch
from repotell.engine.changes.reading import commit_change
from repotell.engine.forges.citations import Links
from repotell.engine.git.diffs import commit_patch
from repotell.engine.git.objects import MAX_FILE_BYTES, blob_sizes
from repotell.engine.repository import Repository
from repotell.engine.text.paths import Role
from repotell.engine.text.redaction import redact
from repotell.errors import RequestError
from repotell.indexes.history import Commit
from repotell.job import Job

MOST_PATCH_BYTES = 4_000_000


@dataclass(frozen=True)
class CommitDiff:
    """`files` are against the first parent, so a merge has all that it brought in."""

    commit: Commit
    files: tuple[FileChange, ...]
    web_link: str


def commit_diff(repository: Repository, job: Job, revision: str) -> CommitDiff:
    if not (sha := repository.history.resolve(revision)):
        remedy = "Its history may have been rewritten, or it may belong to another repository."
        raise RequestError(f"{repository.name} has no commit {revision[:12]}.", remedy)
    (commit,) = repository.history.commits([sha], job)
    link = Links.of(repository.git).commit(sha).partition("](")[2].removesuffix(")")
    return CommitDiff(commit, commit_change(repository, job, commit).files, link)


def file_diff(repository: Repository, job: Job, sha: str, file: FileChange) -> FileDiff:
    """As git aligns it, with secrets redacted. It has every unchanged line too."""
    if file.role is Role.SECRET:
        return FileDiff(file.path, note="This file holds secrets, so its lines are not shown.")
    blobs = [blob for blob in (file.old_blob, file.new_blob) if blob]
    sizes = blob_sizes(repository.git, blobs, job)
    if any(blob not in sizes for blob in blobs):
        return FileDiff(file.path, note="This clone lacks the file's contents at that commit.")
    in_bytes = " → ".join(f"{sizes[blob]:,} bytes" for blob in blobs)
    if len(set(blobs)) == len(blobs) and max(sizes.values(), default=0) > MAX_FILE_BYTES:
        # Only the whole of a file tells which of its lines are secret.
        return FileDiff(file.path, note=f"Too large to show: {in_bytes}. `git show {sha[:12]}` prints it.")
    paths = [file.old_path or file.path, file.path]
    patch = commit_patch(repository.git, sha, paths, limit=MOST_PATCH_BYTES, context=MAX_FILE_BYTES, job=job)
    header = patch.partition("\n@@ ")[0]
    notes = [note] if (note := mode_note(header)) else []
    if is_cut := len(patch.encode()) >= MOST_PATCH_BYTES:
        patch = patch.rpartition("\n")[0]
        notes.append(f"The diff goes on: `git show {sha[:12]}` prints all of it.")
    lines = list(read_patch(patch))
    if re.search(r"(?m)^Binary files ", header):
        notes.append(f"A binary file: {in_bytes}.")
    elif not lines and file.status is Status.RENAMED:
        notes.append("It was renamed, and its contents are the same.")
    elif not lines and not notes:
        notes.append("The file is empty.")
    elif _only_line_ends_differ(lines):
        notes.append("Only the ends of its lines changed.")
    for name in dict.fromkeys(paths):
        lines = _redacted(lines, name)
    kinds = Counter(line.kind for line in lines if not is_cut)
    return FileDiff(file.path, lines, " ".join(notes), kinds["added"], kinds["removed"])


def _only_line_ends_differ(lines: list[DiffLine]) -> bool:
    return bool(lines) and [line.text for line in lines if line.old] == [line.text for line in lines if line.new]


def _redacted(lines: list[DiffLine], path: str) -> list[DiffLine]:
    """Each side is read as the file that it was, since the lines around a secret may be what shows it."""
    shown = list(lines)
    old = [at for at, line in enumerate(lines) if line.old]
    new = [at for at, line in enumerate(lines) if line.new]
    for side in filter(None, (old, new)):
        texts = redact("\n".join(lines[at].text for at in side), path).split("\n")
        for at, text in zip(side, texts, strict=True):
            if text != lines[at].text:
                shown[at] = lines[at]._replace(text=text)
    return shown
