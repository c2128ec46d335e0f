"""What a change adds to source code: a module, something that it offers, or a means for code that was there."""

import posixpath
import re
from collections import Counter
from collections.abc import Container, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from repotell.engine.changes.change_set import ChangeSet, FileChange, Status
from repotell.engine.changes.symbols import SymbolChange
from repotell.engine.code.outline import CALLABLE, TYPES
from repotell.engine.documents.commit_message import orders
from repotell.engine.documents.commit_message.statement import (
    MOST_NAMES,
    NEWS,
    TELLING,
    Statement,
    named,
    places,
)
from repotell.engine.documents.commit_message.symbol_names import are_private, naming, paths_of, whole_wordings
from repotell.engine.documents.commit_message.ties import Ties
from repotell.engine.text.descriptions import first_sentence
from repotell.engine.text.paths import Role

_PACKAGE_FILES = frozenset({"__init__.py", "mod.rs", "lib.rs", "doc.go", "index.ts", "index.js"})
_MOSTLY = 0.6
_UNCHANGED = 0.95
_FEWEST_WORDS = 6
_LEADING_SHARE = 0.4
_ALIKE_SIZE = 0.25
_SCATTERED = 0.5
_MOST_MEANS = 2
_ONLY_CALLS = 6
"""An edit of this size may do no more than to call what is new."""
_FEWEST_MOVED_LINES = 3
_TELLING_LINE = 12


def is_offered(symbol: SymbolChange, ties: Ties, tested: Container[str], new_files: Container[str]) -> bool:
    """Whether it is there for others to use, and not only for older code that the change has call it."""
    definition = symbol.definition
    is_own = not ties.users(symbol) or definition.name in tested or symbol.path in new_files
    may_be_called = definition.kind in CALLABLE | TYPES or (definition.kind == "field" and definition.name in tested)
    return definition.public and may_be_called and is_own


def offer_statement(offered: Sequence[SymbolChange], ties: Ties, tested: Container[str]) -> Statement:
    """One or two that the tests name are the point of the change, however much else it takes."""
    size = ties.weight(*offered)
    own = {symbol.definition.name for symbol in offered}
    # A field's name, if it is one plain word, may be in a test by chance.
    telling = (s.definition.name for s in offered if s.definition.kind != "field" or not s.definition.name.islower())
    is_the_point = len(own) <= 2 and any(name in tested for name in telling)
    return Statement(
        whole_wordings("Add", "to", offered, has_lead=ties.weight(offered[0]) > _LEADING_SHARE * size),
        paths_of(offered),
        TELLING * size + NEWS,
        "feature",
        detail=_described(offered),
        lines=None if is_the_point else size,
    )


def means_statement(
    means: Sequence[SymbolChange], changed: Sequence[SymbolChange], gone: Sequence[SymbolChange], ties: Ties
) -> tuple[Statement, list[SymbolChange]]:
    """For additions that older code begins to use. It also gives those of `changed` and `gone` that it tells."""
    users = list(dict.fromkeys(user for symbol in means for user in ties.users(symbol) if user in changed))
    wordings = whole_wordings("Add", "to", means)
    told = [user for user in users if len(ties.added[user]) <= _ONLY_CALLS]
    is_one_thing = True
    if _take_the_place_of(means, gone, users, ties):
        wordings = tuple(f"Replace {old} with {new}" for old in naming(gone) for new in naming(means))
        wordings += tuple(f"Replace {old}" for old in naming(gone))
        told += gone
    elif users and len(means) <= _MOST_MEANS and all(set(ties.users(symbol)) & set(users) for symbol in means):
        wordings = (*_with_users(means, users, ties), *wordings)
    else:
        told, is_one_thing = [], False
    size = ties.weight(*means, *told)
    statement = Statement(
        wordings,
        paths_of([*means, *told]),
        size if is_one_thing else _SCATTERED * size,
        detail=_described(means),
        minor=are_private(means) and bool(changed) and not (is_one_thing or gone) and any(map(ties.users, means)),
        quiet=are_private([*means, *(symbol for symbol in told if symbol in gone)]),
        lines=size // 2,  # to name a change, a means must be twice as much of it
    )
    return statement, told


def _take_the_place_of(
    means: Sequence[SymbolChange], gone: Sequence[SymbolChange], users: Sequence[SymbolChange], ties: Ties
) -> bool:
    """Whether the same code turns from the one to the other, and they are of like size.

    Many names stand for one thing only if the new code is mostly the old.
    """
    smaller, larger = sorted((ties.weight(*means), ties.weight(*gone)))
    share_a_user = any(user in users for symbol in gone for user in ties.users(symbol))
    own = [line for symbol in means for line in ties.added[symbol] if len(line) >= _TELLING_LINE]
    taken = {line for symbol in gone for line in ties.removed[symbol]}
    is_rebuilt = 2 * sum(line in taken for line in own) > len(own)
    is_few = max(len(means), len(gone)) <= MOST_NAMES
    return share_a_user and (is_few or is_rebuilt) and smaller >= _ALIKE_SIZE * larger


