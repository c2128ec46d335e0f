"""Turns pieces of work into entries: their words, their section and their references."""

import dataclasses
import re
from collections.abc import Sequence
from textwrap import shorten
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from repotell.engine.documents.notes.facts import BACKGROUND, Entry
from repotell.engine.documents.notes.footprint import Footprint, footprint
from repotell.engine.documents.notes.news import MOST_LINES, Note
from repotell.engine.documents.notes.patches import Patch
from repotell.engine.documents.notes.sections import noted_section, stated_section
from repotell.engine.forges.messages import is_advisory_merge, squashed_messages
from repotell.engine.history.bots import is_bot
from repotell.engine.history.declarations import breaking_notes
from repotell.engine.history.pull_requests import Work, subject_of, work_of
from repotell.engine.history.squashes import listed_parts, parts_of
from repotell.engine.history.subjects import MAX_SUBJECT, Subject, parse_subject, tidy
from repotell.engine.history.trailers import answers_report, closed_issues, is_trailer
from repotell.engine.history.vocabulary import prefixes, says
from repotell.engine.text.paths import Role, classify

_LONGEST_NOTE = 4000
_ADVISORY = re.compile(r"\bCVE-\d{4}-\d{4,}|\bGHSA(?:-\w{4}){3}")
_REVERT = re.compile(r'Revert:? "(.+)"|Reapply "(.+)"')
_BESIDE_A_FIX = re.compile(
    r"(?i)https?://|\b(?:repro\w*|tests?|change ?log|signed-off-by|co-authored-by|reported by)\b"
)
_MOST_REFERENCES = 4
WEIGHT = ("breaking", "security", "added", "fixed", "performance", "deprecated", "removed", "changed", *BACKGROUND)


class Draft(Struct, frozen=True):
    """An entry whose section, if empty, is yet to be inferred. `note` is what the changelog says of it."""

    entry: Entry
    subject: Subject
    work: Work
    files: Footprint
    patch: Patch | None
    note: Note | None
    reported: bool

    def with_entry(self, **fields: Any) -> "Draft":
        if all(getattr(self.entry, name) == value for name, value in fields.items()):  # a new entry is slow to make
            return self
        return replace(self, entry=dataclasses.replace(self.entry, **fields))

    def joined(self, other: "Draft") -> "Draft":
        """With the other's commits and numbers, and its own words."""
        return replace(self, entry=joined_entries([self.entry, other.with_entry(details=()).entry]))


def drafts(
    work: Work, files: Footprint, patch: Patch | None, notes: Sequence[Note], *, bare: bool = False
) -> list[Draft]:
    """One for each of its notes. With none: one, unless it is a squash whose list says more than its `bare` title."""
    title = work.subject
    if _mends_an_advisory(work) and files.ships and not notes:
        return [_draft(work, _advisory_subject(work, files), files, patch, None, work.body)]
    subject = title
    if bare or not title.informative or _names_only_a_file(title, files):
        subject = _best_subject(work, title)
    members = work.commits if work.merge else ()
    if subject is title and not notes:
        if (bare or not title.informative) and (listed := listed_parts(work)):
            numbered = [(replace(part.subject, pull_request=title.pull_request), part.body) for part in listed]
            return [_draft(work, item, files, patch, None, body) for item, body in numbered]
        if not members:
            parts = parts_of(work, title)
            return [_draft(work, part.subject, files, patch, None, part.body, part.details) for part in parts]
    body = "\n\n".join([work.body, *(f"{commit.subject}\n\n{work_of(commit).body}" for commit in members)])
    declared = replace(subject, declared=_declared(work, subject, files))
    if work.pull_request:
        notes = [note for note in notes if not _only_repeats(note, subject)]
    if notes:
        # What the message declares is said of the first note, and may not be true of the others.
        first, *others = [note for note in notes if note.text] or notes[:1]
        plain = replace(subject, declared=None)
        found = [_draft(work, declared, files, patch, first, body, whole=not others)]
        return found + [_draft(work, plain, files, patch, note, "", whole=False) for note in others]
    details: list[str] = []
    if subject is not title:
        # One commit's subject stands in for the title, so the others are listed beneath it.
        rest = (subject_of(commit) for commit in members if footprint([commit]).ships)
        details += dict.fromkeys(other.text for other in rest if other.informative and other != subject)
    return [_draft(work, declared, files, patch, None, body, details[:MOST_LINES])]


def _mends_an_advisory(work: Work) -> bool:
    return is_advisory_merge(work.commits[0].subject) or bool(work.merge and is_advisory_merge(work.merge.subject))


