"""An application's names may be public to its compiler, and still be no part of what it offers its users."""

import re
from collections.abc import Sequence

from repotell.engine.code.api.change import ApiChange
from repotell.engine.code.manifests import is_unpublished, read_manifest
from repotell.engine.code.snapshot import Snapshot, commit_snapshot
from repotell.engine.code.sources import folder_of, folders_above, join
from repotell.engine.git.objects import source_text
from repotell.engine.repository import Repository
from repotell.engine.text.paths import Role, classify, suffix
from repotell.job import Job

_MOST_PAGES = 500
_DEEP = 3
_MANIFESTS = {
    ".py": ("pyproject.toml", "setup.cfg", "setup.py"),
    ".go": ("go.mod",),
    ".rs": ("Cargo.toml",),
    ".php": ("composer.json",),
    **dict.fromkeys((".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx"), ("package.json",)),
}
_FOR_CONTRIBUTORS = re.compile(r"(?i)contribut|develop|internal|design|architecture|hacking|agents|claude")
_GO_MAIN = re.compile(r"(?m)^package main\b")


def offered(repository: Repository, commit: str, changes: Sequence[ApiChange], job: Job) -> list[ApiChange]:
    """Less the breaks in an application that its manual never mentioned. `commit` is the earlier one."""
    breaks = [change for change in changes if change.change != "added"]
    return offered_at(repository, commit, changes, job) if breaks else list(changes)


def offered_at(repository: Repository, commit: str, changes: Sequence[ApiChange], job: Job) -> list[ApiChange]:
    """Less the names in an application that its manual does not mention at that commit."""
    if not changes:
        return []
    snapshot = commit_snapshot(repository, commit, job, attributes=False)
    owners = {change: _owners(snapshot, change.path) for change in changes}
    programs = {paths for paths in set(owners.values()) if any(_is_application(snapshot, path) for path in paths)}
    if not programs:
        return list(changes)
    manual = _manual(snapshot, job)
    return [change for change in changes if owners[change] not in programs or _is_offered(change, manual)]


def _owners(snapshot: Snapshot, path: str) -> tuple[str, ...]:
    """The nearest manifests of the file's own language."""
    for folder in folders_above(path):
        places = (join(folder, name) for name in _MANIFESTS.get(suffix(path), ()))
        if found := tuple(place for place in places if place in snapshot.files):
            return found
    return ()


def _is_application(snapshot: Snapshot, path: str) -> bool:
    """Whether the package installs a program, or is not published at all."""
    manifest = read_manifest(path, snapshot.read(path) or "")
    if not manifest:
        return False
    inside = f"{manifest.folder}/".lstrip("/")
    if manifest.ecosystem == "go":
        own = [file for file in snapshot.files if folder_of(file) == manifest.folder and file.endswith(".go")]
        if code := [file for file in own if classify(file) is Role.SOURCE]:
            return all(_GO_MAIN.search(snapshot.read(file) or "") for file in code[:5])
        return any(file.startswith(f"{inside}cmd/") for file in snapshot.files)
    if manifest.ecosystem == "cargo":
        return bool(manifest.programs) or f"{inside}src/main.rs" in snapshot.files
    return bool(manifest.programs) or is_unpublished(manifest)


def _manual(snapshot: Snapshot, job: Job) -> set[str]:
    """The words of its documentation, and each start of its dotted names."""
    pages = [path for path in snapshot.files if classify(path) is Role.DOCS and not _FOR_CONTRIBUTORS.search(path)]
    words = set[str]()
    for _, content in snapshot.contents(pages[:_MOST_PAGES], job):
        words.update(source_text(content).split())
    text = " ".join(words)  # most are repeats, and splitting is far quicker
    dotted = (name.split(".") for name in re.findall(r"\b\w+(?:\.\w+){2,}", text))
    starts = {".".join(parts[:end]) for parts in dotted for end in range(_DEEP, len(parts) + 1)}
    return starts.union(re.findall(r"\w+", text))


def _is_offered(change: ApiChange, manual: set[str]) -> bool:
    """What a Python package has at its top is offered. So is a name in the manual, unless any prose might have it."""
    parts = change.symbol.split(".")
    if change.path.endswith(".py") and (len(parts) == 2 or (len(parts) > 2 and parts[1][:1].isupper())):
        return True
    if change.path.endswith(".go"):  # a manual has the names of settings, which those of fields resemble
        return False
    first_type = next((at for at, part in enumerate(parts) if part[:1].isupper()), len(parts) - 1)
    # Users cannot import from deep within a package unless they are told where from.
    if change.path.endswith(".py") and first_type >= _DEEP and ".".join(parts[:first_type]) not in manual:
        return False
    own = [part for part in parts[first_type:] if not part.startswith("__")]
    return manual.issuperset(own) and any(re.search(r"_|[a-z][A-Z]|^[A-Z]", part) for part in own)
