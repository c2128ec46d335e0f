"""Checks every line of a clone against plain `git blame -w`: python benchmarks/blame_agreement.py CLONE..."""

import os
import re
import subprocess
import sys
from pathlib import Path

from repotell import Workspace
from repotell.engine.git.runner import encode_path
from repotell.engine.ownership.blame import IGNORE_REVS, blamer_at
from repotell.engine.ownership.inventory import inventory
from repotell.engine.ownership.ledger import blame_files
from repotell.job import Job


def plain_blame(clone: Path, path: str) -> list[str]:
    ignoring = ["--ignore-revs-file", IGNORE_REVS] if (clone / IGNORE_REVS).exists() else []
    command = ["git", "blame", "-w", "--porcelain", *ignoring, "HEAD", "--", os.fsdecode(encode_path(path))]
    output = subprocess.run(command, cwd=clone, capture_output=True, check=True).stdout
    return [commit.decode() for commit in re.findall(rb"(?m)^([0-9a-f]{40,64}) \d+ \d+", output)]


def differences(clone: Path) -> int:
    with Workspace(clone, model=None) as workspace:
        repository, job = workspace.repository, Job()
        head = repository.history.head()
        files = list(inventory(repository, head, None, job).values())
        blames = blame_files(repository, blamer_at(repository, head), files, job)
    wrong = 0
    for path, stakes in blames.items():
        ours = {start + n: stake.commit for stake in stakes for start, length in stake.hunks for n in range(length)}
        if ours != dict(enumerate(plain_blame(clone, path), 1)):
            wrong += 1
            print(f"  differs: {path}")
    print(f"{clone.name}: {len(files):,} files, {sum(file.lines for file in files):,} lines, {wrong} files differ")
    return wrong


if __name__ == "__main__":
    sys.exit(sum(differences(Path(clone)) for clone in sys.argv[1:]) > 0)
