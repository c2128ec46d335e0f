"""What a change does to whole files, told from their paths and their lines."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from repotell.engine.changes.change_set import ChangeSet, FileChange, Status
from repotell.engine.changes.hunks import lines_of
from repotell.engine.code.grouping import grouped
from repotell.engine.documents.commit_message.edits import depth_of, size_of, substitution
from repotell.engine.documents.commit_message.statement import (
    TELLING,
    Rank,
    Statement,
    common_folder,
    listed,
    named,
    names,
    places,
)
from repotell.engine.text.paths import NOT_AUTHORED, Role, classify, suffix
from repotell.engine.text.redaction import redact
from repotell.engine.text.templates import counted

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
_VERSION = re.compile(r"v?\d+(?:\.\d+)+[\w.-]*")
_OWN_VERSION = re.compile(
    r"""(?i)\s*(?:(?:export |pub )?(?:const|var) )?["']?_*version_*["']? *[:=] *["'][^"']+["'][,;]?(?: +#.*)?"""
)
_HEADING = re.compile(
    r"(?m)^#{1,6} +(.+?)[ #]*$|^([^\s.].*)\n([=~^-])\3{2,}$|^(```|~~~)(?s:.*?)^\4|\A---\n(?s:.*?)\n---$"
)
_MARKUP = r'!\[[^\]]*\](?:[(\[][^)\]]*[)\]])?|\]\([^)]*\)|<\w+ [^>]*>|</\w+>|\{[^}]*\}|:\w+:(?=`)|[\[\]`*"]'
_ACTION = re.compile(r"[\s-]*uses: *(?P<name>[\w./-]+)@(?P<version>\S+)(?: +# *(?P<noted>\S+).*)?")
_PROSE = (".md", ".markdown", ".mdx", ".rst")


def sort_of(file: FileChange) -> str | None:
    if file.role is Role.EXAMPLE and classify(posixpath.basename(file.path)) is Role.TEST:
        return "test"
    return _SOURCE_SORTS.get(file.status) if file.role is Role.SOURCE else _SORTS.get(file.role, "chore")


def rank_of(file: FileChange) -> Rank:
    if file.role is Role.CHANGELOG or (file.role in NOT_AUTHORED and file.role is not Role.BINARY):
        return Rank.FOLLOWING
    return Rank.CODE if file.role is Role.SOURCE else Rank.BESIDE


def _about(files: Sequence[FileChange], wordings: Sequence[str], weight: float) -> Statement:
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
        yield _about(moved, wordings, _MOVE_WEIGHT * len(moved))


def path_statements(files: Sequence[FileChange], weights: dict[str, float]) -> Iterator[Statement]:
    """One for each status and role, from the paths alone."""
    kept = (file for file in files if file.status is not Status.RENAMED or file.old_blob != file.new_blob)
    verbs = (((_VERBS.get(file.status, "Update"), file.role), file) for file in kept)
    for (verb, role), alike in grouped(verbs).items():
        ways = places([file.path for file in alike], _NOUNS.get(role, "file"))
        weight = sum(weights[file.path] for file in alike) * (TELLING if verb == "Add" else 1)
        yield replace(_about(alike, [f"{verb} {place}" for place in ways], weight), only_paths=True)


def shallow_statements(change: ChangeSet, files: Sequence[FileChange]) -> Iterator[Statement]:
    """For the files in which only the layout or the comments differ."""
    edited = [file for file in files if file.status is Status.MODIFIED and change.hunks(file)]
    depths = ((depth_of(f.path, change.old_text(f) or "", change.new_text(f) or ""), f) for f in edited)
    for depth, alike in grouped(depths).items():
        if depth != "logic":
            opening, sort = ("Reformat", "style") if depth == "layout" else ("Update comments in", "docs")
            paths = tuple(file.path for file in alike)
            weight = sum(size_of(change.hunks(file)) for file in alike)
            yield Statement(tuple(f"{opening} {place}" for place in places(paths)), paths, weight, sort, Rank.BESIDE)


