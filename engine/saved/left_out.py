"""What a document does not show and could: what the user hid, and for notes what was never listed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from repotell.engine.documents.notes.facts import BACKGROUND
from repotell.engine.documents.notes.layout import entry_line
from repotell.engine.forges.citations import Links
from repotell.engine.saved.notes_entries import HEADINGS, Listed, kept_in
from repotell.engine.saved.revising.edits import Edit
from repotell.engine.saved.revising.outline import outline_of
from repotell.engine.saved.revising.pairing import paired_parts
from repotell.engine.text.markdown import text

HIDDEN = "hidden"


@dataclass(frozen=True)
class LeftOut:
    """`why` is "hidden", a background section's name, or the reason for which a commit was omitted."""

    words: str
    why: str
    heading: str
    lines: tuple[str, ...]
    commit: str = ""


def left_out(markdown: str, generated: str, extra: bytes, links: Links) -> list[LeftOut]:
    written, outline = outline_of(generated), outline_of(markdown)
    shown = paired_parts(written.entries, outline.entries)
    hidden = [item for item in written.entries if item.kind == "item" and item.section and item not in shown]
    found = [LeftOut(item.words, HIDDEN, item.headings[-1].words, tuple(written.source(item))) for item in hidden]
    return [*found, *_never_listed(markdown, generated, extra, links)]


def _never_listed(markdown: str, generated: str, extra: bytes, links: Links) -> Iterator[LeftOut]:
    if not (kept := kept_in(extra)):
        return
    once_listed = set(Listed(kept.facts, outline_of(generated)).entries.values())
    for entry, reason in Listed(kept.facts, outline_of(markdown)).unlisted():
        if entry not in once_listed:
            line = entry_line(entry, links, kept.facts.audience == "developers", under="")
            why = reason or (entry.section if entry.section in BACKGROUND else HIDDEN)
            lines = (f"- {line.markdown}", *(f"  - {text(detail)}" for detail in line.details))
            yield LeftOut(line.markdown, why, HEADINGS[entry.section], lines, entry.commits[0])


def bringing_back(entries: Sequence[LeftOut], heading: str = "") -> Edit:
    """Under `heading`, or else each where it belongs."""
    under: dict[str, list[str]] = {}
    for entry in entries:
        under.setdefault(heading or entry.heading, []).extend(entry.lines)
    return Edit("bring_back", text="\n\n".join("\n".join([f"## {name}", *lines]) for name, lines in under.items()))
