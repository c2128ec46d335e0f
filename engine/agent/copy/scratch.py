"""The folder in which the agent works."""

import os
import re
import secrets
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

import filelock

from repotell.engine.agent.copy.copying import TreeCopy, create, stamp_of
from repotell.engine.agent.copy.files import Change, Content, in_git_folder, obstacle
from repotell.engine.agent.tools.registry import ToolError
from repotell.engine.git.runner import Checkout, decode_path, native
from repotell.engine.home.storage import data_folder, remove_tree
from repotell.job import Job

CACHES = frozenset(
    {"__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".hypothesis", ".coverage", "node_modules"}
)
_CACHE_MARKS = frozenset({"CACHEDIR.TAG", "pyvenv.cfg"})
_READ_OR_RUN = re.compile(
    r"(?:^|[;&|\n])\s*(?:(?:cat|ls|head|tail|grep|wc|source) [^;&|>\n]*"
    r"|(?:node|python3?) [\w./]\S*|[\w./-]+(?![^\s;&|]))"
)
_DESTINATION = re.compile(r"""\b(?:mv|cp|rsync) [^;&|\n]* ["']?(?:\./)?([^\s;&|"']+?)/?["']? *(?=[;&|\n]|$)""")


@dataclass(frozen=True)
class Listing:
    files: dict[str, os.stat_result] = field(default_factory=dict)
    caches: dict[str, os.stat_result] = field(default_factory=dict)
    """New files in caches, environments and `.git` folders, and what is borrowed."""
    empty_folders: list[str] = field(default_factory=list)


class Scratch:
    """A copy of a working tree, or with no checkout an empty folder. `close` deletes it."""

    def __init__(self, checkout: Checkout | None, job: Job) -> None:
        home = data_folder("scratch").resolve()
        _sweep(home)
        self.checkout = checkout
        self.real_tree = checkout.root if checkout and not checkout.bare else None
        self.folder = home / secrets.token_hex(6)
        self.tree = self.folder / "tree"
        self.written: set[str] = set()
        """What the tools wrote, which counts even where git would ignore it."""
        self._commands: list[str] = []
        self.destinations: set[str] = set()
        """Where commands moved or copied things to."""
        self.extras: dict[str, bool] = {}
        """Top folders that are no part of the repository, and whether each may be written."""
        self.copy = TreeCopy(self.tree, self.folder / "originals")
        self._lock = filelock.FileLock(f"{self.folder}.lock", thread_local=False)
        self._lock.acquire()
        try:
            self.tree.mkdir(parents=True)
            if checkout:
                self.copy.fill(checkout, job)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        with suppress(OSError):  # what is left is swept later
            remove_tree(self.folder)
        self._lock.release()
        Path(self._lock.lock_file).unlink(missing_ok=True)

    @property
    def borrowed(self) -> list[str]:
        return self.copy.borrowed

    def add_folder(self, name: str, *, writable: bool) -> str:
        """Make a top folder that stays out of the diff, under a name that the repository does not use."""
        while os.path.lexists(self.tree / name) or (self.checkout and os.path.lexists(self.checkout.root / name)):
            name = f"task-{name}"
        (self.tree / name).mkdir()
        self.extras[name] = writable
        return name

    def locate(self, written: str, *, writing: bool = False) -> tuple[str, Path]:
        """A path's plain spelling and its place, after any links, which must stay inside the copy."""
        given = Path(native(written.strip().replace("\0", "")))
        if "\\" in str(given) and not os.path.lexists(self.tree / given):
            given = Path(str(given).replace("\\", "/"))
        if self.checkout and given.is_relative_to(self.checkout.root):
            given = given.relative_to(self.checkout.root)
        place = Path(os.path.realpath(self.tree / given))
        if not place.is_relative_to(self.tree):
            raise ToolError(f"{written} is outside the working folder.", "Give a relative path inside it.")
        path = self.spelling(place)
        if in_git_folder(path):
            raise ToolError(".git is out of reach.", "Use log or blame for the history.")
        if self.is_borrowed(path):
            raise ToolError(f"{path} is installed or very large, so it is read-only.", "Look at it with run.")
        if writing and not self.extras.get(path.split("/")[0], True):
            raise ToolError(f"{path} is read-only.", "Write to another folder.")
        return path, place

    def spelling(self, place: Path) -> str:
        return decode_path(os.fsencode(place.relative_to(self.tree).as_posix()))

    def is_borrowed(self, path: str) -> bool:
        return any(f"{path}/".startswith(f"{borrowed}/") for borrowed in self.borrowed)

    def note_command(self, command: str) -> None:
        self._commands.append(_READ_OR_RUN.sub(" ", command))
        self.destinations.update(_DESTINATION.findall(command))

    def was_named(self, path: str, depth: int | None = None) -> bool:
        """Whether one command spelt out a path, or its first `depth` parts, other than to read or run it."""
        parts = path.split("/")[:depth]
        likely = (command for command in self._commands if parts[-1] in command)
        return any(all(re.search(rf"(?<![\w.-]){re.escape(part)}(?![\w.-])", c) for part in parts) for c in likely)

    def listing(self, folder: str | None = None) -> Listing:
        """What a folder holds; by default, all that belongs to the repository."""
        found, borrowed = Listing(), set(self.borrowed)
        waiting = [(folder or "", False)]
        while waiting:
            parent, in_cache = waiting.pop()
            if (place := self.tree / native(parent)).is_symlink() or not place.is_dir():
                continue
            place.chmod(0o755)  # a command may have locked it
            with os.scandir(os.fsencode(place)) as scanned:
                entries = {decode_path(entry.name): entry for entry in scanned}
            if parent and not entries and not in_cache:
                found.empty_folders.append(parent)
            for mark in _CACHE_MARKS.intersection(entries):
                in_cache |= bool(parent) and f"{parent}/{mark}" not in self.copy.originals
            for name, entry in entries.items():
                path = f"{parent}/{name}".lstrip("/")
                if folder is None and path in self.extras:
                    continue
                is_git = name.lower().startswith((".g", "git~")) and in_git_folder(name)
                is_cache = in_cache or is_git or name in CACHES or path in borrowed
                if entry.is_dir(follow_symlinks=False):
                    waiting.append((path, is_cache))
                elif is_cache and path not in self.copy.originals:
                    found.caches[path] = entry.stat(follow_symlinks=False)
                else:
                    found.files[path] = entry.stat(follow_symlinks=False)
        return found

    def touched(self, listing: Listing | None = None) -> list[str]:
        """The repository's files that may differ from their originals, which is cheap to tell."""
        now = {path: stamp_of(facts) for path, facts in (listing or self.listing()).files.items()}
        originals = self.copy.originals
        changed = [path for path, original in originals.items() if now.get(path) != original.stamp]
        return sorted([*changed, *(now.keys() - originals.keys())])

    @contextmanager
    def trial(self, changes: Sequence[Change], *, applied: bool) -> Iterator[None]:
        """For a while, the tree that the user has before or after applying. What is written meanwhile is dropped."""
        if not self.checkout:  # there was no start, and every file is an output
            yield
            return
        final = {change.path: change.after for change in changes}
        for name in self.extras:
            self._move(self.tree / name, self.folder / f"extra-{name}")
        try:
            self._reset(final if applied else {change.path: change.before for change in changes})
            yield
        finally:
            self._reset(final)
            for name in self.extras:
                self._move(self.folder / f"extra-{name}", self.tree / name)

    def _reset(self, wanted: Mapping[str, Content | None]) -> None:
        """Make the tree as it was at the start but for the `wanted` files. Caches and installed packages stay."""
        touched = self.touched()
        contents = {**dict.fromkeys(touched), **self.copy.contents(touched), **wanted}
        for path in contents:
            if not obstacle(self.tree, path):
                _remove(place := self.tree / native(path))
                with suppress(OSError):  # it holds other files
                    while (place := place.parent) != self.tree:
                        place.rmdir()
        for path, content in contents.items():
            if content:
                if blocker := obstacle(self.tree, path):
                    _remove(self.tree / native(blocker))
                (place := self.tree / native(path)).parent.mkdir(parents=True, exist_ok=True)
                create(place, content)

    @staticmethod
    def _move(source: Path, target: Path) -> None:
        _remove(target)
        if os.path.lexists(source):
            source.rename(target)


def _remove(place: Path) -> None:
    if place.is_dir() and not place.is_symlink():
        remove_tree(place)
    else:
        place.unlink(missing_ok=True)


def _sweep(home: Path) -> None:
    """Delete the copies whose processes were killed."""
    for folder in home.iterdir():
        if folder.is_dir():
            with suppress(OSError):  # a timeout, which means that it is in use, is one
                with filelock.FileLock(f"{folder}.lock", timeout=0):
                    remove_tree(folder)
                Path(f"{folder}.lock").unlink(missing_ok=True)
