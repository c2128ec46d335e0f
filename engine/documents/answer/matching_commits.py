"""The commits whose messages hold most of a question."""

from repotell.engine.documents.answer.reader import Reader, share
from repotell.engine.retrieval.commits import rank_commits
from repotell.engine.retrieval.query import Query
from repotell.indexes.history import Commit

NEARLY_ALL_WORDS = 0.85
_ENOUGH_WORDS = 0.55


def _telling(reader: Reader, query: Query) -> dict[str, float]:
    """Many a fix is not called one, and a removal goes by several words."""
    weights = reader.weights(query)
    return {stem: weights[stem] for stem in weights if stem not in ("fix", "bug", "remov", "delet", "drop")}


def matching_commits(reader: Reader, query: Query, limit: int, enough: float = _ENOUGH_WORDS) -> list[Commit]:
    """Only those whose messages hold most of the query."""
    weights = _telling(reader, query)
    ranked = [commit for commit, _ in rank_commits(reader.repository, reader.job, query, 4 * limit)]
    fitting = [commit for commit in ranked if share(weights, commit.message[:20_000]) >= enough]
    merged = {parent for commit in fitting for parent in commit.parents[1:]} & {commit.sha for commit in fitting}
    return [commit for commit in fitting if merged.isdisjoint(commit.parents[1:])][:limit]
