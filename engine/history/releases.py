"""A repository's releases: which is the latest, and which one each is compared with."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice

from repotell.engine.git.refs import Tag, tags_containing
from repotell.engine.history.history import History
from repotell.engine.history.lineage import holding, merged_in_with, shipped_beside
from repotell.engine.history.packages import Packages
from repotell.engine.history.release_tags import release_tags
from repotell.engine.history.tag_lookup import TagLookup, by_series
from repotell.engine.history.versions import Version, parse_version
from repotell.engine.text.paths import within

_MOST_ASKED = 40
"""How many tags git is asked about, one at a time, before a search gives up."""


def _preference(tag: Tag) -> tuple[object, ...]:
    """Among tags of one commit, the greatest is the release's proper name."""
    version = parse_version(tag.name)
    return (0,) if version is None else (1, version.stable, not version.series, version.order, len(version.numbers))


def _newest_first(tags: Iterable[Tag]) -> list[Tag]:
    return sorted(tags, key=lambda tag: (tag.time, _preference(tag), tag.name), reverse=True)


def line_of(tag: Tag) -> str | None:
    version = parse_version(tag.name)
    return version.line if version else None


class Releases:
    """`tags` are taken for the releases if given, and then `is_ancestor` may replace git, on the caller's graph."""

    def __init__(
        self, history: History, tags: Iterable[Tag] | None = None, is_ancestor: Callable[[str, str], bool] | None = None
    ) -> None:
        self._history = history
        self._graph = is_ancestor
        self._is_ancestor = is_ancestor or history.is_ancestor
        self._given = tags is not None
        self._foreign: set[str] = set()
        self.every = _newest_first(history.tags() if tags is None else tags)
        """Releases or not, since any tag may be asked for by name."""
        self._names = TagLookup(self.every)

    @cached_property
    def tags(self) -> list[Tag]:
        """The releases, newest first."""
        return self.every if self._given else release_tags(self.every, self._history.team, self._is_ours)

    @property
    def stated(self) -> bool:
        """Whether the team lists its release tags."""
        return bool(self._history.team.releases.tags)

    @cached_property
    def series(self) -> dict[str, list[tuple[Version, Tag]]]:
        return by_series(self.tags)

    @cached_property
    def lines(self) -> dict[str, list[tuple[Version, Tag]]]:
        """The releases of the project ("") and of each package, the highest first."""
        lines: dict[str, list[tuple[Version, Tag]]] = defaultdict(list)
        for members in self.series.values():
            lines[members[0][0].line] += members
        for members in lines.values():
            members.sort(key=lambda member: (member[0].order, len(member[0].numbers)), reverse=True)
        return dict(lines)

    @cached_property
    def packages(self) -> Packages:
        return Packages(self._history.git, self._history.team, self._history.tags() if self._given else self.every)

    def _is_ours(self, tag: Tag) -> bool:
        return self.packages.is_the_project(line_of(tag) or "") or self.packages.folder(tag) is not None

    def of_package(self, path: str | None) -> "Releases":
        """In a monorepo, only the releases of the package that `path` is or lies in, if it has its own."""
        if not path:
            return self
        name = path.rpartition("/")[2].lower()
        head = self._history.head()
        folders = {line: self.packages.folder(members[0][1], head) or "" for line, members in self.lines.items()}
        holder = max((folder for folder in folders.values() if within(path, folder)), key=len, default="")
        lines = [line for line, folder in folders.items() if folder == holder] if holder else []
        own = [
            tag
            for line, members in self.lines.items()
            for version, tag in members
            if line in lines or (not lines and version.package == name)
        ]
        return Releases(self._history, own, self._graph) if own else self

    def lookup(self, written: str) -> Tag | None:
        return self._names.lookup(written) or TagLookup(self.tags).lookup(written)

    def find(self, written: str) -> Tag:
        return self.lookup(written) or self._names.find(written)

    def latest(self, start: str | None = None) -> Tag | None:
        """The last release to ship work of `start`, or HEAD. A tag with no version is a last resort."""
        start = start or self._history.head()
        versioned = [tag for tag in self.tags if parse_version(tag.name)]
        nearest = self._nearest(start, versioned)
        if nearest and len(self.lines) > 1 and nearest.commit != start and self.packages.folder(nearest):
            nearest = self._nearest(start, self._of_the_project()) or nearest
        if not self._graph and (higher := self._higher(nearest)):
            nearest = shipped_beside(self._history, start, nearest, higher) or nearest
        return nearest or self._nearest(start, self.tags)

    def _of_the_project(self) -> list[Tag]:
        """Its own releases, as against its packages'. They have ended if a package took over their numbering."""
        named = [
            tag for line, members in self.lines.items() if self.packages.is_the_project(line) for _, tag in members
        ]
        if not (own := self.lines.get("")):
            return named
        last, last_tag = max(own, key=lambda member: member[1].time)
        firsts = (members[-1] for line, members in self.lines.items() if line)
        if any(tag.time > last_tag.time and version.order >= last.order for version, tag in firsts):
            return named
        return [tag for _, tag in own]

    def _higher(self, tag: Tag | None) -> list[Tag]:
        version = parse_version(tag.name) if tag else None
        if version is None:
            return [other for members in self.lines.values() for _, other in members if other.name not in self._foreign]
        return [
            other
            for later, other in self.lines[version.line]
            if later.order > version.order and later.scheme is version.scheme and other.name not in self._foreign
        ]

    def _nearest(self, start: str, tags: Sequence[Tag]) -> Tag | None:
        while nearest := self._nearest_of(start, [tag for tag in tags if tag.name not in self._foreign]):
            if not self._is_foreign(nearest, start):
                return nearest
        return None

    def _is_foreign(self, tag: Tag, start: str) -> bool:
        if not self._graph and tag.name not in self._foreign and tag.commit != start:
            self._foreign |= merged_in_with(self._history, tag, start, self.tags)
        return tag.name in self._foreign

    def _nearest_of(self, start: str, tags: Sequence[Tag]) -> Tag | None:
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
            return self._shipped_before(tag)
        members = self.lines.get(version.line, [])
        if (version, tag) not in members:  # a build is compared with the build before
            builds = [other for _, other in self._names.series.get(version.series, [])]
            return Releases(self._history, {tag, *builds}, self._graph).previous(tag) or self._shipped_before(tag)
        # A moving alias such as v1 stands for the fuller version on its commit.
        depth = len(version.numbers)
        aliased = (
            v for v, t in members if t.commit == tag.commit and v.numbers[:depth] == version.numbers != v.numbers
        )
        version = next(aliased, version)
        members = [(other, its) for other, its in members if other.stable or not version.stable]
        lower = next(self._earlier((its for other, its in members if other.order < version.order), tag), None)
        return self._in_between(lower, tag, [its for _, its in members]) or lower or self._continued(version, tag)

    def _shipped_before(self, tag: Tag) -> Tag | None:
        return self._nearest(tag.commit, [other for other in self.tags if other.commit != tag.commit])

    def _earlier(self, candidates: Iterable[Tag], tag: Tag) -> Iterator[Tag]:
        return (one for one in candidates if self._is_earlier(one, tag) and not self._is_foreign(one, tag.commit))

    def _in_between(self, lower: Tag | None, tag: Tag, line: Sequence[Tag]) -> Tag | None:
        """A release that its number misplaces: the numbering began again, or changed between dates and versions."""
        ends = (tag.commit, lower.commit if lower else "")
        since = lower.time if lower else 0
        meanwhile = [one for one in line if since <= one.time <= tag.time and one.commit not in ends]
        for one in islice(_newest_first(meanwhile), _MOST_ASKED):
            follows = lower is None or self._is_ancestor(lower.commit, one.commit)
            if follows and self._is_ancestor(one.commit, tag.commit) and not self._is_foreign(one, tag.commit):
                return one
        return None

    def _continued(self, version: Version, tag: Tag) -> Tag | None:
        """For the first of a series: the last release under an earlier prefix, which ended there."""
        lasts = []
        for line, members in self.lines.items():
            goes_on = any(its.time >= tag.time and other.order >= version.order for other, its in members)
            before = (its for other, its in members if its.time <= tag.time and (other.stable or not version.stable))
            if line != version.line and not goes_on and (last := next(self._earlier(before, tag), None)):
                lasts.append(last)
        return next((last for last in _newest_first(lasts) if self._releases_the_same(last, version, tag)), None)

    def _releases_the_same(self, last: Tag, version: Version, tag: Tag) -> bool:
        older, theirs, ours = parse_version(last.name), self.packages.folder(last), self.packages.folder(tag)
        if older is None or older.order == version.order or theirs not in (None, ours):
            return False
        # A new package starts its own count, and has no earlier release.
        counts_on = older.order < version.order and version.numbers[0] - older.numbers[0] <= 1
        return ours is None or counts_on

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

    def later_holder(self, commit: str, base: str | None) -> Tag | None:
        """The first release after `base`, of the same project or package, that has `commit`."""
        before = parse_version(base or "")
        line = self.lines.get(before.line, []) if before else [m for members in self.lines.values() for m in members]
        later = [
            tag for version, tag in reversed(line) if version.stable and (not before or version.order > before.order)
        ]
        names = holding(self._history, commit, later)
        return next((tag for tag in later if tag.name in names), None)

    def first_containing(self, commit: str) -> Tag | None:
        """The first release that shipped a commit: a stable one if there is any."""
        names = tags_containing(self._history.git, commit)
        holders = [tag for tag in self.tags if tag.name in names]
        for rank in ((1, True), (1,), ()):
            if kept := [tag for tag in holders if _preference(tag)[: len(rank)] == rank]:
                return min(kept, key=lambda tag: tag.time)
        return None
