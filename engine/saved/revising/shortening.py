"""A shorter text that keeps what matters most, and says how many entries each list leaves out."""

import re
from collections.abc import Callable, Collection, Sequence
from math import ceil

from repotell.engine.saved.revising.edits import names_of
from repotell.engine.saved.revising.outline import BOLD_HEADING, Outline, Part
from repotell.engine.saved.revising.splicing import Splice, more, more_line
from repotell.engine.text.templates import counted, listing

_VITAL = re.compile(r"(?i)\b(break\w*|broken|upgrade|security|secrets?|in one minute|left behind|by mistake)\b")
_BACKGROUND = re.compile(
    r"(?i)(contributors|dependencies|documentation|internal|method|background|identities|reading order|counted as"
    r"|new in the public api|tests, tooling|decisions and|how it works)\b"
)
_MOST_KEPT = 5
_LONG_SECTION = 20
_SOME_MORE = re.compile(r"\d more\b")


def shortened(
    outline: Outline,
    within: Sequence[Part] = (),
    own: Collection[Part] = (),
    worth: Callable[[Part], float] = lambda _: 0,
) -> tuple[str, str]:
    """The new text, and what was done. The user's `own` parts always stay.

    Entries of equal `worth` stand in order of importance, as every kind of document lists them.
    """
    cutter = _Cutter(outline, set(own), worth)
    if within:
        for section in within:
            cutter.trim(section)
    else:
        cutter.trim_all()
    dropped = [f"dropped {names_of(cutter.dropped)}"] if cutter.dropped else []
    cut = [f"left out {counted(cutter.cut, 'lesser entry', 'lesser entries')}"] if cutter.cut else []
    return cutter.splice.text(), f"Shortened it: {listing([*cut, *dropped]) or 'left out the details'}."


class _Cutter:
    def __init__(self, outline: Outline, own: set[Part], worth: Callable[[Part], float]) -> None:
        self._outline, self._worth = outline, worth
        self._own = own | {section for part in own for section in part.headings}
        self._own_lines = {part.start for part in own}
        self.splice = Splice(outline)
        self.dropped: list[Part] = []
        self.cut = 0

    def trim_all(self) -> None:
        top = self._outline.directly_in(None)
        self._remove([part for part in top if part.start >= self._outline.closing])
        opening = [part for part in top if part.kind != "section" and part.start < self._outline.closing]
        if not self._outline.sections:  # or else its list is a summary already
            self._trim_lists(opening)
        self._remove([part for part in opening if part.kind == "code"])
        self._trim_sections([part for part in top if part.kind == "section"])

    def _trim_sections(self, sections: list[Part]) -> None:
        has_substance = any(not _BACKGROUND.match(section.text) for section in sections)
        for section in sections:
            if has_substance and _BACKGROUND.match(section.text) and section not in self._own:
                self._remove([section])
                self.dropped.append(section)
            elif not _VITAL.search(section.text):
                self.trim(section)

    def trim(self, section: Part) -> None:
        held = self._outline.directly_in(section)
        subsections = [part for part in held if part.kind == "section"]
        if self._is_one_grouped_list(section, subsections):
            everything = list(self._outline.inside(section))
            self._trim_list([part for part in everything if part.is_entry], everything, section.end)
            return
        blocks = [part for part in held if part.kind != "section"]
        self._trim_lists(blocks)
        if any(part.is_entry for part in blocks):  # the list is the substance, and the rest is comment on it
            first = next(part.start for part in blocks if part.is_entry)
            after = [part for part in blocks if part.start > first and not part.words.endswith(":")]
            comments = [part for part in after if part.kind == "paragraph" and not part.words.startswith("**")]
            self._remove([part for part in comments if not more(part)])
        else:
            self._remove([part for part in blocks if part.kind == "paragraph"][1:])
        self._remove([part for part in blocks if part.kind == "code" and "```mermaid" not in part.words])
        self._trim_sections(subsections)
        gone = [part for part in subsections if part in self.dropped]
        if count := sum(part.is_entry for each in gone for part in self._outline.inside(each)):
            self.splice.put_block(section.end, [f"*And {count:,} more, in {listing([part.words for part in gone])}.*"])

    def _is_one_grouped_list(self, section: Part, subsections: list[Part]) -> bool:
        """As long notes are, by component. Its entries compete with each other, whatever their group."""
        inside = list(self._outline.inside(section))
        is_ranked = any(_VITAL.search(part.text) or _BACKGROUND.match(part.text) for part in subsections)
        is_long = sum(more(part) or part.is_entry for part in inside) > _LONG_SECTION
        only_lists = all(part.kind in ("item", "section") or more(part) for part in inside)
        named = all(part.level != BOLD_HEADING for part in subsections)
        return bool(subsections) and is_long and only_lists and named and not is_ranked

    def _trim_lists(self, blocks: list[Part]) -> None:
        groups: dict[int, list[Part]] = {}
        for part in blocks:
            if part.group >= 0:
                groups.setdefault(part.group, []).append(part)
        for parts in groups.values():
            end = max(part.end for part in parts)
            following = self._outline.starting_at.get(end + 1)
            if following and following.kind == "paragraph" and " more, in " not in following.words:
                parts = [*parts, following]
            self._trim_list([part for part in parts if part.is_entry], parts, end)

    def _trim_list(self, entries: list[Part], around: list[Part], end: int) -> None:
        """`around` has the entries, what is nested in them, and any line that counts still more."""
        self._remove([part for part in around if part.kind == "item" and part.level])
        entries = [entry for entry in entries if not more(entry)]
        best = sorted(entries, key=lambda entry: (not self._is_own(entry), -self._worth(entry)))
        cut = [entry for entry in best[min(_MOST_KEPT, ceil(len(best) / 2)) :] if not self._is_own(entry)]
        counts = [part for part in around if more(part) and not part.level]
        if len(cut) < (1 if counts else 2):  # "And 1 more" saves nothing
            return
        self.cut += len(cut)
        self.splice.remove([*cut, *counts])
        is_open_ended = any(p.kind == "paragraph" and not more(p) and _SOME_MORE.search(p.words) for p in around)
        lead_in = self.splice.lead_in(entries[0].group)
        is_open_ended |= bool(lead_in and re.search(r"\d", lead_in.text))  # as in "29 commits. The largest:"
        line = "*And others.*" if is_open_ended else more_line(len(cut) + sum(map(more, counts)))
        self.splice.put_block(end, [line])

    def _is_own(self, part: Part) -> bool:
        return not self._own_lines.isdisjoint(part.lines)

    def _remove(self, parts: list[Part]) -> None:
        self.splice.remove(part for part in parts if not self._is_own(part) and part.words != "*And others.*")
