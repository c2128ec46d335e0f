"""The user's files that would stay behind when their folder is moved, because the copy lacks them."""

import os
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from repotell.engine.agent.copy.scratch import CACHES, Scratch
from repotell.engine.code.sources import folders_above
from repotell.engine.git.runner import decode_path, native

_LITTER = (".pyc", ".o", ".obj", ".class", ".swp", "~", ".DS_Store", "Thumbs.db")


def stranded(scratch: Scratch, removed: Collection[str], present: Collection[str]) -> list[str]:
    """Ignored files and untracked secrets, but not what a program will make again."""
    if not (removed and scratch.real_tree):
        return []
    originals = scratch.copy.originals
    old_folders, new_folders = _folders(originals), _folders(present)
    gone = _folders(removed) - new_folders
    arrivals = {inner for _, inner in _insides(present, new_folders - old_folders)}
    moved = {folder for folder, inner in _insides(removed, gone) if inner in arrivals}
    found = []
    for folder in moved:
        with suppress(OSError):  # the user has removed it meanwhile
            for place in (scratch.real_tree / native(folder)).iterdir():
                name = decode_path(os.fsencode(place.name))
                path = f"{folder}/{name}"
                is_copied = path in originals or path in old_folders or scratch.is_borrowed(path)
                if not (is_copied or name in CACHES or name.endswith(_LITTER) or _is_empty_folder(place)):
                    found.append(path)
    return sorted(found)


def _folders(paths: Collection[str]) -> set[str]:
    return {folder for path in paths for folder in folders_above(path) if folder}


def _insides(paths: Collection[str], folders: Collection[str]) -> list[tuple[str, str]]:
    """Each of the folders with each path below it, spelt from there."""
    return [(f, path.removeprefix(f"{f}/")) for path in paths for f in folders_above(path) if f in folders]


def _is_empty_folder(place: Path) -> bool:
    """Or one of caches alone, as a branch that was left leaves."""
    return place.is_dir() and all(inner.name in CACHES for inner in place.iterdir())
