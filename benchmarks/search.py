"""Indexing beside git and the tools that read a whole history, and a warm search beside `git grep`."""

import importlib.util
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from harness import Comparison, Timing, empty_home, median, time_call, time_command, time_repotell

from repotell import Settings, Workspace
from repotell.engine.retrieval.embedders import embeddings_present

# On a longer history those peers take many minutes, and on a shorter one git is done before Python has started.
_SHORT_HISTORY = 10_000
_LARGE_TREE = 4000
_PYDRILLER = """
from pydriller import Repository
for commit in Repository(".").traverse_commits():
    [(file.new_path, file.added_lines, file.deleted_lines) for file in commit.modified_files]
"""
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
    commits = int(subprocess.check_output(["git", "rev-list", "--count", "HEAD"], cwd=clone))
    files = subprocess.check_output(["git", "ls-files", "-z"], cwd=clone).count(b"\0")
    log = time_command(["git", "log", "--numstat"], clone)
    with empty_home():
        cold = time_repotell(clone, "index", "--no-vectors")
        warm = median(lambda: time_repotell(clone, "index", "--no-vectors"))
        peers = [("git log --numstat", log, 1.0 if commits > _SHORT_HISTORY else None)]
        peers += _slow_peers(clone) if commits <= _SHORT_HISTORY else ()
        for peer, theirs, target in peers:
            yield Comparison("index --no-vectors, from empty", cold, peer, theirs, target)
            yield Comparison("index --no-vectors, nothing changed", warm, peer, theirs, target and target * 0.05)
        yield Comparison("index --no-vectors, nothing changed", warm, "the same from empty", cold)
        yield from _searches(clone, 1.0 if files >= _LARGE_TREE else None)


def _slow_peers(clone: Path) -> Iterator[tuple[str, Timing, float]]:
    """Both write to the repository, so they get a copy, and a home of their own."""
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryDirectory() as home:
        subprocess.run(["git", "clone", "-q", "--shared", clone, folder], check=True)
        env = {"HOME": home, "DO_NOT_TRACK": "1"}
        if importlib.util.find_spec("pydriller"):
            yield "PyDriller", time_command([sys.executable, "-P", "-c", _PYDRILLER], Path(folder), env), 1 / 7
        if shutil.which("repowise"):
            yield "repowise init --no-prose", time_command(["repowise", "init", "--no-prose"], Path(folder), env), 0.1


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
