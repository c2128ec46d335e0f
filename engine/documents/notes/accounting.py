"""Accounts for each commit of a range: it is in an entry, or left out for a stated reason."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from repotell.engine.documents.notes.chores import is_release_chore
from repotell.engine.documents.notes.entries import Draft, drafts
from repotell.engine.documents.notes.facts import Entry, Omission, in_section_order
from repotell.engine.documents.notes.footprint import Footprint, footprint
from repotell.engine.documents.notes.matching import match
from repotell.engine.documents.notes.news import Note
from repotell.engine.documents.notes.patches import Patch, patch_of
from repotell.engine.documents.notes.repeats import merged
from repotell.engine.documents.notes.written import Written
from repotell.engine.git.runner import Git
from repotell.engine.history.changesets import bump_of, declared_bumps
from repotell.engine.history.folders import outside
from repotell.engine.history.graph import Graph
from repotell.engine.history.pull_requests import Work, pieces_of_work, work_of
from repotell.engine.history.reverts import reverted
from repotell.engine.history.skipping import skipped
from repotell.engine.history.squashes import listed_parts
from repotell.engine.team import Skip
from repotell.indexes.history import Commit


@dataclass(frozen=True)
class Remainder:
    """The work that still stands, and why the other commits do not."""

    graph: Graph
    pieces: list[tuple[Work, Footprint]]
    reasons: Mapping[str, str]
    bumps: Mapping[str, str]
    """By changeset, as `declared_bumps` gives them."""


@dataclass(frozen=True)
class Account:
    """`drafts` come oldest first, and `reasons` are for the commits that are in none."""

    graph: Graph
    drafts: list[Draft]
    reasons: Mapping[str, str]

    def entries(self) -> tuple[Entry, ...]:
        return in_section_order(merged([draft.entry for draft in self.drafts]))

    def omitted(self) -> tuple[Omission, ...]:
        listed = {sha for draft in self.drafts for sha in draft.entry.commits}
        unlisted = (commit for commit in reversed(self.graph.commits) if commit.sha not in listed)
        return tuple(Omission(commit.sha, self.reasons.get(commit.sha, "merge"), commit.subject) for commit in unlisted)


def net_work(
    git: Git, graph: Graph, released: Collection[str], tagged: Collection[str], path: str | None, skip: Skip
) -> Remainder:
    reasons = dict.fromkeys(released, "already-released")
    bumps = declared_bumps(git, graph, path)
    if path:
        declared = {commit.sha for commit in graph.commits if bump_of([commit], bumps)}
        reasons |= dict.fromkeys(outside(git, graph, path) - declared, "outside-path")
    reasons |= dict.fromkeys(reverted(graph, reasons), "reverted")
    reasons = dict.fromkeys(skipped(graph, skip), "skipped") | reasons
    works = pieces_of_work(graph, reasons, tagged)
    return Remainder(graph, [(work, footprint(work.commits)) for work in works], reasons, bumps)


def account(
    net: Remainder, added: Mapping[str, Sequence[Note]], written: Written, patches: Mapping[str, Patch]
) -> Account:
    """`added` are the changelog's lines by the commit that added them, and `written` is how it stands in the end."""
    reasons, found = dict(net.reasons), list[Draft]()
    pieces = []
    for work, files in _unbundled(net.pieces):
        patch = patch_of(work.commits, patches)
        if is_release_chore(work, files, patch):
            found += _under_a_releases_title(work, files, patch)
            reasons.update((commit.sha, "release") for commit in work.commits)
        else:
            pieces.append((work, files, patch))
    if net.bumps:
        added = {c.sha: list(_for_the_package(added.get(c.sha, ()), net.bumps)) for c in net.graph.commits}
    matched = match([(work, files) for work, files, _ in pieces], added, written, net.graph.commits)
    for (work, files, patch), notes in zip(pieces, matched.notes, strict=True):
        bump = bump_of(work.commits, net.bumps)
        found += [_with_bump(draft, bump) for draft in drafts(work, files, patch, notes)]
    for note in matched.loose if net.graph.commits else ():
        (draft,) = drafts(Work(note.text, "", (_writer(net.graph, note),)), footprint([]), None, [note])
        found.append(draft.with_entry(traced=False))
    return Account(net.graph, found, reasons)


def _for_the_package(notes: Sequence[Note], bumps: Mapping[str, str]) -> Iterator[Note]:
    """A changeset says nothing of a package that it does not name, and what breaks one need not break another."""
    for note in notes:
        bump = bumps.get(note.name)
        if bump is None or bump == "major":
            yield note
        elif bump:
            yield replace(note, section=None)


def _with_bump(draft: Draft, bump: str) -> Draft:
    if not bump:
        return draft
    section = "changed" if (bump, draft.entry.section) == ("patch", "breaking") else draft.entry.section
    return draft.with_entry(section=section, bump=bump)


def _unbundled(pieces: Iterable[tuple[Work, Footprint]]) -> Iterator[tuple[Work, Footprint]]:
    """A branch under a release's title may hold real changes."""
    for work, files in pieces:
        if work.merge and len(work.commits) > 1 and files.ships and is_release_chore(work, files, None):
            for commit in work.commits:
                yield replace(work_of(commit), pull_request=work.pull_request), footprint([commit])
        else:
            yield work, files


def _under_a_releases_title(work: Work, files: Footprint, patch: Patch | None) -> list[Draft]:
    """So may a squash that lists them."""
    if not (files.ships and work.pull_request and len(listed_parts(work)) > 1) or (patch and patch.sets_version):
        return []
    inner = drafts(work, files, patch, [], bare=True)
    return [draft for draft in inner if not is_release_chore(replace(work, title=draft.entry.text), files, None)]


def _writer(graph: Graph, note: Note) -> Commit:
    """An item that fits no work stands for the last commit to edit its file."""
    editors = (c for c in reversed(graph.commits) if any(change.path == note.file for change in c.changes))
    return next(editors, graph.commits[-1])
