"""The names in the working tree, listed without `git status`, which would run the repository's filters."""

from repotell.engine.git.runner import Git
from repotell.job import Job


def unignored_files(git: Git, job: Job) -> list[bytes]:
    """Tracked or not. A tracked file may have been deleted."""
    return git.run("ls-files", "-z", "--cached", "--others", "--exclude-standard", job=job).split(b"\0")[:-1]


def untracked_folders(git: Git, job: Job) -> list[bytes]:
    """The topmost that are not ignored, empty ones too."""
    names = git.run("ls-files", "-z", "--others", "--directory", "--exclude-standard", job=job).split(b"\0")
    return [name[:-1] for name in names if name.endswith(b"/")]
