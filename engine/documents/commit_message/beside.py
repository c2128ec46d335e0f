"""What goes with a change of code: its tests, its dependencies and its line in the changelog."""

import re
from collections.abc import Collection, Iterator, Sequence

from repotell.engine.changes.change_set import ChangeSet, FileChange, Status
from repotell.engine.changes.symbols import SymbolChange
from repotell.engine.code.dependencies import DependencyChange, manifest_changes
from repotell.engine.code.grouping import grouped
from repotell.engine.code.manifests import Manifest, is_manifest, read_manifest
from repotell.engine.code.outline import CALLABLE
from repotell.engine.documents.commit_message.files import about
from repotell.engine.documents.commit_message.pages import heading_above, headings
from repotell.engine.documents.commit_message.statement import Rank, Statement, listed, named, names, placed, places
from repotell.engine.documents.commit_message.symbol_names import lines_in
from repotell.engine.documents.notes.news import Note, bullet_notes, fragment_note
from repotell.engine.text.paths import Role, is_news_fragment
from repotell.engine.text.templates import counted

_TITLED_TEST = re.compile(
    r"(?m)^[ \t]*(?:it|test|specify)(?:\.\w+(?:\((?:[^()\n]|\([^()\n]*\))*\))?)?[( ]\s*"
    r"""(["'`])([^\n]{3,160}?)\1\s*(?:,|do\b|\{)"""
)
_LOCKED = re.compile(r"""(?m)^ *"?name"? ?[=:] "([^"\n]+)",?\n *"?version"? ?[=:] "([^"\n]+)\"""")
_DEPENDENCY_WEIGHT = 10
_LOCK_WEIGHT = 1.5


def new_tests(change: ChangeSet, files: Sequence[FileChange], symbols: Sequence[SymbolChange]) -> dict[str, list[str]]:
    """By path: the name of each new test function in backticks, and the title of each new case in quotes."""
    found = [
        (symbol.path, named(symbol.definition.name))
        for symbol in symbols
        if symbol.change == "added" and _is_test(symbol)
    ]
    for file in files:
        old, new = (
            [m[2] for m in _TITLED_TEST.finditer(t or "")] for t in (change.old_text(file), change.new_text(file))
        )
        if set(old) <= set(new):  # a case that was only retitled is not new
            found += [(file.path, f'"{title}"') for title in dict.fromkeys(new) if title not in old]
    return grouped(found)


def _is_test(symbol: SymbolChange) -> bool:
    definition = symbol.definition
    marked = any(re.search(r"\b(?:test|Test|Fact|Theory)\b", decorator) for decorator in definition.decorators)
    return definition.kind in CALLABLE and bool(marked or re.match(r"[tT]est(?![a-z])", definition.name))


def old_tests_statements(symbols: Sequence[SymbolChange], weights: dict[str, float]) -> Iterator[Statement]:
    """For the test functions that go or are edited."""
    verbs = {"removed": "Remove", "changed": "Update", "renamed": "Update"}
    for verb, alike in grouped((verbs[s.change], s) for s in symbols if s.change in verbs and _is_test(s)).items():
        paths = tuple(dict.fromkeys(symbol.path for symbol in alike))
        titles = [named(symbol.definition.name) for symbol in alike]
        wordings = _tests_wordings(verb, titles, "from" if verb == "Remove" else "in", paths)
        weight = sum(map(lines_in, alike)) if verb == "Remove" else min(len(alike), sum(weights[p] for p in paths))
        yield Statement(wordings, paths, weight, "test", Rank.BESIDE)


def tests_statement(tests: dict[str, list[str]], weights: dict[str, float]) -> Statement:
    titles = [title for found in tests.values() for title in found]
    weight = sum(weights[path] for path in tests)
    return Statement(_tests_wordings("Add", titles, "to", tests), tuple(tests), weight, "test", Rank.BESIDE)


def _tests_wordings(verb: str, titles: Sequence[str], preposition: str, paths: Collection[str]) -> tuple[str, ...]:
    amount = counted(len(titles), "test") if len(titles) > 1 else "a test"
    wordings = [f"{verb} {amount} {preposition} {place}" for place in places(paths)[:-1]]
    if len(titles) <= 2:
        noun = "" if titles[0].lower().startswith("`test") else counted(len(titles), "test").split()[1]
        wordings.insert(0, " ".join(filter(None, (verb, noun, listed(titles)))))
    return (*wordings, f"{verb} {amount}")


def dependency_statements(change: ChangeSet, files: Sequence[FileChange]) -> Iterator[Statement]:
    before, after = list[Manifest](), list[Manifest]()
    for file in files:
        old_text, new_text = change.old_text(file), change.new_text(file)
        if is_manifest(file.path) and file.status is Status.MODIFIED and old_text and new_text:
            old, new = read_manifest(file.path, old_text), read_manifest(file.path, new_text)
            if old and new:
                before.append(old)
                after.append(new)
    for verb, alike in grouped((_verb(item), item) for item in manifest_changes(before, after)).items():
        # A manifest that changes in other ways only is left to be named by itself.
        paths = tuple(new.path for old, new in zip(before, after, strict=True) if old.dependencies != new.dependencies)
        weight = _DEPENDENCY_WEIGHT + len(alike)
        yield Statement(_dependency_wordings(verb, alike), paths, weight, "dependencies", Rank.BESIDE)


