"""The changes that can be made to a document's sections and entries."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from repotell.engine.saved.revising.outline import BOLD_HEADING, MARKER, Outline, Part, outline_of, plain
from repotell.engine.saved.revising.pairing import without_citation
from repotell.engine.saved.revising.splicing import Splice, more, more_line
from repotell.engine.text.sentences import excerpt
from repotell.engine.text.templates import counted, listing
from repotell.errors import RequestError

Action = Literal["drop", "keep", "move", "swap", "reword", "replace", "retitle", "add", "bring_back", "shorten"]
Place = Literal["before", "after", "into"]

_NAMED = 3
_NAME_LENGTH = 60


@dataclass(frozen=True)
class Edit:
    """`parts` and `target` are the first lines, from 0, of sections and entries. `text` is Markdown.

    It is the new words; for "add" and "bring_back", sections with the entries to add; for a "move" with no `target`,
    the heading to move under. "replace" puts it in the place of `old`.
    """

    action: Action
    parts: tuple[int, ...] = ()
    text: str = ""
    target: int | None = None
    place: Place = "into"
    old: str = ""


def edited(outline: Outline, edit: Edit, order: Sequence[str] = ()) -> tuple[str, str]:
    """The new text, and a sentence that says what was done. `order` has the headings in their usual order."""
    splice = Splice(outline)
    said = _ACTIONS[edit.action](splice, parts_of(outline, edit), edit, order)
    return splice.text(), said


def parts_of(outline: Outline, edit: Edit) -> list[Part]:
    """Less any that another of them holds."""
    parts: list[Part] = []
    for part in (_part_at(outline, line) for line in sorted(set(edit.parts))):
        if not (parts and parts[-1].holds(part)):
            parts.append(part)
    return parts


def _part_at(outline: Outline, line: int) -> Part:
    if line not in outline.starting_at:
        raise RequestError(f"No section or entry starts at line {line + 1}.", "Look at the document again.")
    return outline.starting_at[line]


def name_of(part: Part) -> str:
    if part.kind == "code":
        return "the diagram" if "mermaid" in part.words.partition("\n")[0] else "the code block"
    words = part.words.strip("| ").partition(" | ")[0] if part.kind == "row" else without_citation(part.words)[0]
    return f"“{excerpt(plain(words), _NAME_LENGTH, 1)}”"


def names_of(parts: Sequence[Part]) -> str:
    if len(parts) <= _NAMED or all(part.kind == "section" for part in parts):
        return listing(list(dict.fromkeys(map(name_of, parts))))
    return counted(len(parts), "entry", "entries")


def _drop(splice: Splice, parts: list[Part], edit: Edit, order: Sequence[str]) -> str:
    splice.remove(parts)
    return f"{'Dropped' if all(part.kind == 'section' for part in parts) else 'Hid'} {names_of(parts)}."


def _keep(splice: Splice, parts: list[Part], edit: Edit, order: Sequence[str]) -> str:
    """The title and the opening stay."""
    outline, kept = splice.outline, {line for part in parts for line in part.lines}
    around = {section for part in parts for section in part.headings}
    others = [part for part in outline.parts if part.start not in kept and part not in around]
    splice.remove(part for part in others if part.section or part.kind == "section" or part.start >= outline.closing)
    return f"Kept only {names_of(parts)}."


def _move(splice: Splice, parts: list[Part], edit: Edit, order: Sequence[str]) -> str:
    outline = splice.outline
    target = None if edit.target is None else _part_at(outline, edit.target)
    if target and any(part is target or part.holds(target) for part in parts):
        raise RequestError(f"{name_of(target)} cannot be moved beside or into itself.", "Name another place.")
    splice.remove(parts)
    for part in parts:
        if target is None and part.kind == "item":
            splice.put_under(edit.text, outline.source(part), order)
        elif target is None:
            raise RequestError(f"There is no section named “{plain(edit.text)}”.", "Name one that the document has.")
        elif part.kind == "section":
            _move_section(splice, part, target, edit.place)
        else:
            _move_block(splice, part, target, edit.place)
    where = name_of(target) if target else f"“{plain(edit.text)}”"
    return f"Moved {names_of(parts)} {'to' if edit.place == 'into' else edit.place} {where}."


def _move_section(splice: Splice, part: Part, target: Part, place: Place) -> None:
    """It takes the level that its new place calls for."""
    around = [each for each in (target, *target.headings) if each.kind == "section"]
    if part.level != BOLD_HEADING:
        around = [section for section in around if section.level != BOLD_HEADING]
    if not around or part is around[0]:
        raise RequestError("A section can only be moved beside or into another.", "Name a section.")
    target, lines = around[0], splice.outline.source(part)
    shift = 0 if part.level == BOLD_HEADING else target.level + (place == "into") - part.level
    for section in (part, *splice.outline.inside(part)):
        if section.kind == "section" and section.level != BOLD_HEADING:
            at = section.start - part.start
            lines[at] = re.sub("^#+", "#" * max(1, min(6, section.level + shift)), lines[at])
    holder = target if place == "into" else target.section
    splice.put_block(target.start if place == "before" else target.end, lines, holder)


def _move_block(splice: Splice, part: Part, target: Part, place: Place) -> None:
    outline, lines = splice.outline, splice.outline.source(part)
    if part.kind == "row":
        rows = [target] if target.kind == "row" else [row for row in outline.inside(target) if row.kind == "row"]
        if not rows or outline.lines[rows[-1].group] != outline.lines[part.group]:
            raise RequestError("A row can only be moved within a table that has its columns.", "Name another place.")
        splice.put_beside(rows[-1], lines, after=place != "before")
    elif part.kind == target.kind == "item":
        splice.put_beside(target, lines, after=place != "before")
    elif part.kind == "item" and target.kind == "section":
        splice.put_item(target, lines)
    else:
        block = [each for each in outline.entries if each.group == target.group] or [target]
        first = target.group if target.group >= 0 else target.start
        holder = target if target.kind == "section" and place != "before" else target.section
        splice.put_block(first if place == "before" else block[-1].end, lines, holder)


def _swap(splice: Splice, parts: list[Part], edit: Edit, order: Sequence[str]) -> str:
    if len(parts) != 2 or parts[0].level != parts[1].level:
        raise RequestError("Only two sections of one level can be swapped.", "Move one of them instead.")
    for part, other in (parts, parts[::-1]):
        splice.replace(part.lines, splice.outline.source(other))
    return f"Swapped {names_of(parts)}."


def _reword(splice: Splice, parts: list[Part], edit: Edit, order: Sequence[str]) -> str:
    """An entry keeps its citation, its marker and what is nested in it."""
    (part,) = parts
    words, first = _new_words(edit, one_line=part.kind not in ("paragraph", "code")), splice.outline.lines[part.start]
    if part.kind == "section":
        _rehead(splice, part, words)
        return f"Renamed {name_of(part)} to “{plain(words)}”."
    if part.kind == "item" and (marker := MARKER.match(first)):
        citation = "" if without_citation(words)[1] else without_citation(part.words)[1].partition(" *(needs")[0]
        own = range(part.start, part.start + part.words.count("\n") + 1)
        splice.replace(own, [f"{marker[0].rstrip()} {words}{citation}"])
    elif part.kind == "row" and not words.startswith("|"):
        raise RequestError("A row has several cells.", 'Say which words to change, as in: replace "this" with "that".')
    else:
        splice.replace(part.lines, words.split("\n"))
    return f"Reworded {name_of(part)}."


def _new_words(edit: Edit, *, one_line: bool = True) -> str:
    if not edit.text.strip():
        raise RequestError("The new wording is empty.", "Give it a few words, or hide it.")
    return " ".join(edit.text.split()) if one_line else edit.text.strip("\n")


def _rehead(splice: Splice, heading: Part, words: str) -> None:
    first = splice.outline.lines[heading.start]
    if heading.level == BOLD_HEADING:
        words = f"**{words}**"
    elif first.lstrip().startswith("#"):
        words = f"{'#' * heading.level} {words}"
    splice.replace(range(heading.start, heading.start + 1), [words])


def _retitle(splice: Splice, parts: list[Part], edit: Edit, order: Sequence[str]) -> str:
    words = _new_words(edit)
    if splice.outline.title:
        _rehead(splice, splice.outline.title, words)
    else:
        splice.put_block(0, [f"# {words}"])
    return f"Retitled it “{plain(words)}”."


def _replace(splice: Splice, parts: list[Part], edit: Edit, order: Sequence[str]) -> str:
    """Whole words, and never within a link's address."""
    pattern, count = re.compile(rf"\]\([^)\s]*\)|(?<!\w)({re.escape(edit.old)})(?!\w)"), 0
    lines = splice.outline.lines
    for at in [at for part in parts for at in part.lines] or range(len(lines)):
        if found := sum(bool(match[1]) for match in pattern.finditer(lines[at])):
            splice.replace(range(at, at + 1), [pattern.sub(lambda m: edit.text if m[1] else m[0], lines[at])])
            count += found
    if not count:
        raise RequestError(f"The document does not say “{edit.old}”.", "Give the words as they stand in it.")
    return f"Replaced “{edit.old}” with “{plain(edit.text)}” in {counted(count, 'place')}."


