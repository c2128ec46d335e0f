"""Ranks files by a weighted sum of what speaks for them, and then the chunks within each."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from repotell.engine.retrieval.corpus import ROLES, Corpus, Numbers, Places
from repotell.engine.retrieval.matching import defining, match, quoting
from repotell.engine.retrieval.query import Query
from repotell.engine.retrieval.semantic import Near
from repotell.engine.text.paths import Role, classify, within
from repotell.indexes.code import Chunk

_BEST_CHUNK, _ALL_CHUNKS, _COVERAGE = 2.8, 1.6, 2.0
_FILE_NAME, _PATH = 2.4, 0.5
_PATH_ALONE, _PATH_IN_SENTENCE = 10.0, 3.0
_NAME_ALONE, _NAME_IN_SENTENCE, _PHRASE = 5.0, 1.0, 2.5
_BEST_CARD, _ALL_CARDS = 2.0, 0.6
_SIZE, _HEADER = 0.17, -2.0
_COMMITS = 1.4
_ASKED_FOR = 2.5
_UNASKED = {
    Role.SOURCE: 0.0,
    Role.DOCS: -3.0,
    Role.BUILD: -2.0,
    Role.CONFIG: -2.0,
    Role.CI: -2.5,
    Role.OTHER: -2.5,
    Role.CHANGELOG: -4.5,
    Role.VENDORED: -4.5,
}
_SETTINGS = (Role.BUILD, Role.CONFIG, Role.CI)
_NEAR_ENOUGH = 0.35
_CHUNKS_OF_A_FILE = 3


@dataclass(frozen=True)
class Found:
    path: str
    chunk: Chunk
    score: float
    similarity: float
    """Of the file's nearest card, or 0."""


@dataclass(frozen=True)
class Scores:
    files: Numbers
    priors: Numbers
    """The part of each file's score that it has for its role."""
    chunks: Numbers
    similarity: Numbers
    eligible: Places
    """The files that have anything to do with the query."""


def _role_priors(query: Query) -> Numbers:
    """Most queries are after the code that does the work, unless they say otherwise."""
    priors = {role: _UNASKED.get(role, -3.5) for role in ROLES}
    if query.how_to:
        priors |= {Role.DOCS: 0.0, Role.EXAMPLE: -1.5}
    if query.about_settings or not query.roles.isdisjoint(_SETTINGS):
        priors |= dict.fromkeys(_SETTINGS, -0.5 if query.roles.isdisjoint(_SETTINGS) else _ASKED_FOR - 1.5)
    priors |= dict.fromkeys(query.roles, _ASKED_FOR)
    if Role.TEST in query.roles:  # the code under test has the better name for any such query
        priors[Role.SOURCE] = -1.0
    return np.array([priors[role] for role in ROLES])


def named_files(corpus: Corpus, text: str) -> list[str]:
    """The files whose path, or the end of it, is written in the text: a whole path first, and then source."""
    text = text.replace("\\", "/").casefold()
    quoted = re.findall(r"""["'`]([^"'`]{1,300}\.\w+)["'`]""", text)  # only so can a path hold spaces
    written = (re.sub(r"^(?:\./)+", "", name).rstrip(".") for name in [*quoted, *re.findall(r"[\w./@+-]+", text)])
    found = []
    for name in dict.fromkeys(name for name in written if "." in name or "/" in name or name.endswith("file")):
        namesakes = corpus.by_file_name.get(name.rpartition("/")[2], ())
        found += sorted(
            (path for path in namesakes if f"/{path.casefold()}".endswith(f"/{name}")),
            key=lambda path: (len(path) != len(name), classify(path) is not Role.SOURCE, path.count("/")),
        )
    return list(dict.fromkeys(found))


