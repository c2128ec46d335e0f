"""Where programs are looked for: never in the current folder, which may be a stranger's repository."""

import os
import sys
from collections.abc import Sequence
from functools import cache
from pathlib import Path


def search_path() -> list[str]:
    """PATH without its empty and relative entries, which stand for places in the current folder."""
    entries = (entry.strip('"') for entry in os.get_exec_path())
    return [entry for entry in entries if _is_absolute(entry)]


@cache
def _is_absolute(entry: str) -> bool:
    """Asked of every entry, twice for each git command."""
    return Path(entry).is_absolute()


def find_program(name: str, also_in: Sequence[Path] = ()) -> str | None:
    """Its absolute path. `shutil.which` will not do: on Windows it tries the current folder first."""
    file = f"{name}.exe" if sys.platform == "win32" else name
    places = (f"{folder}{os.sep}{file}" for folder in (*search_path(), *also_in))
    runnable = (Path(place) for place in places if os.access(place, os.X_OK))
    return next((str(place) for place in runnable if place.is_file()), None)


def lookup_variables() -> dict[str, str]:
    """For the environment of a program that starts others, so that it keeps to the same rule."""
    return {"PATH": os.pathsep.join(search_path()) or os.devnull, "NoDefaultCurrentDirectoryInExePath": "1"}
