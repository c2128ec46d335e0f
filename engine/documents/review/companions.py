"""Files that nearly always change together with the changed ones, and did not."""

import re
from collections import Counter
from collections.abc import Iterator

from repotell.engine.changes.change_set import ChangeSet, FileChange, Status
from repotell.engine.changes.past import Past
from repotell.engine.documents.review.findings import Fault, Finding
from repotell.engine.history.bots import is_bot
from repotell.engine.text.paths import NOT_AUTHORED, Role, classify
from repotell.indexes.history import Commit

_LATEST = 20
_SWEEPING_FILES = 30
"""A commit of more files says little about any pair of them."""
_FEWEST_TOGETHER = 8
_USUAL_SHARE = 0.9
_FOLLOWERS = (Role.TEST, Role.CHANGELOG, *NOT_AUTHORED)
"""They change because something else did, and can well change alone."""
_VERSION = re.compile(r"\d\.\d|[\"'][~^>=]*\d+[\"']")


def missing_companions(change: ChangeSet, past: Past) -> Iterator[Finding]:
    changed = {path for file in change.files for path in (file.path, file.old_path)}
    strongest: dict[str, tuple[int, int, FileChange]] = {}
    for file in change.files:
        if file.status is not Status.MODIFIED or file.old_blob == file.new_blob or file.role in _FOLLOWERS:
            continue
        commits = list(filter(_counts, past.by_path.get(file.path, ())))[:_LATEST]
        together = Counter(other.path for commit in commits for other in commit.changes if other.path not in changed)
        for path, times in together.items():
            is_usual = times >= max(_FEWEST_TOGETHER, _USUAL_SHARE * len(commits))
            if is_usual and _can_call_for(change, file, path) and times > strongest.get(path, (0,))[0]:
                strongest[path] = times, len(commits), file
    for path, (times, total, file) in strongest.items():
        tree = change.after.snapshot
        if path in tree.files or path in tree.skipped:
            share = "each" if times == total else str(times)
            text = f"Not changed here, though it was in {share} of the last {total} commits to `{file.path}`"
            if not all(map(_counts, past.by_path[file.path][:total])):
                text += f", leaving out any by bots or of over {_SWEEPING_FILES} files"
            yield Finding(Fault.COMPANION, path, 1, f"{text}.")


def _counts(commit: Commit) -> bool:
    return len(commit.changes) <= _SWEEPING_FILES and not is_bot(commit.author)


def _can_call_for(change: ChangeSet, file: FileChange, companion: str) -> bool:
    """A page calls only for another page, and a manifest calls for its lock file only if a version changed."""
    if classify(companion) is Role.LOCK:
        return any(_VERSION.search(line) for hunk in change.hunks(file) for line in (*hunk.removed, *hunk.added))
    return file.role is not Role.DOCS or classify(companion) is Role.DOCS
