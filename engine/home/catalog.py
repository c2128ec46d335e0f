"""The repositories that have been opened, each with a folder of indexes."""

import hashlib
import os
import shutil
from pathlib import Path

from repotell.engine.home.storage import data_folder, storage_errors, write_atomically

_NAMEPLATE = "repository"


def _folder_name(root: Path) -> str:
    return hashlib.sha256(os.fsencode(root)).hexdigest()[:20]


def index_folder(root: Path) -> Path:
    """The folder for a repository's indexes. Asking for it counts as opening the repository."""
    folder = data_folder("indexes", _folder_name(root))
    nameplate = folder / _NAMEPLATE
    with storage_errors():
        if nameplate.exists() and nameplate.read_bytes() == os.fsencode(root):
            nameplate.touch()
        else:
            write_atomically(nameplate, os.fsencode(root))
    return folder


def known_repositories() -> list[Path]:
    """Their roots, the most recently opened first. A folder may have gone since."""
    nameplates = sorted(data_folder("indexes").glob(f"*/{_NAMEPLATE}"), key=lambda file: -file.stat().st_mtime_ns)
    roots = ((Path(os.fsdecode(file.read_bytes())), file.parent.name) for file in nameplates)
    return [root for root, folder in roots if _folder_name(root) == folder]


def delete_indexes(root: Path) -> None:
    """Forget a repository. Its conversations and documents are kept elsewhere."""
    folder = data_folder("indexes") / _folder_name(root)
    with storage_errors():
        if folder.exists():
            shutil.rmtree(folder)
