"""Every git command line is built in engine/git."""

import ast
from pathlib import Path

import pytest

from repotell.engine.git.refs import resolve, resolve_each
from repotell.engine.git.revisions import Revisions
from repotell.engine.git.runner import Git

ROOT = Path(__file__).parents[3]


def git_calls(code):
    """The lines that call one of the runner's methods on a `Git`, or on anything that is named for git."""
    for node in ast.walk(ast.parse(code)):
        if isinstance(node, ast.Attribute) and node.attr in ("run", "text", "stream"):
            runner = node.value.func if isinstance(node.value, ast.Call) else node.value
            if "git" in ast.unparse(runner).lower().rpartition(".")[2].split("_"):
                yield node.lineno


@pytest.mark.parametrize("code", ["git.run(*log)", "self._git.text('log')", "Git(a.root).stream('log')", "r.git.run"])
def test_a_call_of_git_is_seen(code):
    assert list(git_calls(code)) == [1]


def test_no_other_module_builds_a_git_command():
    files = [file for top in ("desktop", "engine", "indexes", "models") for file in (ROOT / top).rglob("*.py")]
    callers = {file for file in files if any(git_calls(file.read_text(encoding="utf-8")))}
    assert {file.parent for file in callers} == {ROOT / "engine" / "git"}


def test_only_what_names_a_commit_is_resolved(repo):
    git = Git(repo.path)
    assert resolve(git, "HEAD") is resolve(git, "HEAD", "tree") is None
    head = repo.commit("Start")
    tree = repo.git("rev-parse", "HEAD^{tree}")
    assert (resolve(git, "main"), resolve(git, "HEAD", "tree")) == (head, tree)
    assert [resolve(git, name) for name in ("--all", "^HEAD", "a\0b", tree)] == [None] * 4
    assert resolve_each(git, ["0" * 40, head[:8], tree]) == {head[:8]: head}


def test_a_walk_can_be_narrowed_to_a_path_that_looks_like_an_option(repo):
    first, second = (repo.commit("Write", {"--all": text}) for text in "12")
    head = repo.commit("Elsewhere")
    revisions = Revisions(Git(repo.path))
    assert revisions.rev_list([head], path="--all") == [second, first]
    assert revisions.rev_list([head], path="--all", limit=1) == [second]
