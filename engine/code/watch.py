"""Tells, from file times alone, that a working tree cannot have changed since it was scanned."""

import os
import stat
import time
from collections.abc import Iterable
from pathlib import Path

from repotell.engine.code.snapshot import read_plain_file
from repotell.engine.git.runner import Checkout

Stamp = tuple[int, int, int]
"""Size, time of the last write, and time of the last change of any kind."""

_MISSING = (-1, 0, 0)
_SECOND = 10**9
_TRUSTED_FOR = 300 * _SECOND  # an ignore file can be anywhere that the user's settings name
_MAX_UNTRACKED_FOLDERS = 2000


def _stamp(place: bytes) -> Stamp:
    try:
        facts = os.lstat(place)
    except OSError:
        return _MISSING
    return facts.st_size, facts.st_mtime_ns, facts.st_ctime_ns


class Watch:
    """Names are relative to the root and start with a slash. Make it before the scan starts."""

    def __init__(self, root: bytes) -> None:
        self.stamps: dict[bytes, Stamp] = {}
        self._root = root
        self._settings: dict[bytes, Stamp] = {}
        self._folders: dict[bytes, bool] = {}
        self._started = time.time_ns()
        self._complete = True
        self._settled: bool | None = None
        self.add_folder(b"")

    def add(self, name: bytes) -> int | None:
        """Watch a file and give its mode: 0 if it is missing, None if it may not be looked at."""
        try:
            facts = os.lstat(self._root + name)
        except (OSError, UnicodeDecodeError) as error:  # on Windows no file has a name that is not UTF-8
            return None if isinstance(error, PermissionError) else 0
        self.stamps[name] = facts.st_size, facts.st_mtime_ns, facts.st_ctime_ns
        return facts.st_mode

    def add_folder(self, name: bytes) -> bool:
        """Watch a folder and those above it, and say whether none of them is missing or a link."""
        if (plain := self._folders.get(name)) is None:
            plain = not name or self.add_folder(name.rpartition(b"/")[0])
            self._folders[name] = plain = plain and ((mode := self.add(name)) is None or stat.S_ISDIR(mode))
        return plain

    def add_trees(self, names: Iterable[bytes]) -> None:
        waiting, limit = list(names), len(self._folders) + _MAX_UNTRACKED_FOLDERS
        while waiting and self._complete:
            if self.add_folder(name := waiting.pop()):
                try:
                    with os.scandir(self._root + name) as entries:
                        inner = [entry.name for entry in entries if entry.is_dir(follow_symlinks=False)]
                except OSError:
                    continue
                if self.add(name + b"/.gitignore") and _ignores_all(self._root + name):
                    continue  # a virtual environment or a tool's cache
                waiting += [name + b"/" + folder for folder in inner if folder != b".git"]
            self._complete = len(self._folders) < limit

    def add_settings(self, checkout: Checkout) -> list[Stamp]:
        """Watch the index, and after it the files that say what is ignored and what attributes hold."""
        shared = [checkout.common_dir / name for name in ("config", "info/exclude", "info/attributes")]
        personal = [Path("~", name).expanduser() for name in (".gitconfig", ".config/git/ignore")]
        self._settings = {
            (name := os.fsencode(p)): _stamp(name) for p in [checkout.git_dir / "index", *shared, *personal]
        }
        return list(self._settings.values())

    def unsettled(self, *stamps: Stamp) -> bool:
        """Whether a file changed so lately that another change could leave it the same time."""
        for _, written, changed in stamps:
            latest = max(written, changed) if os.name == "nt" else changed
            if latest > self._started - (_SECOND // 40 if latest % _SECOND else 2 * _SECOND):
                return True
        return False

    def unchanged(self) -> bool:
        if self._settled is None:
            self._settled = self._complete and not self.unsettled(*self.stamps.values(), *self._settings.values())
        if not self._settled or time.time_ns() > self._started + _TRUSTED_FOR:
            return False
        root = self._root
        return all(_stamp(name) == stamp for name, stamp in self._settings.items()) and all(
            _stamp(root + name) == stamp for name, stamp in self.stamps.items()
        )


def _ignores_all(folder: bytes) -> bool:
    rules = (read_plain_file(folder + b"/.gitignore") or b"").split()
    return b"*" in rules and not any(rule.startswith(b"!") for rule in rules)
