"""Accounts for each commit of a range: it is in an entry, or left out for a stated reason."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

from repotell.engine.documents.notes.chores import is_release_chore
from repotell.engine.documents.notes.entries import Draft, drafts, merged
from repotell.engine.documents.notes.facts import Entry, Omission, in_section_order
from repotell.engine.documents.notes.footprint import Footprint, footprint
from repotell.engine.documents.notes.news import Note
from repotell.engine.git.runner import Git
from repotell.engine.history.folders import outside
from repotell.engine.history.graph import Graph
from repotell.engine.history.pull_requests import Work, pieces_of_work
from repotell.engine.history.reverts import reverted
from repotell.engine.history.skipping import skipped
from repotell.engine.history.squashes import listed_parts
from repotell.engine.team import Skip


@dataclass(frozen=True)
class Remainder:
    """The work that still stands, and why the other commits do not."""

    graph: Graph
    pieces: list[tuple[Work, Footprint]]
    reasons: Mapping[str, str]


@dataclass(frozen=True)
class Account:
    drafts: list[Draft]
    omitted: tuple[Omission, ...]

    def unsized_blobs(self) -> set[str]:
        return {blob for draft in self.drafts if not draft.entry.section for blob in draft.files.blobs()}

    def entries(self, sizes: Mapping[str, int]) -> tuple[Entry, ...]:
        return in_section_order(merged([draft.settled(sizes) for draft in self.drafts]))


def net_work(
    git: Git, graph: Graph, released: Collection[str], tagged: Collection[str], path: str | None, skip: Skip
) -> Remainder:
    reasons = dict.fromkeys(released, "already-released")
    if path:
        reasons |= dict.fromkeys(outside(git, graph, path), "outside-path")
    reasons |= dict.fromkeys(reverted(graph, reasons), "reverted")
    reasons = dict.fromkeys(skipped(graph, skip), "skipped") | reasons
    works = pieces_of_work(graph, reasons, tagged)
    return Remainder(graph, [(work, footprint(work.commits)) for work in works], reasons)


def account(net: Remainder, notes: Mapping[str, Sequence[Note]]) -> Account:
    reasons = dict(net.reasons)
    found = [draft for work, files in net.pieces for draft in _drafts_of(work, files, notes, reasons)]
    listed = {sha for draft in found for sha in draft.entry.commits}
    unlisted = (commit for commit in reversed(net.graph.commits) if commit.sha not in listed)
    return Account(found, tuple(Omission(c.sha, reasons.get(c.sha, "merge"), c.subject) for c in unlisted))


def _drafts_of(
    work: Work, files: Footprint, notes: Mapping[str, Sequence[Note]], reasons: dict[str, str]
) -> list[Draft]:
    if not is_release_chore(work, files):
        return drafts(work, files, notes)
    # Under a release's title there may be real changes: a branch of them, or a squash that lists them.
    if work.merge and len(work.commits) > 1 and files.ships:
        singles = (replace(work, title=c.subject, body=c.body, commits=(c,), merge=None) for c in work.commits)
        return [draft for single in singles for draft in _drafts_of(single, footprint(single.commits), notes, reasons)]
    if files.ships and work.pull_request and len(listed_parts(work)) > 1:
        inner = drafts(work, files, notes, bare=True)
        if real := [draft for draft in inner if not is_release_chore(replace(work, title=draft.entry.text), files)]:
            return real
    reasons.update((commit.sha, "release") for commit in work.commits)
    return []
