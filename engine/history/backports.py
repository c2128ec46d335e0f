"""Commits whose change an earlier release already shipped, under another hash."""

from collections.abc import Callable, Container, Iterable, Sequence
from functools import cache

from repotell.engine.history.ancestry import Ancestry
from repotell.engine.history.copies import Copies
from repotell.engine.history.graph import Graph
from repotell.engine.history.history import History
from repotell.engine.history.ranges import Span
from repotell.indexes.cache import Cache
from repotell.indexes.fingerprint import fingerprint
from repotell.indexes.history import Commit
from repotell.job import Job


def beside_base(span: Span, graph: Graph) -> list[Commit]:
    """The commits that were not built on the base. Only these can repeat what it has."""
    if span.base is None:
        return []
    after = {span.base}
    for commit in graph.commits:
        if not after.isdisjoint(commit.parents):
            after.add(commit.sha)
    return [commit for commit in graph.commits if commit.sha not in after]


def forks(span: Span, beside: Sequence[Commit]) -> set[str]:
    """Where those commits left the base's history."""
    return {parent for commit in beside for parent in commit.parents}.difference(span.shas)


def shipped_meanwhile(history: History, span: Span, beside: Sequence[Commit], job: Job) -> list[Commit]:
    """The base's commits since the first of the others left it."""
    if not (span.base and (left_at := forks(span, beside))):
        return []
    oldest = history.oldest(left_at)
    return history.commits(history.rev_list([span.base, f"^{oldest}"], job=job), job)


def already_released(
    copies: Copies, graph: Graph, beside: Sequence[Commit], shipped: Callable[[str], bool], known: Container[str] = ()
) -> set[str]:
    """`known` holds commits already found to be copies. A copy shipped and then reverted does not count."""
    released: set[str] = set()
    for commit in beside:
        twins = [sha for sha in copies.of(commit) if shipped(sha)]
        standing = [sha for sha in twins if not any(map(shipped, copies.reverts_of(sha)))]
        if standing or (not twins and commit.sha in known):
            released.update(copy.sha for copy in (commit, *graph.brought_by(commit)))
    return released


def already_released_in_each(
    history: History, ancestry: Ancestry, spans: Sequence[Span], graphs: Sequence[Graph], commits: Iterable[Commit]
) -> list[set[str]]:
    """For a whole changelog. Kept once found, since it means comparing every commit of the history."""
    copies = cache(lambda: Copies(commits))  # a history with no merges never needs them

    def find(span: Span, graph: Graph) -> set[str]:
        if not ((base := span.base) and (beside := beside_base(span, graph))):
            return set()
        oldest = max((ancestry.position[sha] for sha in forks(span, beside)), default=0)
        return already_released(
            copies(), graph, beside, lambda sha: ancestry.is_ancestor(sha, base) and ancestry.position[sha] < oldest
        )

    rules = fingerprint("repotell.engine.history", "repotell.engine.forges", "notes/vocabulary.toml")
    stored = Cache(history.results, "already-released", set[str], rules + history.shape())
    keys = [f"{span.base}..{span.target}" for span in spans]
    known = stored.get_many(keys)
    found = {key: find(span, graph) for key, span, graph in zip(keys, spans, graphs, strict=True) if key not in known}
    stored.put_many(found)
    known |= found
    return [known[key] for key in keys]
