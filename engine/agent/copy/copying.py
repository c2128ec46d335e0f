"""Copies a working tree as it is now, and remembers enough to tell what each file held."""

import os
import re
import stat
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from repotell.engine.agent.copy.files import Content, in_git_folder, obstacle
from repotell.engine.code.snapshot import blob_hash
from repotell.engine.git.objects import read_blobs, tree_files
from repotell.engine.git.refs import resolve
from repotell.engine.git.runner import Checkout, Git, decode_path, native
from repotell.engine.git.working_files import ignored_entries, staged_blobs, untracked_files, whole_blob
from repotell.engine.text.paths import is_secret
from repotell.job import Job

MAX_COPIED_BYTES = 50_000_000
"""Larger files are borrowed, and a change that makes one cannot be carried."""
STAND_IN = b"This stands for a file that was not copied. It cannot be moved: put its folder back.\n"

# Ignored by git, yet the project's tests need them.
_INSTALLED = re.compile(r"(?:^|/)(?:(?:node_modules|vendor|[^/]+\.egg-info)/|_?version\.py|[^/]+\.(?:so|pyd))$")
_UNIGNORED = re.compile(rb"(.+)/pyvenv\.cfg$|((?:.+?/)??node_modules)/")
_CREATE = os.O_WRONLY | os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0)
_READ = os.O_RDONLY | getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_BINARY", 0)

Stamp = tuple[int, int, int, int]


def stamp_of(facts: os.stat_result) -> Stamp:
    return facts.st_size, facts.st_mtime_ns, facts.st_ctime_ns, facts.st_mode


@dataclass(frozen=True, slots=True)
class Original:
    stamp: Stamp
    """Of the copy, when it was made."""
    mode: int
    blob: str
    git: Git | None
    """Where the blob is; None if it had to be kept aside."""

    @property
    def copied_mode(self) -> int:
        return self.stamp[-1]