def _described(symbols: Sequence[SymbolChange]) -> str:
    definition = symbols[0].definition
    sentence = "" if symbols[1:] else first_sentence(definition.doc)
    sentence = sentence if len(sentence.split()) >= _FEWEST_WORDS else ""  # it needs the code beside it
    is_named = sentence.startswith(f"{definition.name} ")  # as in Go
    return sentence if is_named or not sentence else f"{named(definition.name)}: {sentence}"


def _with_users(means: Sequence[SymbolChange], users: Sequence[SymbolChange], ties: Ties) -> list[str]:
    own = [line for symbol in means for line in ties.added[symbol][1:] if len(line) >= _TELLING_LINE]
    taken = {line for user in users for line in ties.removed[user]}
    is_extracted = sum(line in taken for line in own) >= max(_FEWEST_MOVED_LINES, _UNCHANGED * len(own))
    pattern = (
        "Extract {} from {}"
        if is_extracted
        else f"Add {{}} and use {'them' if ' and ' in naming(means)[0] else 'it'} in {{}}"
    )
    ways = [way for way in naming(users) if not way.endswith(" more")] + (
        places(paths)[:-1] if len(paths := paths_of(users)) == 1 else []
    )
    wordings = [pattern.format(what, where) for what in naming(means)[:2] for where in ways]
    return [*wordings, *(f"Extract {what}" for what in naming(means) if is_extracted)]


def as_modules(
    change: ChangeSet, files: Sequence[FileChange], statement: Statement, lines: int, offers: int
) -> Statement:
    """What comes mostly in new files is better told by what those say that they are for, or by their names."""
    added = [file for file in files if file.role is Role.SOURCE and file.status is Status.ADDED]
    sizes = Counter({f.path: (change.new_text(f) or "").count("\n") for f in added})
    if not sizes or sizes.total() < _MOSTLY * lines:
        return statement
    if folder := _new_folder(change, sizes):
        within = [path for path, _ in sizes.most_common() if path.startswith(f"{folder}/")]
        opener = min(within, key=lambda path: (posixpath.basename(path) not in _PACKAGE_FILES, path.count("/")))
        speaks = posixpath.basename(opener) in _PACKAGE_FILES or not within[1:]
        statement = replace(statement, lines=sizes.total())
        return _as_module(change, statement, opener if speaks else None, [folder], by_name=True)
    path, size = sizes.most_common(1)[0]
    if size >= _MOSTLY * sizes.total():
        return _as_module(change, statement, path, [path, posixpath.basename(path)], by_name=offers > 1)
    if offers <= 2:
        return statement
    largest = [path for path, _ in sizes.most_common()]
    purposes = ((posixpath.basename(path), first_sentence(change.new.outline(path).doc)) for path in largest[:4])
    detail = "\n".join(f"{named(name)}: {purpose}" for name, purpose in purposes if purpose)
    home, count = Counter(map(posixpath.dirname, largest)).most_common(1)[0]
    ways = places(largest, "module")
    if home and 2 * count > len(largest):
        ways.insert(-1, f"{ways[-1]}, most in {named(home)}")
    return replace(statement, wordings=tuple(f"Add {way}" for way in ways), detail=detail, lines=sizes.total())


def _new_folder(change: ChangeSet, sizes: Counter[str]) -> str | None:
    """The deepest that holds most of the new code, if it was not there before."""
    totals = Counter[str]()
    for path, size in sizes.items():
        totals.update(dict.fromkeys(map(str, PurePosixPath(path).parents[:-1]), size))
    held = [folder for folder, size in totals.items() if size >= _MOSTLY * sizes.total()]
    if not held or not change.start:
        return None
    folder, tree = max(held, key=len).removesuffix("/src"), change.before.snapshot
    within = {path.removeprefix(f"{folder}/") for path in (*tree.files, *tree.skipped) if path.startswith(f"{folder}/")}
    return folder if within <= {"__init__.py"} else None


def _as_module(
    change: ChangeSet, statement: Statement, path: str | None, ways: list[str], *, by_name: bool
) -> Statement:
    purpose = first_sentence(change.new.outline(path).doc) if path else ""
    told = orders.from_purpose(re.sub(r"^(?:Package \w+|This (?:module|crate|package|file)) ", "", purpose))
    wordings = [*told, *(f"Add {named(way)}" for way in ways if by_name), *statement.wordings]
    has_detail = purpose and (by_name or not statement.detail)
    detail = f"{named(ways[-1])}: {purpose}" if has_detail else statement.detail
    return replace(statement, wordings=tuple(wordings), detail=detail)
