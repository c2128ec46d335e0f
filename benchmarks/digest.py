"""Digests and explanations beside warm notes of one release."""

from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path

from harness import Comparison, empty_home, median, time_repotell
from notes import latest_feature_release

from repotell import Job, Workspace
from repotell.engine.code.graph import code_graph
from repotell.engine.code.outline import CALLABLE
from repotell.engine.documents.days import day_of

_AT_MOST = 2
_RUNS = 5


def requests(clone: Path) -> tuple[dict[str, list[str]], str]:
    """The last week's digests, and things of the most important file. Then another file, to warm up with."""
    with Workspace(clone, model=None) as workspace:
        repository, job = workspace.repository, Job()
        workspace.index(vectors=False)
        history, graph = repository.history, code_graph(repository, job)
        recent = history.commits(history.rev_list([history.head()], limit=200, merges=False), job)
        since = ["--since", str(day_of(recent[0].committed) - timedelta(7))]
        with_bodies = (
            (path, found)
            for path in graph.rank
            for found in graph.outlines[path].definitions
            if found.kind in CALLABLE and found.end_line - found.line > 20
        )
        path, function = next(with_bodies)
        other = next(other for other, _ in with_bodies if other != path)
        commit = next(commit for commit in recent if len(commit.changes) >= 10)
        asked = {
            "digest, a week": ["digest", *since],
            "digest, a week of one author": ["digest", *since, "--author", recent[0].author.email],
            f"explain a commit of {len(commit.changes)} files": ["explain", commit.sha],
            f"explain {path}": ["explain", path],
            f"explain {function.name}": ["explain", f"{path}::{function.qualified}"],
            "explain a line": ["explain", f"{path}:{function.line + 10}"],
        }
        return asked, other


def comparisons(clone: Path) -> Iterator[Comparison]:
    _, release = latest_feature_release(clone)
    with empty_home():
        asked, other = requests(clone)
        time_repotell(clone, "explain", other)
        time_repotell(clone, "notes", release)
        notes = median(lambda: time_repotell(clone, "notes", release), _RUNS)
        for name, command in asked.items():
            first = time_repotell(clone, *command)
            again = median(lambda command=command: time_repotell(clone, *command), _RUNS)
            yield Comparison(f"{name}, first time", first, "warm notes", notes, _AT_MOST)
            yield Comparison(f"{name}, again", again, "warm notes", notes, _AT_MOST)
