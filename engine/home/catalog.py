"""The repositories that have been opened, each with a folder of indexes."""

import hashlib
import os
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from repotell.engine.home.storage import data_folder, remove_tree, storage_errors, write_atomically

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
                remove_tree(entry)
            else:
                entry.unlink()


def known_repositories() -> list[Path]:
    """Their roots, the most recently opened first. A folder may have gone since."""
    nameplates = sorted(data_folder("indexes").glob(f"*/{_NAMEPLATE}"), key=lambda file: -file.stat().st_mtime_ns)
    roots = ((Path(os.fsdecode(file.read_bytes())), file.parent.name) for file in nameplates)
    return [root for root, folder in roots if folder_name(root) == folder]


def distinct_names(roots: Collection[Path]) -> dict[Path, str]:
    """Each one's name. Namesakes also get the nearest folder above them that tells them apart: `shop (work)`."""

    def name(root: Path) -> str:
        return root.name.removesuffix(".git") or root.parent.name

    def told_apart(root: Path) -> str:
        if not (rivals := [other for other in roots if other != root and name(other) == name(root)]):
            return name(root)
        if root.parent.name and all(rival.parent.name != root.parent.name for rival in rivals):
            return f"{name(root)} ({root.parent.name})"
        own = (part for part in reversed(root.parent.parts) if not any(part in rival.parts for rival in rivals))
        if place := next(own, None):
            return f"{name(root)} ({place})"
        depths = range(1, len(root.parts) + 1)
        depth = next(depth for depth in depths if all(rival.parts[-depth:] != root.parts[-depth:] for rival in rivals))
        return str(Path(*root.parts[-depth:]))

    return {root: told_apart(root) for root in roots}


def delete_indexes(root: Path) -> None:
    """Forget a repository. Its conversations and documents are kept elsewhere."""
    folder = data_folder("indexes") / folder_name(root)
    with storage_errors():
        remove_tree(folder)
