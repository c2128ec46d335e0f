"""Long walks through the history, such as for the tags that hold a commit, which a commit graph makes short."""

from collections.abc import Callable
from copy import copy
from typing import TypeVar

from repotell.engine.git.commit_graph import CommitGraph
from repotell.engine.history.history import History
from repotell.engine.repository import Repository
from repotell.errors import GitError
from repotell.job import Job

T = TypeVar("T")

_LONG_HISTORY = 3000
"""From this many commits on, a commit graph saves more than it costs."""


def map_long_history(repository: Repository, job: Job) -> None:
    """Writes the graph, unless there is one or the history is too short to gain by it."""
    history, graph = repository.history, CommitGraph(repository.checkout, repository.folder)
    if not graph.env and len(history.rev_list([history.head()], limit=_LONG_HISTORY, job=job)) == _LONG_HISTORY:
        graph.update(history.head(), job)


def with_commit_graph(repository: Repository, walk: Callable[[History], T]) -> T:
    """`walk` gets a history whose git reads our graph, if one has been written."""
    graph = CommitGraph(repository.checkout, repository.folder)
    if graph.env:
        quick = copy(repository.history)
        quick.git = graph.git
        try:
            return walk(quick)
        except GitError:
            graph.discard()  # it may be damaged
    return walk(repository.history)
