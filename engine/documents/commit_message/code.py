"""What a change does to source code, told from its symbols."""

import re
from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import replace

from repotell.engine.changes.change_set import ChangeSet, FileChange, Status
from repotell.engine.changes.symbols import SymbolChange
from repotell.engine.code.grouping import grouped
from repotell.engine.code.outline import CALLABLE, TYPES, VALUES, Definition
from repotell.engine.documents.commit_message import additions
from repotell.engine.documents.commit_message.edited import edit_statements
from repotell.engine.documents.commit_message.statement import (
    MOST_NAMES,
    TELLING,
    Statement,
    listed,
    named,
    names,
    places,
)
from repotell.engine.documents.commit_message.symbol_names import (
    are_private,
    full_name,
    lines_in,
    naming,
    paths_of,
    whole_wordings,
)
from repotell.engine.documents.commit_message.ties import Ties


def code_statements(
    change: ChangeSet, files: Sequence[FileChange], symbols: Sequence[SymbolChange], tested: Container[str]
) -> Iterator[Statement]:
    """`tested` has the words in the lines that the tests gain."""
    main = outermost(symbols)
    ties = Ties(change, files, main, symbols)
    forms = grouped(((symbol.change, _partial_form(change, symbol)), symbol) for symbol in main)
    for (_, pattern), alike in forms.items():
        if pattern:
            yield _partial(pattern, alike)
    by_what = {
        what: [s for s in alike if s.definition.kind != "impl"] for (what, form), alike in forms.items() if not form
    }
    added, removed, changed, renamed = (by_what.get(what, []) for what in ("added", "removed", "changed", "renamed"))
    helpers = [symbol for symbol in (*added, *removed) if ties.is_helper(symbol, tested)]
    ties.carry(helpers)
    serving, new_files = set(helpers), {file.path for file in files if file.status is Status.ADDED}
    come, gone = (
        sorted((s for s in side if s not in serving), key=ties.weight, reverse=True) for side in (added, removed)
    )
    offered = [symbol for symbol in come if additions.is_offered(symbol, ties, tested, new_files)]
    if offered:
        statement = additions.offer_statement(offered, ties, tested)
        public = [s for s in added if s.path in new_files and s.definition.public and s.definition.kind not in VALUES]
        things = {(s.path, s.definition.name.removeprefix("New")) for s in public}  # a type and its constructor are one
        yield additions.as_modules(change, files, statement, ties.weight(*offered), len(things))
    if means := [symbol for symbol in come if symbol not in offered]:
        statement, told = additions.means_statement(means, changed, gone, ties)
        changed, gone = ([symbol for symbol in side if symbol not in told] for side in (changed, gone))
        yield statement
    if gone:
        wordings, size = whole_wordings("Remove", "from", gone), ties.weight(*gone)
        yield Statement(wordings, paths_of(gone), size, "removal", quiet=are_private(gone), lines=size)
    for what, alike in grouped((symbol.change, symbol) for symbol in helpers).items():
        wordings = whole_wordings("Add", "to", alike) if what == "added" else whole_wordings("Remove", "from", alike)
        yield Statement(wordings, paths_of(alike), len(alike), minor=True)
    for is_minor, alike in grouped((_is_minor_rename(symbol), symbol) for symbol in renamed).items():
        yield replace(_renames(change, files, alike, ties), minor=is_minor)
    for path, moved in grouped((symbol.path, symbol) for symbol in by_what.get("moved", [])).items():
        ways = [f"Move {what} to {place}" for what in naming(moved) for place in places([path])[:-1]]
        ways += [f"Move code to {place}" for place in places([path])[:-1]]
        paths = tuple(dict.fromkeys([path, *(symbol.old_path or path for symbol in moved)]))
        size = 2 * sum(map(lines_in, moved))
        yield Statement((*ways, "Move code"), paths, size, "refactor", quiet=are_private(moved), lines=size)
    new_names = {symbol.old.name: symbol.new.name for symbol in renamed if symbol.old and symbol.new}
    yield from edit_statements(change, files, changed, new_names, ties.carried)


def _is_minor_rename(symbol: SymbolChange) -> bool:
    assert symbol.old
    return symbol.old.name.strip("_") == symbol.definition.name.strip("_")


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


def _renames(change: ChangeSet, files: Sequence[FileChange], symbols: Sequence[SymbolChange], ties: Ties) -> Statement:
    def pairs(old_name: Callable[[SymbolChange], str]) -> list[str]:
        return list(dict.fromkeys(f"{named(old_name(s))} to {named(_new_name(s))}" for s in symbols))

    full = pairs(lambda symbol: full_name(symbol.path, symbol.old or symbol.definition))
    short = pairs(lambda symbol: (symbol.old or symbol.definition).name)
    wordings = [f"Rename {listed(way, most)}" for way, most in ((full, MOST_NAMES), (short, MOST_NAMES), (short, 2))]
    wordings.append(f"Rename {names(((symbol.old or symbol.definition).name for symbol in symbols), 2)}")
    if len(symbols) == 1 and _is_edited_too(symbols[0], ties):
        wordings = [f"{wording} and edit it" for wording in wordings]
    old_names = {symbol.old.name for symbol in symbols if symbol.old}
    lines = (line for file in files for hunk in change.hunks(file) for line in hunk.removed)
    uses = sum(not old_names.isdisjoint(re.findall(r"\w+", line)) for line in lines)
    quiet = are_private(symbols)
    weight = max(uses, 1) * (1 if quiet else TELLING)
    return Statement(tuple(wordings), paths_of(symbols), weight, "refactor", quiet=quiet, lines=uses)


def _is_edited_too(symbol: SymbolChange, ties: Ties) -> bool:
    assert symbol.old
    old = re.sub(
        rf"(?<!\w){re.escape(symbol.old.name)}(?!\w)", lambda _: symbol.definition.name, "".join(ties.removed[symbol])
    )
    return re.sub(r"[\s,]", "", old) != re.sub(r"[\s,]", "", "".join(ties.added[symbol]))


def _new_name(symbol: SymbolChange) -> str:
    same_owner = symbol.old and symbol.old.owner == symbol.definition.owner
    return symbol.definition.name if same_owner else full_name(symbol.path, symbol.definition)


def is_inline_test(symbol: SymbolChange) -> bool:
    """Rust keeps tests beside the code that they try."""
    definition = symbol.definition
    marked = any(re.search(r"\btest\b", decorator) for decorator in definition.decorators)
    return symbol.path.endswith(".rs") and (marked or definition.qualified.split(".")[0] in ("test", "tests"))
