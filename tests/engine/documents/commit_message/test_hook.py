"""The manual's hook, under real commits."""

import os
import re
from pathlib import Path

import pytest

from support.commands import PROGRAM

PAGE = Path(__file__).parents[4] / "docs/pull-requests.md"
pytestmark = pytest.mark.posix("a shell script")
REFUND = "def refund_order(order):\n    return -order\n"


@pytest.fixture
def hooked(repo, monkeypatch):
    repo.commit("Add the shop", {"tax.py": "RATE = 1\n", "search.py": "def rank(pages):\n    return pages\n"})
    hook = repo.path / ".git/hooks/prepare-commit-msg"
    hook.parent.mkdir(exist_ok=True)
    hook.write_text(re.search(r"(?s)```sh\n(#!/bin/sh.*?)```", PAGE.read_text("utf-8"))[1], newline="\n")
    hook.chmod(0o755)
    monkeypatch.setenv("PATH", f"{Path(PROGRAM).parent}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("GIT_EDITOR", "true")
    return repo


def last_message(repo):
    return repo.git("log", "-1", "--format=%B")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ([], "Add refund_order"),
        (["-s"], "Add refund_order\n\nSigned-off-by: Ada Quill <ada@example.com>"),
        (["-a"], "Add refund_order\n\nChange RATE from 1 to 2."),
        (["-a", "--no-edit"], "Add refund_order\n\nChange RATE from 1 to 2."),
        (["tax.py"], "Change RATE from 1 to 2"),
        (["-m", "My own words"], "My own words"),
        (["--amend"], "Add the shop"),
    ],
)
def test_it_drafts_what_the_commit_will_hold(hooked, options, message):
    hooked.write({"refund.py": REFUND, "tax.py": "RATE = 2\n"})
    hooked.git("add", "refund.py")
    hooked.git("commit", *options)
    assert last_message(hooked) == message
    assert not list((hooked.path / ".git").glob("*.warnings"))


def test_warnings_are_comments_in_the_editor(hooked):
    hooked.write({"tax.py": "RATE = 2\n", "search.py": "def rank(pages):\n    return pages[::-1]\n"})
    hooked.git("commit", "-a")
    assert re.search(r"(?m)^# .*2 changes", (hooked.path / ".git/COMMIT_EDITMSG").read_text())
    assert "2 changes" not in last_message(hooked)


def test_a_merge_keeps_gits_message(hooked):
    hooked.branch("refunds")
    hooked.commit("Add refunds", {"refund.py": REFUND})
    hooked.switch("main")
    hooked.git("merge", "--no-ff", "--no-commit", "refunds")
    hooked.git("commit")
    assert last_message(hooked) == "Merge branch 'refunds'"


def test_it_works_in_a_linked_worktree(hooked):
    hooked.git("worktree", "add", "../linked")
    hooked.path = hooked.path.with_name("linked")
    hooked.write({"tax.py": "RATE = 2\n"})
    hooked.git("commit", "-a")
    assert last_message(hooked) == "Change RATE from 1 to 2"


@pytest.mark.parametrize("fault", ["nothing staged", "no program"])
def test_it_never_blocks_a_commit(hooked, monkeypatch, fault):
    if fault == "no program":
        hook = hooked.path / ".git/hooks/prepare-commit-msg"
        hook.write_text(hook.read_text().replace("repotell", "not-installed"), newline="\n")
    monkeypatch.setenv("GIT_EDITOR", "echo Typed by me >")
    hooked.git("commit", "--allow-empty")
    assert last_message(hooked) == "Typed by me"
