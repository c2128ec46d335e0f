from repotell import Job
from repotell.engine.history.deployments import deployment_refs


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
    assert deployment_refs(history, repo.head, frozenset(), Job()) == ["refs/heads/site", "refs/tags/built"]
