"""Carries a user's edits over to a text that was written again, entry by entry."""

from collections import Counter
from collections.abc import Sequence

from repotell.engine.saved.merging import merged
from repotell.engine.saved.revising.outline import Outline, Part, outline_of
from repotell.engine.saved.revising.pairing import paired_parts
from repotell.engine.saved.revising.splicing import Splice


def carried_over(base: str, ours: str, theirs: str) -> str:
    """What we hid stays hidden, what we moved or reworded stays so, and each of their new entries finds its section.

    Lines alone would leave a new entry under the wrong heading, or lose it, wherever we cut next to it.
    """
    if base in (ours, theirs):
        return theirs if base == ours else ours
    old, mine, new = outline_of(base), outline_of(ours), outline_of(theirs)
    in_mine, in_new = paired_parts(_blocks(old), _blocks(mine)), paired_parts(_blocks(old), _blocks(new))
    refiled = {block for block, now in in_new.items() if block.kind == "item" and _path(block) != _path(now)}
    known = set(in_new.values())
    fresh = [entry for entry in new.entries if entry not in known and entry.section]
    old_splice, my_splice, new_splice = Splice(old), Splice(mine), Splice(new)
    for block, kept in in_mine.items():  # what we left as it was follows their text, wherever we put it
        if _wording(old, block) != _wording(mine, kept):
            continue
        follows = block in refiled and _path(block) == _path(kept) and in_new[block].section
        if follows or (block not in in_new and block.is_entry):
            old_splice.remove([block])
            my_splice.remove([kept])
            fresh += [in_new[block]] if follows else []
        elif block in in_new and (lines := new.source(in_new[block])) != old.source(block):
            old_splice.replace(block.lines, lines)
            my_splice.replace(kept.lines, lines)
    # A list that is all new, and that a paragraph leads into, is merged whole with that paragraph.
    old_lists = {part.group for part in known}
    items = [entry for entry in fresh if entry.kind == "item"]
    new_splice.remove(item for item in items if item.group in old_lists or not new_splice.lead_in(item.group))
    new_splice.remove(in_new[block] for block in refiled if in_new[block].section)
    text = merged(old_splice.text(prune=False), my_splice.text(prune=False), new_splice.text())
    text = _with_entries(outline_of(text), new, fresh)
    return _without_emptied(outline_of(text), old, mine)


def _path(part: Part) -> list[str]:
    return [section.words for section in part.headings]


def _without_emptied(outline: Outline, old: Outline, mine: Outline) -> str:
    """A heading that we wrote stays, even with nothing left under it."""
    generated = {section.words for section in old.sections}
    had_text = {section.words for section in mine.sections if mine.directly_in(section)} & generated
    splice = Splice(outline)
    splice.remove(part for part in outline.sections if part.words in had_text and not outline.directly_in(part))
    return splice.text(prune=False)


def _blocks(outline: Outline) -> list[Part]:
    return [part for part in outline.parts if part.is_entry or part.kind in ("paragraph", "code")]


def _wording(outline: Outline, block: Part) -> tuple[str, list[str]]:
    return block.words, outline.source(block)[1:]


def _with_entries(outline: Outline, source: Outline, entries: Sequence[Part]) -> str:
    """Each follows the entry that it follows in `source`, if that is still in its section."""
    splice, here = Splice(outline), paired_parts(source.entries, outline.entries)
    wanted, order = set(entries), [section.words for section in source.sections]
    for section in dict.fromkeys(entry.section for entry in entries if entry.section):
        siblings = [part for part in source.directly_in(section) if part.is_entry]
        home = _home(outline, section, [here[part] for part in siblings if part in here], order)
        neighbours = [part for part in siblings if part in here and home and here[part].section is home]
        previous = None
        for part in siblings:
            if part in here or part not in wanted:
                previous = part if part in here and here[part].section is home else previous
                continue
            lines = source.source(part)
            if previous and previous.group == part.group:
                splice.put_beside(here[previous], lines, after=True)
            elif following := next((other for other in neighbours if other.group == part.group), None):
                splice.put_beside(here[following], lines, after=False)
            elif part.kind == "item" and home:
                splice.put_item(home, lines)
            elif part.kind == "item":
                splice.put_under(section.headings[-1].words if section.section else section.words, lines, order)
    return splice.text()


def _home(outline: Outline, section: Part, entries: Sequence[Part], headings: Sequence[str]) -> Part | None:
    """The section of that name, or else the renamed one that holds most of its entries."""
    for candidate in outline.sections:
        if (candidate.words, _path(candidate)) == (section.words, _path(section)):
            return candidate
    holders = Counter(entry.section for entry in entries if entry.section)
    renamed = (holder for holder, _ in holders.most_common() if holder.words not in set(headings) - {section.words})
    return next(renamed, None)
