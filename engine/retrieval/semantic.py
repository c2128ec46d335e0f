"""Search by meaning: keeps cards and their vectors in step with the repository, and finds those near a query."""

import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from repotell.engine.repository import Repository
from repotell.engine.retrieval import cards
from repotell.engine.retrieval.corpus import ROLES, Corpus
from repotell.engine.retrieval.embedders import NO_MODEL, open_embedder
from repotell.engine.retrieval.terms import TERM_RULES
from repotell.errors import Action, ModelError
from repotell.indexes import vectors_store
from repotell.indexes.fingerprint import fingerprint
from repotell.indexes.vectors_process import Neighbours
from repotell.indexes.vectors_store import Card, Shelf, VectorStore
from repotell.job import Job
from repotell.models.embedding import Embedder

_UNFILLED = "Search by meaning is not ready for all files yet."

_COMMIT = "/"  # no path starts with it
_BATCH = 16
_CARDS_IN_A_SEARCH = 100
_FILES_IN_A_SEARCH = 50
_PLANNED_AT_ONCE = 500
_SYNC_SECONDS = 15


class Near(NamedTuple):
    """A card near the query. `owner` is a path or a commit."""

    shelf: Shelf
    owner: str
    position: int
    similarity: float


class Semantic:
    """Get it with `repository.part(Semantic)`."""

    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self.store = VectorStore(repository.database(vectors_store.NAME, vectors_store.SCHEMA))
        self.neighbours = Neighbours(repository.folder, self.store)
        self._rules = fingerprint(cards.__name__, *TERM_RULES)
        self._planning = threading.Lock()
        self._refreshed: tuple[Corpus, str] | None = None
        self._said: set[str] = set()
        self._filling = False

    def close(self) -> None:
        self.neighbours.close()

    def near(self, text: str, counts: Mapping[Shelf, int], corpus: Corpus | None, job: Job) -> list[Near]:
        """Empty, with a warning, if there is no model that works. A few new cards are embedded on the way."""
        try:
            if not (embedder := open_embedder(self._repository.settings)):
                self._say_once(NO_MODEL, Action("set_up"), job)
                return []
            self.store.use_model(model := embedder.identity(job))
            if corpus and self._refreshed != (corpus, model):
                self._refresh(corpus, embedder, model, job)
            if not self.store.holds_any():
                return []
            shelves = self.neighbours.nearest(embedder.embed([text], job)[0], counts)
        except ModelError as error:
            job.warn(f"Searched by words alone. {error}", error.action)
            return []
        similarities = {card: similarity for shelf in shelves for card, similarity in shelf.items()}
        return [
            Near(Shelf(card.partition(":")[0]), owner.removeprefix(_COMMIT), position, round(similarities[card], 4))
            for card, owner, position in self.store.places(similarities)
        ]

    def similarities(self, text: str, others: Sequence[str], job: Job) -> list[float] | None:
        """How near in meaning each of a few texts is. None if there is no model that works, which `near` tells."""
        try:
            if not (embedder := open_embedder(self._repository.settings)):
                return None
            vectors = embedder.embed([text, *others], job)
        except ModelError:
            return None
        return [round(float(similarity), 4) for similarity in vectors[1:] @ vectors[0]]

    def _refresh(self, corpus: Corpus, embedder: Embedder, model: str, job: Job) -> None:
        """Do what takes a moment, and leave a backlog to `fill`."""
        if not self._planning.acquire(blocking=False):
            return
        try:
            planned = self._plan_files(corpus, job, at_most=_FILES_IN_A_SEARCH)
        finally:
            self._planning.release()
        if planned and len(pending := self.store.pending(_CARDS_IN_A_SEARCH + 1)) <= _CARDS_IN_A_SEARCH:
            for _ in self._embed(pending, embedder, model, job):
                pass
        elif not self._filling:
            self._say_once(_UNFILLED, Action("index"), job)
        self._refreshed = corpus, model

    def _say_once(self, message: str, action: Action, job: Job) -> None:
        said = self._repository.cache("said", bool)
        if message not in self._said and not said.get(message):
            job.warn(message, action)
            if job.watched:
                said.put(message, True)
        self._said.add(message)

    def fill(self, corpus: Corpus, embedder: Embedder, job: Job) -> None:
        """Embed every card that lacks a vector. Each batch is stored at once, so a stopped run resumes."""
        self._filling = True
        try:
            self._fill(corpus, embedder, job)
        finally:
            self._filling = False

    def _fill(self, corpus: Corpus, embedder: Embedder, job: Job) -> None:
        self.store.use_model(model := embedder.identity(job))
        with self._planning:
            self._plan_files(corpus, job)
            self._plan_commits(job)
        self.neighbours.catch_up()
        synced = time.monotonic()
        done, total = self.store.progress()
        for count in self._embed(self.store.pending(), embedder, model, job):
            job.progress("Embedding", done + count, total)
            if time.monotonic() > synced + _SYNC_SECONDS:
                self.neighbours.catch_up()
                synced = time.monotonic()
        self.store.prune()
        if not self.neighbours.wait(job):
            job.warn("Chroma could not be opened, so vectors are read from SQLite.")

    def _embed(self, pending: Sequence[tuple[str, str]], embedder: Embedder, model: str, job: Job) -> Iterator[int]:
        for start in range(0, len(pending), _BATCH):
            yield start
            ids, texts = zip(*pending[start : start + _BATCH], strict=True)
            self.store.add(model, ids, embedder.embed(texts, job))

    def _plan_files(self, corpus: Corpus, job: Job, at_most: int | None = None) -> bool:
        """Make cards for the files that changed, unless they are more than `at_most`."""
        owners = {owner: key for owner, key in self.store.owners().items() if not owner.startswith(_COMMIT)}
        roles = [ROLES[role] for role in corpus.roles.tolist()]
        sizes = corpus.content_lengths[corpus.file_content].tolist()
        keys = {
            path: f"{self._rules}:{role}:{corpus.keys[path]}" for path, role in zip(corpus.paths, roles, strict=True)
        }
        changed = [file for file, path in enumerate(corpus.paths) if owners.get(path) != keys[path]]
        if at_most is not None and len(changed) > at_most:
            return False
        if gone := owners.keys() - keys.keys():
            self.store.replace({}, gone)
        changed.sort(key=lambda file: -cards.importance(roles[file], sizes[file]))
        room = cards.MOST_CARDS - self.store.count(without=[corpus.paths[file] for file in changed]) if changed else 0
        for start in range(0, len(changed), _PLANNED_AT_ONCE):
            job.check()
            made: dict[str, tuple[str, list[Card]]] = {}
            layouts = corpus.layouts(corpus.paths[file] for file in changed[start : start + _PLANNED_AT_ONCE])
            for path, chunks in layouts.items():
                file = corpus.numbers[path]
                made[path] = keys[path], cards.file_cards(path, roles[file], sizes[file], chunks) if room > 0 else []
                room -= len(made[path][1])
            self.store.replace(made)
        return True

    def _plan_commits(self, job: Job) -> None:
        history, key = self._repository.history, self._rules
        recent = (
            history.rev_list(history.tips(), limit=cards.RECENT_COMMITS, merges=False)
            if history.resolve("HEAD")
            else []
        )
        owners = {owner: known for owner, known in self.store.owners().items() if owner.startswith(_COMMIT)}
        added = history.commits([sha for sha in recent if owners.get(_COMMIT + sha) != key], job)
        gone = owners.keys() - {_COMMIT + sha for sha in recent}
        if added or gone:
            self.store.replace({_COMMIT + commit.sha: (key, cards.commit_cards(commit)) for commit in added}, gone)
