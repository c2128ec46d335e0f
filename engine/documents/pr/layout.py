"""A description's parts as Markdown, by themselves or within the project's template."""

import re
from collections.abc import Sequence
from itertools import islice
from typing import TYPE_CHECKING

from repotell.engine.code.grouping import grouped
from repotell.engine.documents.commit_message.statement import MOST_NAMES, Rank, is_vague
from repotell.engine.documents.folders import by_folder, main_folder
from repotell.engine.documents.pr.facts import Facts
from repotell.engine.documents.pr.items import FEWEST_TO_GROUP, PURPOSES, Item
from repotell.engine.forges.citations import Links
from repotell.engine.history.convention import third_person
from repotell.engine.text import markdown
from repotell.engine.text.markdown import Markdown
from repotell.engine.text.paths import Role
from repotell.engine.text.templates import render

if TYPE_CHECKING:
    from repotell.engine.documents.pr.filling import Template

_PARTS = ("what", "why", "breaking", "api", "dependencies", "tests", "reading", "tickets", "reviewers")
_MOST_ITEMS = 30
_MOST_UNSORTED = 6
_MOST_LINES = 10
_MOST_NOTES = 2
_FEWEST_NEW_WORDS = 3
_MOST_SENTENCES = 3


def body_of(facts: Facts, links: Links, template: "Template | None") -> str:
    closed = [_ticket(ticket, links) for ticket in facts.tickets.closed]
    related = [_ticket(ticket, links) for ticket in facts.tickets.related]
    taken = template.fill_ticket_blank(closed, related) if template else ()
    explained = [item for item in facts.items if item.reasons]
    apart = bool(template and template.asks_for("why") and template.asks_for("what"))
    values = {
        "facts": facts,
        "groups": _groups(facts.items),
        "unlisted": len(facts.items[_MOST_ITEMS:]),
        "lead": _lead(facts, is_asked=template is not None, apart=apart),
        "explained": explained,
        "apart": apart,
        "notes": _notes(facts),
        "breaking": [item for item in facts.api if item.change != "added"],
        "added": [item.symbol for item in facts.api if item.change == "added" and item not in facts.renames.values()],
        "tests": _tests(facts),
        "closed": [ticket for ticket in closed if ticket not in taken],
        "related": [ticket for ticket in related if ticket not in taken],
        "most": _MOST_LINES,
    }
    asked = {part for part in _PARTS if template and template.asks_for(part)} - {"what"}
    parts = {part: render("pr", part=part, labelled=part not in asked, **values).strip() for part in _PARTS}
    if "why" in asked and not apart:  # a template that asks only why gets the whole account there
        parts["why"], parts["what"] = parts["what"], ""
    description = "\n\n".join(text for part, text in parts.items() if text and part not in asked)
    return template.filled(parts, description) if template else description


def _ticket(ticket: str, links: Links) -> Markdown:
    """A forge links its own numbers, and closes only those that are written plain."""
    if ticket.startswith(("#", "AB#")):
        return Markdown(ticket)
    return markdown.text(ticket) if "://" in ticket else links.issue(ticket)


def _groups(items: Sequence[Item]) -> dict[str, list[Item]]:
    """By heading. A short list needs none, and a very long one keeps its weightiest."""
    weightiest = sorted(items, key=lambda item: -item.piece.weight if item.piece else 0)[:_MOST_ITEMS]
    shown = [item for item in items if item in weightiest]
    by_purpose = grouped((item.purpose, item) for item in shown)
    groups: dict[str, list[Item]] = {}
    for purpose, heading in PURPOSES.items():
        alike = by_purpose.get(purpose, [])
        groups |= _by_place(alike) if purpose == "changed" else {heading: alike}
    groups = {heading: alike for heading, alike in groups.items() if alike}
    return groups if len(shown) >= FEWEST_TO_GROUP and len(groups) > 1 else {"": shown}


def _by_place(changed: list[Item]) -> dict[str, list[Item]]:
    """Where many commits state no purpose, their folders are the only order to be had."""
    whole, rest = by_folder((main_folder([item.piece.commit]) if item.piece else "", item) for item in changed)
    if len(changed) <= _MOST_UNSORTED or len(whole | rest) == 1:
        return {PURPOSES["changed"]: changed}
    groups = {f"Changed in {place}": alike for place, alike in whole.items()}
    groups |= {f"Changed {place[:1].lower()}{place[1:]}" if place else "Other changes": rest[place] for place in rest}
    return {heading: sorted(alike, key=changed.index) for heading, alike in groups.items()}


def _lead(facts: Facts, *, is_asked: bool, apart: bool) -> list[str]:
    """For a branch that does one thing, which its title has said. The diff speaks only if its author did not.

    The title is said again only where a template `is_asked` and no other words of the author's go there.
    Reasons may stand `apart`.
    """
    item = facts.items[0]
    sentences = [] if item.piece else [item.alone]
    if item.piece and not ((item.reasons and not apart) or _notes(facts)):
        telling = (s for s in facts.summary.statements if not s.only_paths or len(s.paths) > MOST_NAMES)
        worth = (s.text for s in telling if s.rank is Rank.CODE and not s.minor and not is_vague(s.text))
        sentences = [item.alone] if is_asked else []
        sentences += [text for text in worth if not _is_within(text, item.text)][:2]
    return [f"{sentence}." if sentence[-1].isalnum() or sentence[-1] in '`)"' else sentence for sentence in sentences]


def _is_within(statement: str, title: str) -> bool:
    return statement.replace("`", "").lower() in title.replace("`", "").lower()


def _tests(facts: Facts) -> str:
    """What changes in them. Whether they were run is not known."""
    benchmarks = {file.path for file in facts.change.files if file.role is Role.BENCHMARK}
    of_tests = (s for s in facts.summary.statements if s.sort == "test" and not benchmarks.issuperset(s.paths))
    found = (statement.text.split(" ", 1) for statement in of_tests)
    return " ".join(f"{third_person(verb)} {rest}." for verb, rest in islice(found, _MOST_SENTENCES))


def _notes(facts: Facts) -> list[str]:
    """What the branch adds to the changelog, where that says more than its commits do."""
    said = set(re.findall(r"\w+", " ".join(item.text for item in facts.items).lower()))
    texts = (note.text for note in facts.summary.notes)
    fresh = [text for text in texts if len(set(re.findall(r"[a-z_]{4,}", text.lower())) - said) >= _FEWEST_NEW_WORDS]
    return fresh if len(fresh) <= _MOST_NOTES and not any(item.reasons for item in facts.items) else []
