"""The subjects of the latest commits, which say what the files that they touched are for in their users' words."""

import math
from collections import defaultdict

from repotell.engine.repository import Repository
from repotell.engine.retrieval.query import Query
from repotell.engine.retrieval.terms import TERM_RULES, terms
from repotell.indexes.cache import digest
from repotell.indexes.code_commits import SUBJECTS_SCHEMA, Subjects
from repotell.indexes.fingerprint import fingerprint
from repotell.job import Job

_LATEST = 1000
"""Few enough that a first search can wait for them, so that its ranking does not depend on what ran before."""
_MOST_PATHS = 12
_BEST = 40
_WORDS = 12


def _stored(repository: Repository) -> Subjects:
    return Subjects(repository.database("subjects", f"{SUBJECTS_SCHEMA} /* {fingerprint(__name__, *TERM_RULES)} */"))


def latest_subjects(repository: Repository, job: Job) -> Subjects:
    """Up to date with HEAD."""
    history, index = repository.history, repository.part(_stored)
    head = history.resolve("HEAD")
    if index.key() != (key := digest(head, history.shape())):
        shas = history.rev_list([head], limit=_LATEST, merges=False, job=job) if head else []
        focused = [commit for commit in history.commits(shas, job) if 0 < len(commit.changes) <= _MOST_PATHS]
        index.replace(key, [(terms(commit.subject), [change.path for change in commit.changes]) for commit in focused])
    return index


def described_files(repository: Repository, job: Job, query: Query) -> dict[str, float]:
    """From 0 to 1, how well the subjects of a file's commits fit."""
    stems = [word.stem for word in query.words[:_WORDS] if word.weight == 1]
    commits = [] if query.is_name else latest_subjects(repository, job).touched(stems, _BEST)
    totals = defaultdict[str, float](float)
    for paths, score in commits:
        for path in paths:
            totals[path] += (score / (commits[0][1] or 1)) ** 2 / max(len(paths), 2)
    most = max(totals.values(), default=0) or 1
    return {path: math.sqrt(total / most) for path, total in totals.items()}
