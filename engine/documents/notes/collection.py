"""Gathers the facts of one release, with the slow parts side by side."""

from collections.abc import Mapping, Set
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from repotell.engine.code.api_diff import api_changes
from repotell.engine.code.dependencies import dependency_changes
from repotell.engine.documents.notes.accounting import Account, account, net_work
from repotell.engine.documents.notes.contributors import contributors, people_of, spellings
from repotell.engine.documents.notes.facts import NotesFacts
from repotell.engine.documents.notes.news import added_notes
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

_CREDITED = ("release", "reverted")


def collect(repository: Repository, span: Span, path: str | None, job: Job) -> NotesFacts:
    history = repository.history
    fork = span.base and history.merge_base(span.base, span.target)
    compared = fork if span.shas else None
    with ThreadPoolExecutor(4) as pool:
        api = pool.submit(lambda: api_changes(repository, compared, span.target, job, path) if compared else [])
        earlier = pool.submit(lambda: history.signatures(span.base, job) if span.base and span.shas else [])
        apart = span.base if fork != span.base else None  # a base on another branch
        patched = pool.submit(lambda: history.same_patches(apart, span.target, job) if apart else set[str]())
        graph = ordered({commit.sha: commit for commit in history.commits(span.shas, job)})
        if path:
            check_path(repository, graph, span.target, path)
        beside = backports.beside_base(span, graph)
        shipped = {commit.sha: commit for commit in backports.shipped_meanwhile(history, span, beside, job)}
        notes = added_notes(repository, graph.commits, job)
        needs = dependency_changes(repository, compared, span.target, job, path) if compared else []
        copies = Copies(shipped.values())
        released = backports.already_released(copies, graph, beside, lambda sha: sha in shipped, patched.result())
        accounted = account(
            net_work(history.git, graph, released, {tag.commit for tag in history.tags()}, path, history.team.skip),
            notes,
        )
        sizes = blob_sizes(repository.git, accounted.unsized_blobs(), job)
        people = people_of(repository, graph.commits, earlier.result())
        veterans = {name for signature in earlier.result() for name in spellings(people.of(signature.identity))}
        facts = assemble(repository, span, path, graph, accounted, sizes, people, veterans)
        return replace(facts, api_changes=tuple(api.result()), dependencies=tuple(needs))


def check_path(repository: Repository, graph: Graph, target: str, path: str) -> None:
    touched = any(within(change.path, path) for commit in graph.commits for change in commit.changes)
    if not touched and not has_path(repository.git, target, path):
        raise RequestError(f"There is no {path} in this range.", "Give a path from the repository's root.")


def assemble(
    repository: Repository,
    span: Span,
    path: str | None,
    graph: Graph,
    accounted: Account,
    sizes: Mapping[str, int],
    people: People,
    veterans: Set[str],
) -> NotesFacts:
    uncredited = {omission.commit for omission in accounted.omitted if omission.reason not in _CREDITED}
    written = [commit for commit in graph.commits if not commit.is_merge and commit.sha not in uncredited]
    return NotesFacts(
        project=repository.name,
        from_=span.from_,
        to=span.to,
        tagged=span.tagged,
        day=span.day,
        period=span.period,
        path=path,
        commits=len(span.shas),
        entries=accounted.entries(sizes),
        omitted=accounted.omitted,
        contributors=contributors(written, people, set() if repository.history.shallow else veterans),
    )
