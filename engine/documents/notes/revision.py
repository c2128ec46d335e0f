"""The editor's last word: entries moved, hidden or brought back."""

from collections.abc import Mapping
from dataclasses import replace

from repotell.engine.documents.notes.document import Notes, notes_of
from repotell.engine.documents.notes.facts import SECTIONS, Entry, NotesFacts, Omission, in_section_order
from repotell.engine.documents.notes.layout import Style
from repotell.engine.forges.citations import Links
from repotell.engine.history.subjects import parse_subject
from repotell.engine.repository import Repository
from repotell.errors import RequestError
from repotell.job import Job

HIDDEN = "hidden"


def revise(repository: Repository, facts: NotesFacts, choices: Mapping[str, str]) -> Notes:
    """`choices` maps an entry's key, or an omitted commit, to a section or to "hidden"."""
    if unknown := set(choices.values()) - {HIDDEN, *SECTIONS}:
        raise RequestError(f"There is no section named {min(unknown)}.", f"Choose one of: {', '.join(SECTIONS)}.")
    entries = [replace(entry, section=choices.get(entry.key, entry.section)) for entry in facts.entries]
    for omission in facts.omitted:
        if choices.get(omission.commit, HIDDEN) != HIDDEN:
            subject = parse_subject(omission.subject)
            entries.append(
                Entry(choices[omission.commit], subject.text, (omission.commit,), component=subject.component)
            )
    kept = [entry for entry in entries if entry.section != HIDDEN]
    hidden = {
        sha: Omission(sha, HIDDEN, entry.text) for entry in entries if entry.section == HIDDEN for sha in entry.commits
    }
    listed = {sha for entry in kept for sha in entry.commits}
    omitted = tuple(omission for omission in (*facts.omitted, *hidden.values()) if omission.commit not in listed)
    revised = replace(facts, entries=in_section_order(kept), omitted=omitted)
    return notes_of(revised, repository.git, Links.of(repository.git), Style.chosen(repository, facts.audience), Job())
