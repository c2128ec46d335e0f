"""The commit that took away a file or a definition."""

import re

from repotell.engine.documents.answer import provenance
from repotell.engine.documents.answer.reader import Reader
from repotell.engine.repository import Repository
from repotell.indexes.history import Commit
from repotell.job import Job


def removal_of(repository: Repository, job: Job, name: str) -> Commit | None:
    history = repository.history
    if not (head := history.resolve("HEAD")):
        return None
    job.progress(f"Looking for {name[:80]} in the history")
    if re.fullmatch(r"\w+", name):
        found = provenance.removal(Reader(repository, job), name)
        return found[0] if found else None
    path = repository.relative(name) or ""
    for commit in history.commits(history.rev_list([head], path=path, limit=1, merges=False, job=job), job):
        if any(path == change.old_path or (path == change.path and change.status == "D") for change in commit.changes):
            return commit
    return None
