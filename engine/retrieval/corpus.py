"""The working tree as the search sees it. Statistics count only live files, so old contents never sway a result."""

import threading
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from repotell.engine.code.grouping import grouped
from repotell.engine.code.languages import languages
from repotell.engine.code.outlines import outlines
from repotell.engine.code.snapshot import Snapshot, blob_hash
from repotell.engine.code.worktree import snapshot
from repotell.engine.git.objects import source_text
from repotell.engine.repository import Repository
from repotell.engine.retrieval import chunks
from repotell.engine.retrieval.terms import terms
from repotell.engine.text.paths import Role
from repotell.indexes import code
from repotell.indexes.code import POSITION_BITS, Chunk, CodeIndex, Content, Entry
from repotell.job import Job

Numbers = NDArray[np.float64]
Places = NDArray[np.int64]
ROLES = tuple(Role)

_BATCH_FILES = 500
_BATCH_BYTES = 4_000_000
_FOLDER_NAMES = frozenset({"__init__", "index", "mod"})


class Posting(NamedTuple):
    """The chunks that hold a term, and how often."""

    chunks: Places
    counts: Places


class PathTerms(NamedTuple):
    name: tuple[str, ...]
    folders: frozenset[str]


def own_name(path: str) -> str:
    """What a file is called, without its suffix; `routing/mod.rs` goes by its folder."""
    *folders, name = path.split("/")
    name = name.rpartition(".")[0] or name
    return folders[-1] if folders and name in _FOLDER_NAMES else name


@lru_cache(maxsize=1 << 17)
def _path_terms(path: str) -> PathTerms:
    return PathTerms(tuple(dict.fromkeys(terms(own_name(path)).split())), frozenset(terms(path).split()))


