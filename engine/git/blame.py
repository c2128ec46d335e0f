"""Runs `git blame -w`, and reads the changes that let it be given a shorter history."""

import re
from collections.abc import Generator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from repotell.engine.git.objects import records
from repotell.engine.git.runner import Git, can_name, decode_path
from repotell.job import Job

ABSENT, SPECIAL = b"", b"link or submodule"

_HUNK = re.compile(rb"^([0-9a-f]{40,64}) \d+ (\d+) (\d+)$", re.MULTILINE)
# Blame rarely returns to an old version, and a small cache reuses its memory instead of faulting in more.
_SPEED = ("-c", "core.commitGraph=true", "-c", "core.deltaBaseCacheLimit=8m")
_KEEP_MEMORY = {"MALLOC_TRIM_THRESHOLD_": str(256 << 20), "MALLOC_MMAP_THRESHOLD_": str(32 << 20)}
"""glibc would hand each diff's buffers back to the system, and fault them in again for the next."""
_LEAST_MOVED = 80
"""Letters and digits. A shorter run is as likely to have been written again as moved."""


class Hunk(NamedTuple):
    commit: str
    start_line: int
    lines: int


@dataclass(frozen=True)
class Blamer:
    """Blames the files of one commit. It never reads the working tree, where git would run the repository's filters."""

    git: Git
    commit: str
    ignored: tuple[str, ...]
    ignore_file: Path | None
    cut_at: frozenset[str]
    partial: bool
    env: Mapping[str, str] = field(default_factory=dict)
    follows_moves: bool = False
    """Whether lines that a commit moved, even from another file, stay with the commit that wrote them."""

    def hunks(
        self, path: str, job: Job, lines: tuple[int, int] | None = None, grafts: Path | None = None
    ) -> list[Hunk]:
        """In no order, less lines whose origin this clone lacks. `grafts` is a short history to use for the whole."""
        if not can_name(path):
            job.warn(f"The lines of {path} are not counted: on this system git cannot be given that name.")
            return []
        options = ["--incremental", "-w", "--no-textconv", "--no-ignore-revs-file"]
        if self.follows_moves:
            options += [f"-M{_LEAST_MOVED}", f"-C{_LEAST_MOVED}"]
        if lines:
            options.append(f"-L{lines[0]},{lines[1]}")
        if grafts:
            options += ["-S", str(grafts)]
        if self.ignore_file:
            options.append(f"--ignore-revs-file={self.ignore_file}")
        # In a partial clone git stops at the first content that it lacks, and what it has printed by then is right.
        ok = (0, 128) if self.partial else (0,)
        env = {**_KEEP_MEMORY, **self.env}
        output = self.git.run(*_SPEED, "blame", *options, self.commit, "--", path, job=job, env=env, ok=ok)
        hunks = (Hunk(commit.decode(), int(start), int(count)) for commit, start, count in _HUNK.findall(output))
        return [hunk for hunk in hunks if hunk.commit not in self.cut_at]


class Step(NamedTuple):
    commit: str
    parents: list[str]
    changes: dict[str, bytes]
    """Each path's new blob, against the first parent."""
    came_or_went: list[bytes]
    """The blobs of the files that it added or deleted."""


def read_steps(git: Git, job: Job, start: str, stop: str | None = None) -> Generator[Step, None, None]:
    """Every commit below `start`, or only its first-parent line down to the history of `stop`."""
    revisions = ["--first-parent", start, f"^{stop}"] if stop else [start]
    options = ("--diff-merges=first-parent", "--no-renames", "--raw", "--no-abbrev", "-z", "--no-notes")
    with git.stream("log", *options, "--format=>%H %P", *revisions, "--", job=job) as output:
        step, tokens = None, records(output)
        for token in tokens:
            if (token := token.lstrip(b"\n")).startswith(b">"):
                if step:
                    yield step
                commit, *parents = token[1:].decode().split()
                step = Step(commit, parents, {}, [])
            elif step and token:
                _, mode, old_blob, blob, status = token.split()
                state = blob if mode.startswith(b"100") else SPECIAL
                step.changes[decode_path(next(tokens, b""))] = ABSENT if status == b"D" else state
                if status in (b"A", b"D"):
                    step.came_or_went.append(blob if status == b"A" else old_blob)
        if step:
            yield step
