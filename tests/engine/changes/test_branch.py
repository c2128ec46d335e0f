import subprocess

import pytest

from repotell import Job
from repotell.engine.changes.branch import current_branch
from repotell.engine.changes.reading import branch_change, working_change
from repotell.errors import RequestError


def found(repository, base=None):
    branch = current_branch(repository, Job(), base)
    return branch.base and branch.base.name, [commit.subject for commit in branch.commits]


def test_merges_from_the_base_are_not_the_branchs_work(repo, opened):
    repo.commit("Start")
    repo.branch("topic")
    repo.commit("Mine", {"mine.py": "a = 1\n"})
    repo.switch("main")
    repo.commit("Theirs")
    repo.switch("topic")
    repo.merge("main")
    assert found(opened(repo)) == ("main", ["Mine"])
    change = branch_change(opened(repo), Job(), current_branch(opened(repo), Job()))
    assert [file.path for file in change.files] == ["mine.py"]


def test_git_flow_keeps_its_base_after_develop_is_released(repo, opened):
    repo.commit("Start")
    repo.branch("develop")
    repo.commit("Earlier")
    repo.branch("topic")
    repo.commit("Mine")
    repo.switch("main")
    repo.merge("develop")
    repo.switch("topic")
    assert found(opened(repo)) == ("develop", ["Mine"])


def test_a_fork_is_compared_with_upstream(repo, opened):
    repo.commit("Start")
    fork = repo.clone("fork")
    repo.commit("Theirs")
    fork.git("remote", "add", "upstream", str(repo.path))
    fork.git("fetch", "upstream")
    fork.branch("topic", "upstream/main")
    fork.commit("Mine", {"mine.py": "a = 1\n"})
    assert found(opened(fork)) == found(opened(fork), "main") == ("upstream/main", ["Mine"])


def test_on_the_main_branch_the_work_is_what_is_not_pushed(repo, opened):
    repo.commit("Start")
    clone = repo.clone("clone")
    clone.commit("Mine", {"mine.py": "a = 1\n"})
    assert found(opened(clone)) == ("origin/main", ["Mine"])
    assert found(opened(repo)) == ("main", [])


def test_a_stacked_branch_names_the_one_below(repo, opened):
    repo.commit("Start")
    repo.branch("lower")
    lower = repo.commit("Lower")
    repo.branch("upper")
    repo.commit("Upper", {"upper.py": "a = 1\n"})
    assert current_branch(opened(repo), Job()).stacked_on == "lower"
    assert found(opened(repo), "lower") == ("lower", ["Upper"])
    repo.switch("main")
    repo.git("cherry-pick", lower)
    repo.switch("upper")
    assert found(opened(repo)) == ("main", ["Upper"])
    change = branch_change(opened(repo), Job(), current_branch(opened(repo), Job()))
    assert [file.path for file in change.files] == ["upper.py"]


def test_a_recorded_base_is_heeded(repo, opened):
    repo.commit("Start")
    repo.branch("lower")
    repo.commit("Lower")
    repo.branch("upper")
    repo.commit("Upper")
    repo.git("config", "branch.upper.gh-merge-base", "lower")
    assert found(opened(repo)) == ("lower", ["Upper"])


def test_fixups_fold_and_reverts_cancel(repo, opened):
    repo.commit("Start")
    repo.branch("topic")
    repo.commit("Add the tax")
    repo.git("revert", "--no-edit", repo.commit("Try a cache"))
    fixup = repo.commit("fixup! Add the tax")
    (step,) = current_branch(opened(repo), Job()).steps
    assert (step.commit.subject, [commit.sha for commit in step.fixups]) == ("Add the tax", [fixup])


def test_a_detached_head_and_no_commit(repo, opened):
    assert found(opened(repo)) == (None, [])
    repo.commit("Start")
    repo.git("switch", "--detach")
    repo.commit("Mine")
    assert found(opened(repo)) == ("main", ["Mine"])


@pytest.mark.parametrize("operation", ["merge", "rebase"])
def test_midway_only_the_branchs_work_is_seen(repo, opened, operation):
    repo.commit("Start", {"tax.py": "rate = 1\n"})
    repo.branch("topic")
    repo.commit("Mine", {"tax.py": "rate = 2\n"})
    repo.switch("main")
    repo.commit("Theirs", {"tax.py": "rate = 3\n", "theirs.py": "a = 1\n"})
    repo.switch("topic")
    who = ("-c", "user.name=Ada", "-c", "user.email=ada@example.com")
    subprocess.run(["git", *who, operation, "main"], cwd=repo.path, capture_output=True)
    job = Job()
    branch = current_branch(opened(repo), job)
    assert (branch.head.branch, branch.head.operation) == ("topic", operation) and operation in job.warnings[0]
    change = working_change(opened(repo), job, branch)
    assert [file.path for file in change.files] == ["tax.py"] and "<<<<<<<" in change.new_text(change.files[0])


def test_an_unknown_base_is_refused_with_the_nearest(repo, opened):
    repo.commit("Start")
    with pytest.raises(RequestError, match="Did you mean main"):
        found(opened(repo), "mian")
