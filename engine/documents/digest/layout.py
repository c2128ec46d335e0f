"""Arranges a digest for its readers: no line is ordered or counted by who wrote it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from repotell.engine.documents.digest.activity import Scope
from repotell.engine.documents.digest.facts import Activity, Item
from repotell.engine.documents.digest.in_flight import DETACHED
from repotell.engine.documents.digest.themes import Theme, themes_of
from repotell.engine.documents.notes.facts import SECTIONS, Entry
from repotell.engine.documents.notes.layout import citation
from repotell.engine.forges.citations import Links
from repotell.engine.history.convention import opens_as_a_fix
from repotell.engine.history.vocabulary import says
from repotell.engine.text.markdown import Markdown, text
from repotell.engine.text.templates import counted, listing, render

_MOST_NEAR_THE_READER = 15
_KINDS = {"fixed": "Fix", "performance": "Speed-up"}
_OF_DOCS = re.compile(r"(?i)\bdoc|readme")
_UNLISTED = {
    "bot": ("commit by a bot", "commits by bots"),
    "reverted": ("commit that was reverted or is its revert", "commits that cancel out as changes and their reverts"),
    "release": ("release chore", ""),
    "copy": ("copy of another commit", "copies of other commits"),
}


@dataclass(frozen=True)
class Part:
    """One repository. What is `near` the reader is told first, and in no theme."""

    activity: Activity
    near: Sequence[Item]
    themes: Sequence[Theme]
    unlisted: str


def layout(title: str, scope: Scope, activities: Sequence[Activity]) -> Markdown:
    names = {name for one in activities for item in (*one.landed, *one.landed_later) for name in item.authors}
    names.update(name for one in activities for branch in one.branches for name in branch.authors)
    return render(
        "digest",
        title=title,
        scope=scope,
        overview=_overview(activities),
        sole_author=min(names) if len(names) == 1 and not scope.author else None,
        names_authors=len(names) > 1 and not scope.author,
        parts=[_part(activity) for activity in activities if len(activities) == 1 or not activity.is_quiet],
        quiet=[activity.repository for activity in activities if activity.is_quiet],
        several=len(activities) > 1,
        h=Markdown("###" if len(activities) > 1 else "##"),
        line=_line,
        detached=DETACHED,
    )


def _line(entry: Entry, links: Links, heading: str) -> Markdown:
    """It says what its heading does not: its component, and the kind that its title's prefix declared."""
    label, words = entry.component if entry.component.lower() != heading else "", entry.text
    is_said = opens_as_a_fix(words) if entry.section == "fixed" else says("performance", words)
    is_declared = entry.section in _KINDS and not entry.guessed
    if is_declared and SECTIONS[entry.section] != heading and not is_said:
        words = f"{_KINDS[entry.section]}: {words}"
    if entry.section == "docs" and not (entry.guessed or heading or _OF_DOCS.search(f"{label} {words}")):
        words = f"Docs: {words}"
    parts = [f"**{text(label)}:**"] if label else []
    return Markdown(" ".join([*parts, text(words), citation(entry, links)]))


def _part(activity: Activity) -> Part:
    near = [item for item in activity.landed if item.yours][:_MOST_NEAR_THE_READER]
    rest = [item for item in activity.landed if item not in near]
    unlisted = [counted(activity.unlisted[why], *nouns) for why, nouns in _UNLISTED.items() if why in activity.unlisted]
    return Part(activity, near, themes_of(rest), listing(unlisted))


def _overview(activities: Sequence[Activity]) -> str:
    """Empty if there is nothing to tell."""
    landed = sum(len(activity.landed) for activity in activities)
    later = sum(len(activity.landed_later) for activity in activities)
    branches = sum(len(activity.branches) for activity in activities)
    releases = sum(len(activity.releases) for activity in activities)
    edits = sum(len(activity.uncommitted) for activity in activities)
    counts = (
        (landed, "change landed", "changes landed"),
        (later, "change landed later", "changes landed later"),
        (branches, "branch is in flight", "branches are in flight"),
        (edits, "file has uncommitted work", "files have uncommitted work"),
        (releases, "release was tagged", "releases were tagged"),
    )
    return listing([counted(*count) for count in counts if count[0]])
