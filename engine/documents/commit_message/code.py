"""What a change does to source code, told from its symbols."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from posixpath import basename

from repotell.engine.changes.change_set import ChangeSet, FileChange, Status
from repotell.engine.changes.symbols import SymbolChange
from repotell.engine.code.grouping import grouped
from repotell.engine.code.outline import CALLABLE, TYPES, Definition
from repotell.engine.documents.commit_message.edited import edit_statements
from repotell.engine.documents.commit_message.statement import (
    MOST_NAMES,
    NEWS,
    TELLING,
    Statement,
    listed,
    named,
    names,
    places,
)
from repotell.engine.documents.commit_message.symbol_names import full_name, lines_in, naming
from repotell.engine.text.descriptions import first_sentence

_PRIVATE = 0.5


def code_statements(
    change: ChangeSet, files: Sequence[FileChange], symbols: Sequence[SymbolChange]
) -> Iterator[Statement]:
    main = outermost(symbols)
    forms = grouped(((symbol.change, _partial_form(change, symbol)), symbol) for symbol in main)
    for (_, pattern), alike in forms.items():
        if pattern:
            yield _partial(pattern, alike)
    by_what = {
        what: [s for s in alike if s.definition.kind != "impl"] for (what, form), alike in forms.items() if not form
    }
    added, renamed = by_what.get("added", []), by_what.get("renamed", [])
    offered = [symbol for symbol in added if symbol.definition.public and symbol.definition.kind in CALLABLE | TYPES]
    if offered:
        statement = _whole("Add", "to", offered, TELLING, "feature")
        detail = _described(offered[0].definition) if len(offered) == 1 else ""
        statement = replace(statement, weight=statement.weight + NEWS, detail=detail)
        yield _as_modules(change, files, statement) if len(offered) > MOST_NAMES else statement
    if helpers := [symbol for symbol in added if symbol not in offered]:
        yield _whole("Add", "to", helpers, _PRIVATE, None)
    if removed := by_what.get("removed"):
        yield _whole("Remove", "from", removed, 1, "removal")
    if renamed:
        yield _renames(renamed)
    for path, moved in grouped((symbol.path, symbol) for symbol in by_what.get("moved", [])).items():
        wordings = [f"Move {what} to {place}" for what in naming(moved) for place in places([path])[:-1]]
        wordings += [f"Move code to {place}" for place in places([path])[:-1]]
        paths = dict.fromkeys([path, *(symbol.old_path or path for symbol in moved)])
        yield Statement((*wordings, "Move code"), tuple(paths), 2 * sum(map(lines_in, moved)), "refactor")
    new_names = {symbol.old.name: symbol.new.name for symbol in renamed if symbol.old and symbol.new}
    yield from edit_statements(change, files, by_what.get("changed", []), new_names)


def _as_modules(change: ChangeSet, files: Sequence[FileChange], statement: Statement) -> Statement:
    """Many names that all come in a few new files are better told by those, and by what each says that it is for."""
    new = {file.path for file in files if file.status is Status.ADDED}
    if len(statement.paths) > MOST_NAMES or not new.issuperset(statement.paths):
        return statement
    purposes = ((basename(path), first_sentence(change.new.outline(path).doc)) for path in statement.paths)
    detail = " ".join(f"{named(name)}: {purpose}" for name, purpose in purposes if purpose)
    return replace(statement, wordings=tuple(f"Add {place}" for place in places(statement.paths)), detail=detail)


def _described(definition: Definition) -> str:
    sentence = first_sentence(definition.doc)
    is_named = sentence.startswith(f"{definition.name} ")  # as in Go
    return sentence if is_named or not sentence else f"{named(definition.name)}: {sentence}"


def outermost(symbols: Sequence[SymbolChange]) -> list[SymbolChange]:
    """A class that comes, goes or moves takes its members along, and a prototype follows its function."""
    whole = {
        (path, definition.qualified)
        for symbol in symbols
        if symbol.change != "changed"
        for path, definition in ((symbol.old_path, symbol.old), (symbol.new_path, symbol.new))
        if definition and not _only_holds(definition)
    }
    defined = {symbol.definition.qualified for symbol in symbols if not symbol.definition.declaration}
    kept = []
    for symbol in symbols:
        definition = symbol.definition
        parts = definition.qualified.split(".")
        inside = any((symbol.path, ".".join(parts[:end])) in whole for end in range(1, len(parts)))
        if not (inside or _only_holds(definition) or (definition.declaration and definition.qualified in defined)):
            kept.append(symbol)
    return sorted(kept, key=lambda symbol: (symbol.definition.kind not in TYPES, -lines_in(symbol)))


def _only_holds(definition: Definition) -> bool:
    return definition.kind == "module" or (definition.kind == "impl" and not definition.bases)


def _partial_form(change: ChangeSet, symbol: SymbolChange) -> str:
    """A pattern for what comes or goes while its name stays: a prototype, an overload or a trait's implementation."""
    definition, is_new = symbol.definition, symbol.change == "added"
    if symbol.change not in ("added", "removed"):
        return ""
    other_side = change.old if is_new else change.new
    namesakes = [d for d in other_side.outline(symbol.path).definitions if d.qualified == definition.qualified]
    if definition.kind == "impl" and any(namesake.bases == definition.bases for namesake in namesakes):
        return f"{'Add' if is_new else 'Remove'} an implementation of {named(definition.bases[0])} for {{}}"
    if definition.kind == "impl":
        return f"{'Implement' if is_new else 'Stop implementing'} {named(definition.bases[0])} for {{}}"
    if any(namesake.kind in CALLABLE for namesake in namesakes):
        return "Add a variant of {}" if is_new else "Remove a variant of {}"
    if any(namesake.kind != "impl" for namesake in namesakes) or _is_bare_macro(change, symbol):
        return "Update {}"
    if definition.declaration and not definition.owner:
        return "Declare {}" if is_new else "Remove the declaration of {}"
    return ""


