"""What a change does to whole files, told from their paths and their lines."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from repotell.engine.changes.change_set import ChangeSet, FileChange, Status
from repotell.engine.changes.hunks import lines_of
from repotell.engine.code.grouping import grouped
from repotell.engine.code.languages import language_of
from repotell.engine.code.manifests import is_manifest, read_manifest
from repotell.engine.documents.commit_message.edits import Depth, code_lines, depth_of, size_of, substitution
from repotell.engine.documents.commit_message.statement import (
    NEWS,
    TELLING,
    Rank,
    Statement,
    common_folder,
    named,
    names,
    placed,
    places,
)
from repotell.engine.documents.commit_message.swaps import swap_patterns
from repotell.engine.text.paths import NOT_AUTHORED, Role, classify
from repotell.engine.text.redaction import redact

_SORTS = {
    Role.DOCS: "docs",
    Role.CHANGELOG: "docs",
    Role.TEST: "test",
    Role.BENCHMARK: "test",
    Role.CI: "ci",
    Role.BUILD: "build",
    Role.LOCK: "dependencies",
}
_SOURCE_SORTS = {Status.ADDED: "feature", Status.DELETED: "removal", Status.RENAMED: "refactor"}
_NOUNS = {Role.TEST: "test file", Role.DOCS: "page"}
_VERBS = {Status.ADDED: "Add", Status.DELETED: "Remove", Status.MODIFIED: "Update"}
_MOVE_WEIGHT = 30
_MOST_VERSION_LINES = 3
_OWN_VERSION = re.compile(
    r"""(?i)\s*(?:(?:export |pub )?(?:const|var) )?["']?_*version_*["']? *[:=] *"""
    r"""["']?(v?\d+(?:\.\d+)+[\w.-]*)["']?[,;]?(?: +#.*)?"""
)


def sort_of(file: FileChange) -> str | None:
    if file.role is Role.EXAMPLE and classify(posixpath.basename(file.path)) is Role.TEST:
        return "test"
    return _SOURCE_SORTS.get(file.status) if file.role is Role.SOURCE else _SORTS.get(file.role, "chore")


def rank_of(file: FileChange) -> Rank:
    if file.role is Role.CHANGELOG or (file.role in NOT_AUTHORED and file.role is not Role.BINARY):
        return Rank.FOLLOWING
    return Rank.CODE if file.role is Role.SOURCE else Rank.BESIDE


def about(files: Sequence[FileChange], wordings: Sequence[str], weight: float) -> Statement:
    first = min(files, key=rank_of)
    return Statement(tuple(wordings), tuple(file.path for file in files), weight, sort_of(first), rank_of(first))


def move_statements(files: Sequence[FileChange]) -> Iterator[Statement]:
    for moved in grouped((rank_of(file), file) for file in files if file.status is Status.RENAMED).values():
        olds, news = [file.old_path or "" for file in moved], [file.path for file in moved]
        same_names = list(map(posixpath.basename, olds)) == list(map(posixpath.basename, news))
        if len(moved) == 1:
            wordings = [f"{'Move' if same_names else 'Rename'} {named(olds[0])} to {named(news[0])}"]
            if posixpath.dirname(olds[0]) == posixpath.dirname(news[0]):
                wordings.append(f"Rename {named(posixpath.basename(olds[0]))} to {named(posixpath.basename(news[0]))}")
        else:
            wordings = []
        if same_names and common_folder(news) and common_folder(news) != common_folder(olds):
            wordings += [f"Move {place} to {named(common_folder(news))}" for place in places(olds)]
        wordings += [f"{'Move' if same_names else 'Rename'} {place}" for place in places(olds)]
        yield about(moved, wordings, _MOVE_WEIGHT * len(moved))


def path_statements(files: Sequence[FileChange], weights: dict[str, float]) -> Iterator[Statement]:
    """One for each status and role, from the paths alone."""
    kept = (file for file in files if file.status is not Status.RENAMED or file.old_blob != file.new_blob)
    verbs = (((_VERBS.get(file.status, "Update"), file.role), file) for file in kept)
    for (verb, role), alike in grouped(verbs).items():
        ways = places([file.path for file in alike], _NOUNS.get(role, "file"))
        weight = sum(weights[file.path] for file in alike) * (TELLING if verb == "Add" else 1)
        yield replace(about(alike, [f"{verb} {place}" for place in ways], weight), only_paths=True)


def shallow_statements(change: ChangeSet, files: Sequence[FileChange]) -> Iterator[Statement]:
    """For the files in which only the layout or the comments differ."""
    edited = [file for file in files if file.status is Status.MODIFIED and change.hunks(file)]
    for depth, alike in grouped((_depth(change, file), file) for file in edited).items():
        if depth != "logic":
            opening, sort = ("Reformat", "style") if depth == "layout" else ("Update comments in", "docs")
            paths = tuple(file.path for file in alike)
            weight = sum(size_of(change.hunks(file)) for file in alike)
            yield Statement(tuple(f"{opening} {place}" for place in places(paths)), paths, weight, sort, Rank.BESIDE)


def swap_statement(change: ChangeSet, files: Sequence[FileChange]) -> Statement | None:
    """If a few words tell all that these files do, and none of them is a secret."""
    if any(file.status is not Status.MODIFIED or not change.hunks(file) for file in files):
        return None
    hunks = [hunk for file in files for hunk in change.hunks(file)]
    is_prose = all(file.role is Role.DOCS or _depth(change, file) == "comments" for file in files)
    patterns = swap_patterns(hunks, is_prose=is_prose)
    words = set(re.findall(r"\w{4,}", " ".join(patterns)))
    if not patterns or not all(may_quote(change, file, *words) for file in files):
        return None
    ways = places([file.path for file in files])
    wordings = [*placed(patterns, ways if files[1:] else ways[:-1]), *(f"Update {way}" for way in ways)]
    statement = replace(about(files, wordings, size_of(hunks)), quiet=True)
    return replace(statement, sort="docs", rank=Rank.BESIDE) if is_prose else statement


