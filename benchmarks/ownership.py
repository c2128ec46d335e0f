"""`owners` beside git-fame: from an empty index, asked again, and after one more commit."""

import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from harness import Comparison, empty_home, median, time_command, time_repotell

_MOST_FILES_FOR_PEER = 1000
"""git-fame takes many minutes on more."""


def _git(folder: Path, *args: str) -> str:
    return subprocess.run(["git", *args], cwd=folder, capture_output=True, check=True, text=True).stdout


def comparisons(clone: Path) -> Iterator[Comparison]:
    if not shutil.which("git-fame"):
        return
    cold, warm = (1 / 3, 1 / 20) if clone.name == "pytest" else (None, None)
    with tempfile.TemporaryDirectory() as folder, empty_home():
        copy = Path(folder, clone.name)
        _git(clone, "clone", "--quiet", "--shared", ".", str(copy))
        files = _git(copy, "ls-files", "-z").split("\0")[:-1]
        if len(files) > _MOST_FILES_FOR_PEER:
            return
        fame = time_command(["git-fame", "-w", "--silent-progress"], copy)
        yield Comparison("owners, empty index", time_repotell(copy, "owners"), "git-fame -w", fame, cold)
        yield Comparison("owners, again", median(lambda: time_repotell(copy, "owners")), "git-fame -w", fame, warm)
        # The file that changes most is the slowest to blame again.
        recent = _git(copy, "log", "-300", "--no-merges", "--format=", "--name-only").split("\n")
        busiest = copy / max((name for name in files if not name.endswith((".lock", ".sum"))), key=recent.count)
        busiest.write_bytes(busiest.read_bytes() + b"\n# one more line\n")
        _git(copy, "-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.com", "commit", "-am", "Add a line")
        yield Comparison("owners, one more commit", time_repotell(copy, "owners"), "git-fame -w", fame, warm)
        lead = _git(copy, "shortlog", "-sne", "--no-merges", "HEAD").split("<")[1].partition(">")[0]
        with empty_home():
            yield Comparison("handover, empty index", time_repotell(copy, "handover", lead), "git-fame -w", fame)
            yield Comparison("handover, again", time_repotell(copy, "handover", lead), "git-fame -w", fame)
