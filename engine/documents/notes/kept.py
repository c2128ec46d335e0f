"""Keeps what was found for a range, for as long as nothing that it rests on changes."""

from collections.abc import Callable, Set
from dataclasses import dataclass
from typing import TypeVar

from repotell.engine.code.outlines import outlines_fingerprint
from repotell.engine.documents.notes.facts import NotesFacts
from repotell.engine.history.people import People
from repotell.engine.history.ranges import Span
from repotell.engine.repository import Repository
from repotell.indexes.cache import Cache, digest
from repotell.job import Event, Job, Notice

T = TypeVar("T")

MAKERS = (
    "repotell.engine.code",
    "repotell.engine.code.api",
    "repotell.engine.code.imports",
    "repotell.engine.code.readers",
    "repotell.engine.documents.notes",
    "repotell.engine.documents.notes.changelogs",
    "repotell.engine.forges",
    "repotell.engine.git",
    "repotell.engine.history",
    "repotell.engine.team",
    "repotell.engine.text",
    "repotell.indexes.history",
    "notes/",
)


@dataclass(frozen=True)
class _Kept:
    state: str
    releases: list[str]
    """The key of each, so that a commit need not write all the others again."""
    warnings: list[str]


def notes_cache(repository: Repository, kind: str, value_type: type[T], *other_makers: str) -> Cache[T]:
    return repository.cache(kind, value_type, outlines_fingerprint(*MAKERS, *other_makers))


def name_of(span: Span, path: str | None) -> str:
    """Stays the same as the range's ends move, so that a new result takes the place of the old."""
    return digest(span.period or span.from_, span.to, path)


def tagged_in(span: Span, tagged: Set[str]) -> list[str]:
    """A branch that holds a release is not one change. Tags outside the range do not matter."""
    return [sha for sha in span.shas if sha in tagged]


def kept_facts(
    repository: Repository, name: str, asked: object, find: Callable[[Job], list[NotesFacts]], job: Job
) -> list[NotesFacts]:
    """`asked` is what the facts rest on, apart from the repository's settings. Warnings are given each time."""
    checkout, cache = repository.checkout, notes_cache(repository, "notes", _Kept)
    settings = People.mailmap_state(checkout), repr(repository.history.team)
    state = digest(asked, settings, repository.name, repository.history.shape())
    kept = cache.get(name)
    stored, earlier = notes_cache(repository, "facts", NotesFacts), set(kept.releases if kept else ())
    if kept and kept.state == state:
        found = stored.get_many(earlier)
        if found.keys() == earlier:
            for warning in kept.warnings:
                job.warn(warning)
            return [found[key] for key in kept.releases]
        earlier = set(found)

    def pass_on(event: Event) -> None:
        if isinstance(event, Notice):
            job.warn(event.message, event.action)
        else:
            job.emit(event)

    finding = Job(pass_on)  # the caller's job would not note a warning that it has given before
    with job.on_cancel(finding.cancel):
        releases = find(finding)
    keys = [digest(name, facts) for facts in releases]
    stored.put_many({key: facts for key, facts in zip(keys, releases, strict=True) if key not in earlier})
    cache.put(name, _Kept(state, keys, finding.warnings))
    stored.remove(earlier.difference(keys))
    return releases
