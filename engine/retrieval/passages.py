"""Ranks chunks rather than files, for an answer: the one function that matters may be the tenth best of a long file."""

from collections.abc import Collection, Sequence

import numpy as np

from repotell.engine.retrieval.corpus import ROLES, Corpus
from repotell.engine.retrieval.scoring import Found, Scores, rank
from repotell.engine.retrieval.semantic import Near
from repotell.engine.text.paths import Role

_FILE_SHARE = 0.3


class Passages:
    """The chunks that bear on one query. A `similarity` is that of the chunk's own card."""

    def __init__(self, corpus: Corpus, scores: Scores | None, near: Sequence[Near]) -> None:
        self._corpus = corpus
        self._scores = scores
        self._similarities = {(card.owner, card.position): card.similarity for card in near}

    def ranked(self, limit: int) -> list[Found]:
        """As a plain search would give them."""
        return rank(self._corpus, self._scores, limit, None) if self._scores else []

    def best(self, roles: Collection[Role], limit: int, paths: Collection[str] = ()) -> list[Found]:
        """Of the files in these roles, none of which is preferred, and among the `paths` if any are given."""
        corpus, scores = self._corpus, self._scores
        if not scores:
            return []
        files = scores.eligible[np.isin(corpus.roles[scores.eligible], [ROLES.index(role) for role in roles])]
        if paths:
            files = files[np.isin(files, [corpus.numbers[path] for path in paths])]
        file_of = np.full(len(corpus.content_ids), -1)
        file_of[corpus.file_content[files[::-1]]] = files[::-1]  # of two copies, the first
        owners = file_of[corpus.chunk_content]
        wanted = (owners >= 0) & (scores.chunks > 0) & (~corpus.inline_tests | (Role.TEST in roles))
        totals = scores.chunks + _FILE_SHARE * (scores.files - scores.priors)[owners]
        chunks = np.flatnonzero(wanted)
        chunks = chunks[np.argsort(-totals[chunks].round(6), kind="stable")[:limit]]
        layouts = corpus.layouts({corpus.paths[file] for file in owners[chunks].tolist()})
        found = []
        for chunk, file in zip(chunks.tolist(), owners[chunks].tolist(), strict=True):
            path, position = corpus.paths[file], chunk - corpus.chunk_range(file).start
            if path in layouts:
                similarity = self._similarities.get((path, position), 0.0)
                found.append(Found(path, layouts[path][position], float(totals[chunk]), similarity))
        return found