def version_statement(change: ChangeSet, files: Sequence[FileChange]) -> Statement | None:
    """If the project's own version changes. It stands for each file that only follows."""
    edited = [file for file in files if file.status is Status.MODIFIED]
    for file in edited:
        for hunk in change.hunks(file) if size_of(change.hunks(file)) <= _MOST_VERSION_LINES else ():
            old, new = ([m[1] for x in side if (m := _OWN_VERSION.fullmatch(x))] for side in (hunk.removed, hunk.added))
            if len(old) == len(new) == 1 and old != new and _is_own_version(change, file):
                paths = tuple(f.path for f in edited if substitution(change.hunks(f)) == (old[0], new[0]))
                manifest = read_manifest(file.path, change.new_text(file) or "") if is_manifest(file.path) else None
                whose = f" of {named(manifest.name)}" if manifest and manifest.name and "/" in file.path else ""
                ends = f"from {old[0]} to {new[0]}", f"to {new[0]}"
                wordings = dict.fromkeys(f"Change the version{of} {end}" for of in (whose, "") for end in ends)
                return Statement(tuple(wordings), paths, NEWS, "chore") if file.path in paths else None
    return None


def _is_own_version(change: ChangeSet, file: FileChange) -> bool:
    """In a manifest, a dependency may have a table with a `version` of its own."""
    if not is_manifest(file.path):
        return file.role not in (Role.CI, Role.DOCS, Role.TEST, Role.EXAMPLE)
    old, new = (read_manifest(file.path, text or "") for text in (change.old_text(file), change.new_text(file)))
    return bool(old and new and old.dependencies == new.dependencies)


def imports_statement(change: ChangeSet, files: Sequence[FileChange]) -> Statement | None:
    """For the files that only lose imports which nothing in them used."""
    found = {file: unused for file in files if file.status is Status.MODIFIED and (unused := _unused(change, file))}
    if not found:
        return None
    gone = list(dict.fromkeys(name for unused in found.values() for name in unused))
    amount = "unused imports" if gone[1:] else "an unused import"
    patterns = (
        f"Remove the unused import{'s' if gone[1:] else ''} {names(gone)} from {{}}",
        f"Remove {amount} from {{}}",
    )
    return replace(about(list(found), placed(patterns, places([f.path for f in found])), len(gone)), minor=True)


def reordering_statement(change: ChangeSet, files: Sequence[FileChange]) -> Statement | None:
    """For the files that keep every word, and have their imports in another order."""
    found = [file for file in files if file.status is Status.MODIFIED and _reorders_imports(change, file)]
    if not found:
        return None
    paths = tuple(file.path for file in found)
    wordings = tuple(f"Reorder imports in {place}" for place in places(paths))
    return Statement(wordings, paths, sum(size_of(change.hunks(file)) for file in found), "style", Rank.BESIDE)


def _reorders_imports(change: ChangeSet, file: FileChange) -> bool:
    hunks = change.hunks(file)
    removed, added = " ".join(x for h in hunks for x in h.removed), " ".join(x for h in hunks for x in h.added)
    if not language_of(file.path) or sorted(re.findall(r"\w+", removed)) != sorted(re.findall(r"\w+", added)):
        return False
    old, new = (
        [(one.module, one.names) for one in side.outline(file.path).imports] for side in (change.old, change.new)
    )
    return old != new and sorted(module for module, _ in old) == sorted(module for module, _ in new)


def _unused(change: ChangeSet, file: FileChange) -> list[str]:
    hunks = change.hunks(file)
    if not language_of(file.path) or not hunks or any(line.strip() for hunk in hunks for line in hunk.added):
        return []
    lines = {
        number for hunk in hunks for number, line in zip(hunk.old_lines, hunk.removed, strict=True) if line.strip()
    }
    gone = [item for item in change.old.outline(file.path).imports if item.line in lines]
    if {item.line for item in gone} != lines or posixpath.basename(file.path) == "__init__.py":
        return []
    if any(item.public or not (item.names or item.alias or file.path.endswith(".go")) for item in gone):
        return []  # it may be there for its effects
    bound = [[name for _, name in item.names] or [item.alias or item.module.rpartition("/")[2]] for item in gone]
    words = set(re.findall(r"\w+", " ".join(code_lines(lines_of(change.new_text(file) or "")))))
    found = [name for own in bound for name in own]
    return found if all(name.isidentifier() and name != "_" and name not in words for name in found) else []


def _depth(change: ChangeSet, file: FileChange) -> Depth:
    return depth_of(file.path, change.old_text(file) or "", change.new_text(file) or "")


def may_quote(change: ChangeSet, file: FileChange, *words: str) -> bool:
    """Whether none of them is a part of a secret, before or after the change."""
    for text in (change.old_text(file) or "", change.new_text(file) or "") if words else ():
        shown = redact(text, file.path)
        if any(shown.count(word) < text.count(word) for word in words):
            return False
    return change.role(file) is not Role.SECRET


def weight_of(change: ChangeSet, file: FileChange) -> int:
    if file.status is Status.ADDED:
        return len(lines_of(change.new_text(file) or "")) or 1
    return size_of(change.hunks(file)) or 1
