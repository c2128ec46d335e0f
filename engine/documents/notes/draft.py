"""What there is to publish in notes as they stand, the user's edits included and the working notes aside."""

import re
import textwrap
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cache
from typing import TYPE_CHECKING

from repotell.engine.documents.notes.changelogs.dates import day_of, find_date
from repotell.engine.documents.notes.changelogs.titles import VERSION
from repotell.engine.documents.notes.facts import SECTIONS, NotesFacts
from repotell.engine.documents.notes.layout import Style, citation, layout, title_of
from repotell.engine.forges.citations import Links
from repotell.engine.text import markdown

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.tree import SyntaxTreeNode

UNRELEASED = "Unreleased"
HIGHLIGHTS, CONTRIBUTORS, OWN = "highlights", "contributors", "own"
"""Kinds of part besides the sections. `OWN` is under a heading that the user chose."""
_KINDS = {heading.lower(): kind for kind, heading in SECTIONS.items()} | {
    "before you upgrade": "breaking",
    "highlights": HIGHLIGHTS,
    "contributors": CONTRIBUTORS,
    "new in the public api": "internal",
}
_WORKING = re.compile(r".* · [\d,]+ commits?\b.*|\*Not listed above: .*\*")
_COUNTED = re.compile(r" ?(?:This release|This range|In all, it) has (?:\d|only maintenance|no net)[^.]*\.$")
_REVIEW_MARK = re.compile(r" ?\*\(needs review(?::.*)?\)\*")
_REFERENCE = re.compile(r"(?:\[(?P<linked>[^\]]+)\]\((?P<url>[^)\s]+)\)|(?P<bare>.+))")
_ANY_CITED = re.compile(r"[#!]\d+|[0-9a-f]{7,}")
_CITATION = re.compile(r" \(((?:[^()]|\([^()]*\))+)\)\.?$")
_COMPONENT = re.compile(r"\*\*([^*]+):\*\* ")


@dataclass(frozen=True, slots=True)
class Reference:
    """`label` is "#12", a short hash or a ticket, without markup."""

    label: str
    url: str
    request: bool
    markdown: str

    @property
    def is_commit(self) -> bool:
        return re.fullmatch("[0-9a-f]{7,}", self.label) is not None


@dataclass(frozen=True, slots=True)
class Point:
    """One item of a list, in Markdown. `below` is the lines nested in it; `was` its words before the user's edit."""

    text: str
    component: str = ""
    references: tuple[Reference, ...] = ()
    below: tuple[str, ...] = ()
    was: str = ""
    unreviewed: bool = False
    commit: Reference | None = None

    @property
    def markdown(self) -> str:
        cited = f" ({', '.join(reference.markdown for reference in self.references)})" if self.references else ""
        return f"**{self.component}:** {self.text}{cited}" if self.component else f"{self.text}{cited}"


@dataclass(frozen=True)
class Part:
    """`prose` is its other blocks, as Markdown. With `stated`, the team's settings chose its heading."""

    kind: str
    heading: str
    prose: tuple[str, ...] = ()
    points: tuple[Point, ...] = ()
    stated: bool = False


@dataclass(frozen=True)
class Draft:
    """`tag` is "" for work that is no release. `summary` is the model's, if the user left it as it was."""

    title: str
    tag: str
    day: date | None
    summary: str
    prose: tuple[str, ...]
    parts: tuple[Part, ...]


@cache
def parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark", {"html": False})


def read_draft(text: str, facts: NotesFacts, links: Links, headings: Mapping[str, str]) -> Draft:
    """`text` is notes in Markdown that were written from `facts`, with the team's `headings`."""
    title, parts = _parts(text)
    stated = {heading.lower(): kind for kind, heading in headings.items()}
    opening, *written = _parts(layout(facts, links, Style(facts.audience)))[1]
    generated = {block for part in (opening, *written) if part.kind != CONTRIBUTORS for block in part.prose}
    written_from = _Entries(facts, links)
    summary = facts.summary if facts.summary in parts[0].prose else ""
    generated |= {summary, ""}
    cleaned = [
        replace(
            part,
            kind=stated.get(part.heading.lower(), part.kind),
            stated=part.heading.lower() in stated,
            prose=tuple(block for block in part.prose if block not in generated and not _WORKING.fullmatch(block)),
            points=tuple(map(written_from.analysed, part.points)),
        )
        for part in parts
    ]
    tag, day = _release_in(title, facts)
    listed = [replace(cleaned[0], prose=()), *cleaned[1:]]
    kept = tuple(part for part in listed if part.prose or part.points)
    return Draft(tag or title_of(facts), tag, day, summary, cleaned[0].prose, kept)