def locked_statement(change: ChangeSet, files: Sequence[FileChange]) -> Statement | None:
    """The packages whose versions change in lock files that list a name and then its version."""
    locks = [file for file in files if file.role is Role.LOCK and file.status is Status.MODIFIED]
    items = []
    for file in locks:
        old, new = (grouped(_LOCKED.findall(text or "")) for text in (change.old_text(file), change.new_text(file)))
        items += [
            (name, old[name][-1], new[name][-1]) for name in new if name in old and old[name][-1] != new[name][-1]
        ]
    if not items:
        return None
    (name, was, now), where = items[0], places([file.path for file in locks])[:-1]
    told = [f"Update {named(name)} from {was} to {now} in {{}}"] if len(items) == 1 else []
    told += [f"Update the versions of {names(item[0] for item in items)} in {{}}"] if 1 < len(items) <= 3 else []
    wordings = [*placed(told, where), f"Update {counted(len(items), 'locked dependency', 'locked dependencies')}"]
    paths = tuple(file.path for file in locks)
    return Statement(tuple(wordings), paths, _LOCK_WEIGHT, "dependencies", Rank.BESIDE)


def _verb(item: DependencyChange) -> str:
    if item.old and item.new:
        return "Update"
    return "Add" if item.new else "Remove"


def _dependency_wordings(verb: str, items: Sequence[DependencyChange]) -> tuple[str, ...]:
    which, amount = names(item.name for item in items), counted(len(items), "dependency", "dependencies")
    if len(items) > 1:
        return f"{verb} the dependencies {which}", f"{verb} {which}", f"{verb} {amount}"
    if verb != "Update":
        return f"{verb} the {which} dependency", f"{verb} {which}", f"{verb} a dependency"
    old, new = ((version or "").removeprefix("==") for version in (items[0].old, items[0].new))
    return f"Update {which} from {old} to {new}", f"Update {which} to {new}", f"Update {which}", "Update a dependency"


def entry_statement(change: ChangeSet, file: FileChange) -> Statement | None:
    """If a changelog gains one entry, and nothing else."""
    hunks = change.hunks(file) if file.role is Role.CHANGELOG and file.status is Status.MODIFIED else []
    added = "\n".join(line for hunk in hunks for line in hunk.added)
    is_entry = len(re.findall(r"(?m)^[-*] ", added)) == 1 and not re.search(r"(?m)^(?:#|---|===)", added)
    if not is_entry or any(hunk.removed for hunk in hunks):
        return None
    return about([file], placed(["Add an entry to {}"], places([file.path])), 1)


def changelog_notes(change: ChangeSet, files: Sequence[FileChange], symbols: Sequence[SymbolChange]) -> list[Note]:
    """The lines that it adds to the changelog, which are its author's own words.

    One that names code, none of which the change touches, is making up for an earlier commit.
    """
    notes: list[Note | None] = []
    for file in files:
        text = change.new_text(file) if file.role is Role.CHANGELOG else None
        if text and is_news_fragment(file.path):
            notes += [fragment_note(file.path, text, "new")] if file.status is Status.ADDED else []
        elif text and file.status is Status.MODIFIED:
            found, diff = headings(text), ""
            for hunk in change.hunks(file):
                marked = [*(f"-{line}\n" for line in hunk.removed), *(f"+{line}\n" for line in hunk.added)]
                diff += f"@@ -+ @@ {heading_above(found, hunk.new_start - 1)}\n{''.join(marked)}"
            notes += bullet_notes(diff)
    hunks = (hunk for file in files if file.role is not Role.CHANGELOG for hunk in change.hunks(file))
    lines = [line for hunk in hunks for line in (*hunk.removed, *hunk.added)] if notes else []
    lines += [file.path for file in change.files if file.role is not Role.CHANGELOG]
    touched = set(
        re.findall(r"\w+", " ".join([*lines, *(f"{s.definition.qualified} {s.definition.signature}" for s in symbols)]))
    )
    return [note for note in notes if note and note.text and _is_about(note, touched, bool(symbols))]


def _is_about(note: Note, touched: set[str], changes_code: bool) -> bool:
    """A note in plain words need share none with the functions that it tells of."""
    spans = " ".join(re.findall(r"`([^`]+)`", note.text))
    if named_words := set(re.findall(r"[^\W\d]\w+", spans)) - {"True", "False", "None", "true", "false"}:
        return not touched.isdisjoint(named_words)
    return changes_code or not {word.lower() for word in touched}.isdisjoint(re.findall(r"\w{5,}", note.text.lower()))
