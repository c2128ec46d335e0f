"""Gathers the facts of one release, with the slow parts side by side."""

from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace

from repotell.engine.code.api_diff import ApiChange
from repotell.engine.code.dependencies import dependency_changes
from repotell.engine.code.minimums import raised_minimums
from repotell.engine.documents.notes.accounting import account, net_work
from repotell.engine.documents.notes.contributors import authorship, credits_of, spellings
from repotell.engine.documents.notes.earlier import precedent_of
from repotell.engine.documents.notes.facts import NotesFacts
from repotell.engine.documents.notes.listed import Listed, assemble
from repotell.engine.documents.notes.news import added_notes
from repotell.engine.documents.notes.patches import read_patches
from repotell.engine.documents.notes.precedent import Precedent
from repotell.engine.documents.notes.settling import settle
from repotell.engine.documents.notes.sorting import Evidence, unsized_blobs
from repotell.engine.documents.notes.written import written_for
from repotell.engine.git.objects import blob_sizes, has_path
from repotell.engine.history import backports
from repotell.engine.history.copies import Copies
from repotell.engine.history.graph import Graph, ordered
from repotell.engine.history.people import People
from repotell.engine.history.ranges import Span
from repotell.engine.repository import Repository
from repotell.engine.text.paths import within
from repotell.errors import RequestError
from repotell.job import Job


def collect(
    repository: Repository, span: Span, path: str | None, fork: str | None, api: Future[list[ApiChange]], job: Job
) -> NotesFacts:
    """`fork` is the last commit that the span's ends share, and `api` what has changed since."""
    history = repository.history
    compared = fork if span.shas else None
    with ThreadPoolExecutor(3) as pool:
        earlier = pool.submit(lambda: history.signatures(span.base, job) if span.base and span.shas else [])
        apart = span.base if fork != span.base else None  # a base on another branch
        patched = pool.submit(lambda: history.same_patches(apart, span.target, job) if apart else set[str]())
        commits = {commit.sha: commit for commit in history.commits(span.shas, job)}
        graph = ordered(commits)
        if path:
            _check_path(repository, graph, span.target, path)
        beside = backports.beside_base(span, graph)
        shipped = {commit.sha: commit for commit in backports.shipped_meanwhile(history, span, beside, job)}
        patches = pool.submit(read_patches, repository, graph.commits[::-1], job)
        notes = added_notes(repository, graph.commits, job)
        written = written_for(repository.git, span, graph.commits, path)
        needs = dependency_changes(repository, compared, span.target, job, path) if compared else []
        minimums = raised_minimums(repository, compared, span.target, job, path) if compared else []
        precedent = Precedent()
        if compared and not written.shows_their_choice:
            precedent = precedent_of(repository, compared, span.target, path, job)
        copies = Copies(shipped.values())
        released = backports.already_released(copies, graph, beside, set(shipped), patched.result())
        net = net_work(history.git, graph, released, {tag.commit for tag in history.tags()}, path, history.team.skip)
        accounted = account(net, notes, written, patches.result())
        sizes = blob_sizes(repository.git, unsized_blobs(accounted.drafts), job)
        people = People.of_signatures(repository.checkout, [*earlier.result(), *authorship(graph.commits).signatures])
        veterans = {name for signature in earlier.result() for name in spellings(people.of(signature.identity))}
        evidence = Evidence(sizes, precedent, api.result(), written.finished)
        settled = settle(repository.git, span, accounted, evidence, job)
        omitted = settled.omitted()
        listed = Listed(settled.entries(), omitted, credits_of(graph.commits, omitted))
        facts = assemble(repository, span, path, listed, people, veterans)
        return replace(facts, api_changes=tuple(api.result()), dependencies=tuple(needs), minimums=tuple(minimums))


def _check_path(repository: Repository, graph: Graph, target: str, path: str) -> None:
    touched = any(within(change.path, path) for commit in graph.commits for change in commit.changes)
    if not touched and not has_path(repository.git, target, path):
        raise RequestError(f"There is no {path} in this range.", "Give a path from the repository's root.")
