"""Long walks through the history, such as for the tags that hold a commit, which a commit graph makes short."""

from collections.abc import Callable
from copy import copy
from typing import TypeVar

from repotell.engine.git.commit_graph import CommitGraph
from repotell.engine.history.history import History
from repotell.engine.repository import Repository
from repotell.errors import GitError

T = TypeVar("T")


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
