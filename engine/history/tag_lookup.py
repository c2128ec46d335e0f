"""The tag that someone means by what they type, or the nearest to it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property

from repotell.engine.git.refs import Tag
from repotell.engine.history.versions import Version, parse_version
from repotell.errors import UnknownName

_CANDIDATES = 5
_DOMINANT = 5


def by_series(tags: Iterable[Tag]) -> dict[str, list[tuple[Version, Tag]]]:
    """The tags that have a version, the highest first."""
    series = defaultdict(list)
    for tag in tags:
        if version := parse_version(tag.name):
            series[version.series].append((version, tag))
    for members in series.values():
        members.sort(key=lambda member: (member[0].order, len(member[0].numbers)), reverse=True)
    return dict(series)


class TagLookup:
    def __init__(self, tags: Sequence[Tag]) -> None:
        self.tags = tags

    @cached_property
    def series(self) -> dict[str, list[tuple[Version, Tag]]]:
        return by_series(self.tags)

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
