"""Outlines of many files: each content is parsed once, and kept by its blob hash."""

import os
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor

from repotell.engine.code.languages import languages
from repotell.engine.code.outline import Outline
from repotell.engine.code.snapshot import Snapshot, blob_hash
from repotell.engine.repository import Repository
from repotell.indexes.fingerprint import fingerprint
from repotell.job import Job

_BATCH = 200
_THREADS = min(os.cpu_count() or 1, 3)  # tree-sitter parses without the GIL, but reading its trees needs it


def outlines_fingerprint(*others: str) -> str:
    """Of the queries, grammars and readers, with the `others` that make something of their outlines."""
    grammars = (language.grammar.partition(":")[0] for language in languages().values())
    readers = ("repotell.engine.code.extract", "repotell.engine.code.outline", "repotell.engine.code.readers")
    return fingerprint("languages/", "tree_sitter", *grammars, *readers, *others)


def has_outlines(repository: Repository) -> bool:
    return not repository.cache("outline", Outline, outlines_fingerprint()).is_empty()


def outlines(
    repository: Repository, snapshot: Snapshot, job: Job, paths: Iterable[str] | None = None
) -> dict[str, Outline]:
    """Files in no parsed language, and those whose content cannot be had, are left out."""
    keys = {
        path: f"{language}:{snapshot.files[path].blob}"
        for path in (snapshot.files if paths is None else paths)
        if path in snapshot.files and (language := snapshot.files[path].language)
    }
    cache = repository.cache("outline", Outline, outlines_fingerprint())
    distinct = list(dict.fromkeys(keys.values()))
    found: dict[str, Outline] = {}
    for start in range(0, len(distinct), _BATCH):
        job.check()
        found |= cache.get_many(distinct[start : start + _BATCH])
    missing = {key: path for path, key in keys.items() if key not in found}
    fresh: dict[str, Outline] = {}
    for done, (path, outline, as_listed) in enumerate(_parse(snapshot, list(missing.values()), job)):
        found[keys[path]] = outline
        if as_listed:
            fresh[keys[path]] = outline
        if len(missing) > 20 and not done % 20:
            job.progress("Reading code", done, len(missing))
        if len(fresh) >= _BATCH:
            cache.put_many(fresh)
            fresh = {}
    cache.put_many(fresh)
    return {path: found[key] for path, key in keys.items() if key in found}


def _parse(snapshot: Snapshot, paths: list[str], job: Job) -> Iterator[tuple[str, Outline, bool]]:
    """Each outline, and whether the file still was what the snapshot lists."""
    if not paths:
        return
    from repotell.engine.code.extract import extract

    def parse(path: str, content: bytes) -> tuple[str, Outline, bool]:
        job.check()
        file = snapshot.files[path]
        as_listed = not snapshot.on_disk or blob_hash(content, file.blob) == file.blob
        return path, extract(file.language or "", content), as_listed

    running: deque[Future[tuple[str, Outline, bool]]] = deque()
    with ThreadPoolExecutor(_THREADS) as pool:
        for path, content in snapshot.contents(paths, job):
            running.append(pool.submit(parse, path, content))
            if len(running) > 32:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
