"""Writes the points of the notes into a release's section, each in the file's manner and none twice."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from rapidfuzz import fuzz

from repotell.engine.documents.notes.changelogs.citing import uncited
from repotell.engine.documents.notes.changelogs.habits import Habits
from repotell.engine.documents.notes.changelogs.headings import retitled
from repotell.engine.documents.notes.changelogs.inline import block, converted, wrapped
from repotell.engine.documents.notes.changelogs.items import Form, Item, Section
from repotell.engine.documents.notes.changelogs.naming import Home, form_in, home_of, place_of
from repotell.engine.documents.notes.changelogs.opening import BY_HAND
from repotell.engine.documents.notes.changelogs.outline import BULLET, LINK_DEFINITION, UNMARKED, Markup
from repotell.engine.documents.notes.changelogs.page import Page
from repotell.engine.documents.notes.changelogs.reader import Release
from repotell.engine.documents.notes.draft import Part, Point
from repotell.errors import RequestError

_ALIKE = 70
_SHORTEST_OPENING = 30
_UNDERLINES = "-~^\"'"


@lru_cache(maxsize=1 << 12)
def words_of(text: str) -> str:
    """Without markup, links or citations."""
    bare = re.sub(r"\]\([^)]*\)|<http[^>]*>|(?::\w+)*:\w+:(?=`)|\{\w+\}(?=`)|\\", " ", uncited(text))
    return " ".join(re.findall(r"[^\W_]+", bare.lower()))


class Listed:
    """What a changelog says already."""

    def __init__(self, items: Sequence[Item], lines: Sequence[str]) -> None:
        self._items = [(item, words_of(item.text), " ".join(lines[item.start : item.end])) for item in items]

    def find(self, point: Point) -> Item | None:
        words = words_of(point.was or point.text)
        named = words_of(f"{point.component} {point.was or point.text}")
        digits = re.findall(r"\d+", words)
        for item, theirs, _ in self._items:
            if theirs in (words, named) or _one_holds_the_other(words, theirs):
                return item
        cited = [reference for reference in point.references if reference.request] or point.references
        for item, theirs, whole in self._items:
            if any(ours.label in item.numbers or (ours.is_commit and ours.label in whole) for ours in cited):
                return item
            may_be_same = not (item.numbers and any(ours.label.startswith("#") for ours in cited))
            if may_be_same and re.findall(r"\d+", theirs) == digits and _differ_in_endings(words, theirs):
                return item
        issues = {reference.label for reference in point.references}
        return next((item for item, _, _ in self._items if issues.intersection(item.numbers)), None)


def _one_holds_the_other(ours: str, theirs: str) -> bool:
    shorter, longer = sorted((ours, theirs), key=len)
    return len(shorter) >= _SHORTEST_OPENING and f" {shorter} " in f" {longer} "


def _differ_in_endings(ours: str, theirs: str) -> bool:
    """As "Add themes" and "Added the theme" do, and "Add CSV export" and "Add TSV export" do not."""
    stems = ([word[:3] for word in text.split() if word not in ("a", "an", "the")] for text in (ours, theirs))
    return next(stems) == next(stems) and fuzz.ratio(ours, theirs) >= _ALIKE


class Filler:
    """`start` is the line at which the release starts, which no edit here moves. `source` showed the `habits`."""

    def __init__(self, page: Page, start: int, habits: Habits, source: Page) -> None:
        self.page, self._start, self._habits, self._source = page, start, habits, source
        self._definitions: list[str] = []

    @property
    def release(self) -> Release:
        if release := self.page.log.section_at(self._start):
            return release
        raise RequestError("The new heading would not be read as one there.", BY_HAND)

    def add(self, parts: Sequence[Part]) -> None:
        form = form_in(self.release.sections, self._habits)
        for part in parts:
            home = home_of(part, self._habits, form, self.release.sections)
            self._add(part, home, form if home.title else Form.NONE)

    def introduce(self, prose: Sequence[str]) -> None:
        said = words_of(" ".join(self.page.lines[self.release.body : self.release.end]))
        if lines := self._prose([paragraph for paragraph in prose if words_of(paragraph) not in said]):
            self.page = self.page.spaced(self.release.body, lines, self._habits.gaps.under_release, 1)

    def reword(self, item: Item, point: Point) -> None:
        """The item's first paragraph gives way to the user's words. Do the lowest item first."""
        lines = self.page.lines
        end = next((at for at in range(item.start + 1, item.end) if not lines[at] or BULLET.match(lines[at])), item.end)
        new = self._item(replace(point, below=()), self._bullet_of(item), item.label, "")
        self.page = self.page.replaced(item.start, end, new)

    def define_links(self) -> None:
        """Last of all, since definitions may stand above the release."""
        lines = self.page.lines
        defined = {found[1]: at for at, line in enumerate(lines) if (found := LINK_DEFINITION.match(line))}
        new = [line for line in dict.fromkeys(self._definitions) if line[1:].partition("]")[0] not in defined]
        numbered = [(int(label[1:]), at) for label, at in defined.items() if re.fullmatch(r"#\d{1,9}", label)]
        if not (new and numbered):  # without any, the brackets are only brackets
            return
        if numbered[0][1] < self.page.log.releases[-1].start:  # each release has its own
            self.page = self.page.spaced(self.release.end, new, 1, 0)
        else:
            highest = max(numbered)[1]
            at = numbered[0][1] if highest - numbered[0][1] <= numbered[-1][1] - highest else highest + 1
            self.page = self.page.replaced(at, at, new)

    def _add(self, part: Part, home: Home, form: Form) -> None:
        release, gaps = self.release, self._habits.gaps
        own = next((section for section in release.sections if section.title == home.title), None)
        example = own or home.example or next(iter(self._habits.sections), None)
        siblings = own.items if own else ()
        if form is Form.NONE and not any(section.heading for section in release.sections):
            siblings = tuple(release.items)
        bullet = self._bullet_of(siblings[-1]) if siblings else self._habits.bullet
        label = _label(home.title, example) if form is Form.LABEL else ""
        lines = self._prose(part.prose)
        for number, point in enumerate(part.points):
            if lines:
                lines += [""] * (gaps.between_items if number else 1)
            lines += self._item(point, bullet, label, home.flag)
        if siblings:
            above = 1 if part.prose else gaps.between_items
            self.page = self.page.spaced(siblings[-1].end, lines, above, 0)
        elif own and own.heading:
            self.page = self.page.spaced(own.heading.end, lines, gaps.under_section, 1)
        else:
            self._add_section(lines, home, form)

    def _add_section(self, lines: list[str], home: Home, form: Form) -> None:
        release, gaps = self.release, self._habits.gaps
        gap = gaps.between_items
        if form in (Form.HEADING, Form.BULLET):
            lines, gap = [*self._heading(home, form), *[""] * gaps.under_section, *lines], gaps.between_sections
        later = (
            section
            for section in release.sections
            if section.title and place_of(section.title, self._habits) > home.place
        )
        if following := next(later, None):
            at = following.heading.start if following.heading else following.items[0].start
            self.page = self.page.spaced(at, lines, 0, gap if home.title or form is Form.LABEL else 1)
        elif release.end == release.body:
            self.page = self.page.spaced(release.end, lines, gaps.under_release, min(1, gaps.between_releases))
        else:
            after_item = bool(release.items) and release.items[-1].end == release.end
            self.page = self.page.spaced(release.end, lines, gap if after_item else max(gap, 1), 0)

    def _heading(self, home: Home, form: Form) -> list[str]:
        present = [section for section in self.release.sections if section.form is form]
        known = [section for section in self._habits.sections if section.form is form]
        if home.example in known or (known and not present):
            example, lines = home.example or known[0], self._source.lines
        elif present:
            example, lines = present[0], self.page.lines
        else:
            return self._first_heading(home.title)
        assert example.heading
        # An emoji before another title would mislead.
        old = example.title if example is home.example else example.heading.text.rstrip(":").strip("*_")
        return retitled(lines, example.heading, old, home.title)

    def _first_heading(self, title: str) -> list[str]:
        heading, lines = self.release.heading, self.page.lines
        if self._habits.markup is Markup.MARKDOWN and heading.level != UNMARKED:
            return [f"{'#' * min(6, heading.level + 1)} {title}"]
        if self._habits.markup is Markup.RST:
            used = {lines[other.end - 1][0] for other in self.page.log.outline.headings.values()}
            return [title, next((mark for mark in _UNDERLINES if mark not in used), "+") * len(title)]
        return [f"{title}:"]

    def _bullet_of(self, item: Item) -> str:
        found = BULLET.match(self.page.lines[item.start])
        return found[0] if found else self._habits.bullet

    def _prose(self, blocks: Sequence[str]) -> list[str]:
        return [line for text in blocks for line in ("", *block(text, self._habits.markup, self._habits.width))][1:]

    def _item(self, point: Point, bullet: str, label: str, flag: str) -> list[str]:
        habits = self._habits
        text = point.text
        if habits.lower_case and re.match(r"[A-Z][a-z]*\b(?!\.\w|\()", text):
            text = text[0].lower() + text[1:]
        if point.component:
            before, after = habits.component or ("", ":")
            text = f"{before}{point.component}{after} {text}"
        if flag and flag.lower() not in text.lower():
            text = f"**{flag}:** {text}"
        text = habits.citing.cite(converted(text, habits.markup), point.references, point.commit)
        self._definitions += filter(None, map(habits.citing.definition, point.references))
        inside = re.sub(r"\S", " ", bullet)
        lines = wrapped(label + text, bullet, habits.indent if bullet == habits.bullet else inside, habits.width)
        return lines + self._nested(point.below, inside, bullet.lstrip())

    def _nested(self, below: Sequence[str], inside: str, bullet: str) -> list[str]:
        habits = self._habits
        found = [BULLET.match(line) for line in below]
        if not all(found):  # the user's own paragraphs or code
            return ["", *(f"{inside}{line}".rstrip() for line in below)]
        lines = [""] if below and habits.markup is Markup.RST else []
        for line in filter(None, found):
            first = f"{inside}{line[1]}{bullet}"
            text = habits.citing.cite(converted(line.string[line.end() :], habits.markup), ())
            lines += wrapped(text, first, re.sub(r"\S", " ", first), habits.width)
        return lines


def _label(title: str, example: Section | None) -> str:
    if example and example.items and example.items[0].label:
        return example.items[0].label.replace(example.title, title)
    return f"{title}: "
