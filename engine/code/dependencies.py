"""Net changes of dependencies between two commits."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial

from repotell.engine.code.catalogs import is_catalog_file, read_catalog_file, resolved, takes_part
from repotell.engine.code.changed_files import INCOMPLETE, changed_files
from repotell.engine.code.manifests import Manifest, folder_served, is_manifest, read_manifest, strings, table
from repotell.engine.code.requirements import Dependency
from repotell.engine.code.snapshot import commit_snapshot
from repotell.engine.git.diffs import ChangedFile
from repotell.engine.git.objects import read_blobs, source_text
from repotell.engine.repository import Repository
from repotell.engine.text.paths import NOT_AUTHORED, Role, classify, is_tooling, within
from repotell.engine.text.redaction import redact
from repotell.job import Job

_Key = tuple[str, str]
_Declared = dict[_Key, list[tuple[Dependency, str, bool]]]


@dataclass(frozen=True)
class DependencyChange:
    name: str
    old: str | None
    new: str | None
    development: bool = False
    """Whether only those who work on the project meet it: tools, and what other dependencies bring along."""
    path: str = ""


def dependency_changes(
    repository: Repository, old_commit: str, new_commit: str, job: Job, path: str | None = None
) -> list[DependencyChange]:
    """A dependency that only moved from one manifest to another has not changed."""
    files = _bearing_on(changed_files(repository, old_commit, new_commit, job), path)
    before, after = _read_changed(repository, files, job)
    unchanged = cache(partial(_unchanged, repository, new_commit, {file.path for file in files}, path, job))
    steady = None
    if any(map(takes_part, (*before, *after))):
        # A catalog and the packages that draw on it change apart, so the unchanged ones count too.
        rest = unchanged()
        before, after, steady = _apart(resolved([*before, *rest]), resolved([*after, *rest]))
    after = [manifest for manifest in after if within(manifest.path, path)]
    # A package that moved here is known by its name.
    names = {manifest.name for manifest in after if manifest.name}
    before = [manifest for manifest in before if within(manifest.path, path) or manifest.name in names]
    changes = manifest_changes(before, after)
    if any(change.old is None or change.new is None for change in changes):
        steady = resolved(unchanged()) if steady is None else steady
        changes = _without_shared(changes, [manifest for manifest in steady if within(manifest.path, path)])
    if any(_is_listed_apart(change) for change in changes):
        packages = {manifest.folder for manifest in (*after, *unchanged()) if _declares_its_needs(manifest)}
        changes = [_as_workbench(change, packages) for change in changes]
    return sorted(changes, key=lambda change: (change.development, change.name.lower()))


def _is_listed_apart(change: DependencyChange) -> bool:
    return not change.development and change.path.endswith((".txt", ".in"))


def _declares_its_needs(manifest: Manifest) -> bool:
    """Whether it is a Python package that installs without any requirements file."""
    project = table(manifest.data, "project")
    if project.get("name") and "dependencies" not in strings(project.get("dynamic")):
        return bool(table(manifest.data, "build-system")) or "dependencies" in project
    needs = [item for item in manifest.dependencies if not (item.development or item.optional)]
    return manifest.ecosystem == "python" and bool(manifest.name and needs)


def _as_workbench(change: DependencyChange, packages: set[str]) -> DependencyChange:
    """Beside such a package, a requirements file only sets up the place where it is worked on."""
    folder = change.path.rpartition("/")[0].removesuffix("requirements").rstrip("/")
    return replace(change, development=True) if _is_listed_apart(change) and folder in packages else change


def _apart(before: list[Manifest], after: list[Manifest]) -> tuple[list[Manifest], list[Manifest], list[Manifest]]:
    """Those that differ, before and after, and those that do not."""
    earlier = {manifest.path: manifest for manifest in before}
    same = {manifest.path: manifest for manifest in after if manifest == earlier.get(manifest.path)}
    old, new = ([manifest for manifest in side if manifest.path not in same] for side in (before, after))
    return old, new, list(same.values())


def _bearing_on(files: Sequence[ChangedFile], path: str | None) -> list[ChangedFile]:
    """Where a manifest is new under `path`, those that went elsewhere too, since it may have moved."""
    near = [file for file in files if _bears_on(file.path, path)]
    if path and any(file.old is None for file in near):
        near += [file for file in files if file.new is None and _bears_on(file.path, None) and file not in near]
    return near


def _bears_on(file: str, path: str | None) -> bool:
    """A manifest under `path`, or one above it, which may hold its catalog."""
    is_near = within(file, path) or within(path or "", folder_served(file))
    return is_near and (is_manifest(file) or is_catalog_file(file)) and _counts(file)


def _read(path: str, content: bytes) -> Manifest | None:
    return (read_catalog_file if is_catalog_file(path) else read_manifest)(path, source_text(content))


def _read_changed(
    repository: Repository, files: Sequence[ChangedFile], job: Job
) -> tuple[list[Manifest], list[Manifest]]:
    """Before, and after."""
    blobs = dict(read_blobs(repository.git, [blob for file in files for blob in (file.old, file.new) if blob], job))
    before, after = list[Manifest](), list[Manifest]()
    for file in files:
        if any(blob and blob not in blobs for blob in (file.old, file.new)):
            job.warn(INCOMPLETE if repository.history.partial else f"{file.path} is too large to be read.")
            continue
        old, new = (_read(file.path, blobs[blob]) if blob else Manifest(file.path, "") for blob in (file.old, file.new))
        if old and new:
            before.append(old)
            after.append(new)
        else:
            job.warn(f"{file.path} does not parse, so its changes of dependencies are missing.")
    return before, after


def _unchanged(repository: Repository, commit: str, changed: set[str], path: str | None, job: Job) -> list[Manifest]:
    snapshot = commit_snapshot(repository, commit, job, attributes=False)
    others = [other for other in snapshot.files if other not in changed and _bears_on(other, path)]
    return list(filter(None, (_read(other, content) for other, content in snapshot.contents(others, job))))


def manifest_changes(before: Iterable[Manifest], after: Iterable[Manifest]) -> list[DependencyChange]:
    """Between these manifests alone, by name."""
    before, after = list(before), list(after)
    changes = _compare(_declared(before), _declared(after))
    # What seems new or gone may only have been written in a way that cannot be read.
    vague_before, vague_after = ({m.ecosystem for m in side if m.in_part} for side in (before, after))
    ecosystems = {manifest.path: manifest.ecosystem for manifest in (*before, *after)}
    sure = [
        change
        for change in changes
        if (change.old or ecosystems[change.path] not in vague_before)
        and (change.new or ecosystems[change.path] not in vague_after)
    ]
    return sorted(sure, key=lambda change: change.name.lower())


def _counts(path: str) -> bool:
    role = classify(path)
    return role not in NOT_AUTHORED and role not in (Role.EXAMPLE, Role.TEST)


def _normal(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()


def _declared(manifests: Iterable[Manifest]) -> _Declared:
    """Each declaration with its file and whether it is for development, those that users meet first."""
    found = defaultdict(list)
    for manifest in manifests:
        aside = classify(manifest.path) in (Role.DOCS, Role.CI, Role.BENCHMARK) or is_tooling(manifest.path)
        for item in manifest.dependencies:
            if _normal(item.name) != _normal(manifest.name):
                found[manifest.ecosystem, _normal(item.name)].append(
                    (item, manifest.path, aside or item.development or item.indirect)
                )
    return {key: sorted(items, key=lambda item: item[2]) for key, items in found.items()}


def _compare(before: _Declared, after: _Declared) -> list[DependencyChange]:
    changes = []
    for key in before.keys() | after.keys():
        item, path, development = min([*after.get(key, ()), *before.get(key, ())], key=lambda item: item[2])
        old, new = (
            list(dict.fromkeys(found.version for found, _, aside in side.get(key, ()) if aside == development))
            for side in (before, after)
        )
        if set(map(_plain, old)) == set(map(_plain, new)) or (key[0] == "go" and _all(before, key) == _all(after, key)):
            continue  # in Go, a module that only became direct or indirect is built in as before
        if old and new:  # name only the declarations that differ
            old, new = [v for v in old if v not in new] or old, [v for v in new if v not in old] or new
        old_text, new_text = (redact(" or ".join(versions)) or None for versions in (old, new))
        changes.append(DependencyChange(item.name, old_text, new_text, development, path))
    return changes


def _plain(version: str) -> str:
    """`>=3.6.0` and `>=3.6` are one bound."""
    return re.sub(r"(?<![~=])([<>]=?\d+(?:\.\d+)*?)(?:\.0)+(?![\w.])", r"\1", version)


def _all(side: _Declared, key: _Key) -> set[str]:
    return {item.version for item, _, _ in side.get(key, ())}


def _without_shared(changes: list[DependencyChange], steady: list[Manifest]) -> list[DependencyChange]:
    """What an unchanged manifest declares too was neither added to the project nor removed from it."""
    kept = {name: items[0][2] for (_, name), items in _declared(steady).items()}
    return [
        change
        for change in changes
        if (change.old and change.new) or kept.get(_normal(change.name)) not in (False, change.development)
    ]
