"""Compares many pairs of blobs in one command, as `git blame -w` compares them."""

import re
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from repotell.engine.git.commit_graph import borrowing_objects
from repotell.engine.git.runner import PATCH_OPTIONS, Checkout, Git
from repotell.job import Job

_AS_BLAME_DOES = ("-w", "-U0", "--inter-hunk-context=0", "--text", "--diff-algorithm=myers", "--indent-heuristic")
_FILE = b"diff --git a/"
_RANGES = re.compile(rb"@@ -\d+(?:,(\d+))? \+(\d+)(?:,(\d+))? @@")


class Edit(NamedTuple):
    """After its first `kept` lines, the new blob has `added` lines in place of `removed` ones."""

    kept: int
    added: int
    removed: int


def edits_between(checkout: Checkout, pairs: Sequence[tuple[bytes, bytes]], job: Job) -> list[list[Edit]]:
    """For each old and new blob. git is given two trees that hold them, made outside the repository."""
    edits: list[list[Edit]] = [[] for _ in pairs]
    if not pairs:
        return edits
    with tempfile.TemporaryDirectory() as folder:
        git = Git(checkout.root, variables=tuple(borrowing_objects(checkout, Path(folder)).items()))
        trees = [_tree_of(git, blobs, job) for blobs in zip(*pairs, strict=True)]
        with git.stream("diff-tree", "--no-renames", *_AS_BLAME_DOES, *PATCH_OPTIONS, *trees, job=job) as patch:
            number = 0
            for line in patch:
                if line.startswith(_FILE):
                    number = int(line.removeprefix(_FILE).partition(b" ")[0])
                elif line.startswith(b"@@") and (ranges := _RANGES.match(line)):
                    removed, start, added = map(int, ranges.groups(b"1"))
                    # An empty range is named by the line before it.
                    edits[number].append(Edit(start - 1 if added else start, added, removed))
    return edits


def _tree_of(git: Git, blobs: Iterable[bytes], job: Job) -> str:
    entries = (b"100644 %09d\0%s" % (number, bytes.fromhex(blob.decode())) for number, blob in enumerate(blobs))
    return git.run("hash-object", "-t", "tree", "-w", "--stdin", stdin=b"".join(entries), job=job).decode().strip()
