"""What a change does within functions, types and constants that were there before."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

from repotell import resources
from repotell.engine.changes.change_set import ChangeSet, FileChange
from repotell.engine.changes.hunks import Hunk, find_hunks, lines_of
from repotell.engine.changes.symbols import SymbolChange
from repotell.engine.code.grouping import grouped
from repotell.engine.code.outline import CALLABLE, Definition, Outline
from repotell.engine.documents.commit_message import novelties
from repotell.engine.documents.commit_message.edits import Depth, code_lines, code_size, depth_of, size_of
from repotell.engine.documents.commit_message.flow import ANY_CONDITION, flow_patterns, new_check
from repotell.engine.documents.commit_message.pages import documenting
from repotell.engine.documents.commit_message.statement import (
    MOST_NAMES,
    NEWS,
    Rank,
    Statement,
    named,
    names,
    placed,
    places,
    whereabouts,
)
from repotell.engine.documents.commit_message.swaps import swap_patterns
from repotell.engine.documents.commit_message.symbol_names import naming
from repotell.engine.text.redaction import redact

_SMALL_EDIT = 8
"""In a longer one, a new call is seldom the point."""
_TINY_EDIT = 2
_MOST_DETAILED = 3
_MOST_NAMED = 6
_MOST_TOLD = 24
_VAGUE = 0.5
"""What only names the symbols that it edits yields to what says more of fewer lines."""
_VALUE = re.compile(
    r'(?:[^=]*=|# *define \w+\s)\s*(-?\d[\w.]*|true|false|True|False|None|"[\w ./:-]{0,24}");?(?:\s+(?:#|/[/*]).*)?'
)
_DEPRECATED = re.compile(r"(?m)^\W*(?:#\[deprecated|@[dD]eprecated\b|Deprecated: |\.\. deprecated::|\[Obsolete)")
_EVERYDAY_CALLS = frozenset({"Ok", "Err", "Some", "sizeof", "isinstance", "str", "int", "super", "into", "Errorf"})


@dataclass(frozen=True)
class _Edit:
    symbol: SymbolChange
    old_text: str
    new_text: str
    hunks: list[Hunk]
    depth: Depth
    weight: int = 0


class _Detail(NamedTuple):
    """Each pattern has `{}` for the symbols. It is `news` if callers are offered something, or told something."""

    patterns: tuple[str, ...]
    news: bool = False
    of_signature: bool = False


def edit_statements(
    change: ChangeSet,
    files: Sequence[FileChange],
    symbols: Sequence[SymbolChange],
    renames: Mapping[str, str],
    carried: Counter[SymbolChange],
) -> Iterator[Statement]:
    """`renames` gives the new name for each old one. Code that only follows them is not spoken of.

    `carried` has the lines of the helpers that come with each symbol.
    """
    by_path = {file.path: file for file in files}
    every = (_edit(change, by_path[symbol.path], symbol, renames) for symbol in symbols)
    sized = (replace(edit, weight=size_of(edit.hunks) + carried[edit.symbol]) for edit in every if edit.hunks)
    edits = sorted(sized, key=lambda edit: -edit.weight)
    few = sum(edit.depth == "logic" for edit in edits) <= _MOST_DETAILED
    detailed = grouped((_of_interface(edit) or (_of_body(change, edit) if few else None), edit) for edit in edits)
    untold = detailed.pop(None, [])
    # A parameter tells little of a function that is reworked.
    untold += [
        e for detail, alike in detailed.items() for e in alike if e.weight > _MOST_TOLD and not (detail and detail.news)
    ]
    for depth, alike in grouped((edit.depth, edit) for edit in untold).items():
        yield _in_general(depth, alike)
    for detail, alike in detailed.items():
        assert detail
        ways = naming([edit.symbol for edit in alike])
        paths = tuple(dict.fromkeys(edit.symbol.path for edit in alike))
        whole = [way for way in ways if not way.endswith(" more")]
        whole += ways if detail.of_signature else places(paths)
        wordings = [*placed(detail.patterns, whole), *(f"Update {way}" for way in (*ways, *places(paths)))]
        lines = sum(edit.weight if detail.news else min(edit.weight, _MOST_TOLD) for edit in alike)
        is_public = any(edit.symbol.definition.public for edit in alike)
        is_stated = detail.of_signature or detail.news or detail.patterns[0].startswith("Change {} from")
        yield Statement(
            tuple(wordings),
            paths,
            lines + NEWS if detail.news else lines,
            "feature" if detail.news else None,
            quiet=not (is_public and is_stated),
            lines=lines,
        )


def _edit(change: ChangeSet, file: FileChange, symbol: SymbolChange, renames: Mapping[str, str]) -> _Edit:
    assert symbol.old and symbol.new
    old = _own_text(change.old_text(file), change.old.outline(file.old_path or ""), symbol.old)
    new = _own_text(change.new_text(file), change.new.outline(file.path), symbol.new)
    if renames:
        old = re.sub(r"\w+", lambda word: renames.get(word[0], word[0]), old)
    return _Edit(symbol, old, new, find_hunks(old, new), depth_of(file.path, old, new))


def _own_text(text: str | None, outline: Outline, definition: Definition) -> str:
    """Less its members, which are symbols of their own."""
    own = set(range(definition.start_line, definition.end_line + 1))
    for member in outline.definitions:
        if member.owner == definition.qualified and member.start_line > definition.line:
            own.difference_update(range(member.start_line, member.end_line + 1))
    lines = lines_of(text or "")
    return "\n".join(lines[number - 1] for number in sorted(own) if number <= len(lines))


def _of_interface(edit: _Edit) -> _Detail | None:
    old, new = edit.symbol.old, edit.symbol.definition
    # Deeper within, the mark may be that of one parameter.
    heading = "\n".join(lines_of(edit.new_text)[: new.line - new.start_line + 1])
    if _DEPRECATED.search(heading) and not _DEPRECATED.search(edit.old_text):
        return _Detail(("Deprecate {}",), news=True)
    if not old or old.parameters is None or new.parameters is None:
        return None
    before, after = ([parameter.name for parameter in side] for side in (old.parameters, new.parameters))
    gained, lost = [name for name in after if name not in before], [name for name in before if name not in after]
    if not all(name.isidentifier() and not name.isupper() for name in (*gained, *lost)):  # a pattern or a macro
        return None
    if len(gained) == len(lost) == 1:
        if not new.public and edit.weight > _SMALL_EDIT:  # no caller outside cares, and the edit does more
            return None
        return _Detail((f"Replace parameter {names(lost)} with {names(gained)} in {{}}",), of_signature=True)
    if bool(gained) == bool(lost):
        return None
    verb, preposition = ("Add", "to") if gained else ("Remove", "from")
    what = names(gained or lost)
    noun = "parameter" if len(gained or lost) == 1 else "parameters"
    is_offered = new.public and any(parameter.optional and parameter.name in gained for parameter in new.parameters)
    patterns = f"{verb} {what} {noun} {preposition} {{}}", f"{verb} {what} {preposition} {{}}"
    return _Detail(patterns, is_offered, of_signature=True)


def _of_body(change: ChangeSet, edit: _Edit) -> _Detail | None:
    symbol = edit.symbol
    if edit.depth != "logic" or any(redact(text, symbol.path) != text for text in (edit.old_text, edit.new_text)):
        return None
    is_function = symbol.definition.kind in CALLABLE
    patterns = flow_patterns(edit.old_text, edit.new_text, edit.hunks) if is_function else _of_value(edit)
    if not patterns or ANY_CONDITION in patterns:
        patterns = (*patterns[:-1], *swap_patterns(edit.hunks, is_prose=False), *patterns[-1:])
    if not is_function:  # it is its own place
        own = named(symbol.definition.name)
        patterns = tuple(p.removesuffix(" in {}").replace(own, "{}") if own in p else p for p in patterns)
    unindented = (re.sub(r"(?m)^[ \t]+", "", text) for text in (edit.old_text, edit.new_text))
    size = code_size(find_hunks(*unindented))
    if is_function and size <= _SMALL_EDIT and not (patterns and _is_sentence(patterns[0])):
        patterns = _of_calls(change, edit) or patterns or new_check(edit.old_text, edit.new_text)
    if is_function and size <= _MOST_TOLD and (not patterns or patterns[0] == ANY_CONDITION):
        patterns = (*_of_novelties(change, edit, size), *patterns)
    return _Detail(patterns) if patterns else None


def _of_novelties(change: ChangeSet, edit: _Edit, size: int) -> tuple[str, ...]:
    """The smaller the edit, the slighter the thing that can stand for it."""
    symbol, texts = edit.symbol, (edit.old_text, edit.new_text)
    old, new = change.old.outline(symbol.old_path or ""), change.new.outline(symbol.path)
    called = _only_in(edit.new_text, edit.old_text, _calls(new, symbol.definition, everyday=True))
    found = novelties.of_failure(*texts) or novelties.of_imports(
        called, novelties.imported(new) - novelties.imported(old)
    )
    if not found and size <= _SMALL_EDIT:
        found = novelties.of_small_edit(*texts)
    elif not found and sum(len(code_lines(hunk.removed)) for hunk in edit.hunks) <= _TINY_EDIT:  # a new block
        found = new_check(*texts)
    return found or ((f"Call {names(called)} in {{}}",) if size <= _TINY_EDIT and len(called) == 1 else ())


def _is_sentence(pattern: str) -> bool:
    """Whether it does more than to quote a run of code that comes, goes or is wrapped in a call."""
    return not re.fullmatch(
        r"(?:Add `[^`]*` in|Remove `[^`]*` from|Replace `([^`]+)` with `[^`]+\1[^`]+` in) \{\}", pattern
    )


def _of_value(edit: _Edit) -> tuple[str, ...]:
    old, new = (code_lines(lines_of(text)) for text in (edit.old_text, edit.new_text))
    was, now = (_VALUE.fullmatch(lines[-1]) if lines else None for lines in (old, new))
    if was and now and was[1] != now[1] and edit.symbol.definition.name in now[0] and old[:-1] == new[:-1]:
        return f"Change {{}} from {was[1]} to {now[1]}", f"Change {{}} to {now[1]}"
    return ()


def _of_calls(change: ChangeSet, edit: _Edit) -> tuple[str, ...]:
    symbol = edit.symbol
    assert symbol.old
    before = _calls(change.old.outline(symbol.old_path or ""), symbol.old)
    after = _calls(change.new.outline(symbol.path), symbol.definition)
    gained, lost = _only_in(edit.new_text, edit.old_text, after), _only_in(edit.old_text, edit.new_text, before)
    gained = [name for name in gained if name not in novelties.raised(edit.new_text)]
    if len(gained) == len(lost) == len(edit.hunks) == 1:
        return f"Use {names(gained)} instead of {names(lost)} in {{}}", f"Use {names(gained)} in {{}}"
    if 0 < len(gained) <= 2:
        return (f"{'Use' if any(hunk.removed for hunk in edit.hunks) else 'Call'} {names(gained)} in {{}}",)
    return (f"Stop using {names(lost)} in {{}}",) if len(lost) == 1 and not gained else ()


def _calls(outline: Outline, definition: Definition, *, everyday: bool = False) -> list[str]:
    inside = (use for use in outline.references if use.call and definition.line <= use.line <= definition.end_line)
    return list(dict.fromkeys(use.name for use in inside if everyday or use.name not in _everyday_calls()))


@cache
def _everyday_calls() -> frozenset[str]:
    return _EVERYDAY_CALLS.union(resources.text("languages/common_methods.txt").split())


def _only_in(text: str, other: str, called: Sequence[str]) -> list[str]:
    """The calls of inner functions are in neither text."""
    own, others = (set(re.findall(r"\w+", " ".join(code_lines(lines_of(side))))) for side in (text, other))
    words = own - others
    return [name for name in called if name in words]


def _in_general(depth: Depth, edits: Sequence[_Edit]) -> Statement:
    symbols = [edit.symbol for edit in edits]
    paths = tuple(dict.fromkeys(symbol.path for symbol in symbols))
    ways = _together(symbols, paths)
    weight = sum(edit.weight for edit in edits)
    if depth == "logic":
        return Statement(tuple(f"Update {way}" for way in ways), paths, _VAGUE * weight)
    opening, sort = ("Reformat", "style") if depth == "layout" else ("Update comments in", "docs")
    wordings = [f"{opening} {way}" for way in ways]
    docs = [(symbol.old.doc if symbol.old else "", symbol.definition.doc) for symbol in symbols]
    if depth == "comments" and all(old != new for old, new in docs):
        verb = "Update the docs of" if any(old for old, _ in docs) else "Document"
        by_name = [f"{verb} {way}" for way in ways if way not in places(paths)]
        said = documenting(*map(lines_of, docs[0])) if len(docs) == 1 and docs[0][0] else []
        wordings = [*said, *by_name, *(f"Update docs in {place}" for place in places(paths))]
    return Statement(tuple(wordings), paths, weight, sort, Rank.BESIDE)


def _together(symbols: Sequence[SymbolChange], paths: Sequence[str]) -> list[str]:
    """For many symbols, their class or their file says more than one name and a count."""
    named_ways = naming(symbols)
    whole = [way for way in named_ways if not way.endswith(" more")] or named_ways[:1]
    owners = dict.fromkeys(symbol.definition.owner or symbol.definition.qualified for symbol in symbols)
    classes = [names(owners)] if len(owners) <= 2 < len(symbols) or len(owners) == 1 else []
    *files, counted_files = whereabouts(paths)
    few = files if len(paths) < MOST_NAMES else []
    if len(symbols) > _MOST_NAMED:
        return list(dict.fromkeys([*classes, *few, *files, *named_ways, counted_files]))
    return list(dict.fromkeys([*whole[:2], *classes, *few[:2], *named_ways[2:], *files, counted_files]))
