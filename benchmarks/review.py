"""A review of a ten-file branch beside the notes of one release, both with a warm index."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from harness import Comparison, Timing, empty_home, git, median, time_repotell

FILES = range(10, 13)
SOURCES = (".c", ".py", ".ts", ".js", ".go", ".rs")


def ten_file_commit(clone: Path) -> tuple[str, list[str]]:
    """The latest of about ten files, half of them code, with those."""
    for sha in git(clone, "rev-list", "--no-merges", "--min-parents=1", "HEAD").splitlines():
        paths = git(clone, "diff", "--name-only", "--diff-filter=d", f"{sha}^", sha).splitlines()
        if len(paths) in FILES and len(code := [path for path in paths if path.endswith(SOURCES)]) * 2 >= len(paths):
            return sha, code
    raise SystemExit(f"{clone} has no commit of about ten files.")


def comparisons(clone: Path) -> Iterator[Comparison]:
    sha, code = ten_file_commit(clone)
    with empty_home(), tempfile.TemporaryDirectory() as folder:
        copy = Path(folder)
        git(copy, "clone", "--quiet", "--shared", "--no-checkout", str(clone), ".")
        git(copy, "switch", "--quiet", "--create", "topic", sha)
        (release,) = git(copy, "describe", "--tags", "--abbrev=0", "--exclude=*rc*").splitlines()

        def after_an_edit() -> Timing:
            with (copy / code[0]).open("a") as file:
                file.write("\n")
            return time_repotell(copy, "review", "HEAD^")

        time_repotell(copy, "index", "--no-vectors")
        time_repotell(copy, "notes", release)
        first = time_repotell(copy, "review", "HEAD^")
        notes = median(lambda: time_repotell(copy, "notes", release), 7)
        yield Comparison("first review of a branch", first, "notes", notes)
        yield Comparison("review again", median(lambda: time_repotell(copy, "review", "HEAD^"), 7), "notes", notes, 2)
        yield Comparison("review after an edit", median(after_an_edit, 7), "notes", notes, 2)
