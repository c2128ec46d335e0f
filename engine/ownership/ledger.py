"""Blames many files: on every core, and only those whose stored blame is out of date."""

import os
import tempfile
from collections import defaultdict
from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import closing
from dataclasses import replace
from itertools import islice
from pathlib import Path

from repotell.engine.git.blame import Blamer, Hunk
from repotell.engine.git.commit_graph import CommitGraph
from repotell.engine.git.log import read_authors
from repotell.engine.ownership.inventory import AuthoredFile
from repotell.engine.ownership.lineage import Lineage, Version, changed_between
from repotell.engine.ownership.notebooks import stakes_within
from repotell.engine.ownership.replay import replay
from repotell.engine.repository import Repository
from repotell.errors import GitError
from repotell.indexes import ownership
from repotell.indexes.cache import digest
from repotell.indexes.history import Identity
from repotell.indexes.ownership import OwnershipIndex, Stake, Stakes
from repotell.job import Job

_WORTH_PREPARING = 12
"""With fewer files, a pass over the whole history costs more than it saves."""
_BATCH = 200
_MOST_REPLAYED_LINES = 100_000
"""In all of a file's versions. Beyond it, git's own blame is quicker."""
_VERSIONS_AT_ONCE = 1500
_WORKERS = min(16, (os.cpu_count() or 1) + 1)


def count_traced(repository: Repository, blamer: Blamer, paths: Iterable[str]) -> int:
    """How many of the files have been blamed before, and so will probably take no time."""
    return _index(repository, blamer).count(paths)


def _index(repository: Repository, blamer: Blamer) -> OwnershipIndex:
    rules = digest(blamer.ignored, repository.history.shape())
    return OwnershipIndex(repository.database("ownership", ownership.SCHEMA), rules)


def blame_files(repository: Repository, blamer: Blamer, files: Sequence[AuthoredFile], job: Job) -> dict[str, Stakes]:
    head, index = blamer.commit, _index(repository, blamer)
    for earlier in index.heads():
        if earlier != head:
            index.advance(earlier, head, changed_between(repository.git, head, earlier, job))
    blames = index.load(head, (file.path for file in files))
    authors: dict[str, Identity] = {}
    with closing(_blame(repository, blamer, [file for file in files if file.path not in blames], job)) as results:
        # Each batch is stored as it comes, so an interrupted run resumes from there.
        while batch := dict(islice(results, _BATCH)):
            commits = {hunk.commit for hunks in batch.values() for hunk in hunks}
            authors |= read_authors(repository.git, commits.difference(authors), job)
            stakes = {path: _stakes(hunks, authors) for path, hunks in batch.items()}
            index.store(head, stakes)
            blames |= stakes
    for file in files:
        if file.written is not None:
            blames[file.path] = stakes_within(blames[file.path], file.written)
    return blames


def _blame(
    repository: Repository, blamer: Blamer, files: list[AuthoredFile], job: Job
) -> Generator[tuple[str, list[Hunk]], None, None]:
    if not files:
        return
    graph = CommitGraph(repository.checkout, repository.folder)
    lineage = _prepare(repository, graph, blamer.commit, job) if len(files) >= _WORTH_PREPARING else None
    with_graph = replace(blamer, env=graph.env)

    def ask_git(file: AuthoredFile, scratch: Path) -> dict[str, list[Hunk]]:
        if lineage and (grafts := lineage.grafts(file.path)):
            return {file.path: _blame_over(blamer, file, grafts, scratch, job)}
        start = lineage.last_change(file.path) if lineage else blamer.commit
        try:
            return {file.path: replace(with_graph, commit=start).hunks(file.path, job)}
        except GitError:
            if not with_graph.env:
                raise
            graph.discard()  # it may be damaged
            return {file.path: blamer.hunks(file.path, job)}

    files = sorted(files, key=lambda file: -file.length)  # so that no long file is left running alone at the end
    with tempfile.TemporaryDirectory() as folder:
        pool, done = ThreadPoolExecutor(_WORKERS), 0
        try:
            tasks = []
            for number, portion in enumerate(_portions(files, lineage, blamer)):
                job.check()
                if isinstance(portion, AuthoredFile):
                    tasks.append(pool.submit(ask_git, portion, Path(folder, str(number))))
                else:
                    tasks.append(pool.submit(replay, repository.checkout, portion, job))
            for task in as_completed(tasks):
                for path, hunks in task.result().items():
                    job.progress("Tracing lines to their authors", done, len(files))
                    done += 1
                    yield path, [hunk for hunk in hunks if hunk.commit not in blamer.cut_at]
        finally:
            pool.shutdown(cancel_futures=True)


def _portions(
    files: Sequence[AuthoredFile], lineage: Lineage | None, blamer: Blamer
) -> Iterator[AuthoredFile | dict[AuthoredFile, list[Version]]]:
    """Each is one file for git to blame, or several to replay."""
    plain: dict[AuthoredFile, list[Version]] = {}
    ignored, size = frozenset(blamer.ignored), 0
    for file in files:
        versions = None
        if lineage and not (blamer.partial or blamer.follows_moves):
            versions = lineage.versions(file.path, ignored, _MOST_REPLAYED_LINES // file.length)
        if not versions:
            yield file
            continue
        plain[file] = versions
        if (size := size + len(versions)) >= _VERSIONS_AT_ONCE:
            yield plain
            plain, size = {}, 0
    if plain:
        yield plain


def _prepare(repository: Repository, graph: CommitGraph, head: str, job: Job) -> Lineage | None:
    job.progress("Mapping the history")
    with ThreadPoolExecutor(1) as pool:
        writing = pool.submit(graph.update, head, job)
        lineage = Lineage.read(repository.git, head, job)
        writing.result()
    return lineage


def _blame_over(blamer: Blamer, file: AuthoredFile, grafts: list[list[str]], scratch: Path, job: Job) -> list[Hunk]:
    scratch.write_bytes("".join(f"{' '.join(row)}\n" for row in grafts).encode())
    try:
        return replace(blamer, commit=grafts[0][0]).hunks(file.path, job, None, scratch)
    finally:
        scratch.unlink()


def _stakes(hunks: list[Hunk], authors: Mapping[str, Identity]) -> Stakes:
    runs = defaultdict(list)
    for commit, start, lines in sorted(hunks, key=lambda hunk: hunk.start_line):
        runs[commit].append((start, lines))
    return tuple(
        Stake(commit, authors[commit], sum(lines for _, lines in run), tuple(run)) for commit, run in runs.items()
    )
