"""`owners` beside git-fame: from an empty index, asked again, and after one more commit. And how soon a draft shows."""

import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from harness import Comparison, Timing, empty_home, git, median, time_command, time_repotell

_MOST_FILES_FOR_PEER = 1000
"""git-fame takes many minutes on more."""
_FEWEST_FILES_FOR_DRAFT = 500
"""With fewer, a tenth of the whole time is less than Python takes to start."""
_WATCHER = """
import sys, time
from repotell import Workspace
from repotell.job import Draft, Job
start, person = float(sys.argv[1]), sys.argv[2:]
job = Job(lambda event: isinstance(event, Draft) and print(time.time() - start))
with Workspace(".", model=None) as workspace:
    workspace.handover(*person, job=job) if person else workspace.owners(job=job)
print(time.time() - start)
"""


def _draft_beside_whole(job: str, clone: Path, *person: str) -> Comparison:
    """Both are timed from the start of a new process, with an empty index."""
    with empty_home():
        command = [sys.executable, "-c", _WATCHER, str(time.time()), *person]
        times = subprocess.run(command, cwd=clone, capture_output=True, check=True).stdout.split()
    return Comparison(f"{job}, first draft", Timing(float(times[0])), "the whole", Timing(float(times[-1])), 1 / 10)


def comparisons(clone: Path) -> Iterator[Comparison]:
    lead = git(clone, "shortlog", "-sne", "--no-merges", "HEAD").split("<")[1].partition(">")[0]
    if git(clone, "ls-files", "-z").count("\0") >= _FEWEST_FILES_FOR_DRAFT:
        yield _draft_beside_whole("owners", clone)
        yield _draft_beside_whole("handover", clone, lead)
    if not shutil.which("git-fame"):
        return
    cold, warm = (1 / 4, 1 / 20) if clone.name == "pytest" else (None, None)
    with tempfile.TemporaryDirectory() as folder, empty_home():
        copy = Path(folder, clone.name)
        git(clone, "clone", "--quiet", "--shared", ".", str(copy))
        files = git(copy, "ls-files", "-z").split("\0")[:-1]
        if len(files) > _MOST_FILES_FOR_PEER:
            return
        fame = time_command(["git-fame", "-w", "--silent-progress"], copy)
        yield Comparison("owners, empty index", time_repotell(copy, "owners"), "git-fame -w", fame, cold)
        yield Comparison("owners, again", median(lambda: time_repotell(copy, "owners")), "git-fame -w", fame, warm)
        # The file that changes most is the slowest to blame again.
        recent = git(copy, "log", "-300", "--no-merges", "--format=", "--name-only").split("\n")
        busiest = copy / max((name for name in files if not name.endswith((".lock", ".sum"))), key=recent.count)
        busiest.write_bytes(busiest.read_bytes() + b"\n# one more line\n")
        git(copy, "-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.com", "commit", "-am", "Add a line")
        yield Comparison("owners, one more commit", time_repotell(copy, "owners"), "git-fame -w", fame, warm)
        with empty_home():
            yield Comparison("handover, empty index", time_repotell(copy, "handover", lead), "git-fame -w", fame)
            yield Comparison("handover, again", time_repotell(copy, "handover", lead), "git-fame -w", fame)
