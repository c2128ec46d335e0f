"""What the changelogs at HEAD say of each release, which saves reading each release's own."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from repotell.engine.documents.notes.changelogs.reader import Release
from repotell.engine.documents.notes.written import Written, changelog_at, notes_in
from repotell.engine.git.objects import tree_files
from repotell.engine.git.runner import Git
from repotell.engine.history.ranges import Span
from repotell.engine.history.versions import Version, parse_version
from repotell.engine.text.paths import Role, classify, is_news_fragment, within

_MOST_COMPARED = 20
_READ_AHEAD = 2
_UNRELEASED = "unreleased"


class TodaysChangelogs:
    """Reads each file once."""

    def __init__(self, git: Git, head: str) -> None:
        self._git = git
        self.head = head
        self._read: dict[str, dict[object, list[Release]]] = {}

    @cached_property
    def blobs(self) -> dict[str, str]:
        """By path, the shallowest first."""
        logs = (file for file in tree_files(self._git, self.head) if classify(file.path) is Role.CHANGELOG)
        ranked = sorted(logs, key=lambda file: file.path.count("/"))
        return {file.path: file.blob for file in ranked if not is_news_fragment(file.path)}

    def read_ahead(self, folder: str | None) -> None:
        """Those that `of` is likely to look at, for a time when there is nothing else to do."""
        for path in self._within(folder)[:_READ_AHEAD]:
            self._releases(path)

    def of(self, folder: str | None, spans: Sequence[Span]) -> str:
        """The path of the one in that folder that has most of these releases, or empty."""
        best, most = "", 0
        for path in self._within(folder)[:_MOST_COMPARED]:
            if (held := sum(bool(self.sections(path, span)) for span in spans)) > most:
                best, most = path, held
            if most > len(spans) / 2:
                break
        return best

    def sections(self, path: str, span: Span) -> list[Release]:
        """The release's own, and those of its pre-releases."""
        if not span.tagged:
            return self._releases(path).get(_UNRELEASED, [])
        version = parse_version(span.to)
        return self._releases(path).get(_release_of(version), []) if version else []

    def written(self, path: str, span: Span) -> Written:
        if not (sections := self.sections(path, span)):
            return Written()
        notes = tuple(note for release in sections for note in notes_in(release, path, ()))
        return Written(notes, frozenset([path] if notes else ()), span.tagged)

    def _within(self, folder: str | None) -> list[str]:
        return [path for path in self.blobs if within(path, folder)]

    def _releases(self, path: str) -> dict[object, list[Release]]:
        if path not in self._read:
            self._read[path] = self._by_version(path) if path else {}
        return self._read[path]

    def _by_version(self, path: str) -> dict[object, list[Release]]:
        found: dict[object, list[Release]] = defaultdict(list)
        if changelog := changelog_at(self._git, self.head, path):
            for release in changelog.newest_first:
                if version := release.version:
                    found[_release_of(version)].append(release)
            if changelog.unreleased:
                found[_UNRELEASED].append(changelog.unreleased)
        return found


def _release_of(version: Version) -> object:
    """Equal for 1.2.0 and 1.2.0rc1, but 1.2.0.post1 is a release of its own."""
    return version.order if version.follows_its_numbers else version.order[0]