def _release_in(title: str, facts: NotesFacts) -> tuple[str, date | None]:
    """The user may have changed either in the title."""
    tag = facts.next or (facts.to if facts.tagged and not facts.period else "")
    day = date.fromisoformat(facts.day) if facts.day else None
    title = title.replace("\\", "")
    if facts.period or title.startswith("Changes up to"):
        return tag, day
    if dated := find_date(title.replace(tag, "", 1)):
        day, title = day_of(dated) or day, "".join(title.rsplit(dated[0], 1))
    names = [word for word in re.findall(r"[\w@/.+-]+", title) if VERSION.search(word)]
    if names and tag not in names:
        return names[0], day or date.today()
    return tag, day


def _parts(text: str) -> tuple[str, list[Part]]:
    """The title, then what comes before any section and each section."""
    from markdown_it.tree import SyntaxTreeNode

    text = text.replace("\r\n", "\n")
    lines, nodes = text.split("\n"), SyntaxTreeNode(parser().parse(text)).children
    title = nodes.pop(0).children[0].content if nodes and nodes[0].type == "heading" else ""
    level = min((node.tag for node in nodes if node.type == "heading"), default="")
    found: list[tuple[str, list[str], list[Point]]] = [("", [], [])]
    group = ""
    for node in nodes:
        if node.type == "heading" and node.tag == level:
            found.append((node.children[0].content, [], []))
            group = ""
        elif node.type == "heading":  # a component, in a long section
            group = node.children[0].content
        elif node.type == "bullet_list":
            found[-1][2].extend(_points(node, lines, group))
        elif node.map:
            found[-1][1].append(_COUNTED.sub("", "\n".join(lines[slice(*node.map)]).strip("\n")))
    return title, [
        Part(_KINDS.get(heading.lower(), OWN), heading, tuple(prose), tuple(points)) for heading, prose, points in found
    ]


def _points(listing: "SyntaxTreeNode", lines: Sequence[str], group: str) -> Iterator[Point]:
    for item in listing.children:
        first = item.children[0] if item.children else None
        if not (item.map and first and first.map):
            continue
        words = " ".join(first.children[0].content.split()) if first.type == "paragraph" else ""
        rest = lines[first.map[1 if words else 0] : item.map[1]]
        below = textwrap.dedent("\n".join(rest)).strip("\n")
        yield Point(words, group, below=tuple(below.split("\n")) if below else ())


def _reference(written: str, *, request: bool = False) -> Reference:
    found = _REFERENCE.fullmatch(written)
    label = (found["linked"] or found["bare"]).strip("`") if found else ""
    return Reference(label, (found and found["url"]) or "", request, written)


class _Entries:
    """What the facts add to a line of the notes."""

    def __init__(self, facts: NotesFacts, links: Links) -> None:
        self._components = {entry.component.lower() for entry in facts.entries}
        self._cited: dict[str, Reference] = {}
        self._commits: dict[str, Reference] = {}
        self._words: dict[str, list[str]] = defaultdict(list)
        for entry in facts.entries:
            self._cited |= {written: _reference(written) for written in map(links.issue, entry.references)}
            first = citation(entry, links)[1:-1].split(", ")[0]
            self._words[first].append(markdown.text(entry.text))
            self._commits[first] = _reference(links.commit(entry.commits[0]))
        requests = (links.pull_request(request) for entry in facts.entries for request in entry.requests)
        self._cited |= {written: _reference(written, request=True) for written in requests}

    def analysed(self, point: Point) -> Point:
        text, marked = _REVIEW_MARK.subn("", point.text)
        component = point.component if point.component in self._components else ""  # not a mere folder
        if named := _COMPONENT.match(text):
            component, text = named[1], text[named.end() :]
        text, references = self._uncited(text)
        first = references[0].markdown if references else ""
        written = self._words.get(first, [])
        was = written[0] if len(written) == 1 and written[0] != text else ""
        return Point(text, component, references, point.below, was, bool(marked) and not was, self._commits.get(first))

    def _uncited(self, text: str) -> tuple[str, tuple[Reference, ...]]:
        """Other words in brackets are no citation."""
        if cited := _CITATION.search(text):
            found = tuple(self._cited.get(written) or _reference(written) for written in cited[1].split(", "))
            if all(one.markdown in self._cited or _ANY_CITED.fullmatch(one.label) for one in found):
                return text[: cited.start()], found
        return text, ()
