"""Conflict markers, debugging code and stray files that the change adds."""

import re
import tomllib
from collections.abc import Iterator
from functools import cache

from repotell import resources
from repotell.engine.changes.change_set import ChangeSet, FileChange, Status
from repotell.engine.documents.review.code_change import CodeChange
from repotell.engine.documents.review.findings import Fault, Finding
from repotell.engine.text.paths import Role, is_tooling

_PRINTING_SHARE = 0.15
_MARKER = re.compile(r"(<{7}|>{7})(?: |$)")
_STRAY_FILE = re.compile(r".*\.\w+\.(?:orig|rej)|.*_(?:BACKUP|BASE|LOCAL|REMOTE)_\d+\.\w+")
_HOLD_BACK = re.compile(
    r"(?:#|//|/\*|<!--|--) *(?:(?:TODO|FIXME|XXX)\W*)?((?i:do not|don't) (?i:commit|merge)|NOCOMMIT)\W*$"
)
_PROBE = re.compile(r"""\W*(?:stderr, *)?f?["'`]\W*(?:DEBUG\b|(?i:debug|(?:got )?here ?\d*|x{3,})\W*["'`]|\w+=\})""")
_DUMP = re.compile(r"""(?:["'][\w:=%{}?#+\\ ]{1,20}["'], *)?[a-z_][\w.]*(?:, *[a-z_][\w.]*)*\);?\s*""")
_SHOWS = re.compile(
    r"(?i)print|show|display|dump|log|report|render|output|write|echo|warn|help|usage|main|cli|cmd|command"
)


def left_behind(change: ChangeSet) -> Iterator[Finding]:
    for file in change.files:
        if file.status is Status.ADDED and file.role is not Role.TEST and _STRAY_FILE.fullmatch(file.path):
            yield Finding(Fault.LEFTOVER, file.path, 1, "This file is left over from a merge or a patch.")
        elif file.role is not Role.VENDORED:
            yield from _markers(change, file)


def _added_lines(change: ChangeSet, file: FileChange) -> Iterator[tuple[int, str]]:
    """Less those that only moved or were indented."""
    hunks = change.hunks(file)
    removed = {line.strip() for hunk in hunks for line in hunk.removed}
    for hunk in hunks:
        yield from (pair for pair in zip(hunk.new_lines, hunk.added, strict=True) if pair[1].strip() not in removed)


def _markers(change: ChangeSet, file: FileChange) -> Iterator[Finding]:
    in_conflict = False
    for number, line in _added_lines(change, file):
        if marker := _MARKER.match(line):
            opens = marker[1][0] == "<"
            if (opens or not in_conflict) and not _is_shown(change, file, number):
                yield Finding(Fault.LEFTOVER, file.path, number, "A conflict marker is left here.")
            in_conflict = opens
        elif file.role is not Role.DOCS and (note := _HOLD_BACK.search(line)):
            yield Finding(Fault.LEFTOVER, file.path, number, f"A comment says `{note[1]}`.")


def _is_shown(change: ChangeSet, file: FileChange, number: int) -> bool:
    """Whether a marker is an example: one that names no commit, in a test's string or a page's block of code."""
    if file.role not in (Role.DOCS, Role.TEST) or change.repository.checkout.git_dir.joinpath("MERGE_MSG").exists():
        return False
    above = "\n".join((change.new_text(file) or "").split("\n")[: number - 1])
    return any(above.count(fence) % 2 for fence in ("```", '"""'))


def debugging(code: CodeChange) -> Iterator[Finding]:
    for file in code.files:
        for number, line in _added_lines(code.change, file):
            for sort, pattern in _patterns(code.family).items():
                found = pattern.search(line)
                if not found or not (text := _complaint(code, file, number, sort, found)):
                    continue
                column = len(line[: found.end() - len(found[0].lstrip())].encode())
                if code.mentions.parsed(file.path).is_code(number, column):
                    yield Finding(Fault.LEFTOVER, file.path, number, text)


@cache
def _patterns(family: str) -> dict[str, re.Pattern[str]]:
    listed = tomllib.loads(resources.text("languages/debugging.toml")).get(family, {})
    return {sort: re.compile(pattern) for sort, pattern in listed.items()}


def _complaint(code: CodeChange, file: FileChange, number: int, sort: str, found: re.Match[str]) -> str:
    name = re.sub(r"""[\s(;/.'"`]+$|\(\)$""", "", found[0].strip())
    if sort == "focused":
        return f"`{name}` makes the runner skip the other tests." if file.role is Role.TEST else ""
    if sort == "prints":
        is_stray = _PROBE.match(found.string, found.end()) or _is_out_of_place(code, file, number, found)
        return f"`{name}` looks like debugging output." if is_stray else ""
    # A debugger, and its tests, use such calls on purpose.
    is_habit = found.re.search(code.change.old_text(file) or "") or "debug" in file.path.lower()
    return "" if is_habit else f"`{name}` is left in from debugging."


def _is_out_of_place(code: CodeChange, file: FileChange, number: int, found: re.Match[str]) -> bool:
    """Whether it is in a function of a file that never printed, in a project that hardly does.

    A new function may be meant to print, so there it must only dump a variable, under a name that promises no output.
    """
    change, outline, prints = code.change, code.change.after.outline(file.path), found.re
    around = outline.enclosing(number)
    if file.role is not Role.SOURCE or is_tooling(file.path) or outline.program:
        return False
    if not around or prints.search(change.old_text(file) or ""):
        return False
    known = change.before.outline(file.old_path).definitions if file.old_path else ()
    is_dump = _DUMP.fullmatch(found.string, found.end()) and not _SHOWS.search(f"{file.path} {around.qualified}")
    if not is_dump and all(definition.qualified != around.qualified for definition in known):
        return False
    pattern, files = re.compile(rf"^\s*(?:{prints.pattern})".encode(), re.MULTILINE), change.after.files
    others = [path for path in code.mentions.contents if files[path].role is Role.SOURCE and path not in code.by_path]
    return sum(bool(pattern.search(code.mentions.contents[path])) for path in others) <= _PRINTING_SHARE * len(others)
