"""Making the scratch copy and running a first command, beside `git worktree add`."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from harness import Comparison, Timing, empty_home, median, time_command

from repotell import Job, Workspace
from repotell.engine.agent.commands.sandbox import sandbox_status
from repotell.engine.agent.tools.workbench import Workbench


def comparisons(clone: Path) -> Iterator[Comparison]:
    if not sandbox_status().ok:
        return
    with empty_home() as home, Workspace(clone, model=None) as workspace:
        # A clone of its own, since a worktree leaves a record in its repository.
        subprocess.run(["git", "clone", "--quiet", "--shared", "--bare", clone, home / "peer"], check=True)

        def ours() -> Timing:
            start = time.perf_counter()
            with Workbench(workspace.repository, workspace.settings, Job()) as bench:
                assert bench.shell.run("true").exit_code == 0
                return Timing(time.perf_counter() - start)

        def theirs() -> Timing:
            with tempfile.TemporaryDirectory(dir=home) as folder:
                return time_command(["git", "worktree", "add", "--quiet", "--detach", folder], home / "peer")

        yield Comparison("scratch copy and first command", median(ours), "git worktree add", median(theirs), 3)


if __name__ == "__main__":
    for found in comparisons(Path(sys.argv[1]).resolve()):
        print(f"{found.ours.seconds:.2f} s, {found.peer} {found.theirs.seconds:.2f} s: {found.ratio:.2f}x")
