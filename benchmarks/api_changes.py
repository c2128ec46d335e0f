"""Scores breaking changes of Python APIs against `griffe check`'s.

python benchmarks/api_changes.py CLONE:PACKAGE:OLD..NEW ...

A finding is a removed or incompatibly changed symbol, known by its last name and its class. The symbols of a removed
module are one finding, as they are for griffe. griffe is asked through `find_breaking_changes`, which is what
`griffe check` prints, on exported trees, so that the clone is not touched.
"""

import io
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

import griffe
from harness import empty_home

from repotell import Workspace
from repotell.engine.code.api_diff import api_changes

# A new value or default changes behaviour and not the interface, and is not looked for.
VALUES = (griffe.BreakageKind.ATTRIBUTE_CHANGED_VALUE, griffe.BreakageKind.PARAMETER_CHANGED_DEFAULT)


def short(symbol: str) -> str:
    *_, owner, name = f"..{symbol}".split(".")
    return f"{owner}.{name}" if owner[:1].isupper() else name


def load(clone: Path, package: str, revision: str, folder: str) -> griffe.Object | griffe.Alias:
    archive = subprocess.run(["git", "-C", clone, "archive", revision], capture_output=True, check=True).stdout
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(folder, [member for member in files if member.name.endswith(".py")], filter="data")
    for root in (Path(folder, "src", package), Path(folder, package)):
        for module in list(root.rglob("*.py")):  # griffe would take all that moves to a namespace folder for removed
            module.with_name("__init__.py").touch()
    places = [Path(folder, "src"), Path(folder)]
    return griffe.load(package, search_paths=places, allow_inspection=False, resolve_aliases=True)


def compare(clone: Path, package: str, old: str, new: str) -> tuple[set[str], set[str]]:
    with tempfile.TemporaryDirectory() as before, tempfile.TemporaryDirectory() as after:
        breakages = griffe.find_breaking_changes(load(clone, package, old, before), load(clone, package, new, after))
        broken = {breakage.obj.path: breakage.obj for breakage in breakages if breakage.kind not in VALUES}
        modules = {path for path, found in broken.items() if not found.is_alias and found.is_module}
        theirs = set(map(short, broken))
    with empty_home(), Workspace(clone, model=None) as workspace:
        changes = workspace.call(lambda repository, job: api_changes(repository, old, new, job), None)
    symbols = (change.symbol for change in changes if change.change != "added")
    return {short(next((m for m in modules if name.startswith(f"{m}.")), name)) for name in symbols}, theirs


def main() -> None:
    agreed = reported = expected = 0
    for argument in sys.argv[1:]:
        clone, package, span = argument.rsplit(":", 2)
        ours, theirs = compare(Path(clone), package, *span.split(".."))
        agreed, reported, expected = agreed + len(ours & theirs), reported + len(ours), expected + len(theirs)
        print(f"{package} {span}: {len(ours & theirs)} agreed")
        print(f"  only ours: {' '.join(sorted(ours - theirs))}\n  only griffe: {' '.join(sorted(theirs - ours))}")
    print(f"precision {agreed}/{reported} = {agreed / max(reported, 1):.1%}")
    print(f"recall {agreed}/{expected} = {agreed / max(expected, 1):.1%}")


if __name__ == "__main__":
    main()
