"""Keeps the facts of saved release notes with them, so that entries can be moved, hidden or brought back later."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import msgspec
from rapidfuzz import fuzz, process

from repotell.engine.documents.notes.facts import NotesFacts
from repotell.engine.documents.notes.revision import HIDDEN, revise
from repotell.engine.saved.merging import merged
from repotell.engine.text.document import Document
from repotell.errors import RequestError

if TYPE_CHECKING:
    from repotell.engine.host import Host
    from repotell.engine.saved.documents import Documents, SavedDocument

_ALIKE = 60


@dataclass(frozen=True)
class _Kept:
    facts: NotesFacts
    choices: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Placed:
    """An entry or an omitted commit. `section` is "hidden" for what is left out, and `note` then says why."""

    key: str
    text: str
    commit: str
    section: str
    note: str
    home: str
    """The section to bring it back to."""


def _kept(extra: bytes) -> _Kept:
    try:
        return msgspec.json.decode(extra, type=_Kept)
    except msgspec.DecodeError as error:
        raise RequestError("The entries of these notes cannot be read.", "Regenerate the document.") from error


def kept_facts(extra: bytes) -> NotesFacts:
    return _kept(extra).facts


def _choices(saved: "SavedDocument") -> dict[str, str]:
    try:
        return _kept(saved.extra).choices
    except RequestError:
        return {}


def rewrite(documents: "Documents", host: "Host", document: int, written: Document) -> None:
    """Store a document that was written again. Choices of entries apply first, before the user's edits are merged."""
    facts = getattr(written, "facts", None)
    if not isinstance(facts, NotesFacts):
        documents.regenerated(document, written.markdown)
    elif choices := _choices(documents.get(document)):
        _store(documents, host, document, _Kept(facts, choices))
    else:
        documents.regenerated(document, written.markdown, extra=facts_to_keep(written))


def facts_to_keep(written: Document) -> bytes:
    """The `extra` of a saved document."""
    facts = getattr(written, "facts", None)
    return msgspec.json.encode(_Kept(facts)) if isinstance(facts, NotesFacts) else b""


def move_entries(documents: "Documents", host: "Host", document: int, choices: Mapping[str, str]) -> None:
    """`choices` maps the key of a `Placed` to its new section."""
    saved = documents.get(document)
    kept = _kept(saved.extra)
    before = next(version.markdown for version in documents.versions(document) if version.origin == "generated")
    after, stored = _store(documents, host, document, _Kept(kept.facts, {**kept.choices, **choices}))
    # An entry moves as the user has worded it. Merged like any other edit, it would stay where it was.
    if wording := dict(_rewordings(before, saved.markdown)):
        before, after = ("\n".join(wording.get(line, line) for line in text.split("\n")) for text in (before, after))
        documents.edit(document, merged(before, saved.markdown, after), base=stored)


def _store(documents: "Documents", host: "Host", document: int, kept: _Kept) -> tuple[str, str]:
    """The new text, without the user's edits and with them."""
    notes = host.call(lambda repository, _: revise(repository, kept.facts, kept.choices))
    return notes.markdown, documents.regenerated(document, notes.markdown, extra=msgspec.json.encode(kept)).markdown


def _rewordings(generated: str, edited: str) -> Iterator[tuple[str, str]]:
    """Each entry that is no longer there as it was written, with the user's line that is most like it."""
    old, new = ({line for line in text.split("\n") if line.startswith("- ")} for text in (generated, edited))
    written = sorted(new - old)
    for line in old - new:
        if likest := process.extractOne(line, written, scorer=fuzz.ratio, score_cutoff=_ALIKE):
            yield line, likest[0]


def placed_entries(extra: bytes) -> list[Placed]:
    kept, placed = _kept(extra), []
    for entry in kept.facts.entries:
        section = kept.choices.get(entry.key, entry.section)
        note = "needs review" if entry.needs_review else ""
        if section == HIDDEN:
            note = HIDDEN
        placed.append(Placed(entry.key, entry.text, entry.commits[0], section, note, entry.section))
    for omission in kept.facts.omitted:
        section = kept.choices.get(omission.commit, HIDDEN)
        note = omission.reason if section == HIDDEN else "brought back"
        placed.append(Placed(omission.commit, omission.subject, omission.commit, section, note, "changed"))
    return placed
