"""All that a change does, as statements, the most telling first."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from repotell.engine.changes.change_set import ChangeSet, FileChange, Status
from repotell.engine.changes.symbols import SymbolChange, symbol_changes
from repotell.engine.code.grouping import grouped
from repotell.engine.code.outline import CALLABLE
from repotell.engine.documents.commit_message import beside, files, settings
from repotell.engine.documents.commit_message.code import code_statements, is_inline_test, outermost
from repotell.engine.documents.commit_message.edited import edit_statements
from repotell.engine.documents.commit_message.edits import code_size
from repotell.engine.documents.commit_message.pages import page_statement
from repotell.engine.documents.commit_message.statement import Rank, Statement, is_vague, whereabouts
from repotell.engine.documents.commit_message.symbol_names import lines_in, naming
from repotell.engine.documents.notes.news import Note
from repotell.engine.text.paths import NOT_AUTHORED, Role, suffix

MOST_FILES_READ = 150
"""A larger change is told from its paths, since no few symbols stand for it."""
_MOST_TOLD_SINGLY = 3
_MOST_SETTINGS = 20
_MOST_TESTS_TOLD = 2
_UNTOLD_LINES = 20
_BROAD = 20
_ADAPTING = 5
_LEADING_SHARE = 0.25


@dataclass(frozen=True)
class Summary:
    statements: tuple[Statement, ...]
    weights: dict[str, float]
    """Each file's changed lines, and at least 1."""
    symbols: Sequence[SymbolChange]
    """Those of the source, without its tests."""
    tests: dict[str, list[str]]
    notes: list[Note]
    read: frozenset[str]
    """The paths whose contents it was told from."""

    @property
    def leading_weights(self) -> dict[str, float]:
        """Of the files that it is named after, without those in which it only keeps up the comments."""
        first = self.statements[0]
        alike = (s for s in self.statements if s.rank is first.rank and (s.rank is Rank.CODE or s.sort == first.sort))
        paths = {path for statement in alike for path in statement.paths}
        return {path: weight for path, weight in self.weights.items() if path in paths} or self.weights


def summarise(change: ChangeSet) -> Summary:
    read = [file for file in change.files if file.role not in NOT_AUTHORED and file.role is not Role.SECRET]
    read = read if len(read) <= MOST_FILES_READ else []
    change.load(read)
    roles = {file.path: change.role(file) for file in read}
    every = [replace(file, role=roles.get(file.path, file.role)) for file in change.files]
    read = [file for file in read if roles[file.path] is file.role]
    weights: dict[str, float] = {file.path: 1 for file in every} | {f.path: files.weight_of(change, f) for f in read}

    test_files = [file for file in read if file.role is Role.TEST]
    in_source = symbol_changes(change, [file for file in read if file.role is Role.SOURCE])
    symbols = [symbol for symbol in in_source if not is_inline_test(symbol)]
    of_tests = [*filter(is_inline_test, in_source), *symbol_changes(change, test_files)]
    tests = beside.new_tests(change, test_files, of_tests)

    tested = set(re.findall(r"\w+", " ".join(x for file in test_files for h in change.hunks(file) for x in h.added)))
    found = _of_contents(change, read, symbols, tested, has_new_tests=bool(tests))
    if not (symbols or tests or found):  # else the tests only follow
        found += [replace(s, sort="test", rank=Rank.BESIDE) for s in _of_edited_tests(change, read, of_tests)]
    if not symbols or all(s.rank is not Rank.CODE for s in found):
        is_told = any(statement.sort in ("dependencies", "chore") for statement in found)
        found += filter(None, [None if is_told else beside.locked_statement(change, every)])
    found += [beside.tests_statement(tests, weights)] if tests else []
    told = {path for statement in found for path in statement.paths}
    found += beside.old_tests_statements([s for s in of_tests if s.change == "removed" or s.path not in told], weights)
    told = {path for statement in found for path in statement.paths}
    if any(symbol.change == "renamed" for symbol in symbols):  # the others only follow the new name
        told.update(symbol.path for symbol in symbols)
    told -= _mostly_untold(read, in_source, weights)
    found += files.move_statements(every)
    found += _of_the_rest(change, [file for file in every if file.path not in told], set(read), weights)
    found.sort(key=lambda statement: (statement.rank, statement.minor, -statement.weight))
    sizes = {file.path: code_size(change.hunks(file)) for file in read if file.role is Role.SOURCE}
    found[:0] = _of_the_whole(found[0], sizes, symbols) or _of_many_files(found[0], every, weights)
    notes = beside.changelog_notes(change, read, symbols)
    return Summary(tuple(found), weights, symbols, tests, notes, frozenset(file.path for file in read))


def _of_the_whole(first: Statement, sources: dict[str, int], symbols: Sequence[SymbolChange]) -> list[Statement]:
    """Where the most telling part is a small one, to name the change after it would mislead."""
    total = sum(sources.values())
    is_small_part = first.lines is not None and total > _BROAD and first.lines < _LEADING_SHARE * total
    written = sum(lines_in(s) for s in outermost(symbols) if s.change == "added" and s.definition.kind in CALLABLE)
    only_makes_room = first.text.startswith("Move") and written > _BROAD
    if first.rank is not Rank.CODE or not (is_small_part or only_makes_room):
        return []
    paths = sorted(sources, key=lambda path: -sources[path])
    edited = [symbol for symbol in outermost(symbols) if symbol.change == "changed"]
    is_one_place = len(paths) == 1 and 0 < len(edited) <= 2 and all(s.change != "removed" for s in symbols)
    ways = [*(naming(edited) if is_one_place else ()), *whereabouts(paths)]
    return [Statement(tuple(f"Update {way}" for way in ways), tuple(paths), first.weight, only_paths=True)]


