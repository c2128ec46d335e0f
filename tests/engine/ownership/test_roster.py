"""Saying who was joined, joining and parting people, and who counts as active."""

import json

import pytest

from repotell import Workspace
from repotell.errors import RequestError
from support.repos import BRUNO, CHEN, DAY, source

WORK, HOME, HANDLE = "Sam Patel <sam@work.example>", "Patel, Sam <sp@home.example>", "spat <s@old.example>"


@pytest.fixture
def sams(repo):
    for n, author in enumerate((WORK, WORK, HOME, HANDLE)):
        repo.commit("Work", {f"m{n}.py": source(f"m{n}", 10)}, author)
    return repo


def lines(workspace):
    return [(person.name, person.lines) for person in workspace.owners().people]


def test_documents_say_who_was_joined(sams, workspace):
    assert lines(workspace) == [("Sam Patel", 30), ("spat", 10)]
    for document in (workspace.owners(), workspace.handover("Sam Patel")):
        assert f"by full name: `{WORK}`" in document.markdown and HOME in document.markdown
        assert document.mailmap == (f"{WORK} <sp@home.example>",)


def test_joining_and_parting_last_and_leave_the_repository_alone(sams, workspace):
    workspace.join_people("Sam Patel", "spat")
    assert lines(workspace) == [("Sam Patel", 40)]
    workspace.part_people("SP@home.example")
    with Workspace(sams.path, model=None) as later:
        assert lines(later) == [("Sam Patel", 30), ("Patel, Sam", 10)]
        later.join_people(WORK, HOME)
        assert lines(later) == [("Sam Patel", 40)]
    assert not workspace.reset_people().customised and lines(workspace) == [("Sam Patel", 30), ("spat", 10)]
    assert not sams.git("status", "--porcelain")


def test_requests_that_change_nothing_are_refused(sams, workspace):
    with pytest.raises(RequestError, match="already"):
        workspace.join_people("sam@work.example", "sp@home.example")
    with pytest.raises(RequestError, match=r"sp@home\.example"):
        workspace.part_people("Sam Patel")
    with pytest.raises(RequestError, match="nobody"):
        workspace.part_people("spat")


def test_the_team_can_part_namesakes(sams, workspace):
    sams.write({".repotell/config.toml": f'[people]\n"{WORK}" = ["spat"]\n"{HOME}" = []\n'})
    assert lines(workspace) == [("Sam Patel", 30), ("Patel, Sam", 10)]


def test_git_agrees_once_it_has_the_exported_lines(sams, cli):
    cli.json("people", "join", "Sam Patel", "spat")
    sams.write({".mailmap": "\n".join(cli.json("people", "mailmap")["mailmap"]) + "\n"})
    assert set(sams.git("log", "--format=%aN <%aE>").splitlines()) == {WORK}
    assert cli.json("people")["mailmap"] == []


@pytest.mark.parametrize("branch", [("--orphan", "site"), ("-c", "gh-pages")])
def test_a_deployment_makes_nobody_active_or_gone(repo, workspace, branch):
    repo.commit("Add fees", {"fee.py": source("fee", 60)}, CHEN)
    repo.clock += 900 * DAY
    repo.commit("Add tax", {"tax.py": source("tax", 90)})
    repo.git("switch", *branch)
    repo.clock += 900 * DAY
    repo.commit("Deploy", {"index.html": "<p>Shop</p>\n"}, CHEN)
    repo.switch("main")
    assert {one.name: one.active for one in workspace.owners().people} == {"Ada Quill": True, "Chen Yu": False}


def test_a_notebooks_output_is_nobodys(repo, workspace):
    def notebook(rows):
        output = {"output_type": "display_data", "data": {"application/json": {"source": rows}}}
        cell = {"cell_type": "code", "outputs": [output], "source": ["rows = load()\n", "rows[:5]"]}
        return json.dumps({"cells": [cell], "nbformat": 4}, indent=1)

    repo.commit("Study sales", {"sales.ipynb": notebook(["none"])})
    repo.commit("Run it", {"sales.ipynb": notebook([f"row {n}" for n in range(500)])}, BRUNO)
    assert lines(workspace) == [("Ada Quill", 2)] and workspace.owners().lines == 2
    assert workspace.handover("Bruno").files == ()
