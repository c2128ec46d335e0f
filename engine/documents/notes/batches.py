"""Sorts some releases of a whole changelog. A batch needs nothing from another, so any process can take it."""

from collections.abc import Iterator, Sequence

from repotell.engine.documents.notes.accounting import account, net_work
from repotell.engine.documents.notes.contributors import Authorship, authorship, credits_of
from repotell.engine.documents.notes.earlier import precedent_of
from repotell.engine.documents.notes.listed import Listed
from repotell.engine.documents.notes.news import added_notes
from repotell.engine.documents.notes.patches import read_patches
from repotell.engine.documents.notes.precedent import Precedent
from repotell.engine.documents.notes.settling import settle
from repotell.engine.documents.notes.sorting import Evidence, unsized_blobs
from repotell.engine.documents.notes.todays_changelog import TodaysChangelogs
from repotell.engine.documents.notes.unsorted import Unsorted
from repotell.engine.git.objects import blob_sizes
from repotell.engine.history.ancestry import Order
from repotell.engine.history.backports import already_released_in_each
from repotell.engine.history.graph import ordered
from repotell.engine.repository import Repository
from repotell.job import Job

_MOST_PATCHES = 200


def sort_batch(
    repository: Repository, batch: Sequence[Unsorted], order: Order, logs: TodaysChangelogs, job: Job
) -> Iterator[tuple[Listed, Authorship]]:
    history = repository.history
    spans = [release.span for release in batch]
    # The result is kept, so only the commits of recent releases are likely to be read again.
    commits = {
        commit.sha: commit
        for recent in (True, False)
        for commit in history.commits(
            [sha for release in batch if release.recent is recent for sha in release.span.shas], job, keep=recent
        )
    }
    graphs = [ordered({sha: commits[sha] for sha in span.shas}) for span in spans]
    repeats = already_released_in_each(history, order, spans, graphs, commits, job, keep=all(r.recent for r in batch))
    notes = added_notes(repository, commits.values(), job)
    accounts = []
    for release, graph, released in zip(batch, graphs, repeats, strict=True):
        job.check()
        net = net_work(history.git, graph, released, set(release.tagged), release.folder, history.team.skip)
        patches = read_patches(repository, graph.commits[::-1], job, _MOST_PATCHES) if release.recent else {}
        accounts.append(account(net, notes, logs.written(release.changelog, release.span), patches))
    sizes = blob_sizes(repository.git, (blob for found in accounts for blob in unsized_blobs(found.drafts)), job)
    precedents = {
        habits: precedent_of(repository, habits.base, logs.head, habits.folder, job) if habits else Precedent()
        for habits in {release.habits for release in batch}
    }
    for release, accounted in zip(batch, accounts, strict=True):
        job.check()
        finished = release.span.tagged and bool(logs.sections(release.changelog, release.span))
        evidence = Evidence(sizes, precedents[release.habits], None, finished)
        settled = settle(repository.git, release.span, accounted, evidence, job)
        own = [commits[sha] for sha in release.span.shas]
        omitted = settled.omitted()
        yield Listed(settled.entries(), omitted, credits_of(own, omitted)), authorship(own)
