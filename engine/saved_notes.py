"""Keeps the facts of saved release notes with them, so that entries can be moved, hidden or brought back later."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import msgspec

from repotell.engine.documents.notes.facts import NotesFacts
from repotell.engine.documents.notes.revision import HIDDEN, revise
from repotell.errors import RequestError

if TYPE_CHECKING:
    from repotell.engine.chat.documents import Documents
    from repotell.engine.workspace import Workspace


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


def keep_facts(documents: "Documents", workspace: "Workspace", document: int, facts: NotesFacts) -> None:
    """After notes are written or written again. Earlier choices are applied to the new text."""
    try:
        choices = _kept(documents.get(document).extra).choices
    except RequestError:
        choices = {}
    if choices:
        _store(documents, workspace, document, _Kept(facts, choices))
    else:
        documents.set_extra(document, msgspec.json.encode(_Kept(facts)))


def move_entries(documents: "Documents", workspace: "Workspace", document: int, choices: Mapping[str, str]) -> None:
    """`choices` maps the key of a `Placed` to its new section."""
    kept = _kept(documents.get(document).extra)
    _store(documents, workspace, document, _Kept(kept.facts, {**kept.choices, **choices}))


def _store(documents: "Documents", workspace: "Workspace", document: int, kept: _Kept) -> None:
    notes = workspace.perform(lambda repository, *_: revise(repository, kept.facts, kept.choices))
    documents.regenerated(document, notes.markdown, extra=msgspec.json.encode(kept))


def placed_entries(extra: bytes) -> list[Placed]:
    kept, placed = _kept(extra), []
    for entry in kept.facts.entries:
        section = kept.choices.get(entry.key, entry.section)
        note = HIDDEN if section == HIDDEN else "needs review" * entry.needs_review
        placed.append(Placed(entry.key, entry.text, entry.commits[0], section, note, entry.section))
    for omission in kept.facts.omitted:
        section = kept.choices.get(omission.commit, HIDDEN)
        note = omission.reason if section == HIDDEN else "brought back"
        placed.append(Placed(omission.commit, omission.subject, omission.commit, section, note, "changed"))
    return placed
