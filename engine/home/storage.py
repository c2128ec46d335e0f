"""Where repotell keeps things, and how a file is written so that a crash leaves the old one or the new."""

import errno
import os
import shutil
import sqlite3
import stat
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import platformdirs

from repotell.errors import Action, RepotellError, RequestError

_PAUSES = (0.001, 0.003, 0.01, 0.03, 0.1, 0.3)


def data_folder(*parts: str) -> Path:
    """A folder under the data home, created so that only its owner can enter it."""
    chosen = os.environ.get("REPOTELL_HOME")
    folder = Path(chosen).expanduser().absolute() if chosen else platformdirs.user_data_path("repotell", False)
    with storage_errors():
        folder.mkdir(0o700, parents=True, exist_ok=True)
        for part in parts:
            (folder := folder / part).mkdir(0o700, exist_ok=True)
    return folder


@contextmanager
def storage_errors() -> Iterator[None]:
    """Turn a full, read-only or failing disk into an error with a remedy."""
    remedy = "Free some space or mend the permissions, or set REPOTELL_HOME to a folder that you can write to."
    try:
        yield
    except sqlite3.OperationalError as error:
        raise RepotellError(f"repotell could not use its data folder: {error}.", remedy) from error
    except BrokenPipeError:
        raise
    except OSError as error:
        where = f" ({error.filename})" if error.filename else ""
        raise RepotellError(f"A file could not be used: {error.strerror or error}{where}.", remedy) from error


def write_atomically(file: Path, content: bytes, *, replace: bool = True, mode: int = 0o666) -> None:
    """A replaced file keeps its permissions. Without `replace`, a file in the way raises `FileExistsError`."""
    draft = file.with_name(f".{file.name[:50]}.{os.urandom(4).hex()}.tmp")
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as stream:
            stream.write(content)
            stream.flush()
            os.fsync(stream.fileno())
        if os.path.lexists(file) and not replace:
            raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST), str(file))
        if file.exists():
            draft.chmod(stat.S_IMODE(file.stat().st_mode))
        _replace(draft, file)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(file)) from error  # the draft's name would tell nobody anything
    finally:
        discard(draft)


def _replace(draft: Path, file: Path) -> None:
    """Windows refuses for as long as anything reads the file, be it another thread or a virus scanner."""
    for pause in _PAUSES:
        with suppress(PermissionError):
            draft.replace(file)
            return
        time.sleep(pause)
    draft.replace(file)


def discard(draft: Path) -> None:
    try:
        draft.unlink(missing_ok=True)
    except PermissionError:  # Windows deletes no read-only file
        draft.chmod(0o600)
        draft.unlink()


def remove_tree(folder: Path) -> None:
    """Delete a folder, even if a command took away permissions in it, or on Windows git made its files read-only."""
    unlocked = set()

    def unlock(_: Callable[..., Any], name: str, __: object) -> None:
        place = Path(name)
        if place in unlocked or not os.path.lexists(place):
            return
        unlocked.add(place)
        for locked in (place.parent, place):
            if locked.is_relative_to(folder) and not locked.is_symlink():
                locked.chmod(0o700)
        if place.is_dir() and not place.is_symlink():
            shutil.rmtree(place, onerror=unlock)
        else:
            place.unlink()

    shutil.rmtree(folder, onerror=unlock)


def check_export(file: Path, *, force: bool) -> Path:
    """The real target of an export. Called before the work too, so that a bad path costs no waiting."""
    if _is_stream(file):
        return file
    target = Path(os.path.realpath(file.expanduser()))
    if target.is_dir():
        raise RequestError(f"{file} is a folder.", "Give the name of a file.")
    if target.exists() and not force:
        raise RequestError(f"{file} already exists.", action=Action("replace_file"))
    if not target.parent.is_dir():
        raise RequestError(f"The folder {file.parent} does not exist.", "Create it, or choose another.")
    if not os.access(target.parent, os.W_OK) or (target.exists() and not os.access(target, os.W_OK)):
        raise RequestError(f"You may not write to {file}.", "Choose another place.")
    return target


def _is_stream(file: Path) -> bool:
    """Such as NUL, /dev/null or a named pipe, where there is nothing to lose."""
    return file.is_char_device() or file.is_fifo()


def export(file: Path, content: str | bytes, *, force: bool = False) -> None:
    """Write a user's file whole or not at all, and never over another one unasked."""
    data = content.encode() if isinstance(content, str) else content
    try:
        target = check_export(file, force=force)
        if target.exists() and not target.is_file():  # a device or a pipe must not be replaced
            target.write_bytes(data)
        else:
            write_atomically(target, data, replace=force)
    except OSError as error:
        raise RequestError(f"{file} could not be written: {error.strerror}.", "Choose another place.") from error
