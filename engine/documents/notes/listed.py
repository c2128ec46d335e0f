"""What became of a release's commits, and the facts that follow from it."""

from collections.abc import Set
from dataclasses import dataclass

from repotell.engine.documents.notes.contributors import Credits, contributors
from repotell.engine.documents.notes.facts import Entry, NotesFacts, Omission
from repotell.engine.history.people import People
from repotell.engine.history.ranges import Span
from repotell.engine.repository import Repository


@dataclass(frozen=True)
class Listed:
    entries: tuple[Entry, ...]
    omitted: tuple[Omission, ...]
    credits: Credits


def assemble(
    repository: Repository, span: Span, path: str | None, listed: Listed, people: People, veterans: Set[str]
) -> NotesFacts:
    return NotesFacts(
        project=repository.name,
        from_=span.from_,
        to=span.to,
        tagged=span.tagged,
        day=span.day,
        period=span.period,
        path=path,
        commits=len(span.shas),
        entries=listed.entries,
        omitted=listed.omitted,
        contributors=contributors(listed.credits, people, set() if repository.history.shallow else veterans),
    )
