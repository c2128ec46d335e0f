"""`pr` and `commit-message` on a ten-file change, beside the notes of one release. All have a warm index."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from harness import Comparison, empty_home, git, median, time_repotell
from notes import latest_feature_release

_FILES = 10


def _start_of_branch(clone: Path) -> tuple[str, str]:
    """The ends of the newest run of commits that changes just ten files, most of them not tests or docs."""
    shas = git(clone, "rev-list", "--first-parent", "-200", "HEAD").split()
    for at, tip in enumerate(shas):
        for start in shas[at + 2 : at + 7]:
            paths = git(clone, "diff", "--name-only", start, tip).splitlines()
            if len(paths) == _FILES and sum(path.startswith(("lib/", "src/")) for path in paths) > _FILES // 2:
                return start, tip
    raise LookupError(f"{clone} has no recent run of commits that changes {_FILES} files")


def comparisons(clone: Path) -> Iterator[Comparison]:
    at_most = 2 if clone.name == "curl" else None
    release = latest_feature_release(clone)[1]
    start, tip = _start_of_branch(clone)
    with tempfile.TemporaryDirectory() as folder, empty_home():
        copy = Path(folder) / clone.name
        git(clone, "clone", "--quiet", "--shared", "--no-checkout", ".", str(copy))
        git(copy, "remote", "remove", "origin")
        git(copy, "switch", "--quiet", "--create", "topic", tip)
        for branch in git(copy, "branch", "--format=%(refname:short)").split():
            if branch != "topic":
                git(copy, "branch", "--force", branch, start)
        notes = median(lambda: time_repotell(copy, "notes", release), 7)
        peer = f"notes {release}, warm"
        yield Comparison("pr, warm", median(lambda: time_repotell(copy, "pr"), 7), peer, notes, at_most)
        git(copy, "reset", "--quiet", "--soft", start)
        message = median(lambda: time_repotell(copy, "commit-message"), 7)
        yield Comparison("commit-message, warm", message, peer, notes, at_most)
