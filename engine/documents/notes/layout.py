"""Arranges a release's facts for its readers."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from repotell.engine.code.dependencies import DependencyChange
from repotell.engine.documents.notes.facts import BACKGROUND, SECTIONS, Entry, NotesFacts
from repotell.engine.documents.notes.upgrading import as_written, causes, place_of, unsaid_minimums
from repotell.engine.forges.citations import Links
from repotell.engine.history.ranges import HEAD
from repotell.engine.repository import Repository
from repotell.engine.text import markdown
from repotell.engine.text.markdown import Markdown
from repotell.engine.text.templates import counted, listing, render
from repotell.engine.text.user_templates import UserTemplate

_LONG_SECTION = 20
_SMALLEST_GROUP = 3
_MOST_CITED = 3
_FEW_ENTRIES = 3
NOUNS = {
    "breaking": ("breaking change", ""),
    "security": ("security fix", "security fixes"),
    "added": ("addition", ""),
    "changed": ("change", ""),
    "fixed": ("fix", "fixes"),
    "performance": ("speed-up", ""),
    "deprecated": ("deprecation", ""),
    "removed": ("removal", ""),
    "docs": ("small documentation edit", ""),
    "dependencies": ("dependency update", ""),
    "internal": ("change to tests, tooling or internals", "changes to tests, tooling or internals"),
}
REASONS = {
    "merge": ("merge commit", ""),
    "reverted": ("commit undone within this range", "commits undone within this range"),
    "already-released": ("commit shipped in an earlier release", "commits shipped in an earlier release"),
    "release": ("release chore", ""),
    "outside-path": ("commit outside this folder", "commits outside this folder"),
    "skipped": ("commit marked to be skipped", "commits marked to be skipped"),
    "hidden": ("commit hidden by the editor", "commits hidden by the editor"),
}


@dataclass(frozen=True)
class Style:
    audience: str = "users"
    template: UserTemplate | None = None
    headings: Mapping[str, str] = field(default_factory=dict)
    """The team's own, for the sections that it has named."""

    @classmethod
    def chosen(
        cls, repository: Repository, audience: str | None = None, template: str | os.PathLike[str] | None = None
    ) -> Self:
        settings, headings = repository.settings, repository.history.team.sections.named()
        file = template or settings.notes_template
        return cls(audience or settings.audience, UserTemplate(Path(file).expanduser()) if file else None, headings)


@dataclass(frozen=True)
class Line:
    """An entry as it is printed."""

    markdown: Markdown
    details: tuple[str, ...]


@dataclass(frozen=True)
class Section:
    """`groups` maps a component, or "" where the section is short, to its lines."""

    name: str
    heading: str
    groups: dict[str, list[Line]]


def title_of(facts: NotesFacts) -> str:
    if facts.next:
        return facts.next
    if facts.period:
        return f"Changes {facts.period}"
    return facts.to if facts.tagged else "Unreleased" if facts.to == HEAD else f"Changes up to {facts.to}"


def citation(entry: Entry, links: Links, *, commits: bool = False) -> Markdown:
    cited = [*map(links.pull_request, entry.requests[:_MOST_CITED]), *map(links.issue, entry.references[:_MOST_CITED])]
    if commits or (entry.traced and not (entry.requests or (cited and links.home))):
        cited += map(links.commit, entry.commits[: 1 if entry.requests else _MOST_CITED])
    return Markdown(f"({', '.join(cited)})" if cited else "")


def layout(facts: NotesFacts, links: Links, style: Style, level: int = 1) -> Markdown:
    developers = style.audience == "developers"
    shown, unshown = defaultdict(list), Counter[str]()
    for entry in facts.entries:
        if developers or concerns_users(entry, facts):
            shown[place_of(entry, facts)].append(entry)
        else:
            unshown[entry.section] += 1
    sections = {
        name: Section(name, style.headings.get(name, SECTIONS[name]), _groups(entries, links, developers))
        for name, entries in shown.items()
    }
    reasons = Counter(omission.reason for omission in facts.omitted)
    view = {
        "notes": facts,
        "title": title_of(facts),
        "range": links.comparison(facts.from_, facts.next or facts.to) if facts.from_ else None,
        "summary": _opening(facts),
        "highlights": Markdown(facts.highlights),
        "sections": sections,
        "headings": style.headings,
        "minimums": unsaid_minimums(facts),
        "removed_symbols": _by_file(facts, "removed"),
        "changed_symbols": causes(facts.api_changes),
        "added_symbols": _by_file(facts, "added") if developers else {},
        "dependencies": [change for change in facts.dependencies if developers or _affects_users(change)],
        "left_out": listing(
            [counted(count, *NOUNS[name]) for name, count in unshown.items()]
            + [counted(reasons[reason], *nouns) for reason, nouns in REASONS.items() if reasons[reason]]
        ),
        "developers": developers,
        "h": Markdown("#" * level),
    }
    return style.template.render(view) if style.template else render("notes", **view)


