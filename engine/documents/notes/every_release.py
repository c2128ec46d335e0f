"""The facts of every release. Only those that may have changed are sorted again."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from repotell.engine.documents.notes.contributors import Authorship, spellings
from repotell.engine.documents.notes.facts import NotesFacts
from repotell.engine.documents.notes.kept import name_of, notes_cache, tagged_in
from repotell.engine.documents.notes.listed import Listed, assemble
from repotell.engine.documents.notes.sharing import Sorters
from repotell.engine.documents.notes.todays_changelog import TodaysChangelogs
from repotell.engine.documents.notes.unsorted import Habits, Unsorted
from repotell.engine.documents.notes.written import FEWEST_IN_A_WRITE_UP
from repotell.engine.git.objects import has_path
from repotell.engine.history.ancestry import Ancestry
from repotell.engine.history.people import People, Person
from repotell.engine.history.ranges import Span
from repotell.engine.repository import Repository
from repotell.errors import RequestError
from repotell.indexes.cache import digest
from repotell.job import Job

# In commits, back from HEAD. Diffs are slow to read, and today's habits say little of older releases.
_REACH_OF_DIFFS = 300
_REACH_OF_HABITS = 1000


def collect_all(
    repository: Repository, head: str, ranges: Callable[[], tuple[Ancestry, list[Span]]], path: str | None, job: Job
) -> list[NotesFacts]:
    """`ranges` waits for them to be found, so what does not need them comes first."""
    history = repository.history
    if path and not has_path(repository.git, head, path) and not history.rev_list([head], path=path, limit=1, job=job):
        raise RequestError(f"There is no {path} in this range.", "Give a path from the repository's root.")
    logs = TodaysChangelogs(repository.git, head)
    stored = notes_cache(repository, "listed", tuple[str, tuple[Listed, Authorship]])
    with Sorters(repository, logs, job) as sorters:
        if stored.is_empty():
            sorters.expect_whole_history()
        logs.read_ahead(path)
        ancestry, spans = ranges()
        releases = {name_of(r.span, r.folder): r for r in _releases(repository, spans, logs, path)}
        settings = history.shape(), repr(history.team)
        states = {name: digest(release, settings) for name, release in releases.items()}
        known = {name: found for name, (state, found) in stored.get_many(releases).items() if state == states[name]}
        for batch in sorters.sorted([release for name, release in releases.items() if name not in known], ancestry):
            fresh = {name_of(release.span, release.folder): found for release, found in batch}
            stored.put_many({name: (states[name], found) for name, found in fresh.items()})
            known |= fresh
    authorships = [known[name][1] for name in releases]
    people = People.of_signatures(repository.checkout, (one for found in authorships for one in found.signatures))
    veterans = _veterans([release.span for release in releases.values()], authorships, people, ancestry)
    return [
        assemble(repository, release.span, release.folder, known[name][0], people, before)
        for (name, release), before in zip(releases.items(), veterans, strict=True)
    ]


def _releases(
    repository: Repository, spans: Sequence[Span], logs: TodaysChangelogs, path: str | None
) -> Iterator[Unsorted]:
    tagged = {tag.commit for tag in repository.history.tags()}
    by_folder = defaultdict(list)
    for span in spans:
        by_folder[path or span.folder].append(span)
    changelogs = {folder: logs.of(folder, own) for folder, own in by_folder.items()}
    newer = 0
    for span in spans:
        folder = path or span.folder
        changelog, latest_base = changelogs[folder], by_folder[folder][0].base
        sections = logs.sections(changelog, span)
        habits = None
        if changelog and latest_base and newer <= _REACH_OF_HABITS:
            is_written_up = span.tagged and sum(len(section.items) for section in sections) >= FEWEST_IN_A_WRITE_UP
            habits = None if is_written_up else Habits(latest_base, folder, logs.blobs[changelog])
        said = digest([section.lines for section in sections])
        yield Unsorted(span, folder, changelog, said, tagged_in(span, tagged), newer <= _REACH_OF_DIFFS, habits)
        newer += len(span.shas)


def _veterans(
    spans: Sequence[Span], authorships: Sequence[Authorship], people: People, ancestry: Ancestry
) -> Iterator[set[str]]:
    """For each span, the names of those who wrote any commit before it."""
    releases_by_name: dict[str, int] = defaultdict(int)
    releases_by_person: dict[Person, int] = defaultdict(int)
    for span, found in zip(spans, authorships, strict=True):
        authors = [people.of(signature.identity) for signature in found.signatures]
        for sha, author in zip(span.shas, found.authors, strict=True):
            releases_by_person[authors[author]] |= ancestry.holders[sha]
    for person, releases in releases_by_person.items():
        for name in spellings(person):
            releases_by_name[name] |= releases
    for span in spans:
        base = ancestry.bit[span.base] if span.base else 0
        yield {name for name, releases in releases_by_name.items() if releases & base}
