"""Turns pieces of work into entries: their words, their section and their references."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from textwrap import shorten

from repotell.engine.documents.notes.facts import BACKGROUND, Entry
from repotell.engine.documents.notes.footprint import Footprint, footprint
from repotell.engine.documents.notes.news import MOST_LINES, Note
from repotell.engine.documents.notes.sections import inferred_section, stated_section
from repotell.engine.forges.messages import squashed_messages
from repotell.engine.history.declarations import breaking_notes
from repotell.engine.history.people import is_bot
from repotell.engine.history.pull_requests import Work, subject_of, work_of
from repotell.engine.history.squashes import listed_parts, parts_of
from repotell.engine.history.subjects import Subject, parse_subject, tidy
from repotell.engine.history.trailers import answers_report, closed_issues, is_trailer
from repotell.engine.history.vocabulary import prefixes, says

_LONGEST_NOTE = 4000
_ADVISORY = re.compile(r"\bCVE-\d{4}-\d{4,}|\bGHSA(?:-\w{4}){3}")
_REVERT = re.compile(r'Revert:? "(.+)"|Reapply "(.+)"')
_MOST_REFERENCES = 4
_WEIGHT = ("breaking", "security", "added", "fixed", "performance", "deprecated", "removed", "changed", *BACKGROUND)


@dataclass(frozen=True, slots=True)
class Draft:
    """An entry whose section, if empty, waits for the sizes of its files."""

    entry: Entry
    subject: Subject
    files: Footprint
    noted: str | None
    reported: bool
    logged: bool

    def settled(self, sizes: Mapping[str, int]) -> Entry:
        if self.entry.section:
            return self.entry
        section = inferred_section(
            self.subject, self.files, self.noted, sizes, reported=self.reported, logged=self.logged
        )
        unclear = self.entry.needs_review and section not in BACKGROUND
        return replace(self.entry, section=section, needs_review=unclear, guessed=self.files.ships and not self.noted)


def drafts(work: Work, files: Footprint, notes: Mapping[str, Sequence[Note]], *, bare: bool = False) -> list[Draft]:
    """One for a piece of work, unless it is a squash whose list says more than its title, or that title is `bare`."""
    title = work.subject
    subject = title if title.informative and not bare else _best_subject(work, title)
    if subject is title and (bare or not title.informative) and (listed := listed_parts(work)):
        numbered = [(replace(part.subject, pull_request=title.pull_request), part.body) for part in listed]
        return [_draft(work, item, files, [], body) for item, body in numbered]
    members, own_notes = work.commits if work.merge else (), _own_notes(work, notes)
    if subject is title and not members and not own_notes:
        parts = parts_of(work, title)
        return [_draft(work, part.subject, files, [], part.body, part.details) for part in parts]
    body = "\n\n".join([work.body, *(f"{commit.subject}\n\n{work_of(commit).body}" for commit in members)])
    draft = _draft(work, subject, files, own_notes, body)
    if subject is not title and not draft.entry.details:
        # One commit's subject stands in for the title, so the others are listed beneath it.
        others = (subject_of(commit) for commit in members if footprint([commit]).ships)
        lines = dict.fromkeys(other.text for other in others if other.informative and other != subject)
        draft = replace(draft, entry=replace(draft.entry, details=tuple(lines)[:MOST_LINES]))
    return [draft]


def _best_subject(work: Work, title: Subject) -> Subject:
    """For a title that says nothing: the weightiest of its commits' subjects, or the body's first sentence."""
    if work.merge:
        ranked = sorted(work.commits, key=lambda commit: -min(len(commit.changes), 3))
        return next((subject for c in ranked if (subject := subject_of(c)).informative), title)
    opening = re.split(r"\n\n|(?<=\w\.)\s", work.body[:1000])[0]
    said = parse_subject(opening)
    if squashed_messages(work.body) or is_trailer(opening.partition("\n")[0]) or not said.informative:
        return title
    return replace(said, declared=said.declared or title.declared, pull_request=title.pull_request, issues=title.issues)


def _own_notes(work: Work, notes: Mapping[str, Sequence[Note]]) -> list[Note]:
    """The last wording of each note that this work itself began."""
    own: dict[str, Note] = {}
    for commit in work.commits:
        for note in notes.get(commit.sha, ()):
            state, _, name = note.origin.partition(" ")
            if state == "new" or name in own:
                own[name] = note
    return list(own.values()) if len(own) <= MOST_LINES else []


def _draft(
    work: Work, subject: Subject, files: Footprint, notes: Sequence[Note], body: str, details: Sequence[str] = ()
) -> Draft:
    declared = subject.declared
    if work.merge:
        kinds = [kind for commit in work.commits if (kind := subject_of(commit).declared)]
        if "breaking" in kinds or (
            not declared and len(kinds) == len(work.commits) and files.ships and not says("proofreading", subject.text)
        ):
            declared = min(kinds, key=_WEIGHT.index)
    noted = min((note.section for note in notes if note.section), key=_WEIGHT.index, default=None)
    lines = [tidy(note.text) for note in notes if note.text]
    bot = is_bot(work.commits[0].author)
    sorted_as = replace(subject, declared=declared, text=_unquoted(subject.text))
    section = stated_section(sorted_as, body, files, noted, bot=bot)
    if len(lines) == 1:
        # The changelog's words are the ones that the reader sees, so they outrank a title that has no prefix.
        worded = parse_subject(lines[0])
        sorted_as = replace(
            worded, declared=worded.declared or declared, component=subject.component or worded.component
        )
        if section not in ("breaking", "security"):
            stated = stated_section(sorted_as, body, files, noted, bot=bot)
            section = stated if stated not in (None, "internal") or not files.ships else section
        lines = []
    if notes and section == "internal" and files.ships and "internal" not in (declared, noted):
        section = None
    text = sorted_as.text or "No description"
    advisories = _ADVISORY.findall(body) if section == "security" else []
    issues = [*subject.issues, *(issue for note in notes for issue in note.issues), *closed_issues(body)[::-1]]
    pull_request = work.pull_request or subject.pull_request
    references = dict.fromkeys(filter(None, [subject.pull_request, *advisories, *issues]))
    if section == "breaking":
        explained = (shorten(note, _LONGEST_NOTE, placeholder="…") for note in breaking_notes(body))
        lines += [tidy(note) for note in explained if note]
    entry = Entry(
        section or "",
        text,
        tuple(commit.sha for commit in (*filter(None, [work.merge]), *work.commits)),
        (pull_request,) if pull_request else (),
        tuple(name for name in references if name != pull_request and name not in text)[:_MOST_REFERENCES],
        "" if section and prefixes().get(sorted_as.component.lower()) == section else sorted_as.component,
        files.area,
        tuple(line for line in (*lines, *details) if line != text),
        original=work.title if text != _unquoted(subject.text) else "",
        needs_review=not sorted_as.informative and section not in BACKGROUND,
    )
    return Draft(entry, sorted_as, files, noted, reported=answers_report(body), logged=bool(notes))


def _unquoted(text: str) -> str:
    """`Revert "feat: add X"` reads as `Revert "Add X"`, and a revert of a revert as `Reapply "Add X"`."""
    depth = 0
    while match := _REVERT.fullmatch(text):
        depth += 1 if match[1] else 2
        inner = parse_subject(match[1] or match[2])
        text = f"{inner.component}: {inner.text}" if inner.component else inner.text
    return f'{"Revert" if depth % 2 else "Reapply"} "{text}"' if depth else text


def merged(entries: Sequence[Entry]) -> list[Entry]:
    """Entries that say the same become one."""
    alike: dict[object, list[Entry]] = {}
    for entry in entries:
        key = entry.key if entry.needs_review else (entry.section, entry.component, entry.text.casefold())
        alike.setdefault(key, []).append(entry)
    return [
        replace(
            group[0],
            commits=tuple(dict.fromkeys(sha for entry in group for sha in entry.commits)),
            requests=tuple(dict.fromkeys(name for entry in group for name in entry.requests)),
            references=tuple(dict.fromkeys(name for entry in group for name in entry.references)),
            details=tuple(dict.fromkeys(line for entry in group for line in entry.details)),
        )
        if len(group) > 1
        else group[0]
        for group in alike.values()
    ]
