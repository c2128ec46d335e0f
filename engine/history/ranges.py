"""Which commits a request for notes covers. Reachability decides, never dates."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

from repotell.engine.git.refs import Tag
from repotell.engine.history.history import History
from repotell.engine.history.releases import Releases
from repotell.engine.history.versions import parse_version
from repotell.engine.text.templates import day
from repotell.errors import RequestError
from repotell.job import Job

HEAD = "HEAD"


@dataclass(frozen=True)
class Span:
    """`from_` and `to` are the ends as shown, `base` and `target` their commits, and `shas` what lies between."""

    from_: str | None
    to: str
    base: str | None
    target: str
    shas: tuple[str, ...]
    tagged: bool = False
    day: str = ""
    period: str = ""
    folder: str | None = None
    """That of the package whose tag was asked for."""


def _span(start: Tag | None, end: Tag, shas: Sequence[str], period: str = "") -> Span:
    """A revision that is not a tag comes as a `Tag` with no day."""
    base = (start.name, start.commit) if start else (None, None)
    return Span(base[0], end.name, base[1], end.commit, tuple(shas), bool(end.day), end.day, period)


def _between(history: History, start: Tag | None, end: Tag, job: Job, period: str = "") -> Span:
    return _span(start, end, history.rev_list([end.commit, *([f"^{start.commit}"] if start else [])], job=job), period)


def resolve_range(history: History, written: str | None, job: Job, path: str | None = None) -> Span:
    head = Tag(HEAD, history.head(), 0, "")
    every = Releases(history)
    releases = every.of_package(path)

    def revision(name: str, *, version_first: bool = False) -> Tag:
        """In `A..B` a branch named 1.2 is that branch, as it is to git. Alone, it is the release."""
        tag = releases.lookup(name) or every.lookup(name)
        if tag and (version_first or tag.name == name):
            return tag
        if commit := history.resolve(HEAD if name.upper() == HEAD else name):
            return tag if tag and tag.commit == commit else Tag(HEAD if name.upper() == HEAD else name, commit, 0, "")
        return tag or (name.lower() == "latest" and releases.latest()) or every.find(name)

    written = (written or "").strip().replace("…", "..").replace("...", "..")
    first, dots, second = (part.strip() for part in written.partition(".."))
    if dots:
        start, end = revision(first or HEAD), revision(second or HEAD)
        span = _between(history, start, end, job)
        if second and _is_backwards(history, start, end, span):
            raise RequestError(f"The range {written} runs backwards.", f"Write it as {end.name}..{start.name}")
        return span
    end = revision(written, version_first=True) if written and written.lower() != "unreleased" else head
    if not end.day:
        latest = releases.latest(end.commit)
        if not latest or latest.commit != end.commit or written.lower() == "unreleased":
            return _between(history, latest, end, job)
        end = latest
    return _between(history, every.previous(end), end, job)


def _is_backwards(history: History, start: Tag, end: Tag, span: Span) -> bool:
    if not span.shas:
        return start.commit != end.commit
    # Releases on branches of their own: neither contains the other, but both version and date say which is newer.
    older, newer = parse_version(start.name), parse_version(end.name)
    if not (start.day and end.day and older and newer and older.series == newer.series):
        return False
    return older.order > newer.order and start.time > end.time and not history.is_ancestor(start.commit, end.commit)


def resolve_period(history: History, since: int | None, until: int | None, job: Job) -> Span:
    """What landed on HEAD's own line between two times, with all that its merges brought."""
    head = history.head()

    def last_before(time: int | None) -> Tag | None:
        found = None if time is None else history.last_before(head, time)
        return Tag(found[:12], found, 0, "") if found else None

    period = " ".join(f"{word} {day(time)}" for word, time in (("since", since), ("until", until)) if time is not None)
    if since is not None and until is not None and until < since:
        raise RequestError(f"The period {period} runs backwards.", "Give the earlier date first.")
    end = Tag(HEAD, head, 0, "") if until is None else last_before(until)
    if end is None:
        raise RequestError(f"There are no commits {period}.", "Give a later date.")
    return _between(history, last_before(None if since is None else since - 1), end, job, period)


class Ancestry:
    """HEAD's whole graph, read once. Each commit has a bit for every release that contains it."""

    def __init__(self, history: History, job: Job) -> None:
        self.head = history.head()
        graph = history.parents(self.head, job)
        self.shas = list(graph)
        self.position = {sha: position for position, sha in enumerate(graph)}
        reachable = [(tag, parse_version(tag.name)) for tag in history.tags() if tag.commit in graph]
        self.tags = [tag for tag, version in reachable if version and version.stable]
        self.tags = self.tags or [tag for tag, version in reachable if not version]
        self.bit = {sha: 1 << number for number, sha in enumerate({self.head, *(tag.commit for tag in self.tags)})}
        self.holders = dict(self.bit)
        self._by_holders: dict[int, list[int]] = defaultdict(list)
        for position, (sha, parents) in enumerate(graph.items()):
            held = self.holders[sha]
            self._by_holders[held].append(position)
            for parent in parents:
                self.holders[parent] = self.holders[parent] | held if parent in self.holders else held

    def is_ancestor(self, commit: str, of: str) -> bool:
        """`of` is HEAD or a release."""
        return bool(self.holders[commit] & self.bit[of])

    def between(self, start: Tag | None, end: Tag) -> Span:
        inside, outside = self.bit[end.commit], self.bit[start.commit] if start else 0
        groups = (group for held, group in self._by_holders.items() if held & inside and not held & outside)
        return _span(start, end, [self.shas[position] for position in sorted(chain.from_iterable(groups))])


def released_ranges(history: History, ancestry: Ancestry, path: str | None = None) -> list[Span]:
    """Unreleased work, then each stable release in HEAD's history, newest first."""
    releases = Releases(history, ancestry.tags, ancestry.is_ancestor).of_package(path)
    # Aliases of one release, such as v1.1 beside v1.1.0, give way to its proper name.
    proper = {(tag.commit, (v := parse_version(tag.name)) and v.series): tag for tag in reversed(releases.tags)}
    newest_first = sorted(proper.values(), key=lambda tag: ancestry.position[tag.commit])
    spans = [ancestry.between(releases.previous(tag), tag) for tag in newest_first]
    unreleased = ancestry.between(releases.latest(), Tag(HEAD, ancestry.head, 0, ""))
    return [unreleased, *spans] if unreleased.shas else spans
