"""Indexing beside git and the tools that read a whole history, and a warm search beside `git grep`."""

import subprocess
from collections.abc import Iterator
from pathlib import Path

from harness import Comparison, empty_home, median, time_call, time_command, time_repotell
from peers import has_long_history, pydriller, repowise

from repotell import Settings, Workspace
from repotell.engine.retrieval.embedders import embeddings_present

# On a smaller tree or a shorter history, git is done before Python has started, so it sets no target.
_LARGE_TREE = 4000
# Each is searched once, so no cache of terms helps.
_WORDS = ("timeout", "header", "cookie", "buffer", "redirect", "encoding", "version", "socket", "logging")
_QUESTIONS = (
    "how are errors reported to the caller?",
    "where is the configuration file parsed?",
    "how is a connection closed and its memory freed?",
    "which tests cover authentication?",
    "validation of command line options",
    "what happens when a request is retried?",
    "how is user input escaped?",
    "converting a date to a string",
    "where are environment variables read?",
)


def comparisons(clone: Path) -> Iterator[Comparison]:
    files = subprocess.check_output(["git", "ls-files", "-z"], cwd=clone).count(b"\0")
    log = time_command(["git", "log", "--numstat"], clone)
    with empty_home():
        cold = time_repotell(clone, "index", "--no-vectors")
        warm = median(lambda: time_repotell(clone, "index", "--no-vectors"))
        peers = (
            ("git log --numstat", log, 1.0 if has_long_history(clone) else None),
            ("PyDriller", pydriller(clone), 1 / 7),
            ("repowise init --no-prose", repowise(clone), 1 / 10),
        )
        for peer, theirs, target in (measured for measured in peers if measured[1]):
            yield Comparison("index --no-vectors, from empty", cold, peer, theirs, target)
            yield Comparison("index --no-vectors, nothing changed", warm, peer, theirs, target and target * 0.05)
        yield Comparison("index --no-vectors, nothing changed", warm, "the same from empty", cold)
        yield from _searches(clone, 1.0 if files >= _LARGE_TREE else None)


def _searches(clone: Path, target: float | None) -> Iterator[Comparison]:
    words = iter(_WORDS)
    grep = ["git", "grep", "-e"]
    theirs = median(lambda: time_call(lambda: subprocess.run([*grep, next(words)], cwd=clone, capture_output=True)), 9)
    how = "with embeddings" if embeddings_present(Settings.load()) else "by words alone"
    with Workspace(clone, model=None) as workspace:
        workspace.index()
        workspace.search("warm up")
        for kind, queries in (("a word", iter(_WORDS)), ("a question", iter(_QUESTIONS))):
            ours = median(lambda queries=queries: time_call(lambda: workspace.search(next(queries))), 9)
            yield Comparison(f"warm search for {kind}, {how}", ours, "git grep for a word", theirs, target)
