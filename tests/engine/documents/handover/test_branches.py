"""Which branches, and which commits, are still in flight."""

import pytest

from repotell import Workspace
from support.repos import BRUNO, source

BASE = source("base", 30)


def names(workspace):
    return [branch.name for branch in workspace.handover("Ada").branches]


@pytest.fixture
def topic(repo):
    repo.commit("Start", {"a.py": BASE})
    repo.branch("topic")
    repo.commit("Start the topic", {"a.py": BASE + source("one", 2)})
    repo.commit("Finish the topic", {"a.py": BASE + source("one", 2) + source("two", 2), "new.py": source("new", 2)})
    repo.switch("main")
    repo.commit("Meanwhile", {"a.py": "top = 1\n" + BASE}, BRUNO)


def test_a_squashed_branch_has_landed_even_if_the_file_moved_on(repo, workspace, topic):
    assert names(workspace) == ["topic"]
    repo.git("merge", "--squash", "topic")
    repo.git("commit", "-m", "Add the topic (#3)", author=BRUNO)
    repo.commit("Rewrite", {"a.py": source("other", 3), "new.py": None}, BRUNO)
    assert names(workspace) == []
    repo.switch("topic")
    repo.commit("Carry on", {"more.py": source("more", 2)})
    repo.switch("main")
    assert names(workspace) == ["topic"]


def test_cherry_picked_commits_have_landed(repo, workspace, topic):
    repo.git("cherry-pick", "topic~1", author=BRUNO)
    assert [len(branch.commits) for branch in workspace.handover("Ada").branches] == [1]
    repo.git("cherry-pick", "topic", author=BRUNO)
    assert names(workspace) == []


def test_a_change_that_the_trunk_undid_and_a_branch_makes_again_has_not_landed(repo, workspace):
    repo.commit("Start", {"a.py": BASE})
    repo.commit("Try it", {"a.py": BASE + source("one", 2)})
    repo.git("revert", "--no-edit", "HEAD")
    repo.branch("topic")
    repo.commit("Try it again", {"a.py": BASE + source("one", 2)})
    repo.switch("main")
    assert names(workspace) == ["topic"]


def test_the_checked_out_branch_can_be_the_unfinished_one(repo, workspace, topic):
    repo.switch("topic")
    assert names(workspace) == ["topic"]


def test_remote_branches_are_listed_once_and_unpushed_work_is_a_top_risk(repo, topic):
    clone = repo.clone("clone")
    with Workspace(clone.path, model=None) as workspace:
        assert names(workspace) == ["origin/topic"]
        clone.switch("topic")
        clone.commit("Only here", {"local.py": source("local", 2)})
        clone.switch("main")
        handover = workspace.handover("Ada")
    assert [(branch.name, branch.unpushed) for branch in handover.branches] == [("topic", 1)]
    assert "`topic` has 1 commit of theirs on no remote" in handover.markdown


def test_releases_tagged_on_their_own_branches(repo, workspace):
    repo.commit("Start", {"a.py": BASE}, tag="v1.0.0")
    repo.commit("Add export")
    repo.branch("1.1.x")
    repo.commit("Prepare 1.1.0", tag="v1.1.0")
    repo.switch("main")
    waiting = repo.commit("Add import", tag="v1.2.0.dev0")
    repo.commit("Fix a crash (#7)", {"fix.py": source("fix", 2)})
    repo.switch("1.1.x")
    repo.commit("[1.1.x] Fix a crash (#8)", {"fix.py": source("old_fix", 2)}, tag="v1.1.1")
    repo.switch("main")
    handover = workspace.handover("Ada")
    assert (handover.unreleased, handover.branches) == ((waiting,), ())


def squash(repo, edits, *message, branch="topic"):
    repo.git("merge", "--squash", branch)
    repo.write(edits)
    repo.git("add", "--all")
    repo.git("commit", *(message or ["--no-edit"]), author=BRUNO)


@pytest.mark.parametrize(
    ("edits", "message"),
    [
        ({"new.py": source("new", 1) + "reviewed = True\n"}, ["-m", "Add the topic"]),
        ({"new.py": "all = 'new'\n", "a.py": "reworked = 1\n"}, []),
        ({"new.py": None, "a.py": "reworked = 1\n"}, ["-m", "Topic (#3)\n\n* Start the topic\n\n* Finish the topic"]),
    ],
)
def test_a_squash_that_was_edited_on_its_way_in_has_landed(repo, workspace, topic, edits, message):
    squash(repo, edits, *message)
    assert names(workspace) == []


def test_a_last_commit_that_a_squash_left_behind_is_in_flight(repo, workspace, topic):
    repo.switch("topic")
    repo.commit("One thing more", {"new.py": source("new", 3)})
    repo.switch("main")
    squash(repo, {}, "-m", "Add the topic", branch="topic~1")
    assert names(workspace) == ["topic"]


def test_a_rival_change_to_the_same_files_is_no_squash(repo, workspace, topic):
    repo.commit("Finish the topic", {"a.py": BASE + source("rival", 4), "new.py": source("rival", 2)}, BRUNO)
    assert names(workspace) == ["topic"]


def test_a_branch_on_which_only_others_work_remains_is_not_theirs(repo, workspace, topic):
    squash(repo, {}, "-m", "Add the topic")
    repo.switch("topic")
    repo.commit("Carry on", {"more.py": source("more", 2)}, BRUNO)
    repo.switch("main")
    assert names(workspace) == []
    assert [branch.name for branch in workspace.handover("Bruno").branches] == ["topic"]


def test_a_rebased_and_reworded_branch_has_landed(repo, workspace, topic):
    for commit in ("topic~1", "topic"):
        repo.git("cherry-pick", "--no-commit", commit)
        repo.git("commit", "-m", "Reworded", author=BRUNO)
    assert names(workspace) == []


def test_the_main_branch_of_a_fork_is_not_the_trunk(repo, workspace, topic):
    repo.git("update-ref", "refs/remotes/origin/main", "main")
    repo.git("update-ref", "refs/remotes/ada/main", "topic")
    repo.git("branch", "-D", "topic")
    assert names(workspace) == ["ada/main"]
