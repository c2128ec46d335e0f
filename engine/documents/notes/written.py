"""What a project's changelog says of a release, as the file stands at the end of the range."""

import re
from collections import Counter
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from repotell.engine.documents.notes.changelogs.items import Item
from repotell.engine.documents.notes.changelogs.outline import BULLET
from repotell.engine.documents.notes.changelogs.reader import ChangelogText, Release, read_changelog
from repotell.engine.documents.notes.news import MOST_LINES, Note, note_of
from repotell.engine.git.objects import read_file
from repotell.engine.git.runner import Git
from repotell.engine.history.ranges import Span
from repotell.engine.history.versions import parse_version
from repotell.engine.text.paths import Role, classify, is_news_fragment, within
from repotell.indexes.history import Commit

_MOST_FILES = 8
FEWEST_IN_A_WRITE_UP = 5
_OF_PEOPLE = re.compile(r"(?i)contributors?\b|thanks|credits|authors|acknowledg|committers")


@dataclass(frozen=True)
class Written:
    """`files` are the changelogs that could be read. `finished` says that one has the release under its number."""

    notes: tuple[Note, ...] = ()
    files: frozenset[str] = frozenset()
    finished: bool = False

    @property
    def shows_their_choice(self) -> bool:
        """If so, there is no need to guess it from earlier releases."""
        return self.finished and len(self.notes) >= FEWEST_IN_A_WRITE_UP


def changelog_paths(commits: Iterable[Commit], folder: str | None) -> list[str]:
    """The changelogs that these commits edit, the busiest first."""
    edits = Counter(
        change.path
        for commit in commits
        for change in commit.changes
        if classify(change.path) is Role.CHANGELOG and change.new_blob and within(change.path, folder)
    )
    return [path for path, _ in edits.most_common() if not is_news_fragment(path)][:_MOST_FILES]


def changelog_at(git: Git, commit: str, path: str) -> ChangelogText | None:
    """None unless it names a release."""
    changelog = read_changelog(read_file(git, commit, path) or "", path)
    return changelog if changelog.releases else None


def written_for(git: Git, span: Span, commits: Sequence[Commit], folder: str | None) -> Written:
    notes, files, finished = dict[str, Note](), set(), False
    paths = changelog_paths(commits, folder)
    for path in paths:
        if changelog := changelog_at(git, span.target, path):
            earlier = read_file(git, span.base, path) if span.base else None
            known = {line.rstrip() for line in (earlier or "").split("\n")}
            for release in _releases_of(span, changelog, known, alone=len(paths) == 1):
                found = list(notes_in(release, path, known))
                notes = {note.text or note.origin: note for note in found} | notes
                finished = finished or bool(found and not release.unreleased)
            files.add(path)
    return Written(tuple(notes.values()), frozenset(files), finished)


def _releases_of(span: Span, changelog: ChangelogText, known: Container[str], *, alone: bool) -> Iterator[Release]:
    """Those above the last one that had shipped. Beside other changelogs, its numbers may not be those of the tags."""
    own = changelog.release(span.to) if span.tagged else None
    start = parse_version(span.from_ or "")
    follows_tags = alone or bool(span.from_ and changelog.release(span.from_))
    releases = changelog.newest_first
    for release in releases[releases.index(own) if own else 0 :]:
        if release is not own and not release.unreleased:
            if changelog.outline.lines[release.heading.line] in known or not span.base:
                return
            if follows_tags and start and release.version and release.version.order <= start.order:
                return
        yield release


def notes_in(release: Release, path: str, known: Container[str]) -> Iterator[Note]:
    lines = release.outline.lines
    for section in release.sections:
        if _OF_PEOPLE.search(section.title):
            continue
        for item in section.items:
            if all(line in known for line in lines[item.start : item.end]):
                continue
            note = note_of(item.text, section.kind, f"item {path}:{item.start}", item.numbers, _nested(release, item))
            if note and note.text:
                yield replace(note, file=path)


def _nested(release: Release, item: Item) -> list[str]:
    """The points listed beneath an item."""
    points: list[str] = []
    open_point = False
    for at in range(item.start + 1, item.end):
        line = release.outline.lines[at]
        if not line or at in release.outline.inert:
            open_point = False
        elif BULLET.match(line):
            points.append(BULLET.sub("", line, count=1))
            open_point = True
        elif open_point:
            points[-1] += f" {line.strip()}"
    return points[: 2 * MOST_LINES]
