"""The commits that their authors, or the team's settings, keep out of what is published."""

from repotell.engine.history.declarations import speaks_of_notes
from repotell.engine.history.graph import Graph
from repotell.engine.history.pull_requests import pull_request_of, work_of
from repotell.engine.team import Skip
from repotell.indexes.history import Commit


def skipped(graph: Graph, skip: Skip) -> set[str]:
    """A mark on a pull request covers all its commits. A commit that also touches other paths stays."""
    found = set()
    for commit in graph.commits:
        if _is_marked(commit):
            found.add(commit.sha)
            if commit.is_merge and pull_request_of(commit):
                found.update(member.sha for member in graph.brought_by(commit))
        elif not commit.is_merge and _is_listed(commit, skip):
            found.add(commit.sha)
    return found


def _is_marked(commit: Commit) -> bool:
    return speaks_of_notes(commit.subject + commit.body) and work_of(commit).skipped


def _is_listed(commit: Commit, skip: Skip) -> bool:
    if skip.authors and skip.has_author(*commit.author):
        return True
    return bool(skip.paths and commit.changes) and all(skip.has_path(change.path) for change in commit.changes)
