"""Shows commands what was too large to copy, such as `node_modules`, while the user's own stays as it is."""

import os
import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from repotell.engine.agent.copy.copying import STAND_IN, stamp_of
from repotell.engine.agent.copy.files import obstacle
from repotell.engine.agent.copy.scratch import Scratch
from repotell.engine.git.runner import native

_CACHES = frozenset({".cache", ".tmp", ".vite", ".vite-temp", ".vitest"})
_MOST_MOUNTS = 2500  # bubblewrap takes 9,000 arguments


def mounts(scratch: Scratch, root: Path, *, overlays: bool) -> list[str]:
    """bubblewrap's options. Writes to a borrowed folder land in the copy. With no overlays, only its top takes any."""
    line: list[str] = []
    for number, (place, real) in enumerate(_in_place(scratch, root)):
        if place.is_dir() and overlays:
            (work := scratch.folder / f"overlay-{number}").mkdir(exist_ok=True)
            line += ["--overlay-src", str(real), "--overlay", str(place), str(work), str(real)]
            continue
        shown = [real]
        if place.is_dir() and len(entries := _entries(place, real)) + len(line) // 3 < _MOST_MOUNTS:
            shown = entries
        for entry in shown:
            line += ["--ro-bind-try", str(entry), str(entry)]
    return line


def link(scratch: Scratch, root: Path) -> None:
    """With no sandbox, nothing can be made read-only. So files are copied after all, and packages are linked."""
    for place, real in _in_place(scratch, root):
        if place.is_dir():
            for entry in _entries(place, real):
                _link(place / entry.name, entry)
        elif place.stat().st_size == len(STAND_IN) and real.is_file():
            shutil.copyfile(real, place)
            scratch.copy.stand_ins[scratch.spelling(place)] = stamp_of(place.lstat())


def _in_place(scratch: Scratch, root: Path) -> Iterator[tuple[Path, Path]]:
    """Each stand-in that no command has moved, with what it stands for."""
    for path in scratch.borrowed:
        place, real = scratch.tree / native(path), root / native(path)
        if not obstacle(scratch.tree, path) and not place.is_symlink() and place.exists() and real.exists():
            yield place, real


def _entries(place: Path, real: Path) -> list[Path]:
    """What a folder holds, less caches. Links are made anew in the copy, so that they lead to its edited code."""
    entries = []
    for entry in real.iterdir():
        if entry.is_symlink():
            _link(place / entry.name, entry.readlink())
        elif entry.name not in _CACHES and not os.path.islink(place / entry.name):  # noqa: PTH114 - quiet if locked
            entries.append(entry)
    return entries


def _link(place: Path, target: Path) -> None:
    with suppress(OSError):  # it is there already, or Windows allows this user no links
        place.symlink_to(target)
