"""Scores breaking changes: of Python APIs against `griffe check`'s, and of others against their releases' own lists.

python benchmarks/api_changes.py CLONE:PACKAGE:OLD..NEW ...
python benchmarks/api_changes.py --listed FOLDER_OF_CLONES [PROJECT ...]

The lists are in `api_breaks.toml`, which says how they are matched. For Python:

A finding is a removed or incompatibly changed symbol, known by its last name and its class. The symbols of a removed
module are one finding, as they are for griffe. griffe is asked through `find_breaking_changes`, which is what
`griffe check` prints, on exported trees, so that the clone is not touched.
"""

import io
import subprocess
import sys
import tarfile
import tempfile
import tomllib
from collections import Counter, defaultdict
from fnmatch import fnmatchcase
from pathlib import Path

import griffe
from harness import empty_home

from repotell import Workspace
from repotell.engine.code.api_diff import ApiChange, api_changes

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


def breaking(clone: Path, old: str, new: str, path: str | None = None) -> list[ApiChange]:
    with empty_home(), Workspace(clone, model=None) as workspace:
        changes = workspace.call(lambda repository, job: api_changes(repository, old, new, job, path), None)
    return [change for change in changes if change.change != "added"]


def compare(clone: Path, package: str, old: str, new: str) -> tuple[set[str], set[str]]:
    with tempfile.TemporaryDirectory() as before, tempfile.TemporaryDirectory() as after:
        breakages = griffe.find_breaking_changes(load(clone, package, old, before), load(clone, package, new, after))
        broken = {breakage.obj.path: breakage.obj for breakage in breakages if breakage.kind not in VALUES}
        modules = {path for path, found in broken.items() if not found.is_alias and found.is_module}
        theirs = set(map(short, broken))
    symbols = (change.symbol for change in breaking(clone, old, new))
    return {short(next((m for m in modules if name.startswith(f"{m}.")), name)) for name in symbols}, theirs


def matches(symbol: str, entries: list[str]) -> bool:
    return any(fnmatchcase(f".{symbol}", f"*.{name}") for entry in entries for name in entry.split("|"))


def score_release(clones: Path, release: dict) -> Counter[str]:
    found = breaking(clones / release["project"].partition("/")[2], *release["range"].split(".."), release.get("path"))
    listed = release["listed"]
    missed = [entry for entry in listed if not any(matches(change.symbol, [entry]) for change in found)]
    others = [change for change in found if not matches(change.symbol, listed)]
    print(f"{release['project']} {release['range']}: {len(found)} findings\n  missed: {' '.join(missed)}")
    for change in others:
        print(f"  not listed: {change.change} {change.symbol} {change.detail}")
    return Counter(
        entries=len(listed), hit=len(listed) - len(missed), found=len(found), listed=len(found) - len(others)
    )


def score_lists(clones: Path, projects: list[str]) -> None:
    totals = defaultdict(Counter)
    for release in tomllib.loads(Path(__file__).with_name("api_breaks.toml").read_text())["release"]:
        if not projects or release["project"] in projects:
            counts = score_release(clones, release)
            for key in (release["language"], "all"):
                totals[key] += counts
    for key, total in totals.items():
        print(f"{key}: recall {total['hit']}/{total['entries']}, findings listed {total['listed']}/{total['found']}")


def main() -> None:
    if sys.argv[1:2] == ["--listed"]:
        score_lists(Path(sys.argv[2]), sys.argv[3:])
        return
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
