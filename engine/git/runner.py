"""The one place that runs git: read-only, offline, deaf to settings, and running none of the repository's programs."""

import os
import re
import subprocess
import tempfile
import threading
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Self, cast

from repotell.errors import GitError, RepotellError, RequestError
from repotell.job import Job
from repotell.programs import find_program, lookup_variables

_SETTINGS = {
    # These run programs.
    "core.fsmonitor": "false",
    "core.hooksPath": os.devnull,
    "log.showSignature": "false",
    "gc.auto": "0",
    "maintenance.auto": "false",
    # These change what git prints.
    "color.ui": "never",
    "color.diff": "never",
    "color.grep": "never",
    "core.quotePath": "false",
    "diff.algorithm": "myers",
    "diff.context": "3",
    "diff.ignoreSubmodules": "dirty",
    "diff.indentHeuristic": "true",
    "diff.interHunkContext": "0",
    "diff.orderFile": os.devnull,
    "diff.relative": "false",
    "diff.renameLimit": "1000",
    "diff.renames": "true",
    "diff.submodule": "short",
    "diff.suppressBlankEmpty": "false",
    "i18n.logOutputEncoding": "UTF-8",
    "log.date": "default",
    "log.decorate": "false",
    "log.follow": "false",
    "log.showRoot": "true",
}
_OPTIONS = ["--no-pager", *(part for key, value in _SETTINGS.items() for part in ("-c", f"{key}={value}"))]
_ENVIRONMENT = {
    "GIT_ALLOW_PROTOCOL": "",  # a partial clone would otherwise fetch what it lacks
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_LITERAL_PATHSPECS": "1",
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_FLUSH": "0",
}
# A hook that calls repotell passes these on, and they would point git at the hook's repository.
_INHERITED = (
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_COMMON_DIR",
    "GIT_INDEX_FILE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_NAMESPACE",
    "GIT_DIFF_OPTS",
    "GIT_GLOB_PATHSPECS",
    "GIT_ICASE_PATHSPECS",
)
_starting = threading.Lock()

PATCH_OPTIONS = ("--no-ext-diff", "--no-textconv", "--no-color", "--src-prefix=a/", "--dst-prefix=b/")
"""Give these to every command that prints a patch."""


def decode_path(raw: bytes) -> str:
    """A path as valid text. Bytes that are not UTF-8 read `\\xe9`, which `encode_path` turns back."""
    return raw.decode(errors="backslashreplace")


def encode_path(path: str) -> bytes:
    raw = path.encode(errors="surrogateescape")
    return re.sub(rb"\\x([89a-f][0-9a-f])", lambda byte: bytes.fromhex(byte[1].decode()), raw)


def can_name(path: str) -> bool:
    """Windows has no name, for a file or on a command line, with bytes that are not UTF-8."""
    try:
        os.fsdecode(encode_path(path))
    except UnicodeDecodeError:
        return False
    return True


def native(path: str) -> str:
    """A path as repotell spells it, as the system does."""
    raw = encode_path(path)
    return os.fsdecode(raw) if can_name(path) else raw.decode(errors="replace")


def as_lines(values: Iterable[str]) -> bytes:
    """For a command that reads one name a line."""
    return encode_path("".join(f"{value}\n" for value in values))


def decode_text(raw: bytes) -> str:
    return raw.decode("utf-8-sig", errors="replace")


