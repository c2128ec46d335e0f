"""The notes of unfinished work that someone left in the code."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from repotell.engine.documents.handover.branches import Branch
from repotell.engine.documents.handover.study import PAPERWORK, Study
from repotell.engine.git.diffs import lines_changed_by
from repotell.engine.git.objects import read_file, source_text
from repotell.engine.git.runner import decode_path, decode_text
from repotell.engine.ownership.inventory import contents
from repotell.engine.text.paths import NOT_AUTHORED, Role, classify, within
from repotell.engine.text.redaction import redact
from repotell.engine.text.sentences import excerpt

_MARKS = ("TODO", "FIXME", "XXX", "HACK", "@todo")
_MARK = re.compile("|".join(_MARKS))
_NOTE = re.compile(
    r"(?:^\s*|(?<![\w\"'`])(?:#+|//[/!]?|/?\*+|--|;+|%|<!--|\"\"\"|dnl|\.\.) ?\s*)"
    rf"({_MARK.pattern})(?:\([^)\n]*\))?(?![\w./])[\s:!-]*(?:\*\*:? )?(.*)"
)
_CONTINUATION = re.compile(r"\s*(?:#+|//[/!]?|\*(?!/)|--)\s+([\w`\"'(].*)")
_CLOSER = re.compile(r"\s*(?:\*/|-->|\"\"\").*")
_LONGEST, _LONGEST_LINE = 160, 400
_MOST_LINES = 8
_MOST_COMMITS = 100
_UNREAD = NOT_AUTHORED | {Role.SECRET, Role.CHANGELOG}


@dataclass(frozen=True)
class Todo:
    """`line` is at HEAD, unless the note is on a `branch`."""

    path: str
    line: int
    text: str
    commit: str
    branch: str | None = None


def todos(study: Study, branches: Iterable[Branch]) -> list[Todo]:
    """Those on their branches first, then the newest, with source before tests and documents."""
    found = {}
    paths = (path for path in study.held if study.weight(path) > PAPERWORK)
    files = (study.files[path] for path in paths if study.files[path].role not in _UNREAD)
    for path, content in contents(study.repository, files, study.job):
        if not any(mark.encode() in content for mark in _MARKS):
            continue
        lines = source_text(content).split("\n")
        stakes = [stake for stake in study.stakes(path) if stake.commit not in study.knowledge.imports]
        for number, text in _notes(lines, study.files[path].role):
            if stake := next((stake for stake in stakes if stake.covers(number)), None):
                found[Todo(path, number, text, stake.commit)] = lines[number - 1]
    written = {commit.sha: commit.authored for commit in study.commits}
    own = _not_moved(study, found)
    own.sort(key=lambda todo: (-study.weight(todo.path), -written.get(todo.commit, 0), todo.path, todo.line))
    distinct: dict[tuple[str, str], Todo] = {}
    for todo in (*(todo for branch in branches for todo in _on_branch(study, branch)), *own):
        distinct.setdefault((todo.path, todo.text), todo)
    return list(distinct.values())


def _not_moved(study: Study, lines: Mapping[Todo, str]) -> list[Todo]:
    """A note that they only moved or reformatted is left out, since it may be anyone's."""
    edits = {todo: edit for todo in lines if (edit := study.edit(todo.commit, todo.path))}
    study.novelty.load(edits.values())
    return [todo for todo in edits if not study.novelty.had_before(*edits[todo], lines[todo])]


def _notes(lines: list[str], role: Role) -> Iterable[tuple[int, str]]:
    for at, line in enumerate(lines):
        if _MARK.search(line) and (note := _NOTE.search(line[:_LONGEST_LINE])):
            if role is Role.DOCS and line.startswith("#") and ":" not in line:  # a heading
                continue
            text = note[2]
            for following in lines[at + 1 : at + _MOST_LINES]:
                rest = _CONTINUATION.fullmatch(following)
                if not rest or _NOTE.search(following) or _CLOSER.search(text) or text.endswith((".", "?")):
                    break
                text += f" {rest[1]}"
            if any(map(str.isalnum, text := _CLOSER.sub("", text).strip())):
                yield at + 1, f"{note[1].lstrip('@').upper()}: {excerpt(redact(text), _LONGEST, 2)}"


def _on_branch(study: Study, branch: Branch) -> Iterable[Todo]:
    """The notes that their commits added and that are still on the branch."""
    added = lines_changed_by(study.repository.git, branch.commits[-_MOST_COMMITS:], study.job)
    marked = defaultdict[str, set[str]](set)
    path = ""
    for line in added:
        if line.startswith(b"+++ "):
            path = decode_path(line[6:].rstrip(b"\t"))
        elif line.startswith(b"+") and _MARK.search(text := decode_text(line[1:])):
            marked[path].add(text.strip())
    for path, texts in marked.items():
        if classify(path) not in _UNREAD and within(path, study.folder):
            lines = (read_file(study.repository.git, branch.commits[-1], path) or "").replace("\r\n", "\n").split("\n")
            for number, text in _notes(lines, classify(path)):
                if lines[number - 1].strip() in texts:
                    yield Todo(path, number, text, branch.commits[-1], branch.name)
