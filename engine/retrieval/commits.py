"""Search in the messages of every commit on a branch or tag."""

import re
from itertools import pairwise

from repotell.engine.history.trailers import without_credits
from repotell.engine.repository import Repository
from repotell.engine.retrieval.query import Query
from repotell.engine.retrieval.semantic import Semantic
from repotell.engine.retrieval.terms import TERM_RULES, terms
from repotell.indexes import code_commits
from repotell.indexes.cache import digest
from repotell.indexes.code_commits import CommitText, Message
from repotell.indexes.database import rows_a_transaction
from repotell.indexes.fingerprint import fingerprint
from repotell.indexes.history import Commit
from repotell.indexes.vectors_store import Shelf
from repotell.job import Job

_BATCH = 5000
_LONGEST_BODY = 20_000
_MOST_PATHS = 12
_NEAR_ENOUGH = 0.4
_HASH = re.compile(r"\b[0-9a-f]{7,64}\b")


def _stored(repository: Repository) -> CommitText:
    rules = fingerprint(__name__, "repotell.engine.history.trailers", *TERM_RULES)
    return CommitText(repository.database("messages", f"{code_commits.SCHEMA} /* {rules} */"))


def commit_text(repository: Repository, job: Job) -> CommitText:
    """Up to date with the branches and tags."""
    history, index = repository.history, repository.part(_stored)
    tips = history.tips() if history.resolve("HEAD") else []
    if index.key() != (key := digest(tips, history.shape())):
        reachable, stored = history.rev_list(tips, job=job) if tips else [], index.hashes()
        missing = [sha for sha in reachable if sha not in stored]
        size = rows_a_transaction(len(missing), _BATCH)
        for start in range(0, len(missing), size):
            job.progress("Indexing commits", start, len(missing))
            quiet = Job()
            with job.on_cancel(quiet.cancel):
                index.add([_message(commit) for commit in history.commits(missing[start : start + size], quiet)])
        index.finish(key, stored.difference(reachable))
    return index


def _message(commit: Commit) -> Message:
    paths = [change.path for change in commit.changes] if len(commit.changes) <= _MOST_PATHS else []
    body = terms(without_credits(commit.body[:_LONGEST_BODY]))
    # A merge mostly repeats the words of the commit that did the work.
    weight = 0.6 if commit.is_merge else 1
    return Message(commit.sha, commit.committed, weight, terms(commit.subject), body, terms(" ".join(paths)))


def named_commits(repository: Repository, job: Job, text: str) -> list[str]:
    """Those whose hash, or the start of it, is written in the text."""
    prefixes = _HASH.findall(text.lower())[:20]
    return [sha for prefix in prefixes for sha in commit_text(repository, job).starting_with(prefix)]


def near_commits(repository: Repository, job: Job, query: Query, index: CommitText) -> dict[str, float]:
    """Those whose messages mean about the same, with their similarity. Empty without an embedding model."""
    near = [] if query.is_name else repository.part(Semantic).near(query.text, {Shelf.COMMITS: 30}, None, job)
    live = index.among(card.owner for card in near)
    return {c.owner: c.similarity for c in sorted(near) if c.owner in live and c.similarity > _NEAR_ENOUGH}


def rank_commits(repository: Repository, job: Job, query: Query, limit: int) -> list[tuple[Commit, float]]:
    """Best first. The start of a hash finds its commit."""
    index = commit_text(repository, job)
    stems = [word.stem for word in query.words]
    matches = index.matches([*stems, *map(" ".join, pairwise(stems)), *query.compounds], max(limit, 100))
    scores = {sha: score / (matches[0][1] or 1) for sha, score in matches}
    for sha, similarity in near_commits(repository, job, query, index).items():
        scores[sha] = scores.get(sha, 0) + 2 * (similarity - _NEAR_ENOUGH)
    scores |= dict.fromkeys(named_commits(repository, job, query.text), 10.0)
    best = sorted(scores, key=lambda sha: -scores[sha])[:limit]
    return [(commit, scores[commit.sha]) for commit in repository.history.commits(best, job)]