def _is_bare_macro(change: ChangeSet, symbol: SymbolChange) -> bool:
    """Whether the other side defines it with no value, which outlines leave out."""
    if symbol.definition.kind in CALLABLE | TYPES:
        return False
    file = next(file for file in change.files if symbol.path in (file.path, file.old_path))
    text = change.old_text(file) if symbol.change == "added" else change.new_text(file)
    return bool(text and "define" in text and re.search(rf"# *define {re.escape(symbol.definition.name)}\b", text))


def _partial(pattern: str, symbols: Sequence[SymbolChange]) -> Statement:
    paths = tuple(dict.fromkeys(symbol.path for symbol in symbols))
    wordings = [pattern.replace("{}", way) for way in naming(symbols)]
    wordings += [f"Update {way}" for way in (*naming(symbols), *places(paths))]
    return Statement(tuple(wordings), paths, sum(map(lines_in, symbols)))


def _whole(verb: str, preposition: str, symbols: Sequence[SymbolChange], factor: float, sort: str | None) -> Statement:
    paths = tuple(dict.fromkeys(symbol.path for symbol in symbols))
    owners = {symbol.definition.owner for symbol in symbols}
    wordings = [f"{verb} {what}" for what in naming(symbols)]
    if len(owners) == 1 and all(owners):
        members = [symbol.definition.name for symbol in symbols]
        ways = names(members), names(members, 2)
        wordings[:0] = [f"{verb} {what} {preposition} {named(min(owners))}" for what in ways]
    wordings += [f"{verb} code {preposition} {place}" for place in places(paths)]
    return Statement(tuple(wordings), paths, factor * sum(map(lines_in, symbols)), sort)


def _renames(symbols: Sequence[SymbolChange]) -> Statement:
    def pairs(old_name: Callable[[SymbolChange], str]) -> list[str]:
        return list(dict.fromkeys(f"{named(old_name(s))} to {named(_new_name(s))}" for s in symbols))

    full = pairs(lambda symbol: full_name(symbol.path, symbol.old or symbol.definition))
    short = pairs(lambda symbol: (symbol.old or symbol.definition).name)
    wordings = [f"Rename {listed(way, most)}" for way, most in ((full, MOST_NAMES), (short, MOST_NAMES), (short, 2))]
    wordings.append(f"Rename {names(((symbol.old or symbol.definition).name for symbol in symbols), 2)}")
    paths = tuple(dict.fromkeys(symbol.path for symbol in symbols))
    return Statement(tuple(wordings), paths, TELLING * sum(map(lines_in, symbols)), "refactor")


def _new_name(symbol: SymbolChange) -> str:
    same_owner = symbol.old and symbol.old.owner == symbol.definition.owner
    return symbol.definition.name if same_owner else full_name(symbol.path, symbol.definition)


def is_inline_test(symbol: SymbolChange) -> bool:
    """Rust keeps tests beside the code that they try."""
    definition = symbol.definition
    marked = any(re.search(r"\btest\b", decorator) for decorator in definition.decorators)
    return symbol.path.endswith(".rs") and (marked or definition.qualified.split(".")[0] in ("test", "tests"))
