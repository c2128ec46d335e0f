"""Changes as a patch that `git apply` takes, binary files, links and modes included."""

import re
import tempfile
from collections.abc import Sequence
from pathlib import Path

from repotell.engine.agent.copy.files import Change, Content
from repotell.engine.git.runner import encode_path
from repotell.engine.git.working_files import diff_folders
from repotell.job import Job

BINARY_PATCH = b"\nGIT binary patch\n"

_Pair = tuple[str, Content | None, Content | None]


def patches(changes: Sequence[Change], job: Job) -> dict[str, bytes]:
    """Each path's part of the patch."""
    pairs: list[_Pair] = []
    for change in changes:
        if change.before and change.after and change.before.is_link != change.after.is_link:
            pairs += [(change.path, change.before, None), (change.path, None, change.after)]
        else:
            pairs.append((change.path, change.before, change.after))
    bodies = _bodies(pairs, job) if pairs else {}
    found = dict.fromkeys((change.path for change in changes), b"")
    for number, pair in enumerate(pairs):
        found[pair[0]] += _patch(*pair, bodies.get(number, b""))
    return found


def _bodies(pairs: Sequence[_Pair], job: Job) -> dict[int, bytes]:
    """From each `index` line on. The files are numbered, so that no name, attribute or setting can sway git."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name).resolve()
        for side, at in (("a", 0), ("b", 1)):
            (folder / side).mkdir()
            for number, (_, *contents) in enumerate(pairs):
                if content := contents[at]:
                    (folder / side / str(number)).write_bytes(content.data)
        output = diff_folders(folder, "a", "b", job)
    parts = re.split(rb"(?m)^diff --git [ab]/(\d+) .*\n(?:(?:new|deleted) file mode .*\n)?", output)
    return {int(number): body for number, body in zip(parts[1::2], parts[2::2], strict=True)}


def _patch(path: str, before: Content | None, after: Content | None, body: bytes) -> bytes:
    old, new = _quoted(f"a/{path}"), _quoted(f"b/{path}")
    modes = ""
    if before and after and before.git_mode != after.git_mode:
        modes = f"old mode {before.git_mode}\nnew mode {after.git_mode}\n"
    elif after and not before:
        modes = f"new file mode {after.git_mode}\n"
    elif before and not after:
        modes = f"deleted file mode {before.git_mode}\n"
    index, _, rest = body.partition(b"\n")
    if index:
        index = b" ".join(index.split()[:2]) + (f" {before.git_mode}\n" if before and not modes else "\n").encode()
    if rest.startswith(b"--- "):
        tab = b"\t" if " " in path else b""
        names = (old + tab if before else b"/dev/null", new + tab if after else b"/dev/null")
        rest = b"--- %b\n+++ %b\n" % names + rest.split(b"\n", 2)[2]
    return b"diff --git %b %b\n" % (old, new) + modes.encode() + index + rest


def _quoted(path: str) -> bytes:
    raw = encode_path(path)
    escaped = re.sub(rb'[\x00-\x1f\x7f"\\]', lambda byte: b"\\%03o" % byte[0][0], raw)
    return raw if escaped == raw else b'"%b"' % escaped
