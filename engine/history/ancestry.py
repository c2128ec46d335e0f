"""Every release's range at once, from one reading of the graph."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import chain

from repotell.engine.git.lines import parents_beside
from repotell.engine.git.refs import Tag
from repotell.engine.history.history import History
from repotell.engine.history.lineage import merged_in_with
from repotell.engine.history.ranges import HEAD, Span, span_of, up_to
from repotell.engine.history.releases import Releases, line_of
from repotell.engine.history.versions import parse_version
from repotell.indexes.cache import Cache
from repotell.job import Job

_LATEST = "latest"


class Order:
    """A whole history, children first."""

    def __init__(self, shas: Iterable[str]) -> None:
        self.shas = list(shas)
        self.position = {sha: position for position, sha in enumerate(self.shas)}


class Ancestry(Order):
    """HEAD's whole graph, with the releases that shipped its work from other branches.

    Each commit has a bit for every release that contains it.
    """

    def __init__(self, history: History, job: Job, head: str | None = None) -> None:
        self.head = head or history.head()
        self.releases = Releases(history)
        stable = [tag for members in self.releases.lines.values() for version, tag in members if version.stable]
        with ThreadPoolExecutor(1) as pool:
            finding = pool.submit(Releases(history, stable).latest, self.head)  # many short walks, beside the long one
            graph = _graph_of(history, self.head, job)
        latest = None if all(tag.commit in graph for tag in stable) else finding.result()
        self.latest_beside = latest if latest and (latest.commit not in graph or latest not in stable) else None
        """The latest stable release, if it was made on another branch."""
        self.beside = self._releases_beside(latest, graph) if latest else []
        """Those up to the latest that were made on other branches, the highest first."""
        if self.beside:
            graph = parents_beside(history.git, [tag.commit for tag in self.beside], self.head) | graph
        super().__init__(graph)
        reachable = [(tag, parse_version(tag.name)) for tag in self.releases.tags if tag.commit in graph]
        self.tags = [tag for tag, version in reachable if version and version.stable]
        self.tags = self.tags or [tag for tag, version in reachable if not version]
        ends = {self.head, *(tag.commit for tag in (*self.tags, self.latest_beside) if tag)}
        self.bit = {sha: 1 << number for number, sha in enumerate(ends)}
        self.holders = holders_of(graph.items(), self.bit)
        self._by_holders: dict[int, list[int]] = defaultdict(list)
        for position, sha in enumerate(graph):
            self._by_holders[self.holders[sha]].append(position)
        self._drop_merged_in(history, graph)

    def _releases_beside(self, latest: Tag, graph: dict[str, list[str]]) -> list[Tag]:
        line = [tag for version, tag in self.releases.lines[line_of(latest) or ""] if version.stable]
        earlier = line[[tag.name for tag in line].index(latest.name) :]
        return [tag for tag in earlier if tag.commit not in graph]

    def _drop_merged_in(self, history: History, graph: dict[str, list[str]]) -> None:
        root = self.head
        while graph[root]:
            root = graph[root][0]
        foreign: set[str] = set()
        for tag in self.tags:
            if tag.name not in foreign and not self.is_ancestor(root, tag.commit):
                unrelated = tag in self.beside and tag != self.latest_beside
                foreign |= {tag.name} if unrelated else merged_in_with(history, tag, self.head, self.releases.tags)
        self.tags = [tag for tag in self.tags if tag.name not in foreign]

    def newest_first(self, tags: Iterable[Tag]) -> list[Tag]:
        """As HEAD's history has them. One from another branch goes just above the next lower version."""
        places = {tag.name: (self.position[tag.commit], 0) for tag in self.tags}
        if self.beside:
            beside, below = set(self.beside), (len(self.shas), 0)
            for _, tag in reversed(self.releases.lines[line_of(self.beside[0]) or ""]):
                if tag in beside:
                    places[tag.name] = (below[0], below[1] - 1)
                below = places.get(tag.name, below)
        return sorted(tags, key=lambda tag: places[tag.name])

    def is_ancestor(self, commit: str, of: str) -> bool:
        """`of` is HEAD or a release."""
        return bool(self.holders[commit] & self.bit[of])

    def between(self, start: Tag | None, end: Tag) -> Span:
        inside, outside = self.bit[end.commit], self.bit[start.commit] if start else 0
        groups = (group for held, group in self._by_holders.items() if held & inside and not held & outside)
        return span_of(start, end, [self.shas[position] for position in sorted(chain.from_iterable(groups))])


def holders_of(children_first: Iterable[tuple[str, Sequence[str]]], bits: Mapping[str, int]) -> dict[str, int]:
    """For each commit, given with its parents, the bits of all the commits in `bits` that contain it."""
    holders = dict(bits)
    for sha, parents in children_first:
        held = holders.setdefault(sha, 0)
        for parent in parents:
            holders[parent] = holders[parent] | held if parent in holders else held
    return holders


def _graph_of(history: History, head: str, job: Job) -> dict[str, list[str]]:
    """Only the last one is kept, and commits made straight on top of it are added to it."""
    stored = Cache(history.results, "graph", dict[str, list[str]], history.shape())
    graph = stored.get(_LATEST) or {}
    last = next(iter(graph), None)
    if last == head:
        return graph
    added = parents_beside(history.git, [head], last) if last and history.resolve(last) else {}
    is_on_top = [last] in added.values() and all(len(parents) == 1 for parents in added.values())
    graph = added | graph if is_on_top else history.parents(head, job)
    stored.put(_LATEST, graph)
    return graph


def released_ranges(history: History, ancestry: Ancestry, path: str | None = None) -> list[Span]:
    """Unreleased work, then each stable release up to the latest, newest first."""
    every = Releases(history, ancestry.tags, ancestry.is_ancestor)
    releases = every.of_package(path)
    # Aliases of one release, such as v1.1 beside v1.1.0, give way to its proper name.
    proper = {(tag.commit, line_of(tag)): tag for tag in reversed(releases.tags)}
    newest_first = ancestry.newest_first(proper.values())
    folders = ancestry.releases.packages.folders(newest_first)
    spans = [replace(ancestry.between(every.previous(tag), tag), folder=folders[tag.name]) for tag in newest_first]
    latest = ancestry.latest_beside
    if not latest or latest.name not in {tag.name for tag in releases.tags}:
        latest = releases.latest(ancestry.head)
    unreleased = ancestry.between(latest, Tag(HEAD, ancestry.head, 0, ""))
    return [up_to(unreleased, ancestry.releases)[0], *spans] if unreleased.shas else spans
