"""Brings the search indexes up to date, and says how far they are. With nothing to do, it loads next to nothing."""

from contextlib import suppress
from dataclasses import dataclass

from repotell.engine.code.worktree import snapshot
from repotell.engine.repository import Repository
from repotell.engine.retrieval import chunks
from repotell.engine.retrieval.embedders import NO_MODEL, embeddings_present, open_embedder
from repotell.errors import Action, ModelError
from repotell.indexes.cache import digest
from repotell.job import Job


@dataclass(frozen=True)
class IndexState:
    files: int
    skipped: dict[str, str]
    """The reason for each path."""
    embeddings: bool
    """Whether there is an embedding model."""


def update_index(repository: Repository, job: Job, *, vectors: bool) -> int:
    """Returns the number of files that can be searched."""
    tree, history = snapshot(repository, job), repository.history
    wanted = tree.key, chunks.method(""), history.tips() if history.resolve("HEAD") else [], history.shape()
    # A search checks the indexes themselves, so this note can cost it time but never a result.
    done = repository.cache("indexed", str)
    if done.get("state") != digest(wanted, _databases(repository)):
        _update_all(repository, job)
        done.put("state", digest(wanted, _databases(repository)))
    if vectors and not embeddings_present(repository.settings):
        job.warn(NO_MODEL, Action("set_up"))
    elif vectors:
        from repotell.engine.retrieval.semantic import Semantic

        while not fill_vectors(repository, job):
            job.progress("Embedding", *repository.part(Semantic).store.progress())
            job.sleep(0.5)
    return len(tree.files)


def _update_all(repository: Repository, job: Job) -> None:
    """Besides the search indexes, what a first review or explanation would otherwise wait for."""
    from concurrent.futures import ThreadPoolExecutor

    from repotell.engine.code.graph import code_graph
    from repotell.engine.ownership.walking import map_long_history
    from repotell.engine.retrieval.commits import commit_text
    from repotell.engine.retrieval.corpus import corpus
    from repotell.engine.retrieval.subjects import latest_subjects

    def read_history() -> None:
        if repository.history.resolve("HEAD"):
            map_long_history(repository, job)
            repository.history.people(job)

    with ThreadPoolExecutor(1) as pool:
        reading = pool.submit(read_history)
        for update in (corpus, commit_text, latest_subjects, code_graph):
            update(repository, job)
    reading.result()


def _databases(repository: Repository) -> list[str]:
    return sorted(file.name for name in ("code", "messages") for file in repository.folder.glob(f"{name}.*.db"))


def fill_vectors(repository: Repository, job: Job) -> bool:
    """Embed what is new, most important first, while searches go on. False, at once, if another call is doing so."""
    from filelock import FileLock, Timeout

    from repotell.engine.retrieval.corpus import corpus
    from repotell.engine.retrieval.semantic import Semantic

    try:
        with suppress(Timeout), FileLock(repository.folder / "embedding.lock", timeout=0):
            if embedder := open_embedder(repository.settings):
                repository.part(Semantic).fill(corpus(repository, job), embedder, job)
            return True
    except ModelError as error:
        job.warn(f"Search goes by words alone. {error}", error.action)
        return True
    return False


def index_state(repository: Repository, job: Job) -> IndexState:
    """Looks at the working tree, but indexes nothing."""
    tree = snapshot(repository, job)
    present = embeddings_present(repository.settings)
    return IndexState(len(tree.files), {path: str(why) for path, why in tree.skipped.items()}, present)