@dataclass
class TreeCopy:
    """`borrowed` paths are not copied. Each has a stand-in, over which commands are shown the real one."""

    target: Path
    aside: Path
    originals: dict[str, Original] = field(default_factory=dict)
    borrowed: list[str] = field(default_factory=list)
    large: list[str] = field(default_factory=list)
    """Those borrowed for their size; the others are installed or built."""
    stand_ins: dict[str, Stamp] = field(default_factory=dict)
    """Of the borrowed files."""

    def fill(self, checkout: Checkout, job: Job) -> None:
        self.target.mkdir(parents=True, exist_ok=True)
        self.aside.mkdir(exist_ok=True)
        git = Git(checkout.root)
        if checkout.bare:
            self._copy_head(git, job)
        else:
            self._copy_tree(git, "", job)
            held = tuple(f"{folder}/" for folder in self.borrowed)
            self.borrowed += [path for path in _installed(git, job) if not f"{path}/".startswith(held)]
            for path in self.borrowed:
                self._stand_in(path, is_folder=(checkout.root / native(path)).is_dir())

    def contents(self, paths: Iterable[str]) -> dict[str, Content]:
        """What these files held when they were copied, whatever has happened to the real ones since."""
        wanted = {path: self.originals[path] for path in paths if path in self.originals}
        blobs: dict[str, bytes] = {}
        for holder in {original.git for original in wanted.values() if original.git}:
            blobs.update(read_blobs(holder, (original.blob for original in wanted.values() if original.git == holder)))
        for original in wanted.values():
            if original.blob not in blobs:  # kept aside, or too large for the batch
                git, blob = original.git, original.blob
                blobs[blob] = whole_blob(git, blob) if git else (self.aside / blob).read_bytes()
        return {path: Content(blobs[original.blob], original.mode) for path, original in wanted.items()}

    def _copy_tree(self, git: Git, prefix: str, job: Job) -> None:
        listed, others = staged_blobs(git, job), untracked_files(git, job)
        unignored = {found[1] or found[2] for name in others if (found := _UNIGNORED.match(name))}
        installed = tuple(folder + b"/" for folder in unignored if not any(n.startswith(folder + b"/") for n in listed))
        self.borrowed += [prefix + decode_path(folder[:-1]) for folder in sorted(installed)]
        for name in others:
            if not name.startswith(installed) and not is_secret(decode_path(name)):
                listed[name.rstrip(b"/")] = ""
        source, usable = os.fsencode(git.folder) + b"/", dict[str, bool]()
        for count, (name, blob) in enumerate(listed.items()):
            if not count % 500:
                job.progress("Copying the working tree", count, len(listed))
            path = decode_path(name)
            if (folder := path.rpartition("/")[0]) not in usable:
                usable[folder] = not (in_git_folder(folder) or ".." in folder.split("/") or obstacle(git.folder, path))
                if usable[folder] and (git.folder / native(folder)).is_dir():
                    (self.target / native(prefix + folder)).mkdir(parents=True, exist_ok=True)
            try:
                if usable[folder]:
                    self._copy_file(git, source + name, prefix + path, blob, job)
            except (FileNotFoundError, UnicodeDecodeError):
                continue  # deleted, outside a sparse checkout, or with a name that Windows cannot have
            except PermissionError:
                job.warn(f"{prefix}{path} cannot be read, so it is not in the scratch copy.")

    def _copy_file(self, git: Git, source: bytes, path: str, staged: str, job: Job) -> None:
        facts = os.lstat(source)
        if stat.S_ISDIR(facts.st_mode):
            if os.path.lexists(source + b"/.git"):
                self._copy_tree(Git(Path(os.fsdecode(source))), f"{path}/", job)
        elif stat.S_ISLNK(facts.st_mode):
            self._put(path, Content(os.readlink(source), facts.st_mode), facts.st_mtime_ns, git, staged)  # noqa: PTH115
        elif facts.st_size > MAX_COPIED_BYTES:
            self.borrowed.append(path)
            self.large.append(path)
        elif stat.S_ISREG(facts.st_mode):
            with os.fdopen(os.open(source, _READ), "rb", buffering=0) as file:
                self._put(path, Content(file.readall(), facts.st_mode), facts.st_mtime_ns, git, staged)

    def _copy_head(self, git: Git, job: Job) -> None:
        if not resolve(git, "HEAD", "tree"):
            return
        paths: dict[str, list[str]] = {}
        for file in tree_files(git, "HEAD", job):
            if not in_git_folder(file.path) and not {"", ".."} & set(re.split(r"[/\\]", file.path)):
                paths.setdefault(file.blob, []).append(file.path)
        for blob, data in read_blobs(git, paths, job):
            for path in paths[blob]:
                (self.target / native(path)).parent.mkdir(parents=True, exist_ok=True)
                self._put(path, Content(data, stat.S_IFREG | 0o644), 0, git, blob)

    def _stand_in(self, path: str, *, is_folder: bool) -> None:
        place = self.target / native(path)
        (place if is_folder else place.parent).mkdir(parents=True, exist_ok=True)
        if not is_folder:
            place.write_bytes(STAND_IN)
            self.stand_ins[path] = stamp_of(place.lstat())

    def _put(self, path: str, content: Content, modified: int, git: Git, staged: str) -> None:
        place = f"{self.target}/{path if path.isascii() and chr(92) not in path else native(path)}"
        create(place, content)
        if not content.is_link:
            os.utime(place, ns=(modified, modified))  # so that any write, however soon, changes the stamp
        if (blob := blob_hash(content.data, staged)) != staged:
            (self.aside / blob).write_bytes(content.data)
        self.originals[path] = Original(stamp_of(os.lstat(place)), content.mode, blob, git if blob == staged else None)


def create(place: str | Path, content: Content) -> None:
    """Make a file or link where there is nothing yet."""
    if content.is_link:
        os.symlink(content.data, os.fsencode(place))  # noqa: PTH211
    else:
        with os.fdopen(os.open(place, _CREATE, content.mode & 0o777 | 0o600), "wb") as file:
            file.write(content.data)


def _installed(git: Git, job: Job) -> Iterator[str]:
    """Environments, packages and built modules. Only untracked ones count, so that no commit can ask for a mount."""
    folder = "\0"
    for name in map(decode_path, ignored_entries(git, job)):
        place = git.folder / native(name)
        is_environment = os.path.isfile(place / "pyvenv.cfg")  # noqa: PTH113 - quiet if it may not be entered
        if not name.startswith(folder) and (is_environment or (_INSTALLED.search(name) and not place.is_symlink())):
            folder = name.rstrip("/") + "/"
            yield name.rstrip("/")
