"""The overview from an empty index, beside `repowise init --no-prose` if that is on the PATH."""

import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from harness import Comparison, from_empty, median, time_command


def comparisons(clone: Path) -> Iterator[Comparison]:
    if not shutil.which("repowise"):
        return
    ours = median(lambda: from_empty(clone, "overview"))
    # repowise writes into the repository and into the user's home, so it gets its own of each.
    with tempfile.TemporaryDirectory() as folder:
        copy, home = Path(folder, clone.name), Path(folder, "home")
        home.mkdir()
        subprocess.run(["git", "clone", "--quiet", "--shared", clone, copy], check=True)
        theirs = time_command(
            ["repowise", "init", "--no-prose", "--yes", "--no-editor-setup", "--no-hook"],
            copy,
            {"DO_NOT_TRACK": "1", "HOME": str(home)},
        )
    yield Comparison("overview, from empty", ours, "repowise init --no-prose", theirs, 1 / 8)
