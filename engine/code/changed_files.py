"""The files that differ between two commits, told without reading any of them."""

from repotell.engine.git.diffs import ChangedFile, diff_files
from repotell.engine.repository import Repository
from repotell.errors import GitError
from repotell.job import Job

INCOMPLETE = "Some files are not in this partial clone, so changes of the API and of dependencies may be missing."


def changed_files(repository: Repository, old_commit: str, new_commit: str, job: Job) -> list[ChangedFile]:
    """Empty, with a warning, in a partial clone that lacks the commits' trees."""
    try:
        return [file for file in diff_files(repository.git, old_commit, new_commit, job) if file.old != file.new]
    except GitError:
        if not repository.history.partial:
            raise
        job.warn(INCOMPLETE)
        return []
