"""The repositories that have been opened, each with a folder of indexes."""

import hashlib
import os
import shutil
from contextlib import suppress
from pathlib import Path

from repotell.engine.home.storage import data_folder, storage_errors, write_atomically

_NAMEPLATE = "repository"


def folder_name(root: Path) -> str:
    return hashlib.sha256(os.fsencode(root)).hexdigest()[:20]


def index_folder(root: Path, edition: str) -> Path:
    """The folder for a repository's indexes, as this edition of the redactor fills them.

    Asking for it counts as opening the repository.
    """
    folder = data_folder("indexes", folder_name(root), edition)
    nameplate = folder.parent / _NAMEPLATE
    with storage_errors():
        if nameplate.exists() and nameplate.read_bytes() == os.fsencode(root):
            nameplate.touch()
        else:
            write_atomically(nameplate, os.fsencode(root))
    return folder


def drop_other_editions(edition: str) -> None:
    """Delete every repository's indexes that another redactor filled. What cannot go now is tried again next time."""
    for entry in data_folder("indexes").glob("*/*"):
        # A name with a leading dot is a nameplate that is being written.
        if entry.name in (edition, _NAMEPLATE) or entry.name.startswith("."):
            continue
        with suppress(OSError):
            if entry.is_dir():
                shutil.rmtree(entry, ignore_errors=True)
            else:
                entry.unlink()


def known_repositories() -> list[Path]:
    """Their roots, the most recently opened first. A folder may have gone since."""
    nameplates = sorted(data_folder("indexes").glob(f"*/{_NAMEPLATE}"), key=lambda file: -file.stat().st_mtime_ns)
    roots = ((Path(os.fsdecode(file.read_bytes())), file.parent.name) for file in nameplates)
    return [root for root, folder in roots if folder_name(root) == folder]


def delete_indexes(root: Path) -> None:
    """Forget a repository. Its conversations and documents are kept elsewhere."""
    folder = data_folder("indexes") / folder_name(root)
    with storage_errors():
        if folder.exists():
            shutil.rmtree(folder)
