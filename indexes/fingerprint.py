"""Names the code and data that produce a stored result, so that a change in them outdates it."""

import hashlib
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from repotell import resources

_LENGTH = 12


@cache
def fingerprint(*makers: str) -> str:
    """Each maker is a module, a package, or a path in `resources` with a slash in it, such as `languages/`.

    A package or folder stands for the files directly in it. No maker is imported.
    """
    return hashlib.sha256(b"".join(map(_state, makers))).hexdigest()[:_LENGTH]


@cache
def _state(maker: str) -> bytes:
    place = _place(maker)
    files = sorted(filter(Path.is_file, place.iterdir())) if place.is_dir() else [place]
    state = hashlib.sha256()
    for file in files:
        if "/" in maker or maker.startswith("repotell."):
            state.update(file.read_bytes())
        else:
            # Grammars are megabytes, and asking for a library's version takes longer than many a command.
            found = file.stat()
            state.update(b"%d %d " % (found.st_size, found.st_mtime_ns))
    return state.digest()


def _place(maker: str) -> Path:
    if "/" in maker:
        return resources.path(maker)
    spec = find_spec(maker)
    if not spec or not spec.origin:
        raise LookupError(f"{maker} is not installed.")
    return Path(spec.origin).parent if spec.submodule_search_locations else Path(spec.origin)
