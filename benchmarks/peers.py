"""Peers that write into the repository or the user's home, and so are given their own of each."""

import importlib.util
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from harness import Timing, time_command

_LONGEST_HISTORY = 10_000
"""On more commits these peers take many minutes."""
_PYDRILLER = """
from pydriller import Repository
for commit in Repository(".").traverse_commits():
    [(file.new_path, file.added_lines, file.deleted_lines) for file in commit.modified_files]
"""


def commit_count(clone: Path) -> int:
    return int(subprocess.check_output(["git", "rev-list", "--count", "HEAD"], cwd=clone))


def has_long_history(clone: Path) -> bool:
    return commit_count(clone) > _LONGEST_HISTORY


@cache
def repowise(clone: Path) -> Timing | None:
    command = ["repowise", "init", "--no-prose", "--yes", "--no-editor-setup", "--no-hook"]
    return _on_a_copy(command, clone) if shutil.which("repowise") else None


def pydriller(clone: Path) -> Timing | None:
    return (
        _on_a_copy([sys.executable, "-P", "-c", _PYDRILLER], clone) if importlib.util.find_spec("pydriller") else None
    )


def _on_a_copy(command: Sequence[str], clone: Path) -> Timing | None:
    if has_long_history(clone):
        return None
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryDirectory() as home:
        subprocess.run(["git", "clone", "--quiet", "--shared", clone, folder], check=True)
        return time_command(command, Path(folder), {"HOME": home, "DO_NOT_TRACK": "1"})