def _advisory_subject(work: Work, files: Footprint) -> Subject:
    """The first of its lines that tells of the fix, rather than of a test or a link."""
    lines = [
        work.title,
        *(part.subject.text for part in listed_parts(work)),
        work.body.partition("\n")[0].lstrip("*- "),
    ]
    for said in map(parse_subject, [*lines, *(commit.subject for commit in work.commits)]):
        if said.informative and not is_advisory_merge(said.text) and not _BESIDE_A_FIX.search(said.text):
            return replace(said, declared="breaking" if said.declared == "breaking" else "security")
    return Subject(f"Fix a vulnerability in `{files.area}`" if files.area else "Fix a vulnerability", "security")


def _names_only_a_file(subject: Subject, files: Footprint) -> bool:
    """As "Update store.go" does, which a forge's editor suggests."""
    verb, _, name = subject.text.partition(" ")
    if verb != "Update":
        return False
    sources = (change.path for change in files.shipped if classify(change.path) is Role.SOURCE)
    return any(path.rpartition("/")[2] == name for path in sources)


def _only_repeats(note: Note, title: Subject) -> bool:
    """A forge's list of every title, under a heading such as "Enhancements", says no more than the title does."""
    if not note.generated or note.section not in (None, "added", "changed"):
        return False
    return title.text.casefold().startswith(parse_subject(note.text).text.casefold().removesuffix("…"))


def _declared(work: Work, subject: Subject, files: Footprint) -> str | None:
    """A pull request with no prefix takes the weightiest of its commits', if they all have one."""
    kinds = [kind for commit in work.commits if (kind := subject_of(commit).declared)] if work.merge else []
    if "breaking" in kinds:
        return "breaking"
    if subject.declared or len(kinds) < len(work.commits) or not files.ships or says("proofreading", subject.text):
        return subject.declared
    return min(kinds, key=WEIGHT.index)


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


def _draft(
    work: Work,
    subject: Subject,
    files: Footprint,
    patch: Patch | None,
    note: Note | None,
    body: str,
    details: Sequence[str] = (),
    *,
    whole: bool = True,
) -> Draft:
    bot = is_bot(work.commits[0].author)
    sorted_as = replace(subject, text=_unquoted(subject.text))
    section = stated_section(sorted_as, body, files, bot=bot)
    if section != "breaking" and files.ships and _mends_an_advisory(work):
        section = "security"
    lines = [tidy(line) for line in note.details] if note else []
    if note and note.text:
        if not whole and section not in (*BACKGROUND, "breaking", "security") and not subject.declared:
            section = None  # the title is about more than this note
        worded = parse_subject(note.text) if len(note.text) < MAX_SUBJECT else Subject(tidy(note.text))
        if not whole and section == "docs" and not subject.declared and not says("proofreading", worded.text):
            section = None  # an edit of the documentation caught up on the changelog
        # The message's component stays, unless the words name it already.
        named = subject.component.lower() in worded.text.lower()
        sorted_as = worded if worded.component or named else replace(worded, component=subject.component)
    if note:
        section = noted_section(sorted_as, note.section, files, subject, section)
    text = sorted_as.text.rstrip(";, ") or "No description"
    advisories = _ADVISORY.findall(body) if section == "security" else []
    issues = [*subject.issues, *(note.issues if note else ()), *closed_issues(body)[::-1]]
    pull_request = work.pull_request or subject.pull_request
    references = dict.fromkeys(filter(None, [subject.pull_request, *advisories, *issues]))
    if section == "breaking":
        explained = (shorten(footer, _LONGEST_NOTE, placeholder="…") for footer in breaking_notes(body))
        lines += [tidy(footer) for footer in explained if footer]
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
        needs_review=(not sorted_as.informative or _names_only_a_file(sorted_as, files)) and section not in BACKGROUND,
        files=len({change.path for change in files.shipped}),
    )
    return Draft(entry, sorted_as, work, files, patch, note, answers_report(body))


def _unquoted(text: str) -> str:
    """`Revert "feat: add X"` reads as `Revert "Add X"`, and a revert of a revert as `Reapply "Add X"`."""
    depth = 0
    while match := _REVERT.fullmatch(text):
        depth += 1 if match[1] else 2
        inner = parse_subject(match[1] or match[2])
        text = f"{inner.component}: {inner.text}" if inner.component else inner.text
    return f'{"Revert" if depth % 2 else "Reapply"} "{text}"' if depth else text


def joined_entries(group: Sequence[Entry]) -> Entry:
    """The first, with the commits, numbers and details of all."""
    requests = dict.fromkeys(name for entry in group for name in entry.requests)
    references = dict.fromkeys(name for entry in group for name in entry.references if name not in requests)
    return dataclasses.replace(
        group[0],
        commits=tuple(dict.fromkeys(sha for entry in group for sha in entry.commits)),
        requests=tuple(requests),
        references=tuple(references),
        details=tuple(dict.fromkeys(line for entry in group for line in entry.details)),
        files=max(entry.files for entry in group),
    )
