from repotell import Job
from repotell.engine.git.revisions import Revisions


def test_only_refs_that_share_no_commit_with_head_are_apart(repo, workspace):
    repo.commit("feat: begin", tag="v1")
    repo.git("switch", "--orphan", "site")
    repo.commit("Publish")
    repo.commit("Publish again")
    repo.git("tag", "--annotate", "--message", "Built", "built")
    repo.branch("joined", "main")
    repo.git("merge", "--allow-unrelated-histories", "--no-edit", "site")
    repo.commit("feat: go on")
    repo.switch("main")
    history = workspace.repository.history
    joined = history.resolve("joined")
    assert history.own_tips(Job()) == sorted({repo.head, joined})


def test_a_branch_is_apart_for_only_as_long_as_head_lacks_it(repo, workspace):
    history = workspace.repository.history
    repo.commit("feat: begin")
    begun = repo.head
    repo.git("switch", "--orphan", "site")
    repo.commit("Publish")
    site = repo.head
    repo.switch("main")
    assert history.own_tips(Job()) == [begun]
    repo.git("merge", "--allow-unrelated-histories", "--no-edit", "site")
    assert history.own_tips(Job()) == sorted([repo.head, site])
    repo.git("reset", "--hard", begun)
    repo.git("reflog", "expire", "--expire=now", "--all")
    (repo.path / ".git/ORIG_HEAD").unlink()
    repo.git("gc", "--quiet", "--prune=now")
    assert history.own_tips(Job()) == [begun]


def test_one_more_commit_walks_to_no_old_tag(repo, workspace, monkeypatch):
    repo.commit("feat: begin", tag="v1")
    repo.commit("feat: go on")
    history = workspace.repository.history
    history.own_tips(Job())
    repo.commit("feat: go further")
    monkeypatch.delattr(Revisions, "parents_first")
    assert history.own_tips(Job()) == sorted([repo.head, history.resolve("v1")])
