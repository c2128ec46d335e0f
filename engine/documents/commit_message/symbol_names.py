"""How a message names symbols."""

from collections.abc import Sequence

from repotell.engine.changes.symbols import SymbolChange
from repotell.engine.code.languages import language_of
from repotell.engine.code.outline import Definition
from repotell.engine.documents.commit_message.statement import named, names, places

_CLOSURES = ("javascript", "typescript", "tsx")


def full_name(path: str, definition: Definition) -> str:
    """A function that is made by its namesake, as a middleware often is, is named once."""
    qualified = (
        definition.name
        if definition.owner == definition.name and language_of(path) in _CLOSURES
        else definition.qualified
    )
    return qualified.replace(".", "::") if language_of(path) in ("rust", "cpp") else qualified


def naming(symbols: Sequence[SymbolChange]) -> list[str]:
    """Ways to name some symbols, the most telling of which come first, from the fullest way to the shortest."""
    full = [full_name(symbol.path, symbol.definition) for symbol in symbols]
    # Without its class, a constructor's name says nothing.
    short = [
        name if symbol.definition.name.strip("_") in ("init", "new", "constructor", "call") else symbol.definition.name
        for name, symbol in zip(full, symbols, strict=True)
    ]
    if len(set(short)) < len(set(full)) and len(set(short)) > 1:
        short = full
    return list(dict.fromkeys([names(full), names(short), names(full, 2), names(short, 2)]))


def lines_in(symbol: SymbolChange) -> int:
    return symbol.definition.end_line - symbol.definition.start_line + 1


def whole_wordings(
    verb: str, preposition: str, symbols: Sequence[SymbolChange], *, has_lead: bool = False
) -> tuple[str, ...]:
    """With `has_lead`, the first can stand for all where there is no room for their names."""
    owners = {symbol.definition.owner for symbol in symbols}
    wordings = [f"{verb} {what}" for what in naming(symbols)]
    if len(owners) == 1 and all(owners):
        members = [symbol.definition.name for symbol in symbols]
        ways = names(members), names(members, 2)
        wordings[:0] = [f"{verb} {what} {preposition} {named(min(owners))}" for what in ways]
    wordings += [f"{verb} {what}" for what in naming(symbols[:1]) if has_lead]
    return *wordings, *(f"{verb} code {preposition} {place}" for place in places(paths_of(symbols)))


def paths_of(symbols: Sequence[SymbolChange]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(symbol.path for symbol in symbols))


def are_private(symbols: Sequence[SymbolChange]) -> bool:
    return not any(symbol.definition.public for symbol in symbols)
