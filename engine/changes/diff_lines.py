"""One file's patch as numbered lines, for a reader."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

_HUNK = re.compile(r"@@ -(\d+)(?:,\d+)? \+(\d+)(?:,\d+)? @@")
_MODES = {"100644": "It is no longer executable.", "100755": "It was made executable.", "120000": "It is a link."}
_NO_NEWLINE = "No newline at the end of the file"


class DiffLine(NamedTuple):
    """`old` and `new` count from 1, and are 0 on a side that lacks the line. A remark is on neither side."""

    kind: Literal["kept", "added", "removed", "remark"]
    old: int
    new: int
    text: str


@dataclass(frozen=True)
class FileDiff:
    """`note` says what the lines cannot, such as why there are none. A diff that is cut has no counts."""

    path: str
    lines: Sequence[DiffLine] = ()
    note: str = ""
    added: int = 0
    removed: int = 0


def mode_note(patch: str) -> str:
    """What the header of a patch says of the file's mode, if that is worth a reader's notice."""
    mode = re.search(r"(?m)^new (mode 100644|(?:file )?mode (?:100755|120000))$", patch.partition("\n@@ ")[0])
    return _MODES[mode[1][-6:]] if mode else ""


def read_patch(patch: str) -> Iterator[DiffLine]:
    """The lines of the first file in a unified diff."""
    old = new = 0
    header, in_hunk = "", False
    for line in patch.removesuffix("\n").split("\n"):
        mark, text = line[:1], line[1:].removesuffix("\r")
        if line.startswith("diff --git "):
            if header not in ("", line):  # a file that became a link has two parts under one header
                return
            header, in_hunk = line, False
        elif mark == "@" and (hunk := _HUNK.match(line)):
            old, new, in_hunk = int(hunk[1]), int(hunk[2]), True
        elif not in_hunk:
            continue
        elif mark == "+":
            yield DiffLine("added", 0, new, text)
            new += 1
        elif mark == "-":
            yield DiffLine("removed", old, 0, text)
            old += 1
        elif mark == "\\":
            yield DiffLine("remark", 0, 0, _NO_NEWLINE)
        else:
            yield DiffLine("kept", old, new, text)
            old, new = old + 1, new + 1
