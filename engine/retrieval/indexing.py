"""Brings the search indexes up to date, and says how far they are."""

from contextlib import suppress
from dataclasses import dataclass

from filelock import FileLock, Timeout

from repotell.engine.code.worktree import snapshot
from repotell.engine.repository import Repository
from repotell.engine.retrieval.commits import commit_text
from repotell.engine.retrieval.corpus import corpus
from repotell.engine.retrieval.embedders import embeddings_present, open_embedder
from repotell.engine.retrieval.semantic import NO_MODEL, Semantic
from repotell.errors import ModelError
from repotell.job import Job


@dataclass(frozen=True)
class IndexState:
    files: int
    skipped: dict[str, str]
    """The reason for each path."""
    vectors_done: int
    vectors_total: int
    embeddings: bool
    """Whether there is an embedding model."""


def update_index(repository: Repository, job: Job, *, vectors: bool) -> int:
    """Returns the number of files that can be searched."""
    files = corpus(repository, job)
    commit_text(repository, job)
    graphed = repository.cache("graphed", str)
    if graphed.get("tree") != files.snapshot.key:  # loading the graph only to find it current would take a while
        from repotell.engine.code.graph import code_graph

        graphed.put("tree", code_graph(repository, job).snapshot.key)
    if vectors and not embeddings_present(repository.settings):
        job.warn(NO_MODEL)
    elif vectors:
        while not fill_vectors(repository, job):
            job.progress("Embedding", *repository.part(Semantic).store.progress())
            job.sleep(0.5)
    return len(files.paths)


def fill_vectors(repository: Repository, job: Job) -> bool:
    """Embed what is new, most important first, while searches go on. False, at once, if another call is doing so."""
    try:
        with suppress(Timeout), FileLock(repository.folder / "embedding.lock", timeout=0):
            if embedder := open_embedder(repository.settings):
                repository.part(Semantic).fill(corpus(repository, job), embedder, job)
            return True
    except ModelError as error:
        job.warn(f"Search goes by words alone. {error}")
        return True
    return False


def index_state(repository: Repository, job: Job) -> IndexState:
    """Looks at the working tree, but indexes nothing."""
    tree = snapshot(repository, job)
    present = embeddings_present(repository.settings)
    done, total = repository.part(Semantic).store.progress() if present else (0, 0)
    return IndexState(len(tree.files), {path: str(why) for path, why in tree.skipped.items()}, done, total, present)
