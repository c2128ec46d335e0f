"""A commit graph with changed paths, which makes blame several times faster, kept outside the repository."""

import os
from contextlib import suppress
from pathlib import Path

from repotell.engine.git.runner import Checkout, Git
from repotell.errors import GitError
from repotell.job import Job

_SHARPER_FILTERS = {"GIT_TEST_BLOOM_SETTINGS_BITS_PER_ENTRY": "32", "GIT_TEST_BLOOM_SETTINGS_NUM_HASHES": "5"}
"""Each false "this path may have changed" costs blame a tree diff. The graph records these sizes for its readers."""


def borrowing_objects(checkout: Checkout, folder: Path) -> dict[str, str]:
    """Makes git write to `folder`, and still read the repository's objects."""
    theirs = os.fsencode(checkout.common_dir / "objects")
    quoted = theirs.replace(b"\\", b"\\\\").replace(b'"', b'\\"').replace(b"\n", b"\\n")
    return {"GIT_OBJECT_DIRECTORY": str(folder), "GIT_ALTERNATE_OBJECT_DIRECTORIES": f'"{os.fsdecode(quoted)}"'}


class CommitGraph:
    """It lives in an object folder of our own that borrows the repository's objects."""

    def __init__(self, checkout: Checkout, folder: Path) -> None:
        self._checkout = checkout
        self._objects = folder / "objects"
        self._file = self._objects / "info" / "commit-graph"

    @property
    def env(self) -> dict[str, str]:
        """Makes git use the graph, if there is one. An old graph is still right about the commits that it holds."""
        return borrowing_objects(self._checkout, self._objects) if self._file.exists() else {}

    @property
    def git(self) -> Git:
        """For commands that only read history."""
        return Git(self._checkout.root, variables=tuple(self.env.items()))

    def update(self, head: str, job: Job) -> None:
        from filelock import FileLock, Timeout

        self._file.parent.mkdir(parents=True, exist_ok=True)
        command = ("commit-graph", "write", "--stdin-commits", "--changed-paths", "--no-progress")
        # Blame is only slower without it, so neither a busy lock nor a failure is worth stopping for.
        with suppress(GitError, Timeout), FileLock(self._objects / "writing.lock", timeout=0):
            self._file.with_suffix(".lock").unlink(missing_ok=True)  # left by a git that was killed
            env = borrowing_objects(self._checkout, self._objects) | _SHARPER_FILTERS
            Git(self._checkout.root).run("-c", "core.commitGraph=true", *command, stdin=head.encode(), env=env, job=job)

    def discard(self) -> None:
        if self._file.exists():
            self._file.chmod(0o600)  # git makes it read-only, which stops Windows from deleting it
            self._file.unlink(missing_ok=True)