def substitution_statement(change: ChangeSet, files: Sequence[FileChange]) -> Statement | None:
    """If all that these files do is to put one word for another, and neither is a secret."""
    if any(file.status is not Status.MODIFIED or not change.hunks(file) for file in files):
        return None
    hunks = [hunk for file in files for hunk in change.hunks(file)]
    if not (pair := substitution(hunks)) or not all(may_quote(change, file, *pair) for file in files):
        return None
    old, new = pair
    ways = places([file.path for file in files])
    lines = [line for hunk in hunks for line in hunk.added]
    if _VERSION.fullmatch(new) and any(map(_OWN_VERSION.fullmatch, lines)):
        bumps = f"Change the version from {old} to {new}", f"Change the version to {new}"
        return Statement(bumps, tuple(file.path for file in files), size_of(hunks), "chore")
    wordings = (
        *(f"Replace {named(old)} with {named(new)} in {way}" for way in ways[:-1]),
        *(f"Update {w}" for w in ways),
    )
    return _about(files, wordings, size_of(hunks))


def actions_statement(change: ChangeSet, files: Sequence[FileChange]) -> Statement | None:
    """If all that these files do is to use other versions of the same actions."""
    if any(file.role is not Role.CI or file.status is not Status.MODIFIED or not change.hunks(file) for file in files):
        return None
    hunks = [hunk for file in files for hunk in change.hunks(file)]
    old = [_ACTION.fullmatch(line) for hunk in hunks for line in hunk.removed]
    new = [_ACTION.fullmatch(line) for hunk in hunks for line in hunk.added]
    if not (all(old) and all(new)) or [use and use["name"] for use in old] != [use and use["name"] for use in new]:
        return None
    actions = list(dict.fromkeys(use["name"] for use in new if use))
    versions = {use["noted"] or use["version"] for use in new if use}
    wordings = [f"Update {names(actions)}", f"Update {counted(len(actions), 'action')}"]
    if len(actions) == len(versions) == 1 and _VERSION.fullmatch(f"{min(versions)}.0"):
        wordings.insert(0, f"Update {names(actions)} to {min(versions)}")
    return _about(files, wordings, size_of(hunks))


def may_quote(change: ChangeSet, file: FileChange, *words: str) -> bool:
    """Whether none of them is a part of a secret, before or after the change."""
    for text in (change.old_text(file) or "", change.new_text(file) or "") if words else ():
        shown = redact(text, file.path)
        if any(shown.count(word) < text.count(word) for word in words):
            return False
    return change.role(file) is not Role.SECRET


def page_statement(change: ChangeSet, file: FileChange) -> Statement | None:
    """Names the sections of a page that are new, or else the one or two that are edited."""
    if suffix(file.path) not in _PROSE or file.status is not Status.MODIFIED or not change.hunks(file):
        return None
    old, new = headings(change.old_text(file) or ""), headings(change.new_text(file) or "")
    hunks, ways = change.hunks(file), places([file.path])
    fresh = [title for title in new.values() if title not in old.values()]
    if fresh and set(old.values()) <= set(new.values()):
        verb, preposition, titles = "Add", "to", fresh
    else:
        lines = [n for h in hunks for n, line in zip(h.new_lines, h.added, strict=True) if line.strip()]
        lines += [hunk.new_start - 1 for hunk in hunks if not hunk.added]
        verb, preposition, titles = "Update", "in", list(dict.fromkeys(heading_above(new, line) for line in lines))
        # A page's own title says no more than its name.
        if len(titles) not in (1, 2) or {"", next(iter(new.values()), "")} & set(titles) or len(old) != len(new):
            return None
    quoted, noun = listed([f'"{title}"' for title in titles], 3), "section" if len(titles) == 1 else "sections"
    wordings = [*(f"{verb} {quoted} {preposition} {way}" for way in ways[:-1]), f"{verb} {quoted} {noun}"]
    wordings += [f"Update {way}" for way in ways]
    return _about([file], wordings, size_of(hunks))


def headings(text: str) -> dict[int, str]:
    """By line."""
    found, line, counted_to = {}, 1, 0
    for match in _HEADING.finditer(text):
        line, counted_to = line + text.count("\n", counted_to, match.start()), match.start()
        if title := match[1] or match[2]:
            found[line] = re.sub(_MARKUP, "", title).strip()
    return found


def heading_above(found: dict[int, str], line: int) -> str:
    return next((title for at, title in reversed(found.items()) if at <= line), "")


def weight_of(change: ChangeSet, file: FileChange) -> int:
    if file.status is Status.ADDED:
        return len(lines_of(change.new_text(file) or "")) or 1
    return size_of(change.hunks(file)) or 1
