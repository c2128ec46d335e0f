"""The commits behind a piece of code. git needs seconds for them in a long history, so they are kept."""

from dataclasses import dataclass

from repotell.engine.code.snapshot import Snapshot
from repotell.engine.documents.explain.things import Code, Folder
from repotell.engine.git.refs import Tag
from repotell.engine.ownership.blame import blamer_at
from repotell.engine.repository import Repository
from repotell.indexes.cache import digest
from repotell.indexes.fingerprint import fingerprint
from repotell.job import Job


@dataclass(frozen=True)
class Past:
    first: str | None = None
    """None where it is not known, as in a shallow clone."""
    first_path: str | None = None
    """If it was then in a file of another name."""
    recent: tuple[str, ...] = ()
    reasons: tuple[str, ...] = ()
    """The commits whose messages say most about it, best first."""
    releases: tuple[tuple[str, Tag | None], ...] = ()
    """Of the first and the latest commit."""
    held: tuple[tuple[str, int], ...] = ()
    """How many of its lines blame gives to each commit."""
    uncommitted: int = 0


def past_of(repository: Repository, job: Job, snapshot: Snapshot, thing: Code | Folder) -> Past:
    history = repository.history
    if not (head := history.resolve("HEAD")):
        return Past()

    def trace() -> Past:
        from repotell.engine.documents.explain.tracing import traced

        return traced(repository, job, snapshot, thing)

    blob = snapshot.files[thing.path].blob if thing.path in snapshot.files else None
    ignored = blamer_at(repository, head).ignored
    key = digest(thing, blob, head, history.tags(), history.shape(), repr(history.team), ignored)
    makers = ("repotell.engine.documents.explain", "repotell.engine.documents.answer", "repotell.engine.history")
    return repository.cache("pasts", Past, fingerprint(*makers)).fetch(key, trace)
