"""Commits whose change an earlier release already shipped, under another hash."""

from collections.abc import Container, Mapping, Sequence, Set

from repotell.engine.history.ancestry import Order, holders_of
from repotell.engine.history.copies import Copies
from repotell.engine.history.graph import Graph
from repotell.engine.history.history import History
from repotell.engine.history.ranges import Span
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
    copies: Copies, graph: Graph, beside: Sequence[Commit], shipped: Set[str], known: Container[str] = ()
) -> set[str]:
    """`known` holds commits already found to be copies. A copy shipped and then reverted does not count."""
    released: set[str] = set()
    for commit in beside:
        twins = copies.of(commit) & shipped
        standing = [sha for sha in twins if shipped.isdisjoint(copies.reverts_of(sha))]
        if standing or (not twins and commit.sha in known):
            released.update(copy.sha for copy in (commit, *graph.brought_by(commit)))
    return released


def already_released_in_each(
    history: History,
    order: Order,
    spans: Sequence[Span],
    graphs: Sequence[Graph],
    at_hand: Mapping[str, Commit],
    job: Job,
    *,
    keep: bool,
) -> list[set[str]]:
    """For neighbouring releases, which share the work. `keep` says whether to index the other commits that it reads."""
    besides = [beside_base(span, graph) for span, graph in zip(spans, graphs, strict=True)]
    if not any(besides):
        return [set() for _ in spans]
    position = order.position
    meanwhile = [
        range(position[span.base or span.target], max((position[sha] for sha in forks(span, beside)), default=0))
        for span, beside in zip(spans, besides, strict=True)
    ]
    shas = [order.shas[at] for at in sorted({at for stretch in meanwhile for at in stretch})]
    read = {
        commit.sha: commit for commit in history.commits([sha for sha in shas if sha not in at_hand], job, keep=keep)
    }
    commits = [at_hand.get(sha) or read[sha] for sha in shas]
    bits = {span.base: 1 << at for at, span in enumerate(spans) if span.base}
    holders = holders_of(((commit.sha, commit.parents) for commit in commits), bits)

    def shipped(span: Span, stretch: range) -> set[str]:
        bit = bits[span.base] if span.base else 0
        return {sha for sha in order.shas[stretch.start : stretch.stop] if holders[sha] & bit}

    ever = set[str]()
    for span, stretch in zip(spans, meanwhile, strict=True):
        ever |= shipped(span, stretch)
    copies = Copies(commit for commit in commits if commit.sha in ever)
    return [
        already_released(copies, graph, beside, shipped(span, stretch))
        for span, graph, beside, stretch in zip(spans, graphs, besides, meanwhile, strict=True)
    ]