@dataclass(frozen=True)
class Git:
    """Runs git in `folder`. Safe to share between threads."""

    folder: Path
    search_upwards: bool = False
    variables: tuple[tuple[str, str], ...] = ()
    """Of the environment, for every command."""

    def run(
        self,
        *args: str,
        stdin: bytes = b"",
        job: Job | None = None,
        env: Mapping[str, str] | None = None,
        ok: Container[int] = (0,),
    ) -> bytes:
        """The command's output. An exit status outside `ok` raises `GitError`."""
        with self.stream(*args, stdin=stdin, job=job, env=env, ok=ok) as output:
            return output.read()

    def text(self, *args: str, job: Job | None = None, ok: Container[int] = (0,)) -> str:
        return decode_text(self.run(*args, job=job, ok=ok)).strip()

    @contextmanager
    def stream(
        self,
        *args: str,
        stdin: bytes = b"",
        job: Job | None = None,
        env: Mapping[str, str] | None = None,
        ok: Container[int] = (0,),
    ) -> Iterator[IO[bytes]]:
        """The command's output as it comes. Leaving the block before its end stops git."""
        job = job or Job()
        job.check()
        with self._started(args, stdin, env or {}) as process, job.on_cancel(process.kill):
            assert process.stdout and process.stderr
            errors, complaints = process.stderr, list[bytes]()
            drain = threading.Thread(target=lambda: complaints.append(errors.read()), daemon=True)
            drain.start()
            try:
                yield process.stdout
                if not process.stdout.read(1) and process.wait() not in ok:
                    drain.join()
                    raise _failure(decode_text(complaints[0]))
            finally:
                process.kill()
                drain.join()

    @contextmanager
    def _started(self, args: Sequence[str], stdin: bytes, env: Mapping[str, str]) -> Iterator[subprocess.Popen[bytes]]:
        if not (program := find_program("git")):
            raise RepotellError("git was not found.", "Install git and put it on your PATH.")
        # GitPython runs git as it loads, and would look it up by itself.
        os.environ.setdefault("GIT_PYTHON_GIT_EXECUTABLE", program)
        try:
            import git
        except ImportError as error:
            raise RepotellError(f"{program} does not work.", "Install git again.") from error
        env = {**lookup_variables(), **dict(self.variables), **env}
        if not self.folder.is_dir():
            raise RequestError(f"The folder {self.folder} does not exist.", "Choose the repository's folder.")
        # On Windows, the \xab of C:\Users\xabier is no escape.
        spelt = (native(arg) if can_name(arg) else arg for arg in args)
        command = [program, "-C", str(self.folder), *_OPTIONS, *spelt]
        if not self.search_upwards:  # if the repository goes, one around it must not answer in its place
            env = {"GIT_CEILING_DIRECTORIES": str(self.folder.parent), **env}
        with tempfile.TemporaryFile() as feed:  # a file cannot deadlock, as a pipe can
            feed.write(stdin)
            feed.seek(0)
            with _starting:
                hidden = {name: os.environ.pop(name) for name in _INHERITED if name in os.environ}
                try:
                    handle = git.Git().execute(command, istream=feed, as_process=True, env={**_ENVIRONMENT, **env})
                except (OSError, git.GitCommandNotFound) as error:  # on Windows, GitPython calls every failure that
                    reason = getattr(error.__cause__ or error, "strerror", None) or "no reason was given"
                    raise RepotellError(f"git could not be started: {reason}.", "Try again.") from error
                finally:
                    os.environ.update(hidden)
        with cast("subprocess.Popen[bytes]", handle.proc) as process:
            try:
                yield process
            finally:
                process.kill()


def _failure(complaint: str) -> GitError:
    lines = complaint.strip().splitlines() or ["it gave no reason"]
    reason = next((line for line in lines if line.startswith("fatal:")), lines[0])
    return GitError(f"git failed: {reason.removeprefix('fatal: ').rstrip('.')}.")


@dataclass(frozen=True)
class Checkout:
    """Where a repository lives. `root` is the working tree, or the git folder of a bare repository."""

    root: Path
    git_dir: Path
    common_dir: Path
    bare: bool

    @classmethod
    def find(cls, path: str | os.PathLike[str]) -> Self:
        folder = Path(path).expanduser().resolve()
        git = Git(folder.parent if folder.is_file() else folder, search_upwards=True)
        try:
            facts = git.run("rev-parse", "--is-inside-work-tree", "--absolute-git-dir", "--git-common-dir")
        except GitError as error:
            if "dubious ownership" in error.cause or "unsafe repository" in error.cause:
                owned = match[1] if (match := re.search("'(.+)'", error.cause)) else folder
                remedy = f'If you trust it, run: git config --global --add safe.directory "{owned}"'
                raise RequestError(f"git calls {folder} unsafe, because another user owns it.", remedy) from error
            if "not a git repository" in error.cause:
                remedy = "Choose a folder inside a clone, or run `git init` there."
                raise RequestError(f"{folder} is not a git repository.", remedy) from error
            raise
        inside, git_dir, common_dir = map(os.fsdecode, facts.splitlines())
        if inside != "true" and Path(git_dir).name == ".git" and git.text("config", "core.bare", ok=(0, 1)) != "true":
            return cls.find(Path(git_dir).parent)
        root = os.fsdecode(git.run("rev-parse", "--show-toplevel").rstrip(b"\n")) if inside == "true" else git_dir
        return cls(Path(root), Path(git_dir), (git.folder / common_dir).resolve(), bare=inside != "true")
