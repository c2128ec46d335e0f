"""Takes parts out of a document and puts others in. Every other line stays exactly as it is."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from repotell.engine.saved.revising.outline import MARKER, Outline, Part, outline_of

_NUMBER = re.compile(r"\d+(?=[.)])")
_MORE = re.compile(r"(?:\*And|[Aa]nd|There (?:are|is)) (\d[\d,]*) more\b")


def more(part: Part) -> int:
    """How many entries it stands for, if it says "And 4 more"."""
    found = _MORE.match(part.words)
    return int(found[1].replace(",", "")) if found else 0


def more_line(count: int) -> str:
    return f"*And {count:,} more.*"


class Splice:
    """Places are lines of the text as it was, so changes can be given in any order."""

    def __init__(self, outline: Outline) -> None:
        self.outline = outline
        self._removed: set[int] = set()
        self._inserted: dict[int, list[str]] = defaultdict(list)
        self._filled: set[Part] = set()
        self._extended: set[int] = set()
        self._new_sections: dict[str, list[str]] = {}
        self._new_places: dict[str, int] = {}

    def remove(self, parts: Iterable[Part]) -> None:
        for part in parts:
            self._removed.update(part.lines)

    def replace(self, lines: range, new: Sequence[str]) -> None:
        self._removed.update(lines)
        self._inserted[lines.start] += new

    def put_block(self, at: int, lines: Sequence[str], section: Part | None = None) -> None:
        self._inserted[at] += ["", *lines, ""]
        self._filled.update([section, *section.headings] if section else [])

    def put_beside(self, neighbour: Part, lines: Sequence[str], *, after: bool) -> None:
        """An item takes the marker of the list that it joins."""
        if neighbour.kind == "item":
            lines = _marked_like(lines, self.outline.lines[neighbour.start])
        self._inserted[neighbour.end if after else neighbour.start] += lines
        self._filled.update(neighbour.headings)
        self._extended.add(neighbour.group)

    def put_item(self, section: Part, lines: Sequence[str]) -> None:
        """At the end of the section's own list: the first that no paragraph leads into."""
        own = [part for part in self.outline.directly_in(section) if part.kind != "section"]
        items = [part for part in own if part.kind == "item" and part.is_entry]
        groups = [group for group in dict.fromkeys(item.group for item in items) if not self.lead_in(group)]
        if groups:
            listed = [item for item in items if item.group == groups[0]]
            self.put_beside(listed[-1], lines, after=not more(listed[-1]))
            return
        first = self.outline.directly_in(section)[:1]
        at = section.end if not first else first[0].group if first[0].group >= 0 else first[0].start
        if section in self._filled and self._inserted[at]:
            self._inserted[at][-1:] = [*_marked_like(lines, "- "), ""]
        else:
            self.put_block(at, _marked_like(lines, "- "), section)

    def put_under(self, heading: str, lines: Sequence[str], order: Sequence[str]) -> None:
        """An item, in the section that has that heading. A new one stands where `order` has it, or else last."""
        named = [section for section in self.outline.sections if section.words.casefold() == heading.casefold()]
        if named:
            self.put_item(min(named, key=lambda section: section.level), lines)
        else:
            self._new_places[heading] = self.place_for(heading, order)
            self._new_sections.setdefault(heading, []).extend(_marked_like(lines, "- "))

    def place_for(self, heading: str, order: Sequence[str]) -> int:
        later = order[order.index(heading) + 1 :] if heading in order else ()
        following = (part.start for part in self.outline.sections if not part.section and part.words in later)
        return next(following, self.outline.closing)

    def text(self, *, prune: bool = True) -> str:
        if prune:
            self._prune()
        level = min((section.level for section in self.outline.sections), default=2)
        for heading, items in self._new_sections.items():
            line = f"{'#' * level} {heading}" if level <= 6 else f"**{heading}**"
            self.put_block(self._new_places[heading], [line, "", *items])
        lines, seams = self._joined()
        return _renumbered(lines, seams)

    def _is_gone(self, part: Part) -> bool:
        return part.start in self._removed and part.start not in self._inserted

    def lead_in(self, group: int) -> Part | None:
        """The one-line paragraph that ends in a colon, just above a list."""
        above = self.outline.starting_at.get(group - 2)
        return above if above and above.kind == "paragraph" and above.words.endswith(":") else None

    def _prune(self) -> None:
        """A table goes with its last row, a lead-in with its list, and a heading with all that was under it."""
        groups = defaultdict(list)
        for entry in self.outline.entries:
            groups[entry.group].append(entry)
        for group, entries in groups.items():
            if group not in self._extended and all(map(self._is_gone, entries)):
                self._removed.update(range(group, entries[-1].end))
                self.remove(filter(None, [self.lead_in(group)]))
        for section in reversed(self.outline.sections):
            held = self.outline.directly_in(section)
            if held and section not in self._filled and all(map(self._is_gone, held)):
                self._removed.update(section.lines)

    def _joined(self) -> tuple[list[str], set[int]]:
        """The new lines, and the places among them at which something changed. No seam has two blank lines."""
        old = self.outline.lines
        lines: list[str] = []
        seams: set[int] = set()
        for at in range(len(old) + 1):
            if at in self._removed or self._inserted.get(at):
                seams.add(len(lines))
            new = self._inserted.get(at, [])
            for index, line in enumerate(new):
                is_margin = index == 0 or not new[index - 1]
                if line or not is_margin or (lines and lines[-1].strip()):
                    lines.append(line)
            if new:
                seams.add(len(lines))
            if at < len(old) and at not in self._removed:
                is_doubled = len(lines) in seams and not (lines and lines[-1].strip())
                if old[at].strip() or not is_doubled:
                    lines.append(old[at])
        if len(lines) in seams:
            lines = "\n".join(lines).rstrip("\n").split("\n") + ([] if old[-1] else [""])
        return lines, seams


def _marked_like(item: Sequence[str], model: str) -> list[str]:
    own, wanted = MARKER.match(item[0]), MARKER.match(model)
    if not (own and wanted):
        return list(item)
    marker = wanted[0].rstrip() + " "
    below = [line and " " * len(marker) + line.removeprefix(" " * len(own[0])) for line in item[1:]]
    return [marker + item[0][own.end() :], *below]


def _renumbered(lines: list[str], seams: set[int]) -> str:
    if not any(_NUMBER.match(line) for line in lines):
        return "\n".join(lines)
    lists = defaultdict(list)
    for entry in outline_of("\n".join(lines)).entries:
        if _NUMBER.match(lines[entry.start]):
            lists[entry.group].append(entry)
    for entries in lists.values():
        if not seams.isdisjoint(range(entries[0].start, entries[-1].end + 1)):
            for number, entry in enumerate(entries, 1):
                lines[entry.start : entry.end] = _marked_like(lines[entry.start : entry.end], f"{number}. ")
    return "\n".join(lines)