def _add(splice: Splice, parts: list[Part], edit: Edit, order: Sequence[str]) -> str:
    """A section that the document lacks comes whole. One that it has gets the entries."""
    given, added = outline_of(edit.text), []
    present = {section.words: section for section in reversed(splice.outline.sections)}
    for section in given.directly_in(None):
        items = [part for part in given.inside(section) if part.kind == "item" and part.is_entry]
        if section.words not in present and len(items) < len(list(given.inside(section))):
            splice.put_block(splice.place_for(section.words, order), given.source(section))
            added.append(section)
            continue
        for item in items:
            splice.put_under(section.words, given.source(item), order)
        added += items
        if edit.action == "bring_back" and section.words in present:
            _count_fewer(splice, present[section.words], len(items))
    return f"{'Added' if edit.action == 'add' else 'Brought back'} {names_of(added)}."


def _count_fewer(splice: Splice, section: Part, back: int) -> None:
    """What comes back is no longer among the "4 more" of a shortened list."""
    for part in splice.outline.inside(section):
        if part.words == more_line(more(part)):
            if more(part) > back:
                splice.replace(part.lines, [more_line(more(part) - back)])
            else:
                splice.remove([part])
            return


_ACTIONS: dict[str, Callable[[Splice, list[Part], Edit, Sequence[str]], str]] = {
    "drop": _drop,
    "keep": _keep,
    "move": _move,
    "swap": _swap,
    "reword": _reword,
    "replace": _replace,
    "retitle": _retitle,
    "add": _add,
    "bring_back": _add,
}
