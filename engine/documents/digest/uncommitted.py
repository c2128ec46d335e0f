"""The user's work that is not committed yet."""

from repotell.engine.changes.change_set import Status
from repotell.engine.changes.reading import working_change
from repotell.engine.changes.symbols import symbol_changes
from repotell.engine.code.grouping import grouped
from repotell.engine.code.outline import CALLABLE, TYPES
from repotell.engine.documents.digest.facts import Edit
from repotell.engine.repository import Repository
from repotell.engine.text.paths import Role, within
from repotell.job import Job

_FILES_PARSED = 20


def edits_of(repository: Repository, job: Job, path: str | None) -> tuple[Edit, ...]:
    """Staged, unstaged and untracked, with source files first."""
    change = working_change(repository, job)
    files = sorted((f for f in change.files if within(f.path, path)), key=lambda file: file.role is not Role.SOURCE)
    edited = [file for file in files[:_FILES_PARSED] if file.status is not Status.DELETED]
    symbols = [symbol for symbol in symbol_changes(change, edited) if symbol.definition.kind in CALLABLE | TYPES]
    whole = {(symbol.path, symbol.definition.qualified) for symbol in symbols}
    outer = (symbol for symbol in symbols if (symbol.path, symbol.definition.owner) not in whole)
    names = grouped((symbol.path, symbol.definition.qualified) for symbol in outer)
    return tuple(Edit(file.path, str(file.status), tuple(dict.fromkeys(names.get(file.path, ())))) for file in files)
