"""The folder in which the agent works, and what has changed in it."""

import os
import secrets
import stat
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import filelock

from repotell.engine.agent.copy.copying import MAX_COPIED_BYTES, TreeCopy, stamp_of
from repotell.engine.agent.copy.files import Content, in_git_folder, native, read_content, remove_tree, same
from repotell.engine.agent.tools.registry import ToolError
from repotell.engine.git.runner import Checkout, Git, decode_path, encode_path
from repotell.engine.home.storage import data_folder
from repotell.errors import GitError
from repotell.job import Job

_LITTER = frozenset(
    {"__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".hypothesis", ".coverage", "node_modules"}
)


@dataclass(frozen=True)
class Change:
    path: str
    before: Content | None
    after: Content | None


class Scratch:
    """A copy of a working tree, or with no checkout an empty folder. `close` deletes it."""

    def __init__(self, checkout: Checkout | None, job: Job) -> None:
        home = data_folder("scratch").resolve()
        _sweep(home)
        self.checkout = checkout
        self.folder = home / secrets.token_hex(6)
        self.tree = self.folder / "tree"
        self.written: set[str] = set()
        """What the tools wrote, which counts even where git would ignore it."""
        self.extras: dict[str, bool] = {}
        """Top folders that are no part of the repository, and whether each may be written."""
        self._copy = TreeCopy(self.tree, self.folder / "originals")
        self._lock = filelock.FileLock(f"{self.folder}.lock", thread_local=False)
        self._lock.acquire()
        try:
            self.tree.mkdir(parents=True)
            if checkout:
                self._copy.fill(checkout, job)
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
        return self._copy.borrowed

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
        path = decode_path(os.fsencode(place.relative_to(self.tree).as_posix()))
        if in_git_folder(path):
            raise ToolError(".git is out of reach.", "Use log or blame for the history.")
        if self._is_borrowed(path):
            raise ToolError(f"{path} is installed or very large, so it is read-only.", "Look at it with run.")
        if writing and not self.extras.get(path.split("/")[0], True):
            raise ToolError(f"{path} is read-only.", "Write to another folder.")
        return path, place

    def walk(self, folder: str = "") -> Iterator[tuple[str, os.stat_result]]:
        """Files and links, less caches and what is borrowed."""
        waiting, borrowed = [folder], set(self.borrowed)
        while waiting:
            parent = waiting.pop()
            if (place := self.tree / native(parent)).is_symlink() or not place.is_dir():
                continue
            place.chmod(0o755)  # a command may have locked it
            with os.scandir(os.fsencode(place)) as entries:
                for entry in entries:
                    path = f"{parent}/{decode_path(entry.name)}".lstrip("/")
                    if path in borrowed or (entry.name.lower().startswith((b".g", b"git~")) and in_git_folder(path)):
                        continue
                    if entry.is_dir(follow_symlinks=False):
                        waiting.append(path)
                    elif path in self._copy.originals or _LITTER.isdisjoint(path.split("/")):
                        yield path, entry.stat(follow_symlinks=False)

    def touched(self) -> list[str]:
        """The repository's files that may differ from their originals, which is cheap to tell."""
        return self._touched(dict(self.walk()))

    def _touched(self, present: dict[str, os.stat_result]) -> list[str]:
        now = {path: stamp_of(facts) for path, facts in present.items() if path.split("/")[0] not in self.extras}
        originals = self._copy.originals
        changed = [path for path, original in originals.items() if now.get(path) != original.stamp]
        return sorted([*changed, *(now.keys() - originals.keys())])

    def changes(self, job: Job | None = None) -> list[Change]:
        """What differs from the start. A `job` is told what had to be left out."""
        warn = job.warn if job else lambda _: None
        present = dict(self.walk())
        touched = self._touched(present)
        ignored = self._ignored([path for path in touched if path not in self._copy.originals]) - self.written
        if ignored:
            more = f" and {len(ignored) - 1:,} more" if len(ignored) > 1 else ""
            warn(f"New files that git ignores were left out of the diff: {min(ignored)}{more}.")
        originals, found = self._copy.contents(touched), []
        for path in touched:
            if path in ignored:
                continue
            if path in present and (reason := self.unfit(path, present[path])):
                warn(f"{path} was left out of the diff: {reason}.")
                continue
            after = read_content(self.tree / native(path)) if path in present else None
            if not same(before := originals.get(path), after):
                found.append(Change(path, before, after))
        return found

    def unfit(self, path: str, facts: os.stat_result) -> str | None:
        """Why a file may not leave the scratch copy."""
        place = self.tree / native(path)
        if stat.S_ISLNK(facts.st_mode):
            target = Path(os.path.realpath(place))
            inside = target.is_relative_to(self.tree) and not in_git_folder(str(target.relative_to(self.tree)))
            return None if inside and not place.readlink().is_absolute() else "it is a link that leads outside"
        if not stat.S_ISREG(facts.st_mode):
            return "it is not a plain file"
        if not facts.st_mode & stat.S_IRUSR:
            return "it cannot be read"
        return f"it is over {MAX_COPIED_BYTES // 10**6} MB" if facts.st_size > MAX_COPIED_BYTES else None

    def _is_borrowed(self, path: str) -> bool:
        return any(f"{path}/".startswith(f"{borrowed}/") for borrowed in self.borrowed)

    def _ignored(self, paths: list[str]) -> set[str]:
        """By the real tree's rules, which the agent cannot have changed. Environments count as ignored too."""
        environments = tuple(path.removesuffix("pyvenv.cfg") for path in paths if path.endswith("/pyvenv.cfg"))
        ignored = {path for path in paths if path.startswith(environments)}
        if paths and self.checkout and not self.checkout.bare:
            asked = b"".join(b"./" + encode_path(path) + b"\0" for path in paths)
            command, env = ("check-ignore", "--no-index", "-z", "--stdin"), {"GIT_LITERAL_PATHSPECS": "0"}
            with suppress(GitError):  # git refuses a path behind a link; showing too much is the safe side
                listed = Git(self.checkout.root).run(*command, stdin=asked, env=env, ok=(0, 1))
                ignored |= {decode_path(name).removeprefix("./") for name in listed.split(b"\0")[:-1]}
        return ignored


def _sweep(home: Path) -> None:
    """Delete the copies whose processes were killed."""
    for folder in home.iterdir():
        if folder.is_dir():
            with suppress(OSError):  # a timeout, which means that it is in use, is one
                with filelock.FileLock(f"{folder}.lock", timeout=0):
                    remove_tree(folder)
                Path(f"{folder}.lock").unlink(missing_ok=True)