class Corpus:
    """Files, distinct contents and chunks are each numbered from 0, and described by arrays."""

    def __init__(self, tree: Snapshot, index: CodeIndex, keys: Mapping[str, str], known: Mapping[str, Content]) -> None:
        self.snapshot = tree
        self.index = index
        self.keys = {path: key for path, key in keys.items() if key in known}
        self.paths = list(self.keys)
        self.numbers = {path: number for number, path in enumerate(self.paths)}
        self.roles = np.array([ROLES.index(tree.files[path].role) for path in self.paths], np.int64)
        contents = sorted({known[key] for key in self.keys.values()})
        self.content_ids = np.array([content.id for content in contents], np.int64)
        self.file_content = np.searchsorted(self.content_ids, [known[key].id for key in self.keys.values()])
        self.chunk_counts = np.array([len(content.lengths) // 4 for content in contents], np.int64)
        self.first_chunk = np.cumsum(self.chunk_counts) - self.chunk_counts
        self.chunk_content = np.repeat(np.arange(len(contents)), self.chunk_counts)
        lengths = np.frombuffer(b"".join(content.lengths for content in contents), np.int32)
        self.inline_tests = lengths < 0
        self.chunk_lengths = np.abs(lengths).astype(np.float64)
        self.content_lengths = np.bincount(self.chunk_content, self.chunk_lengths, len(contents))
        self.posting = lru_cache(maxsize=2000)(self._posting)
        self.completions = lru_cache(maxsize=2000)(lambda prefix: index.completions(prefix, 200))

    def place(self, ids: Places) -> Places:
        """The number of each stored chunk, or -1 if it is in no file now."""
        if not len(self.content_ids):
            return np.full(len(ids), -1)
        at = np.searchsorted(self.content_ids, ids >> POSITION_BITS).clip(max=len(self.content_ids) - 1)
        position = ids & ((1 << POSITION_BITS) - 1)
        return np.where(self.content_ids[at] == ids >> POSITION_BITS, self.first_chunk[at] + position, -1)

    def _posting(self, term: str) -> Posting:
        ids = np.fromstring(self.index.occurrences(term), np.int64, sep=",")
        if not len(ids):
            return Posting(ids, ids)
        last = np.flatnonzero(np.append(ids[1:] != ids[:-1], True))  # they come in order
        places, counts = self.place(ids[last]), last - np.append(-1, last[:-1])
        return Posting(places[places >= 0], counts[places >= 0])

    def definitions(self, folded: str) -> list[tuple[int, str, int]]:
        """The chunk, spelling and strength of each definition of a name."""
        rows = self.index.definitions(folded)
        places = self.place(np.array([row[0] for row in rows], np.int64)).tolist()
        return [(place, *row[1:]) for place, row in zip(places, rows, strict=True) if place >= 0]

    def layouts(self, paths: Iterable[str]) -> dict[str, list[Chunk]]:
        ids = {path: int(self.content_ids[self.file_content[self.numbers[path]]]) for path in paths}
        found = self.index.layouts(ids.values())
        return {path: found[content] for path, content in ids.items() if content in found}

    def chunk_range(self, file: int) -> slice:
        content = self.file_content[file]
        return slice(int(self.first_chunk[content]), int(self.first_chunk[content] + self.chunk_counts[content]))

    @cached_property
    def headers(self) -> Numbers:
        """1 for each file that, as a rule, only declares what another one does."""
        stubs = tuple(ending for language in languages().values() for ending in language.stubs)
        return np.array([path.endswith(stubs) for path in self.paths], np.float64)

    @cached_property
    def by_file_name(self) -> dict[str, list[str]]:
        return grouped((path.rpartition("/")[2].casefold(), path) for path in self.paths)

    @cached_property
    def path_index(self) -> tuple[dict[str, list[int]], dict[str, list[int]], Numbers]:
        """The files that have each term in their name, those that have it in their path, and each name's parts."""
        names, folders, sizes = defaultdict(list), defaultdict(list), []
        for number, found in enumerate(map(_path_terms, self.paths)):
            sizes.append(max(len(found.name) - 1, 1))
            for term in found.name:
                names[term].append(number)
            for term in found.folders:
                folders[term].append(number)
        return dict(names), dict(folders), np.array(sizes, np.float64)


def corpus(repository: Repository, job: Job) -> Corpus:
    """Indexes whatever has changed. While nothing does, this is the same object."""
    return repository.part(_Keeper).current(job)


class _Keeper:
    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self._index = CodeIndex(repository.database("code", code.SCHEMA))
        self._lock = threading.Lock()
        self._latest: Corpus | None = None

    def current(self, job: Job) -> Corpus:
        while not self._lock.acquire(timeout=0.05):
            job.progress("Indexing files")
        try:
            tree = snapshot(self._repository, job)
            if self._latest and self._latest.snapshot is tree and len(self._latest.paths) == len(tree.files):
                return self._latest
            keys = {path: f"{file.blob}:{chunks.method(path)}" for path, file in tree.files.items()}
            known = self._index.contents(keys.values())
            if missing := {key: path for path, key in keys.items() if key not in known}:
                self._add(tree, keys, list(missing.values()), job)
                known |= self._index.contents(missing)
                self._index.prune([content.id for content in known.values()])
            self._latest = Corpus(tree, self._index, keys, known)
            return self._latest
        finally:
            self._lock.release()

    def _add(self, tree: Snapshot, keys: Mapping[str, str], paths: list[str], job: Job) -> None:
        """Each batch is stored as it is ready, so an interrupted run resumes from there."""
        for start in range(0, len(paths), _BATCH_FILES):
            job.progress("Indexing files", start, len(paths))
            batch = paths[start : start + _BATCH_FILES]
            quiet = Job()
            with job.on_cancel(quiet.cancel):
                parsed = outlines(self._repository, tree, quiet, batch)
            ready: dict[str, list[Entry]] = {}
            size = 0
            for path, content in tree.contents(batch, job):
                job.check()
                blob = tree.files[path].blob
                if blob_hash(content, blob) == blob:  # else it is being edited, and the next search reads it
                    ready[keys[path]] = chunks.cut(path, source_text(content), parsed.get(path))
                if (size := size + len(content)) > _BATCH_BYTES:
                    self._index.add(ready)
                    ready, size = {}, 0
            self._index.add(ready)
