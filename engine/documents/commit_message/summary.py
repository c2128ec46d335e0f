"""All that a change does, as statements, the most telling first."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from repotell.engine.changes.change_set import ChangeSet, FileChange, Status
from repotell.engine.changes.symbols import SymbolChange, symbol_changes
from repotell.engine.code.grouping import grouped
from repotell.engine.documents.commit_message import beside, files
from repotell.engine.documents.commit_message.code import code_statements, is_inline_test
from repotell.engine.documents.commit_message.statement import Rank, Statement
from repotell.engine.documents.commit_message.symbol_names import lines_in
from repotell.engine.documents.notes.news import Note
from repotell.engine.text.paths import NOT_AUTHORED, Role

MOST_FILES_READ = 150
"""A larger change is told from its paths, since no few symbols stand for it."""
_MOST_PAGES = 2
_UNTOLD_LINES = 20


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
        rank = self.statements[0].rank
        paths = {path for statement in self.statements if statement.rank is rank for path in statement.paths}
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

    found = _of_contents(change, read, symbols)
    found += [beside.tests_statement(tests, weights)] if tests else []
    told = {path for statement in found for path in statement.paths}
    found += beside.old_tests_statements([s for s in of_tests if s.change == "removed" or s.path not in told], weights)
    told = {path for statement in found for path in statement.paths}
    if any(symbol.change == "renamed" for symbol in symbols):  # the others only follow the new name
        told.update(symbol.path for symbol in symbols)
    told -= _mostly_untold(read, in_source, weights)
    found += files.move_statements(every)
    found += _of_the_rest(change, [file for file in every if file.path not in told], set(read), weights)
    found.sort(key=lambda statement: (statement.rank, -statement.weight))
    notes = beside.changelog_notes(change, read, symbols)
    return Summary(tuple(found), weights, symbols, tests, notes, frozenset(file.path for file in read))


def _mostly_untold(read: Sequence[FileChange], symbols: Sequence[SymbolChange], weights: dict[str, float]) -> set[str]:
    """The source files in which the symbols account for few of the changed lines."""
    covered = grouped((symbol.path, lines_in(symbol)) for symbol in symbols)
    edited = (file.path for file in read if file.status is Status.MODIFIED and file.path in covered)
    moved_from = {symbol.old_path for symbol in symbols if symbol.old_path != symbol.path}
    return {path for path in edited if weights[path] > _UNTOLD_LINES + 3 * sum(covered[path])} - moved_from


def _of_contents(change: ChangeSet, read: Sequence[FileChange], symbols: Sequence[SymbolChange]) -> list[Statement]:
    """One statement if the whole change is one replacement, and else those of its dependencies and its code."""
    dependencies = list(beside.dependency_statements(change, read))
    of_code = list(code_statements(change, read, symbols))
    proper = [file for file in read if file.role is not Role.CHANGELOG]
    if dependencies or not proper or any(symbol.change != "changed" for symbol in symbols):
        return [*dependencies, *of_code]
    whole = files.actions_statement(change, proper) or files.substitution_statement(change, proper)
    if not whole:
        return of_code
    if of_code and all(statement.sort == "docs" for statement in of_code):
        return [replace(whole, sort="docs", rank=Rank.BESIDE)]
    # What is said of one symbol has the word and names the place too.
    return of_code if len(symbols) == 1 and of_code and whole.sort != "chore" else [whole]


def _of_the_rest(
    change: ChangeSet, rest: list[FileChange], read: set[FileChange], weights: dict[str, float]
) -> Iterator[Statement]:
    found = list(files.shallow_statements(change, [file for file in rest if file in read]))
    told = {path for statement in found for path in statement.paths}
    edited = (file for file in rest if file in read and file.path not in told and file.status is Status.MODIFIED)
    pages = grouped((file.role, file) for file in edited).get(Role.DOCS, [])
    if len(pages) <= _MOST_PAGES:
        found += filter(None, (files.page_statement(change, page) for page in pages))
    told = {path for statement in found for path in statement.paths}
    yield from found
    yield from files.path_statements([file for file in rest if file.path not in told], weights)