def _meaning(corpus: Corpus, near: Sequence[Near]) -> tuple[Numbers, Numbers, Numbers]:
    """What the nearest cards add to each file and to each chunk, and each file's highest similarity."""
    (best, together, similarity), chunks = np.zeros((3, len(corpus.paths))), np.zeros(len(corpus.chunk_lengths))
    if live := sorted(card for card in near if card.owner in corpus.numbers):
        # Models differ in their range of similarities, so only the order and the gaps count.
        values = sorted((card.similarity for card in live), reverse=True)
        floor = min(values[: len(values) * 3 // 4 + 1][-1], values[0] - 0.15)
        for card in live:
            file, share = corpus.numbers[card.owner], max(0.0, (card.similarity - floor) / (values[0] - floor))
            best[file], similarity[file] = max(best[file], share), max(similarity[file], card.similarity)
            together[file] += share**2
            if 0 <= card.position < (own := corpus.chunk_range(file)).stop - own.start:
                chunks[own.start + card.position] = share
        together = np.sqrt(together / together.max())
    return _BEST_CARD * best + _ALL_CARDS * together, _BEST_CARD * chunks, similarity


def rank(corpus: Corpus, scores: Scores, limit: int, folder: str | None = None) -> list[Found]:
    order = scores.eligible[np.argsort(-scores.files[scores.eligible], kind="stable")].tolist()
    files = [file for file in order if within(corpus.paths[file], folder)][:limit] if folder else order[:limit]
    return _chunks_of(corpus, files, scores)[:limit]


def score(corpus: Corpus, query: Query, near: Sequence[Near], described: Mapping[str, float]) -> Scores:
    """`described` says how well the subjects of each file's commits fit. The corpus must not be empty."""

    def highest(of_chunks: Numbers) -> Numbers:
        return np.maximum.reduceat(of_chunks, corpus.first_chunk)[corpus.file_content]

    words, wants_tests = match(corpus, query), Role.TEST in query.roles
    chunks = words.chunks * np.where(corpus.inline_tests, 1.5 if wants_tests else 0.4, 1)
    squared = np.square(chunks / (chunks.max() or 1))
    together = np.add.reduceat(np.square(squared), corpus.first_chunk)[corpus.file_content] ** 0.25
    # Someone who asks for the tests of a name does not want its definition.
    in_sentence = 0 if query.roles else _NAME_IN_SENTENCE
    name_weight = _NAME_ALONE if query.is_name else in_sentence
    exact = name_weight * defining(corpus, query) + _PHRASE * quoting(corpus, query)
    meaning, chunk_meaning, similarity = _meaning(corpus, near)
    given = np.zeros(len(corpus.paths))
    given[[corpus.numbers[path] for path in named_files(corpus, query.text)]] = (
        _PATH_ALONE if len(query.text.split()) == 1 else _PATH_IN_SENTENCE
    )
    history = np.zeros(len(corpus.paths))
    for path in described.keys() & corpus.numbers.keys():
        history[corpus.numbers[path]] = described[path]
    priors = _role_priors(query)[corpus.roles]
    if wants_tests:
        priors[highest(chunks * corpus.inline_tests) > 0] = _ASKED_FOR
    scores = (
        _BEST_CHUNK * highest(chunks)
        + _ALL_CHUNKS * together
        + _COVERAGE * words.coverage
        + _FILE_NAME * words.file_names
        + _PATH * words.paths
        + _COMMITS * history
        + _SIZE * np.log1p(corpus.content_lengths[corpus.file_content])
        + _HEADER * corpus.headers
        + (highest(exact) + meaning + given + priors)
    ).round(6)
    eligible = np.flatnonzero((words.coverage > 0) | (words.paths > 0) | (given > 0) | (similarity >= _NEAR_ENOUGH))
    return Scores(scores, priors, 2 * _BEST_CHUNK * chunks + exact + chunk_meaning, similarity, eligible)


def _chunks_of(corpus: Corpus, files: list[int], scores: Scores) -> list[Found]:
    """A file's best chunk has the file's score. Its next best follow at a distance, so that other files show too."""
    layouts = corpus.layouts(corpus.paths[file] for file in files)
    found = []
    for file in files:
        own, path = scores.chunks[corpus.chunk_range(file)], corpus.paths[file]
        positions = np.argsort(-own, kind="stable")[:_CHUNKS_OF_A_FILE].tolist() if path in layouts else []
        for place, position in enumerate(positions):
            if not place or own[position] > own[positions[0]] / 2:
                total = scores.files[file] - place * 0.8 - (own[positions[0]] - own[position])
                found.append(Found(path, layouts[path][position], float(total), float(scores.similarity[file])))
    return sorted(found, key=lambda item: -item.score)