def concerns_users(entry: Entry, facts: NotesFacts) -> bool:
    """Small edits of the documentation are listed only if there is nothing else to tell."""
    if entry.section == "docs":
        return not entry.minor or all(other.section in BACKGROUND for other in facts.entries)
    return entry.section not in BACKGROUND


def _affects_users(change: DependencyChange) -> bool:
    return not change.development and (change.old or "-").lstrip("^~") != (change.new or "+").lstrip("^~")


def _opening(facts: NotesFacts) -> str:
    """The model words only a few entries, so the count of them all follows."""
    if facts.summary and len(facts.entries) <= _FEW_ENTRIES:
        return Markdown(facts.summary)
    if facts.summary:
        return Markdown(f"{facts.summary} {_overview(facts, 'In all, it has')}")
    return _overview(facts, "This release has" if facts.tagged or facts.next else "This range has")


def _overview(facts: NotesFacts, subject: str) -> str:
    if not facts.commits:
        return f"There are no changes {facts.period or f'since {facts.from_}'}."
    counts = Counter(place_of(entry, facts) for entry in facts.entries if entry.section not in BACKGROUND)
    parts = [counted(count, *NOUNS[name]) for name, count in counts.items()]
    if breaks := len(causes(facts.api_changes)) + sum(api.change == "removed" for api in facts.api_changes):
        parts.append(counted(breaks, "incompatible change to the public API", "incompatible changes to the public API"))
    return f"{subject} {listing(parts) or ('only maintenance work' if facts.entries else 'no net changes')}."


def _by_file(facts: NotesFacts, change: str) -> dict[str, Markdown]:
    symbols = defaultdict(list)
    for api in facts.api_changes:
        if api.change == change:
            symbols[api.path].append(markdown.code(as_written(api)))
    return {path: markdown.join(names) for path, names in symbols.items()}


def _groups(entries: Sequence[Entry], links: Links, developers: bool) -> dict[str, list[Line]]:
    names = _components(entries) if len(entries) > _LONG_SECTION else [""] * len(entries)
    sizes = Counter(names)
    grouped = any(name and size >= _SMALLEST_GROUP for name, size in sizes.items())
    groups = defaultdict(list)
    for entry, name in sorted(zip(entries, names, strict=True), key=lambda pair: pair[0].component.lower()):
        group = name if name and sizes[name] >= _SMALLEST_GROUP else "Other" if grouped else ""
        groups[group].append(entry_line(entry, links, developers, under=group))
    return dict(sorted(groups.items(), key=lambda group: (group[0] == "Other", group[0].lower())))


def _components(entries: Iterable[Entry]) -> list[str]:
    """The author's name for the component, or else the first part of its path that not all the others share."""
    paths = [entry.area.split("/") if entry.area else [] for entry in entries]
    depth = 0
    while (parts := Counter(path[depth] for path in paths if len(path) > depth)) and (
        max(parts.values()) > 0.8 * parts.total() and any(len(path) > depth + 1 for path in paths)
    ):
        depth += 1
    return [
        entry.component.lower() or (path[depth].partition(".")[0] if len(path) > depth else "")
        for entry, path in zip(entries, paths, strict=True)
    ]


def entry_line(entry: Entry, links: Links, developers: bool, under: str) -> Line:
    named = entry.component and entry.component.lower() != under
    parts = [f"**{markdown.text(entry.component)}:**"] if named else []
    parts += [markdown.text(entry.text), citation(entry, links, commits=developers)]
    if entry.needs_review:
        worded = f": worded by the model from “{markdown.text(entry.original)}”" if entry.original else ""
        parts.append(f"*(needs review{worded})*")
    return Line(Markdown(" ".join(filter(None, parts))), entry.details)
