"""One file's content and kind, read without following links, and the paths that may never be written."""

import os
import re
import stat
import sys
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from repotell.engine.git.runner import decode_path, native

# Windows and macOS take all of these for `.git`.
_GIT_FOLDER = re.compile(r"(?:\.git|git~\d)[. ]*(?::.*)?", re.IGNORECASE | re.DOTALL)
_INVISIBLE = re.compile("[\u200c-\u200f\u202a-\u202e\u206a-\u206f\ufeff]")


@dataclass(frozen=True)
class Content:
    data: bytes
    """For a link, its target."""
    mode: int

    @property
    def is_link(self) -> bool:
        return stat.S_ISLNK(self.mode)

    @property
    def git_mode(self) -> str:
        if self.is_link:
            return "120000"
        # Windows has no such right: Python makes it up from endings such as .bat.
        return "100755" if self.mode & stat.S_IXUSR and sys.platform != "win32" else "100644"


@dataclass(frozen=True)
class Change:
    path: str
    before: Content | None
    after: Content | None


def same(one: Content | None, other: Content | None) -> bool:
    """As git judges it: of the permissions, only the right to execute counts."""
    return (one.data, one.git_mode) == (other.data, other.git_mode) if one and other else one is other


def read_content(place: Path) -> Content | None:
    """None unless `place` is a plain file or a link."""
    try:
        mode = place.lstat().st_mode
    except (FileNotFoundError, NotADirectoryError):
        return None
    if stat.S_ISLNK(mode):
        return Content(os.readlink(os.fsencode(place)), mode)  # noqa: PTH115 - Path would tidy the target
    return Content(place.read_bytes(), mode) if stat.S_ISREG(mode) else None


def in_git_folder(path: str) -> bool:
    return any(_GIT_FOLDER.fullmatch(part) for part in re.split(r"[/\\]", _INVISIBLE.sub("", path)))


def obstacle(root: Path, path: str) -> str | None:
    """The first of a path's folders that is really a link or a file."""
    parts = path.split("/")
    for depth in range(1, len(parts)):
        place = root / native(folder := "/".join(parts[:depth]))
        if not os.path.lexists(place):
            break
        if not place.is_dir() or Path(os.path.realpath(place)) != place:  # the latter sees Windows' junctions too
            return folder
    return None


def is_taken(root: Path, path: str, leaving: Collection[str]) -> bool:
    """Whether anything is in the way of a new file, once the files that are `leaving` have gone."""
    if blocker := obstacle(root, path):
        return blocker not in leaving
    place = root / native(path)
    if place.is_symlink() or not place.is_dir():
        return os.path.lexists(place)
    held = (file for file in place.rglob("*") if file.is_symlink() or not file.is_dir())
    return any(decode_path(os.fsencode(file.relative_to(root).as_posix())) not in leaving for file in held)


def free_name(place: Path) -> Path:
    """`place`, or if that is taken `name-2.txt` and so on."""
    candidate, number = place, 1
    while candidate.exists() or candidate.is_symlink():
        candidate = place.with_name(f"{place.stem}-{(number := number + 1)}{place.suffix}")
    return candidate
