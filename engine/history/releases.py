"""Which tag is meant, which came before it, and which is the latest."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property

from repotell.engine.git.refs import Tag, tags_containing
from repotell.engine.history.history import History
from repotell.engine.history.versions import Version, parse_version
from repotell.errors import UnknownName

_CANDIDATES = 5
_DOMINANT = 5


def _preference(tag: Tag) -> tuple[object, ...]:
    """Among tags of one commit, the greatest is the release's proper name."""
    version = parse_version(tag.name)
    return (0,) if version is None else (1, version.stable, not version.series, version.order, len(version.numbers))


class Releases:
    """`tags` narrows the tags considered; `is_ancestor` replaces a git call where the caller has the graph."""

    def __init__(
        self, history: History, tags: Iterable[Tag] | None = None, is_ancestor: Callable[[str, str], bool] | None = None
    ) -> None:
        self._history = history
        self._is_ancestor = is_ancestor or history.is_ancestor
        chosen = history.tags() if tags is None else tags
        self.tags = sorted(chosen, key=lambda tag: (tag.time, _preference(tag), tag.name), reverse=True)

    @cached_property
    def series(self) -> dict[str, list[tuple[Version, Tag]]]:
        """The tags that have a version, the highest first."""
        series = defaultdict(list)
        for tag in self.tags:
            if version := parse_version(tag.name):
                series[version.series].append((version, tag))
        for members in series.values():
            members.sort(key=lambda member: (member[0].order, len(member[0].numbers)), reverse=True)
        return dict(series)

    def of_package(self, path: str | None) -> "Releases":
        """In a monorepo, only the releases named after the folder `path`, if it has its own."""
        name = (path or "").rpartition("/")[2].lower()
        own = [tag for members in self.series.values() for version, tag in members if version.package == name]
        return Releases(self._history, own, self._is_ancestor) if name and own else self

    def lookup(self, written: str) -> Tag | None:
        """The one tag that someone who types `written` means: "1.2" is v1.2.0."""
        matches = self._matches(written.strip())
        return matches[0] if len(matches) == 1 else None

    def find(self, written: str) -> Tag:
        matches = self._matches(written := written.strip())
        if len(matches) == 1:
            return matches[0]
        names = [tag.name for tag in matches or self._resembling(written)][:_CANDIDATES]
        shown = written if len(written) <= 80 else f"{written[:80]}…"
        cause = f"Several packages have a release {shown}." if matches else f"There is no tag or revision {shown}."
        remedy = (
            f"Did you mean {', '.join(names)}?" if names else "This repository has no tags; try `git fetch --tags`."
        )
        raise UnknownName("unknown-tag", cause, remedy, names)

    def _matches(self, written: str) -> list[Tag]:
        for spell in (str, str.casefold):
            if exact := [tag for tag in self.tags if spell(tag.name) == spell(written.removeprefix("refs/tags/"))]:
                return exact
        wanted = parse_version(written) if len(written) < 200 else None
        if wanted is None:
            return []
        matches = {}
        for name, members in self.series.items():
            if not wanted.series or wanted.package == members[0][0].package != "":
                same = [
                    (version.numbers == wanted.numbers, tag)
                    for version, tag in members
                    if version.order == wanted.order
                ]
                if same:
                    matches[name] = max(same, key=lambda match: match[0])[1]
        # A bare number means the project itself, not one of its side packages.
        sizes = sorted(((len(self.series[name]), name) for name in matches), reverse=True)
        if "" in matches or (len(sizes) > 1 and sizes[0][0] >= _DOMINANT * sizes[1][0]):
            return [matches.get("") or matches[sizes[0][1]]]
        return list(matches.values())

    def _resembling(self, written: str) -> list[Tag]:
        from rapidfuzz import fuzz

        written = written[:200].lower()
        wanted = parse_version(written)

        def distance(tag: Tag) -> tuple[object, ...]:
            version = parse_version(tag.name)
            if not wanted or not version:
                return (1, -fuzz.ratio(written, tag.name.lower()) // 25)
            # Past the first number that differs, the nearest is the last of a lower line or the first of a higher.
            gaps = [have - want for have, want in zip(version.order[0], wanted.order[0], strict=False)]
            first = next((at for at, gap in enumerate(gaps) if gap), 0)
            nearness = [*map(abs, gaps[: first + 1]), *(gap if gaps[first] > 0 else -gap for gap in gaps[first + 1 :])]
            return (0, version.package != wanted.package, not version.stable and wanted.stable, nearness)

        return sorted(self.tags, key=distance)

    def latest(self, start: str | None = None) -> Tag | None:
        """The release nearest to `start`, or HEAD, among its ancestors. A tag with no version is a last resort."""
        start = start or self._history.head()
        versioned = [tag for tag in self.tags if parse_version(tag.name)]
        return self._nearest(start, versioned) or self._nearest(start, self.tags)

    def _nearest(self, start: str, tags: Sequence[Tag]) -> Tag | None:
        by_commit = {tag.commit: tag for tag in reversed(tags)}
        first = self._history.first_among(start, by_commit) if tags else None
        if first is None:
            return None
        # Dates can mislead, but anything nearer than that tag lies outside its history.
        since = {first: self._history.rev_list([start, f"^{first}"])}
        rivals = [sha for sha in since[first] if sha in by_commit]
        while rivals:
            rival = rivals.pop(0)
            since[rival] = self._history.rev_list([start, f"^{rival}"])
            outside = set(since[rival])
            rivals = [sha for sha in rivals if sha in outside]
        return by_commit[min(since, key=lambda sha: len(since[sha]))]

    def previous(self, tag: Tag) -> Tag | None:
        """The release that `tag` is compared with."""
        version = parse_version(tag.name)
        if version is None:
            return self._nearest(tag.commit, [other for other in self.tags if other.commit != tag.commit])
        members = self.series[version.series]
        # A moving alias such as v1 stands for the fuller version on its commit.
        depth = len(version.numbers)
        aliased = (
            v for v, t in members if t.commit == tag.commit and v.numbers[:depth] == version.numbers != v.numbers
        )
        version = next(aliased, version)
        order = version.order
        for candidate, other in members:
            if (candidate.stable or not version.stable) and candidate.order < order and self._is_earlier(other, tag):
                return other
        return None

    def _is_earlier(self, one: Tag, other: Tag) -> bool:
        if one.commit == other.commit:
            return False
        if one.time < other.time:
            return not self._is_ancestor(other.commit, one.commit)
        return self._is_ancestor(one.commit, other.commit)

    def in_order(self, one: Tag, other: Tag) -> tuple[Tag, Tag]:
        """The older, then the newer."""
        first, second = parse_version(one.name), parse_version(other.name)
        if first and second and first.series == second.series:
            return (one, other) if first.order <= second.order else (other, one)
        return (other, one) if self._is_earlier(other, one) else (one, other)

    def first_containing(self, commit: str) -> Tag | None:
        """The first release that shipped a commit: a stable one if there is any."""
        names = tags_containing(self._history.git, commit)
        holders = [tag for tag in self.tags if tag.name in names]
        for rank in ((1, True), (1,), ()):
            if kept := [tag for tag in holders if _preference(tag)[: len(rank)] == rank]:
                return min(kept, key=lambda tag: tag.time)
        return None