def _of_many_files(first: Statement, every: Sequence[FileChange], weights: dict[str, float]) -> list[Statement]:
    """Nor do a few files that come or go name a change of many."""
    paths = [file.path for file in every if files.rank_of(file) < Rank.FOLLOWING]
    own, total = (sum(weights[path] for path in side) for side in (first.paths, paths))
    is_few = first.only_paths and len(paths) > _BROAD and own < _LEADING_SHARE * total
    if not is_few or first.rank is not Rank.BESIDE:
        return []
    return [replace(first, wordings=tuple(f"Update {way}" for way in whereabouts(paths)), paths=tuple(paths))]


def _mostly_untold(read: Sequence[FileChange], symbols: Sequence[SymbolChange], weights: dict[str, float]) -> set[str]:
    """The source files in which the symbols account for few of the changed lines."""
    covered = grouped((symbol.path, lines_in(symbol)) for symbol in symbols)
    edited = (file.path for file in read if file.status is Status.MODIFIED and file.path in covered)
    moved_from = {symbol.old_path for symbol in symbols if symbol.old_path != symbol.path}
    return {path for path in edited if weights[path] > _UNTOLD_LINES + 3 * sum(covered[path])} - moved_from


def _of_contents(
    change: ChangeSet,
    read: Sequence[FileChange],
    symbols: Sequence[SymbolChange],
    tested: set[str],
    *,
    has_new_tests: bool,
) -> list[Statement]:
    """One statement if a few words tell the whole change, and else those of its version, dependencies and code."""
    version = files.version_statement(change, read)
    if version:
        read = [file for file in read if file.path not in version.paths]
        symbols = [symbol for symbol in symbols if symbol.path not in version.paths]
    found = [*filter(None, [version]), *beside.dependency_statements(change, read)]
    of_code = list(code_statements(change, read, symbols, tested))
    proper = [file for file in read if file.role is not Role.CHANGELOG]
    if found or not proper or any(symbol.change != "changed" for symbol in symbols):
        return [*(found if has_new_tests else _leading_upgrades(found, of_code)), *of_code]
    is_settings = all(suffix(file.path) in settings.ENDINGS for file in proper)
    whole = None if is_settings else files.swap_statement(change, proper)
    if not whole or (len(proper) == 1 and proper[0].role is Role.DOCS):
        return of_code
    # What is said of one symbol or test has the words and names the place too.
    return [whole] if whole.sort == "docs" or (len(proper) > 1 and (len(symbols) != 1 or not of_code)) else of_code


def _leading_upgrades(found: list[Statement], of_code: Sequence[Statement]) -> list[Statement]:
    """A few edited lines beside new versions of dependencies most often only adapt to those."""
    adapts = all(is_vague(statement.text) for statement in of_code) and sum(s.weight for s in of_code) <= _ADAPTING
    upgrades = [s for s in found if s.sort == "dependencies" and s.text.startswith("Update")]
    return [replace(s, rank=Rank.CODE) if of_code and adapts and s in upgrades else s for s in found]


def _of_edited_tests(change: ChangeSet, read: Sequence[FileChange], tests: Sequence[SymbolChange]) -> list[Statement]:
    if len(tests) > _MOST_TESTS_TOLD or any(symbol.change != "changed" for symbol in tests):
        return []
    found = [s for s in edit_statements(change, read, tests, {}, Counter()) if not is_vague(s.text)]
    lines = sum(code_size(change.hunks(file)) for file in read if file.role is Role.TEST)
    return found if 2 * sum(statement.weight for statement in found) >= lines else []


def _of_the_rest(
    change: ChangeSet, rest: list[FileChange], read: set[FileChange], weights: dict[str, float]
) -> list[Statement]:
    """Each file is told by the first of these that can."""
    found: list[Statement] = []

    def untold() -> list[FileChange]:
        told = {path for statement in found for path in statement.paths}
        return [file for file in rest if file.path not in told]

    def readable() -> list[FileChange]:
        return [file for file in untold() if file in read and file.role is not Role.CHANGELOG]

    found += files.shallow_statements(change, readable())
    found += filter(None, [files.reordering_statement(change, readable())])
    found += filter(None, [files.imports_statement(change, readable())])
    if len(few := readable()) <= _MOST_SETTINGS:
        found += settings.settings_statements(change, few)
    if len(pages := [file for file in readable() if file.role is Role.DOCS]) > 1:
        found += filter(None, [files.swap_statement(change, pages)])
    if len(few := [file for file in readable() if file.role is Role.DOCS]) <= _MOST_TOLD_SINGLY:
        found += filter(None, (page_statement(change, page) for page in few))
    if len(few := readable()) <= _MOST_TOLD_SINGLY:
        found += filter(None, (files.swap_statement(change, [file]) for file in few))
    if len(change.files) == 1 and change.files[0] in read:
        found += filter(None, [beside.entry_statement(change, change.files[0])])
    return [*found, *files.path_statements(untold(), weights)]
